// Plain buffers, which only one side uses.
#ifndef SAMPLES_BUFFER_H
#define SAMPLES_BUFFER_H

#include <clgl/base.h>
#include <glad/gl.h>

// Creates a GL buffer that holds `data`, and leaves it bound to `target`.
GLuint create_gl_buffer(GLenum target, size_t size, const void *data);

// Creates a CL buffer that GL never sees. The caller releases it.
cl_mem create_cl_buffer(size_t size, const void *data);

// Lets a shader of any GL version read a buffer, through the samplerBuffer on texture unit 0.
void bind_buffer_texture(GLuint buffer, GLenum format);

// Fills a GL buffer from its start.
void write_buffer(GLuint buffer, size_t size, const void *data);

// The start of a GL buffer, for the caller to free. It waits for GL.
void *read_buffer(GLuint buffer, size_t size);

#endif
