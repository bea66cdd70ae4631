#include "driver/gl/texture.h"

#include "driver/gl/pixels.h"

#define TARGET(kind) "GL_TEXTURE_" #kind, GL_TEXTURE_##kind, GL_TEXTURE_BINDING_##kind
const struct texture_target clgli_texture_targets[TEXTURE_TARGETS] = {
    {TARGET(1D)},
    {TARGET(2D)},
    {TARGET(3D)},
    {TARGET(RECTANGLE)},
    {TARGET(1D_ARRAY)},
    {TARGET(2D_ARRAY)},
    {TARGET(BUFFER)},
    {TARGET(CUBE_MAP)},
    {TARGET(CUBE_MAP_ARRAY)},
    {TARGET(2D_MULTISAMPLE)},
    {TARGET(2D_MULTISAMPLE_ARRAY)},
};

GLenum clgli_texture_object_target(GLenum target)
{
    const bool face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    return face ? GL_TEXTURE_CUBE_MAP : target;
}

GLenum clgli_texture_binding(const struct gl *gl, GLenum target)
{
    if (target == GL_TEXTURE_CUBE_MAP_ARRAY && !gl->fn.VERSION_4_0 &&
        !gl->fn.ARB_texture_cube_map_array)
        return 0;
    for (size_t i = 0; i < TEXTURE_TARGETS; i++)
        if (clgli_texture_targets[i].target == target)
            return clgli_texture_targets[i].binding;
    return 0;
}

GLuint clgli_texture_bind(const struct gl *gl, GLenum target, GLuint name)
{
    target = clgli_texture_object_target(target);
    const GLuint before = gl_saved(gl, clgli_texture_binding(gl, target), gl->fn.IsTexture);
    gl->fn.BindTexture(target, name);
    return before;
}

static bool has_legacy(const struct gl *gl, const struct format *format)
{
    const enum component component = format->layout.component;
    if (gl->es)
        return format->gl == GL_LUMINANCE8 || format->gl == GL_ALPHA8 ||
               format->gl == GL_LUMINANCE8_ALPHA8;
    if (!gl_is_compatibility(gl))
        return false;
    if (is_integer(component))
        return gl->fn.EXT_texture_integer;
    if (component == FLOAT16 || component == FLOAT32)
        return gl->fn.ARB_texture_float;
    return component == UNORM8 || component == UNORM16 || gl->fn.EXT_texture_snorm;
}

static bool has_format(const struct gl *gl, const struct format *format)
{
    const GladGLContext *fn = &gl->fn;
    if (is_legacy(format))
        return has_legacy(gl, format);
    switch (format->gl) {
    case GL_SR8_EXT:
        return fn->EXT_texture_sRGB_R8;
    case GL_SRG8_EXT:
        return fn->EXT_texture_sRGB_RG8;
    case GL_BGRA8_EXT:
        return fn->EXT_texture_format_BGRA8888;
    case GL_STENCIL_INDEX8:
        return fn->VERSION_4_4 || fn->ES_VERSION_3_2 || fn->ARB_texture_stencil8 ||
               fn->OES_texture_stencil8;
    case GL_RGB565:
        return gl->es || fn->VERSION_4_1 || fn->ARB_ES2_compatibility;
    case GL_R3_G3_B2:
    case GL_RGB4:
    case GL_RGB5:
    case GL_RGB10:
    case GL_RGB12:
    case GL_RGBA2:
    case GL_RGBA12:
    case GL_DEPTH_COMPONENT32:
        return !gl->es;
    default:
        return !gl->es || format->class != FORMAT_PLAIN || fn->EXT_texture_norm16 ||
               (format->layout.component != UNORM16 && format->layout.component != SNORM16);
    }
}

clgl_status clgli_texture_check_format(const struct gl *gl, const struct format *format)
{
    if (has_format(gl, format))
        return CLGL_OK;
    return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT, "this GL context has no textures of %s; %s",
                format->name,
                is_legacy(format) && !gl->es ? "use a compatibility context, or a red or RG format"
                                             : "use a format that clgl-info lists");
}

// Some sized formats that glTexImage takes are not for glTexStorage, and ES knows some only by the
// name of their transfers.
static void allocate(const struct gl *gl, const struct shape *shape, GLint level)
{
    const struct format *own = shape->format;
    struct pixels pixels = clgli_stored_pixels(gl, own);
    // The type is a hint for an unsized format. With this one, it is stored as a renderbuffer's is.
    if (!gl->es && own->class == FORMAT_DEPTH)
        pixels.type = GL_FLOAT;
    const GLsizei width = (GLsizei)max_size(shape->width >> level, 1);
    const GLsizei height = (GLsizei)max_size(shape->height >> level, 1);
    const GLsizei depth = (GLsizei)max_size(shape->depth >> (is_array(shape) ? 0 : level), 1);
    GLenum format = shape->given_format;
    if (gl->es)
        format = is_legacy(own) || own->packing == PACKED_BGRA ? pixels.format : own->gl;

    const GLuint unpack = gl_saved(gl, GL_PIXEL_UNPACK_BUFFER_BINDING, gl->fn.IsBuffer);
    gl->fn.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (shape->target != GL_TEXTURE_2D)
        gl->fn.TexImage3D(shape->target, level, (GLint)format, width, height, depth, 0,
                          pixels.format, pixels.type, NULL);
    else
        gl->fn.TexImage2D(shape->target, level, (GLint)format, width, height, 0, pixels.format,
                          pixels.type, NULL);
    gl->fn.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack);
}

