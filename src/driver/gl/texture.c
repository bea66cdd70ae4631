#include "driver/gl/texture.h"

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

// Some sized formats that glTexImage takes are not for glTexStorage, so only ES uses that.
static void allocate(const struct gl *gl, const struct shape *shape)
{
    const struct format *own = shape->format;
    const GLsizei width = (GLsizei)shape->width;
    const GLsizei height = (GLsizei)shape->height;
    const GLsizei depth = (GLsizei)shape->depth;
    if (gl->es) {
        gl->fn.TexStorage2D(shape->target, 1, own->gl, width, height);
        return;
    }

    GLenum format = is_depth(own) ? GL_DEPTH_COMPONENT : clgli_layout_gl_format(own->layout);
    GLenum type = clgli_layout_gl_type(own->layout);
    if (own->class == FORMAT_DEPTH_STENCIL) {
        format = GL_DEPTH_STENCIL;
        type = GL_UNSIGNED_INT_24_8;
    }
    const GLuint unpack = gl_saved(gl, GL_PIXEL_UNPACK_BUFFER_BINDING, gl->fn.IsBuffer);
    gl->fn.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (shape->target == GL_TEXTURE_3D)
        gl->fn.TexImage3D(shape->target, 0, (GLint)shape->given_format, width, height, depth, 0,
                          format, type, NULL);
    else
        gl->fn.TexImage2D(shape->target, 0, (GLint)shape->given_format, width, height, 0, format,
                          type, NULL);
    gl->fn.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack);
}

static void give_storage(const struct gl *gl, const struct shape *shape, GLuint memory)
{
    const GLsizei width = (GLsizei)shape->width;
    const GLsizei height = (GLsizei)shape->height;
    if (!memory)
        allocate(gl, shape);
    else if (shape->target == GL_TEXTURE_3D)
        gl->fn.TexStorageMem3DEXT(shape->target, 1, shape->format->gl, width, height,
                                  (GLsizei)shape->depth, memory, 0);
    else
        gl->fn.TexStorageMem2DEXT(shape->target, 1, shape->format->gl, width, height, memory, 0);
}

clgl_status clgli_texture_create(const struct gl *gl, const struct shape *shape, GLuint memory,
                                 GLuint *name)
{
    const GLenum target = shape->target;
    *name = 0;
    gl->fn.GenTextures(1, name);
    if (!*name)
        return FAIL(CLGL_ERROR_GL, "glGenTextures failed; the GL context may be lost");

    // ES cannot filter 32-bit floats without an extension, and such a texture is incomplete.
    const enum component component = shape->format->layout.component;
    const bool nearest = is_integer(component) ||
                         (gl->es && component == FLOAT32 && !gl->fn.OES_texture_float_linear);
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
