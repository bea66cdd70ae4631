// A parameter changes only if it must: other contexts may be sampling the texture, and one with a
// bindless handle refuses.
#include "driver/gl/sampling.h"

#include "driver/gl/texture.h"

static GLint parameter(const struct gl *gl, GLenum target, GLenum name)
{
    GLint value = 0;
    gl->fn.GetTexParameteriv(target, name, &value);
    return value;
}

static GLint level_value(const struct gl *gl, GLenum target, GLint level, GLenum name)
{
    GLint value = 0;
    gl->fn.GetTexLevelParameteriv(target, level, name, &value);
    return value;
}

// Whether the bound texture has this very level, in every face.
static bool has_level(const struct gl *gl, const struct shape *level)
{
    const bool cube = is_face(level);
    const GLenum names[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH,
                            GL_TEXTURE_INTERNAL_FORMAT};
    const uint32_t values[] = {level->width, level->height, level->depth, level->given_format};
    for (GLenum face = 0; face < (cube ? 6U : 1U); face++) {
        const GLenum target = cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : level->target;
        for (size_t i = 0; i < COUNT(names); i++)
            if ((uint32_t)level_value(gl, target, level->level, names[i]) != values[i])
                return false;
    }
    return true;
}

// Returns false if there is no smaller level.
static bool step_down(struct shape *level)
{
    uint32_t *sizes[] = {&level->width, &level->height, &level->depth};
    const size_t count = level->target == GL_TEXTURE_3D         ? 3
                         : level->target == GL_TEXTURE_1D_ARRAY ? 1
                                                                : 2;
    bool smaller = false;
    for (size_t i = 0; i < count; i++) {
        smaller |= *sizes[i] > 1;
        *sizes[i] = (uint32_t)max_size(*sizes[i] / 2, 1);
    }
    level->level += smaller;
    return smaller;
}

// Whether the level is among those that mipmapping uses, and none of those is missing.
static bool is_in_a_chain(const struct gl *gl, GLenum target, const struct shape *shape)
{
    const GLint base = parameter(gl, target, GL_TEXTURE_BASE_LEVEL);
    const GLint last = parameter(gl, target, GL_TEXTURE_MAX_LEVEL);
    if (shape->level < base || shape->level > last)
        return false;
    if (parameter(gl, target, GL_TEXTURE_IMMUTABLE_FORMAT))
        return true;

    struct shape level = *shape;
    level.level = base;
    level.width = (uint32_t)level_value(gl, shape->target, base, GL_TEXTURE_WIDTH);
    level.height = (uint32_t)level_value(gl, shape->target, base, GL_TEXTURE_HEIGHT);
    level.depth = (uint32_t)level_value(gl, shape->target, base, GL_TEXTURE_DEPTH);
    do {
        if (!has_level(gl, &level))
            return false;
    } while (level.level < last && step_down(&level));
    return level.level >= shape->level;
}

static bool uses_mipmaps(const struct gl *gl, GLenum target)
{
    const GLint filter = parameter(gl, target, GL_TEXTURE_MIN_FILTER);
    return filter != GL_NEAREST && filter != GL_LINEAR;
}

static bool is_complete_with(const struct gl *gl, GLenum target, const struct shape *shape)
{
    return (!uses_mipmaps(gl, target) &&
            shape->level == parameter(gl, target, GL_TEXTURE_BASE_LEVEL) &&
            shape->level <= parameter(gl, target, GL_TEXTURE_MAX_LEVEL)) ||
           is_in_a_chain(gl, target, shape);
}

// Of the bound texture.
static const char *obstacle(const struct gl *gl, const struct shape *shape)
{
    const GLenum target = shape->target;
    if (is_face(shape) && !has_level(gl, shape))
        return "no shader can reach a face of a cube map that lacks the others";
    if (!gl->quirks.loses_array_levels || !is_array(shape) ||
        parameter(gl, target, GL_TEXTURE_IMMUTABLE_FORMAT))
        return NULL;
    const bool mipmaps = shape->level > 0 || level_value(gl, target, 1, GL_TEXTURE_WIDTH) > 0;
    if (mipmaps && (target == GL_TEXTURE_1D_ARRAY || !is_in_a_chain(gl, target, shape)))
        return "some drivers mix up the levels when such an array is sampled; use glTexStorage";
    return NULL;
}

static void set(const struct gl *gl, struct sampling *sampling, GLenum name, GLint value)
{
    const GLint was = parameter(gl, sampling->target, name);
    if (was == value)
        return;
    gl->fn.TexParameteri(sampling->target, name, value);
    if (parameter(gl, sampling->target, name) != value) {
        sampling->refused = true;
        return;
    }
    assert(sampling->count < COUNT(sampling->saved));
    sampling->saved[sampling->count].name = name;
    sampling->saved[sampling->count++].value = was;
}

static void make_complete(const struct gl *gl, const struct shape *shape, struct sampling *sampling)
{
    const GLenum target = sampling->target;
    if (!is_complete_with(gl, target, shape)) {
        set(gl, sampling, GL_TEXTURE_BASE_LEVEL, shape->level);
        set(gl, sampling, GL_TEXTURE_MAX_LEVEL, shape->level);
    }
    sampling->lod = shape->level - parameter(gl, target, GL_TEXTURE_BASE_LEVEL);
    if (is_integer(shape->format->layout.component)) {
        set(gl, sampling, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        set(gl, sampling, GL_TEXTURE_MIN_FILTER,
            uses_mipmaps(gl, target) ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    }
}

const char *clgli_sampling_obstacle(const struct gl *gl, GLuint name, const struct shape *shape)
{
    if (shape->kind != CLGL_TEXTURE)
        return NULL;
    const GLuint before = clgli_texture_bind(gl, shape->target, name);
    const char *reason = obstacle(gl, shape);
    clgli_texture_bind(gl, shape->target, before);
    return reason;
}

const char *clgli_sampling_begin(const struct gl *gl, GLuint name, const struct shape *shape,
                                 struct sampling *sampling)
{
    const struct format *format = shape->format;
    const GLenum target = clgli_texture_object_target(shape->target);
    *sampling = (struct sampling){.target = target, .before = clgli_texture_bind(gl, target, name)};
    const char *reason = obstacle(gl, shape);
    if (reason || target == GL_TEXTURE_BUFFER)
        return reason;

    // A multisample texture has neither levels nor filters.
    if (!shape->samples)
        make_complete(gl, shape, sampling);
    for (GLenum c = 0; c < (format->base ? 4 : format->layout.channels); c++)
        set(gl, sampling, GL_TEXTURE_SWIZZLE_R + c, GL_RED + (GLint)c);
    if (format->class == FORMAT_DEPTH_STENCIL)
        set(gl, sampling, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
    if (is_depth(format) && gl_is_compatibility(gl) &&
        parameter(gl, target, GL_DEPTH_TEXTURE_MODE) == GL_ALPHA)
        set(gl, sampling, GL_DEPTH_TEXTURE_MODE, GL_LUMINANCE);
    return sampling->refused ? "the texture's parameters are fixed, and would hinder a shader"
                             : NULL;
}

void clgli_sampling_end(const struct gl *gl, const struct sampling *sampling)
{
    for (size_t i = 0; i < sampling->count; i++)
        gl->fn.TexParameteri(sampling->target, sampling->saved[i].name, sampling->saved[i].value);
    gl->fn.BindTexture(sampling->target, sampling->before);
}
