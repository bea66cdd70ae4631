#include "driver/gl/describe.h"

#include "driver/gl/buffer.h"
#include "driver/gl/texture.h"

clgl_status clgli_refuse_multisample(clgl_kind kind, GLuint name)
{
    return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT,
                "GL %s %u is multisample; resolve it with glBlitFramebuffer and share the result, "
                "or on the inline device share a multisample texture by its own target",
                kind == CLGL_TEXTURE ? "texture" : "renderbuffer", name);
}

static GLint max_level(const struct gl *gl, GLenum target)
{
    if (target == GL_TEXTURE_RECTANGLE || target == GL_TEXTURE_BUFFER || is_multisample(target))
        return 0;
    GLenum limit = GL_MAX_TEXTURE_SIZE;
    if (target == GL_TEXTURE_3D)
        limit = GL_MAX_3D_TEXTURE_SIZE;
    if (clgli_texture_object_target(target) == GL_TEXTURE_CUBE_MAP)
        limit = GL_MAX_CUBE_MAP_TEXTURE_SIZE;
    GLint level = 0;
    for (GLint size = gl_integer(gl, limit); size > 1; size /= 2)
        level++;
    return level;
}

static clgl_status check_request(const struct gl *gl, GLuint name, const struct shape *shape)
{
    const GLenum target = shape->target;
    if (gl->es && is_multisample(target))
        return clgli_refuse_multisample(CLGL_TEXTURE, name);
    if (gl->es && (target == GL_TEXTURE_1D || target == GL_TEXTURE_1D_ARRAY ||
                   target == GL_TEXTURE_RECTANGLE || target == GL_TEXTURE_BUFFER))
        return FAIL(CLGL_ERROR_GL_VERSION,
                    "OpenGL ES shares 2D and 3D textures, 2D arrays and cube faces, not target "
                    "0x%04X",
                    target);
    if (target == GL_TEXTURE_CUBE_MAP || target == GL_TEXTURE_CUBE_MAP_ARRAY)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "CL has no cube maps; wrap each face, from GL_TEXTURE_CUBE_MAP_POSITIVE_X on, "
                    "or a GL_TEXTURE_2D_ARRAY view");
    if (!clgli_texture_binding(gl, clgli_texture_object_target(target)))
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "0x%04X is not a texture target; pass one such as GL_TEXTURE_2D", target);
    if (!gl->fn.IsTexture(name))
        return FAIL(CLGL_ERROR_NOT_A_TEXTURE,
                    "%u is not a GL texture; pass a name that has been bound and given storage",
                    name);
    if (shape->level < 0 || shape->level > max_level(gl, target))
        return FAIL(CLGL_ERROR_OUT_OF_RANGE,
                    "GL texture %u cannot have a level %d; its target has levels 0 to %d", name,
                    shape->level, max_level(gl, target));
    return CLGL_OK;
}

