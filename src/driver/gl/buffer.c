#include "driver/gl/buffer.h"

#include <string.h>

// The name of a copy target is also the name of its binding.
static GLuint bind(const struct gl *gl, GLenum target, GLuint name)
{
    const GLuint before = gl_saved(gl, target, gl->fn.IsBuffer);
    gl->fn.BindBuffer(target, name);
    return before;
}

static size_t bound_size(const struct gl *gl, GLenum target)
{
    GLint64 size = 0;
    gl->fn.GetBufferParameteri64v(target, GL_BUFFER_SIZE, &size);
    return (size_t)size;
}

static bool give_storage(const struct gl *gl, GLenum target, const struct buffer_desc *desc)
{
    const GLbitfield map =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const GLsizeiptr size = (GLsizeiptr)desc->size;
    switch (desc->kind) {
    case BUFFER_DEVICE:
        gl->fn.BufferData(target, size, NULL, GL_DYNAMIC_COPY);
        break;
    case BUFFER_STAGING:
        gl->fn.BufferData(target, size, NULL, GL_STREAM_READ);
        break;
    case BUFFER_PERSISTENT:
        gl->fn.BufferStorage(target, size, NULL,
                             map | GL_DYNAMIC_STORAGE_BIT | GL_CLIENT_STORAGE_BIT);
        break;
    case BUFFER_IMPORTED:
        gl->fn.BufferStorageMemEXT(target, size, desc->memory, desc->offset);
        break;
    }
    if (bound_size(gl, target) != desc->size)
        return false;
    if (desc->kind != BUFFER_PERSISTENT)
        return true;
    *desc->map = gl->fn.MapBufferRange(target, 0, size, map);
    return *desc->map != NULL;
}

clgl_status clgli_buffer_create(const struct gl *gl, const struct buffer_desc *desc, GLuint *name)
{
    *name = 0;
    gl->fn.GenBuffers(1, name);
    if (!*name)
        return FAIL(CLGL_ERROR_GL, "glGenBuffers failed; the GL context may be lost");
    const GLuint before = bind(gl, GL_COPY_WRITE_BUFFER, *name);
    const bool made = give_storage(gl, GL_COPY_WRITE_BUFFER, desc);
    gl->fn.BindBuffer(GL_COPY_WRITE_BUFFER, before);
    if (made)
        return CLGL_OK;
    clgli_buffer_delete(gl, name);
    return FAIL(CLGL_ERROR_OUT_OF_MEMORY, "GL could not make a buffer of %zu bytes", desc->size);
}

void clgli_buffer_delete(const struct gl *gl, GLuint *name)
{
    if (gl && *name)
        gl->fn.DeleteBuffers(1, name);
    *name = 0;
}

clgl_status clgli_buffer_describe(const struct gl *gl, GLuint name, size_t *size)
{
    if (!gl->fn.IsBuffer(name))
        return FAIL(CLGL_ERROR_NOT_A_BUFFER,
                    "%u is not a GL buffer; pass a name that has been bound and given storage",
                    name);
    GLint mapped = GL_FALSE;
    GLint access = 0;
    const GLuint before = bind(gl, GL_COPY_READ_BUFFER, name);
    *size = bound_size(gl, GL_COPY_READ_BUFFER);
    gl->fn.GetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_MAPPED, &mapped);
    if (mapped)
        gl->fn.GetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_ACCESS_FLAGS, &access);
    gl->fn.BindBuffer(GL_COPY_READ_BUFFER, before);

    if (*size == 0)
        return FAIL(CLGL_ERROR_ZERO_SIZE, "GL buffer %u has no storage; call glBufferData first",
                    name);
    if (mapped && !(access & GL_MAP_PERSISTENT_BIT))
        return FAIL(CLGL_ERROR_BUFFER_MAPPED,
                    "GL buffer %u is mapped; call glUnmapBuffer first, or map it persistently",
                    name);
    return CLGL_OK;
}

bool clgli_buffer_is_persistent(const struct gl *gl, GLuint name)
{
    GLint flags = 0;
    const GLuint before = bind(gl, GL_COPY_READ_BUFFER, name);
    if (gl->fn.BufferStorage)
        gl->fn.GetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_STORAGE_FLAGS, &flags);
    gl->fn.BindBuffer(GL_COPY_READ_BUFFER, before);
    return flags & GL_MAP_PERSISTENT_BIT;
}

