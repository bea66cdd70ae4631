#include "harness.h"

GLuint create_gl_buffer(GLenum target, size_t size, const void *data)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, data ? GL_STATIC_DRAW : GL_DYNAMIC_COPY);
    return buffer;
}

cl_mem create_cl_buffer(size_t size, const void *data)
{
    cl_int error;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (data ? CL_MEM_COPY_HOST_PTR : 0);
    cl_mem buffer = clCreateBuffer(clgl_context(app.bridge), flags, size, (void *)data, &error);
    check_cl(error, "clCreateBuffer");
    return buffer;
}

void bind_buffer_texture(GLuint buffer, GLenum format)
{
    static GLuint texture;
    if (!texture)
        glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_BUFFER, texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer);
}

void write_buffer(GLuint buffer, size_t size, const void *data)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, data);
}

void *read_buffer(GLuint buffer, size_t size)
{
    void *bytes = allocate(size, 1);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, bytes);
    return bytes;
}
