// Textures of one level, renderbuffers and framebuffers, in a few formats.
#include "gl.h"

static const struct gl_format formats[] = {
    {GL_R8, GL_UNSIGNED_BYTE, 1, 1, {CL_R, CL_UNORM_INT8}},
    {GL_RGB8, GL_UNSIGNED_BYTE, 3, 1, {0, 0}},
    {GL_RGBA8, GL_UNSIGNED_BYTE, 4, 1, {CL_RGBA, CL_UNORM_INT8}},
    {GL_RGBA8UI, GL_UNSIGNED_BYTE, 4, 1, {CL_RGBA, CL_UNSIGNED_INT8}},
    {GL_R32F, GL_FLOAT, 1, 4, {CL_R, CL_FLOAT}},
};

static GLenum binding_of(GLenum target)
{
    require(target == GL_TEXTURE_2D || target == GL_TEXTURE_3D, "the test driver lacks the target");
    return target == GL_TEXTURE_2D ? GL_TEXTURE_BINDING_2D : GL_TEXTURE_BINDING_3D;
}

struct gl_object *gl_bound_texture(GLenum target)
{
    return gl_bound(LIVE_GL_TEXTURE, binding_of(target));
}

void gl_shape_image(struct gl_object *image, GLenum format, const GLsizei extent[3],
                    const struct span *memory)
{
    size_t i = 0;
    while (i < COUNT(formats) && formats[i].internal != format)
        i++;
    if (!image || !require(i < COUNT(formats), "the test driver lacks the format") ||
        !gl_valid(!image->immutable, "the storage is immutable"))
        return;
    image->format = &formats[i];
    size_t size = formats[i].channels * formats[i].channel_size;
    for (int axis = 0; axis < 3; axis++)
        size *= image->extent[axis] = (size_t)extent[axis];
    gl_set_storage(image, memory ? span_part(*memory, 0, size) : device_memory(size));
}

bool gl_is_complete(struct gl_object *object)
{
    if (object->handle.kind != LIVE_GL_TEXTURE || object->immutable)
        return true;
    GLint64 filter = *gl_parameter(object, GL_TEXTURE_MIN_FILTER);
    return filter == GL_NEAREST || filter == GL_LINEAR ||
           !*gl_parameter(object, GL_TEXTURE_MAX_LEVEL);
}

static void glGenTextures(GLsizei count, GLuint *names)
{
    gl_generate(__func__, LIVE_GL_TEXTURE, count, names);
}

static void glDeleteTextures(GLsizei count, const GLuint *names)
{
    gl_delete(__func__, LIVE_GL_TEXTURE, count, names);
}

static GLboolean glIsTexture(GLuint name)
{
    return gl_call(__func__) && gl_find(LIVE_GL_TEXTURE, name);
}

static void glBindTexture(GLenum target, GLuint name)
{
    struct gl_object *texture = gl_find(LIVE_GL_TEXTURE, name);
    if (!gl_bind(__func__, LIVE_GL_TEXTURE, binding_of(target), name) || !texture)
        return;
    if (!texture->target) {
        texture->target = target;
        *gl_parameter(texture, GL_TEXTURE_MIN_FILTER) = GL_NEAREST_MIPMAP_LINEAR;
        *gl_parameter(texture, GL_TEXTURE_MAX_LEVEL) = 1000;
    }
    gl_valid(texture->target == target, "the texture has another target");
}

static void glBindTextures(GLuint unit, GLsizei count, const GLuint *names)
{
    const struct gl_object *texture = gl_get(LIVE_GL_TEXTURE, names[0]);
    if (texture && require(!unit && count == 1, "the test driver has one texture unit"))
        glBindTexture(texture->target, names[0]);
}

static void glTexParameteri(GLenum target, GLenum name, GLint value)
{
    struct gl_object *texture = gl_call(__func__) ? gl_bound_texture(target) : NULL;
    if (texture)
        *gl_parameter(texture, name) = value;
}

static void glGetTexParameteriv(GLenum target, GLenum name, GLint *value)
{
    struct gl_object *texture = gl_call(__func__) ? gl_bound_texture(target) : NULL;
    if (texture)
        *value = name == GL_TEXTURE_IMMUTABLE_FORMAT ? texture->immutable
                                                     : (GLint)*gl_parameter(texture, name);
}

static GLint describe(const struct gl_object *image, GLenum name)
{
    if (!image || !image->format)
        return 0;
    switch (name) {
    case GL_TEXTURE_WIDTH:
    case GL_RENDERBUFFER_WIDTH:
        return (GLint)image->extent[0];
    case GL_TEXTURE_HEIGHT:
    case GL_RENDERBUFFER_HEIGHT:
        return (GLint)image->extent[1];
    case GL_TEXTURE_DEPTH:
        return (GLint)image->extent[2];
    case GL_TEXTURE_INTERNAL_FORMAT:
    case GL_RENDERBUFFER_INTERNAL_FORMAT:
        return (GLint)image->format->internal;
    case GL_RENDERBUFFER_RED_SIZE:
        return (GLint)image->format->channel_size * 8;
    default:
        return 0;
    }
}

static void glGetTexLevelParameteriv(GLenum target, GLint level, GLenum name, GLint *value)
{
    if (gl_call(__func__))
        *value = level ? 0 : describe(gl_bound_texture(target), name);
}

