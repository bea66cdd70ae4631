#include "driver/gl/mutable.h"

#include "driver/gl/texture.h"

bool clgli_is_mutable(const struct gl *gl, GLuint name, const struct shape *shape)
{
    GLint immutable = GL_FALSE;
    if (shape->kind == CLGL_BUFFER && gl->fn.BufferStorage) {
        const GLuint before = gl_saved(gl, GL_COPY_READ_BUFFER, gl->fn.IsBuffer);
        gl->fn.BindBuffer(GL_COPY_READ_BUFFER, name);
        gl->fn.GetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_IMMUTABLE_STORAGE, &immutable);
        gl->fn.BindBuffer(GL_COPY_READ_BUFFER, before);
    } else if (shape->kind == CLGL_TEXTURE && !shape->store && gl->fn.TexStorage2D) {
        const GLuint before = clgli_texture_bind(gl, shape->target, name);
        gl->fn.GetTexParameteriv(clgli_texture_object_target(shape->target),
                                 GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
        clgli_texture_bind(gl, shape->target, before);
    }
    return !immutable;
}

void clgli_mutable_specify(const struct gl *gl, GLuint *name, const struct shape *shape,
                           bool mipmaps)
{
    const GLsizei width = (GLsizei)shape->width, height = (GLsizei)shape->height;
    if (!*name)
        (shape->kind == CLGL_TEXTURE ? gl->fn.GenTextures : gl->fn.GenRenderbuffers)(1, name);
    if (*name && shape->kind == CLGL_RENDERBUFFER) {
        const GLuint before = gl_saved(gl, GL_RENDERBUFFER_BINDING, gl->fn.IsRenderbuffer);
        gl->fn.BindRenderbuffer(GL_RENDERBUFFER, *name);
        gl->fn.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
        gl->fn.BindRenderbuffer(GL_RENDERBUFFER, before);
    } else if (*name) {
        const GLuint unpack = gl_saved(gl, GL_PIXEL_UNPACK_BUFFER_BINDING, gl->fn.IsBuffer);
        const GLuint before = clgli_texture_bind(gl, GL_TEXTURE_2D, *name);
        gl->fn.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        gl->fn.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl->fn.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                          NULL);
        if (mipmaps)
            gl->fn.GenerateMipmap(GL_TEXTURE_2D);
        gl->fn.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack);
        clgli_texture_bind(gl, GL_TEXTURE_2D, before);
    }
}

void clgli_mutable_delete(const struct gl *gl, GLuint name, const struct shape *shape)
{
    (shape->kind == CLGL_TEXTURE ? gl->fn.DeleteTextures : gl->fn.DeleteRenderbuffers)(1, &name);
}