void clgli_buffer_copy(const struct gl *gl, GLuint from, size_t from_offset, GLuint to,
                       size_t to_offset, size_t size)
{
    if (size == 0)
        return;
    const GLuint read = bind(gl, GL_COPY_READ_BUFFER, from);
    const GLuint write = bind(gl, GL_COPY_WRITE_BUFFER, to);
    gl->fn.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from_offset,
                             (GLintptr)to_offset, (GLsizeiptr)size);
    gl->fn.BindBuffer(GL_COPY_READ_BUFFER, read);
    gl->fn.BindBuffer(GL_COPY_WRITE_BUFFER, write);
}

void clgli_buffer_write(const struct gl *gl, GLuint name, size_t offset, size_t size,
                        const void *data)
{
    const GLuint before = bind(gl, GL_COPY_WRITE_BUFFER, name);
    gl->fn.BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
    gl->fn.BindBuffer(GL_COPY_WRITE_BUFFER, before);
}

static void write_zeros(const struct gl *gl, size_t offset, size_t end)
{
    static uint8_t zeros[256 * KIB]; // not const, which would put it in the file
    for (; offset < end; offset += sizeof zeros)
        gl->fn.BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset,
                             (GLsizeiptr)min_size(end - offset, sizeof zeros), zeros);
}

void clgli_buffer_zero(const struct gl *gl, GLuint name, size_t offset, size_t size)
{
    // A clear takes time for each element, so the elements are the widest there are.
    enum {
        ELEMENT = 16,
    };
    const size_t end = offset + size;
    const size_t first = round_up(offset, ELEMENT);
    const size_t last = end / ELEMENT * ELEMENT;
    const GLuint before = bind(gl, GL_COPY_WRITE_BUFFER, name);
    if (gl->fn.ClearBufferSubData && first < last) {
        write_zeros(gl, offset, first);
        gl->fn.ClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_RGBA32UI, (GLintptr)first,
                                  (GLsizeiptr)(last - first), GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                                  NULL);
        offset = last;
    }
    write_zeros(gl, offset, end);
    gl->fn.BindBuffer(GL_COPY_WRITE_BUFFER, before);
}

clgl_status clgli_buffer_read_staging(const struct gl *gl, GLuint name, size_t offset, size_t size,
                                      void *data)
{
    const GLuint before = bind(gl, GL_COPY_READ_BUFFER, name);
    const void *map = gl->fn.MapBufferRange(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)size,
                                            GL_MAP_READ_BIT);
    if (map)
        memcpy(data, map, size);
    const bool intact = map && gl->fn.UnmapBuffer(GL_COPY_READ_BUFFER);
    gl->fn.BindBuffer(GL_COPY_READ_BUFFER, before);
    return intact ? CLGL_OK : FAIL(CLGL_ERROR_GL, "GL could not map %zu bytes for reading", size);
}

// ES has no glGetBufferSubData, and the buffer itself may be one that cannot be mapped.
clgl_status clgli_buffer_read(const struct gl *gl, GLuint name, size_t offset, size_t size,
                              void *data)
{
    GLuint staging = 0;
    TRY(clgli_buffer_create(gl, &(struct buffer_desc){.kind = BUFFER_STAGING, .size = size},
                            &staging));
    clgli_buffer_copy(gl, name, offset, staging, 0, size);
    const clgl_status status = clgli_buffer_read_staging(gl, staging, 0, size, data);
    clgli_buffer_delete(gl, &staging);
    return status;
}

bool clgli_buffer_await_work(const struct gl *gl)
{
    GLuint name = 0, word = 0;
    const struct buffer_desc desc = {.kind = BUFFER_STAGING, .size = 2 * sizeof word};
    if (clgli_buffer_create(gl, &desc, &name) != CLGL_OK)
        return false;
    clgli_buffer_copy(gl, name, 0, name, sizeof word, sizeof word);
    const clgl_status status = clgli_buffer_read_staging(gl, name, sizeof word, sizeof word, &word);
    clgli_buffer_delete(gl, &name);
    return status == CLGL_OK;
}