static void glTexImage3D(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height,
                         GLsizei depth, GLint border, GLenum layout, GLenum type, const void *data)
{
    (void)layout;
    (void)type;
    if (!gl_call_fails("glTexImage") &&
        require(!level && !border && !data && !*gl_state(GL_PIXEL_UNPACK_BUFFER_BINDING),
                "the test driver only allocates level 0 here"))
        gl_shape_image(gl_bound_texture(target), (GLenum)format, (GLsizei[]){width, height, depth},
                       NULL);
}

static void glTexImage2D(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height,
                         GLint border, GLenum layout, GLenum type, const void *data)
{
    glTexImage3D(target, level, format, width, height, 1, border, layout, type, data);
}

static void glGenRenderbuffers(GLsizei count, GLuint *names)
{
    gl_generate(__func__, LIVE_GL_RENDERBUFFER, count, names);
}

static void glDeleteRenderbuffers(GLsizei count, const GLuint *names)
{
    gl_delete(__func__, LIVE_GL_RENDERBUFFER, count, names);
}

static GLboolean glIsRenderbuffer(GLuint name)
{
    return gl_call(__func__) && gl_find(LIVE_GL_RENDERBUFFER, name);
}

static void glBindRenderbuffer(GLenum target, GLuint name)
{
    if (gl_valid(target == GL_RENDERBUFFER, "the target is wrong"))
        gl_bind(__func__, LIVE_GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING, name);
}

static struct gl_object *bound_renderbuffer(const char *call_name, GLenum target)
{
    return gl_call(call_name) && gl_valid(target == GL_RENDERBUFFER, "the target is wrong")
               ? gl_bound(LIVE_GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING)
               : NULL;
}

static void glRenderbufferStorage(GLenum target, GLenum format, GLsizei width, GLsizei height)
{
    gl_shape_image(bound_renderbuffer(__func__, target), format, (GLsizei[]){width, height, 1},
                   NULL);
}

static void glGetRenderbufferParameteriv(GLenum target, GLenum name, GLint *value)
{
    *value = describe(bound_renderbuffer(__func__, target), name);
}

static GLenum framebuffer_binding(GLenum target)
{
    return target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                         : GL_DRAW_FRAMEBUFFER_BINDING;
}

// Drivers make these names on the host, and have no way to fail.
static void glGenFramebuffers(GLsizei count, GLuint *names)
{
    for (GLsizei i = 0; gl_call(__func__) && i < count; i++)
        names[i] = gl_new(LIVE_GL_FRAMEBUFFER)->name;
}

static void glDeleteFramebuffers(GLsizei count, const GLuint *names)
{
    gl_delete(__func__, LIVE_GL_FRAMEBUFFER, count, names);
}

static void glBindFramebuffer(GLenum target, GLuint name)
{
    gl_bind(__func__, LIVE_GL_FRAMEBUFFER, framebuffer_binding(target), name);
}

static void attach(GLenum target, GLenum point, struct gl_object *image)
{
    struct gl_object *framebuffer = gl_bound(LIVE_GL_FRAMEBUFFER, framebuffer_binding(target));
    if (framebuffer && require(point == GL_COLOR_ATTACHMENT0, "the test driver has only colour"))
        framebuffer->attached = image;
}

static void glFramebufferRenderbuffer(GLenum target, GLenum point, GLenum kind, GLuint name)
{
    if (gl_call(__func__) && gl_valid(kind == GL_RENDERBUFFER, "the target is wrong"))
        attach(target, point, gl_get(LIVE_GL_RENDERBUFFER, name));
}

static void glFramebufferTexture2D(GLenum target, GLenum point, GLenum kind, GLuint name,
                                   GLint level)
{
    if (gl_call(__func__) && gl_valid(kind == GL_TEXTURE_2D && !level, "there is no such level"))
        attach(target, point, gl_get(LIVE_GL_TEXTURE, name));
}

struct gl_object *gl_attached(GLenum target)
{
    struct gl_object *framebuffer = gl_bound(LIVE_GL_FRAMEBUFFER, framebuffer_binding(target));
    return framebuffer ? framebuffer->attached : NULL;
}

static GLenum glCheckFramebufferStatus(GLenum target)
{
    return gl_call_fails(__func__) || !gl_attached(target) ? GL_FRAMEBUFFER_UNSUPPORTED
                                                           : GL_FRAMEBUFFER_COMPLETE;
}

const struct entry gl_image_entries[] = {
    ENTRY(glGenTextures),
    ENTRY(glDeleteTextures),
    ENTRY(glIsTexture),
    ENTRY(glBindTexture),
    ENTRY(glBindTextures),
    ENTRY(glTexParameteri),
    ENTRY(glGetTexParameteriv),
    ENTRY(glGetTexLevelParameteriv),
    ENTRY(glTexImage2D),
    ENTRY(glTexImage3D),
    ENTRY(glGenRenderbuffers),
    ENTRY(glDeleteRenderbuffers),
    ENTRY(glIsRenderbuffer),
    ENTRY(glBindRenderbuffer),
    ENTRY(glRenderbufferStorage),
    ENTRY(glGetRenderbufferParameteriv),
    ENTRY(glGenFramebuffers),
    ENTRY(glDeleteFramebuffers),
    ENTRY(glBindFramebuffer),
    ENTRY(glFramebufferRenderbuffer),
    ENTRY(glFramebufferTexture2D),
    ENTRY(glCheckFramebufferStatus),
    {0},
};