// Binding to the wrong target is an error, but glBindTextures binds to the right one, whichever
// that is. GL_TEXTURE_TARGET would do too, if Mesa did not refuse it for some targets.
static clgl_status check_target(const struct gl *gl, GLuint name, GLenum wanted)
{
    if (!gl->fn.BindTextures)
        return CLGL_OK;
    const struct texture_target *targets = clgli_texture_targets;
    GLuint before[TEXTURE_TARGETS] = {0};
    for (size_t i = 0; i < TEXTURE_TARGETS; i++)
        if (clgli_texture_binding(gl, targets[i].target))
            before[i] = gl_saved(gl, targets[i].binding, gl->fn.IsTexture);
    // Mesa 22's glBindTextures takes a deleted texture of that name, if the unit last sampled it.
    const GLuint unit = gl_binding(gl, GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    if (gl->fn.BindTextureUnit)
        gl->fn.BindTextureUnit(unit, name);
    else
        gl->fn.BindTextures(unit, 1, &name);

    for (size_t i = 0; i < TEXTURE_TARGETS; i++) {
        const GLenum binding = clgli_texture_binding(gl, targets[i].target);
        if (!binding || gl_binding(gl, binding) != name)
            continue;
        gl->fn.BindTexture(targets[i].target, before[i]);
        if (targets[i].target == wanted)
            return CLGL_OK;
        if (is_multisample(targets[i].target) && !is_multisample(wanted))
            return clgli_refuse_multisample(CLGL_TEXTURE, name);
        return FAIL(CLGL_ERROR_NOT_A_TEXTURE, "GL texture %u is a %s; wrap it with that target",
                    name, targets[i].name);
    }
    return FAIL(CLGL_ERROR_NOT_A_TEXTURE, "GL texture %u has a target that clgl cannot share",
                name);
}

static GLint level_value(const struct gl *gl, const struct shape *shape, GLenum name)
{
    GLint value = 0;
    gl->fn.GetTexLevelParameteriv(shape->target, shape->level, name, &value);
    return value;
}

static clgl_status find_format(const struct gl *gl, struct shape *shape)
{
    shape->given_format = (GLenum)level_value(gl, shape, GL_TEXTURE_INTERNAL_FORMAT);
    shape->format = clgli_format_find(shape->given_format);
    if (shape->format)
        return CLGL_OK;

    const bool depth = level_value(gl, shape, GL_TEXTURE_DEPTH_SIZE) > 0;
    shape->format = clgli_format_resolve(
        shape->given_format,
        level_value(gl, shape, depth ? GL_TEXTURE_DEPTH_SIZE : GL_TEXTURE_RED_SIZE),
        (GLenum)level_value(gl, shape, depth ? GL_TEXTURE_DEPTH_TYPE : GL_TEXTURE_RED_TYPE));
    if (shape->format)
        return CLGL_OK;
    clgli_format_explain(shape->given_format, level_value(gl, shape, GL_TEXTURE_COMPRESSED));
    return CLGL_ERROR_UNSUPPORTED_FORMAT;
}

static clgl_status describe_store(const struct gl *gl, GLuint name, struct shape *shape)
{
    shape->store = (GLuint)level_value(gl, shape, GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
    if (!shape->store)
        return FAIL(CLGL_ERROR_ZERO_SIZE, "GL texture %u has no buffer; call glTexBuffer first",
                    name);
    TRY(find_format(gl, shape));
    if (!gl->fn.IsBuffer(shape->store))
        return FAIL(CLGL_ERROR_DELETED,
                    "the buffer under GL texture %u has lost its name; keep it until the object is "
                    "destroyed",
                    name);
    size_t size = 0;
    TRY(clgli_buffer_describe(gl, shape->store, &size));
    if (gl->fn.TexBufferRange) {
        shape->store_offset = (size_t)level_value(gl, shape, GL_TEXTURE_BUFFER_OFFSET);
        size -= min_size(size, shape->store_offset);
        const GLint range = level_value(gl, shape, GL_TEXTURE_BUFFER_SIZE);
        if (range > 0)
            size = min_size(size, (size_t)range);
    }
    shape->width = (uint32_t)min_size(size / clgli_texel_size(shape->format->layout),
                                      (size_t)gl_integer(gl, GL_MAX_TEXTURE_BUFFER_SIZE));
    shape->height = shape->depth = 1;
    if (shape->width == 0)
        return FAIL(CLGL_ERROR_ZERO_SIZE, "the buffer of GL texture %u is smaller than a texel",
                    name);
    return CLGL_OK;
}

static clgl_status describe_level(const struct gl *gl, GLuint name, struct shape *shape)
{
    if (gl_binding(gl, clgli_texture_binding(gl, clgli_texture_object_target(shape->target))) !=
        name)
        return FAIL(CLGL_ERROR_NOT_A_TEXTURE,
                    "GL texture %u has another target than 0x%04X; wrap it with its own", name,
                    shape->target);
    if (shape->target == GL_TEXTURE_BUFFER)
        return describe_store(gl, name, shape);

    shape->width = (uint32_t)level_value(gl, shape, GL_TEXTURE_WIDTH);
    shape->height = (uint32_t)level_value(gl, shape, GL_TEXTURE_HEIGHT);
    shape->depth = (uint32_t)level_value(gl, shape, GL_TEXTURE_DEPTH);
    if (is_multisample(shape->target))
        shape->samples = (uint32_t)level_value(gl, shape, GL_TEXTURE_SAMPLES);
    if (texel_count(shape) == 0)
        return FAIL(CLGL_ERROR_ZERO_SIZE,
                    "level %d of GL texture %u has no storage; call glTexImage or glTexStorage "
                    "first",
                    shape->level, name);
    return find_format(gl, shape);
}

static clgl_status describe_texture(const struct gl *gl, GLuint name, struct shape *shape)
{
    TRY(check_request(gl, name, shape));
    TRY(check_target(gl, name, clgli_texture_object_target(shape->target)));
    const GLuint before = clgli_texture_bind(gl, shape->target, name);
    const clgl_status status = describe_level(gl, name, shape);
    clgli_texture_bind(gl, shape->target, before);
    return status;
}

static GLint renderbuffer_value(const struct gl *gl, GLenum name)
{
    GLint value = 0;
    gl->fn.GetRenderbufferParameteriv(GL_RENDERBUFFER, name, &value);
    return value;
}

static clgl_status describe_renderbuffer(const struct gl *gl, GLuint name, struct shape *shape)
{
    if (!gl->fn.IsRenderbuffer(name))
        return FAIL(CLGL_ERROR_NOT_A_RENDERBUFFER,
                    "%u is not a GL renderbuffer; pass a name that has been bound and given "
                    "storage",
                    name);
    const GLuint before = gl_saved(gl, GL_RENDERBUFFER_BINDING, gl->fn.IsRenderbuffer);
    gl->fn.BindRenderbuffer(GL_RENDERBUFFER, name);
    shape->width = (uint32_t)renderbuffer_value(gl, GL_RENDERBUFFER_WIDTH);
    shape->height = (uint32_t)renderbuffer_value(gl, GL_RENDERBUFFER_HEIGHT);
    shape->depth = 1;
    shape->given_format = (GLenum)renderbuffer_value(gl, GL_RENDERBUFFER_INTERNAL_FORMAT);
    const GLint samples = renderbuffer_value(gl, GL_RENDERBUFFER_SAMPLES);
    const GLint bits = renderbuffer_value(gl, GL_RENDERBUFFER_RED_SIZE) +
                       renderbuffer_value(gl, GL_RENDERBUFFER_DEPTH_SIZE);
    gl->fn.BindRenderbuffer(GL_RENDERBUFFER, before);

    if (texel_count(shape) == 0)
        return FAIL(CLGL_ERROR_ZERO_SIZE,
                    "GL renderbuffer %u has no storage; call glRenderbufferStorage first", name);
    if (samples > 0)
        return clgli_refuse_multisample(CLGL_RENDERBUFFER, name);
    shape->format = clgli_format_resolve(shape->given_format, bits, GL_UNSIGNED_NORMALIZED);
    if (shape->format)
        return CLGL_OK;
    clgli_format_explain(shape->given_format, false);
    return CLGL_ERROR_UNSUPPORTED_FORMAT;
}

clgl_status clgli_describe(const struct gl *gl, GLuint name, struct shape *shape)
{
    if (shape->kind == CLGL_BUFFER)
        return clgli_buffer_describe(gl, name, &shape->size);
    TRY((shape->kind == CLGL_TEXTURE ? describe_texture : describe_renderbuffer)(gl, name, shape));
    // Only a copy brings such a format's channels first, and samples cannot be copied.
    if (shape->samples && is_legacy(shape->format))
        return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT,
                    "a multisample texture of %s cannot be shared; use a red or RG format",
                    shape->format->name);
    // A core context sees the textures of a compatibility context that it shares with, and a
    // renderbuffer needs a texture of its format.
    if (shape->kind == CLGL_RENDERBUFFER || (is_legacy(shape->format) && !gl->es))
        return clgli_texture_check_format(gl, shape->format);
    return CLGL_OK;
}

static GLint texture_value(const struct gl *gl, GLenum target, GLenum name)
{
    GLint value = 0;
    gl->fn.GetTexParameteriv(clgli_texture_object_target(target), name, &value);
    return value;
}

bool clgli_texture_has_mipmaps(const struct gl *gl, GLuint name, const struct shape *shape)
{
    if (shape->level > 0)
        return true;
    struct shape next = *shape;
    next.level = 1;
    const GLuint before = clgli_texture_bind(gl, shape->target, name);
    const GLint width = level_value(gl, &next, GL_TEXTURE_WIDTH);
    clgli_texture_bind(gl, shape->target, before);
    return width > 0;
}

bool clgli_texture_is_whole(const struct gl *gl, GLuint name, const struct shape *shape)
{
    const GLenum target = shape->target;
    if (max_level(gl, target) > 0 && clgli_texture_has_mipmaps(gl, name, shape))
        return false;
    if (!gl->fn.VERSION_4_3 || target == GL_TEXTURE_BUFFER)
        return true;
    const GLuint before = clgli_texture_bind(gl, target, name);
    const bool part = texture_value(gl, target, GL_TEXTURE_VIEW_MIN_LEVEL) ||
                      texture_value(gl, target, GL_TEXTURE_VIEW_MIN_LAYER) ||
                      texture_value(gl, target, GL_TEXTURE_IMMUTABLE_LEVELS) > 1;
    clgli_texture_bind(gl, target, before);
    return !part;
}

bool clgli_texture_lacks_levels(const struct gl *gl, GLuint name, const struct shape *shape)
{
    const GLenum target = shape->target;
    if (shape->kind != CLGL_TEXTURE || shape->level >= max_level(gl, target) || shape->width == 1)
        return false;
    struct shape next = *shape;
    next.level++;

    const GLuint before = clgli_texture_bind(gl, target, name);
    const GLint filter = texture_value(gl, target, GL_TEXTURE_MIN_FILTER);
    const bool lacks =
        filter != GL_NEAREST && filter != GL_LINEAR &&
        texture_value(gl, target, GL_TEXTURE_MAX_LEVEL) > shape->level &&
        !(gl->fn.TexStorage2D && texture_value(gl, target, GL_TEXTURE_IMMUTABLE_FORMAT)) &&
        level_value(gl, &next, GL_TEXTURE_WIDTH) == 0;
    clgli_texture_bind(gl, target, before);
    return lacks;
}