static void give_storage(const struct gl *gl, const struct shape *shape, GLuint memory)
{
    const GLsizei width = (GLsizei)shape->width;
    const GLsizei height = (GLsizei)shape->height;
    if (!memory)
        allocate(gl, shape, 0);
    else if (shape->target == GL_TEXTURE_3D)
        gl->fn.TexStorageMem3DEXT(shape->target, 1, shape->format->gl, width, height,
                                  (GLsizei)shape->depth, memory, 0);
    else
        gl->fn.TexStorageMem2DEXT(shape->target, 1, shape->format->gl, width, height, memory, 0);
}

// A linear filter makes any other texture incomplete.
static bool is_filterable(const struct gl *gl, const struct format *format)
{
    const enum component component = format->layout.component;
    if (gl->es && (is_depth(format) || (format->class == FORMAT_PLAIN && component == FLOAT32)))
        return !is_depth(format) && gl->fn.OES_texture_float_linear;
    return !is_integer(component);
}

clgl_status clgli_texture_create(const struct gl *gl, const struct shape *shape, GLuint memory,
                                 GLuint *name)
{
    const GLenum target = shape->target;
    *name = 0;
    gl->fn.GenTextures(1, name);
    if (!*name)
        return FAIL(CLGL_ERROR_GL, "glGenTextures failed; the GL context may be lost");

    const bool nearest = !is_filterable(gl, shape->format);
    const GLuint before = clgli_texture_bind(gl, target, *name);
    gl->fn.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
    gl->fn.TexParameteri(target, GL_TEXTURE_MIN_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    gl->fn.TexParameteri(target, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    gl->fn.TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->fn.TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->fn.TexParameteri(target, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    give_storage(gl, shape, memory);
    GLint width = 0;
    gl->fn.GetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &width);
    clgli_texture_bind(gl, target, before);

    if ((uint32_t)width == shape->width)
        return CLGL_OK;
    clgli_texture_delete(gl, name);
    return FAIL(CLGL_ERROR_OUT_OF_MEMORY, "GL could not make a %ux%ux%u texture of %s",
                shape->width, shape->height, shape->depth, shape->format->name);
}

clgl_status clgli_texture_add_levels(const struct gl *gl, GLuint name, const struct shape *shape,
                                     uint32_t count, bool mipmaps)
{
    const GLuint before = clgli_texture_bind(gl, shape->target, name);
    GLint width = 1;
    for (GLint level = 1; level < (GLint)count && width; level++) {
        allocate(gl, shape, level);
        gl->fn.GetTexLevelParameteriv(shape->target, level, GL_TEXTURE_WIDTH, &width);
    }
    gl->fn.TexParameteri(shape->target, GL_TEXTURE_MAX_LEVEL, (GLint)count - 1);
    if (mipmaps)
        gl->fn.TexParameteri(shape->target, GL_TEXTURE_MIN_FILTER,
                             is_filterable(gl, shape->format) ? GL_LINEAR_MIPMAP_LINEAR
                                                              : GL_NEAREST_MIPMAP_NEAREST);
    clgli_texture_bind(gl, shape->target, before);
    return width ? CLGL_OK
                 : FAIL(CLGL_ERROR_OUT_OF_MEMORY, "GL could not make %u levels of %s", count,
                        shape->format->name);
}

void clgli_texture_delete(const struct gl *gl, GLuint *name)
{
    if (gl && *name)
        gl->fn.DeleteTextures(1, name);
    *name = 0;
}

void clgli_texture_copy_sampling(const struct gl *gl, GLenum target, GLuint from, GLuint to)
{
    static const GLenum names[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S,
                                   GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    GLint values[COUNT(names)];
    const GLuint before = clgli_texture_bind(gl, target, from);
    for (size_t i = 0; i < COUNT(names); i++)
        gl->fn.GetTexParameteriv(target, names[i], &values[i]);
    gl->fn.BindTexture(target, to);
    for (size_t i = 0; i < COUNT(names); i++)
        gl->fn.TexParameteri(target, names[i], values[i]);
    gl->fn.BindTexture(target, before);
}
