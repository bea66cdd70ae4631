// GL buffers.
#include "gl.h"

#include <string.h>

static GLenum binding_of(GLenum target)
{
    switch (target) {
    case GL_PIXEL_PACK_BUFFER:
        return GL_PIXEL_PACK_BUFFER_BINDING;
    case GL_PIXEL_UNPACK_BUFFER:
        return GL_PIXEL_UNPACK_BUFFER_BINDING;
    case GL_SHADER_STORAGE_BUFFER:
        return GL_SHADER_STORAGE_BUFFER_BINDING;
    case GL_QUERY_BUFFER:
        return GL_QUERY_BUFFER_BINDING;
    default:
        return target;
    }
}

struct gl_object *gl_bound_buffer(GLenum target)
{
    return gl_bound(LIVE_GL_BUFFER, binding_of(target));
}

static void glGenBuffers(GLsizei count, GLuint *names)
{
    gl_generate(__func__, LIVE_GL_BUFFER, count, names);
}

static void glDeleteBuffers(GLsizei count, const GLuint *names)
{
    gl_delete(__func__, LIVE_GL_BUFFER, count, names);
}

static GLboolean glIsBuffer(GLuint name)
{
    return gl_call(__func__) && gl_find(LIVE_GL_BUFFER, name);
}

static void glBindBuffer(GLenum target, GLuint name)
{
    gl_bind(__func__, LIVE_GL_BUFFER, binding_of(target), name);
}

static void glBindBufferRange(GLenum target, GLuint index, GLuint name, GLintptr start,
                              GLsizeiptr size)
{
    if (!gl_bind(__func__, LIVE_GL_BUFFER, binding_of(target), name) ||
        !gl_valid(start % STORAGE_ALIGNMENT == 0, "the offset is misaligned"))
        return;
    *setting(&gl->state, GL_SHADER_STORAGE_BUFFER_BINDING, index + 1) = name;
    *setting(&gl->state, GL_SHADER_STORAGE_BUFFER_START, index + 1) = start;
    *setting(&gl->state, GL_SHADER_STORAGE_BUFFER_SIZE, index + 1) = size;
}

static void glBindBufferBase(GLenum target, GLuint index, GLuint name)
{
    glBindBufferRange(target, index, name, 0, 0);
}

static struct gl_object *allocate(const char *name, GLenum target, GLsizeiptr size,
                                  const void *data)
{
    struct gl_object *buffer = gl_call_fails(name) ? NULL : gl_bound_buffer(target);
    if (!buffer || !gl_valid(!buffer->immutable, "the storage is immutable"))
        return NULL;
    gl_set_storage(buffer, device_memory((size_t)size));
    buffer->storage_flags = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_DYNAMIC_STORAGE_BIT;
    if (data)
        gl_upload(buffer, 0, (size_t)size, data);
    return buffer;
}

static void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    (void)usage;
    allocate(__func__, target, size, data);
}

static void glBufferStorage(GLenum target, GLsizeiptr size, const void *data, GLbitfield flags)
{
    struct gl_object *buffer = allocate(__func__, target, size, data);
    if (!buffer || !gl_needs(44, "GL_ARB_buffer_storage"))
        return;
    buffer->immutable = true;
    buffer->storage_flags = flags;
}

void gl_upload(struct gl_object *buffer, size_t offset, size_t size, const void *data)
{
    uint8_t *host_copy = buffer->host_copy;
    struct command command = gl_submit();
    struct span span = gl_touch(&command, buffer, offset, size, TOUCH_WRITE, USE_BUFFER_UPDATE);
    count_host_bytes(size);
    order_host_touch(data, size, TOUCH_READ);
    if (span.size)
        memmove(span.bytes, data, size);
    // A write from the host goes through the copy, and does not end it.
    buffer->host_copy = host_copy;
    if (span.size && host_copy)
        memmove(host_copy + offset, data, size);
}

static void glBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
    struct gl_object *buffer = gl_call(__func__) ? gl_bound_buffer(target) : NULL;
    if (buffer && gl_valid(buffer->storage_flags & GL_DYNAMIC_STORAGE_BIT, "it is not dynamic"))
        gl_upload(buffer, (size_t)offset, (size_t)size, data);
}

static struct span fetch(struct gl_object *buffer, GLintptr offset, GLsizeiptr size)
{
    struct command command = gl_submit();
    struct span span =
        gl_touch(&command, buffer, (size_t)offset, (size_t)size, TOUCH_READ, USE_BUFFER_UPDATE);
    if (buffer && !order_host_knows(buffer->last_write))
        gl_host_waits(&command);
    return span;
}

static void glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void *data)
{
    struct gl_object *buffer = gl_call(__func__) ? gl_bound_buffer(target) : NULL;
    struct span span = gl_host_view(buffer, fetch(buffer, offset, size));
    count_host_bytes(span.size);
    if (span.size)
        memmove(data, span.bytes, span.size);
}

static void glCopyBufferSubData(GLenum from, GLenum to, GLintptr from_offset, GLintptr to_offset,
                                GLsizeiptr size)
{
    if (!gl_call(__func__))
        return;
    sequence_call();
    struct command command = gl_submit();
    struct span source = gl_touch(&command, gl_bound_buffer(from), (size_t)from_offset,
                                  (size_t)size, TOUCH_READ, USE_BUFFER_UPDATE);
    struct span target = gl_touch(&command, gl_bound_buffer(to), (size_t)to_offset, (size_t)size,
                                  TOUCH_WRITE, USE_BUFFER_UPDATE);
    if (source.size && target.size)
        memmove(target.bytes, source.bytes, target.size);
}

static void glClearBufferSubData(GLenum target, GLenum internal, GLintptr offset, GLsizeiptr size,
                                 GLenum layout, GLenum type, const void *data)
{
    (void)layout;
    (void)type;
    if (!gl_call(__func__) || !gl_needs(43, "GL_ARB_clear_buffer_object") ||
        !gl_valid(internal != GL_RGBA32UI || (offset | size) % 16 == 0, "it is misaligned") ||
        !require(!data, "the test driver clears only to zero"))
        return;
    struct command command = gl_submit();
    apply_step(gl_touch(&command, gl_bound_buffer(target), (size_t)offset, (size_t)size,
                        TOUCH_WRITE, USE_BUFFER_UPDATE),
               (struct step){0});
}

static void *glMapBufferRange(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access)
{
    struct gl_object *buffer = gl_call_fails(__func__) ? NULL : gl_bound_buffer(target);
    if (!buffer || !gl_valid(!buffer->map_access, "the buffer is mapped already") ||
        !gl_valid(!(access & ~buffer->storage_flags), "the storage cannot be mapped so"))
        return NULL;
    struct span span = fetch(buffer, offset, size);
    buffer->map_access = access;
    if (access & GL_MAP_PERSISTENT_BIT)
        host_memory += buffer->span.size;
    return span.bytes;
}

static GLboolean glUnmapBuffer(GLenum target)
{
    // A failure is that of contents lost while mapped, and the buffer is still unmapped.
    bool fails = gl_call_fails(__func__);
    struct gl_object *buffer = gl ? gl_bound_buffer(target) : NULL;
    if (!buffer || !gl_valid(buffer->map_access, "the buffer is not mapped"))
        return GL_FALSE;
    buffer->map_access = 0;
    return !fails;
}

static void glGetBufferParameteri64v(GLenum target, GLenum name, GLint64 *value)
{
    const struct gl_object *buffer = gl_call(__func__) ? gl_bound_buffer(target) : NULL;
    if (!buffer)
        return;
    if (name == GL_BUFFER_SIZE)
        *value = (GLint64)buffer->span.size;
    else if (name == GL_BUFFER_MAPPED)
        *value = buffer->map_access != 0;
    else if (name == GL_BUFFER_STORAGE_FLAGS)
        *value = gl_needs(44, "GL_ARB_buffer_storage") ? buffer->storage_flags : 0;
    else if (require(name == GL_BUFFER_ACCESS_FLAGS, "the test driver lacks this query"))
        *value = buffer->map_access;
}

static void glGetBufferParameteriv(GLenum target, GLenum name, GLint *value)
{
    GLint64 wide = *value;
    glGetBufferParameteri64v(target, name, &wide);
    *value = (GLint)wide;
}

const struct entry gl_buffer_entries[] = {
    ENTRY(glGenBuffers),
    ENTRY(glDeleteBuffers),
    ENTRY(glIsBuffer),
    ENTRY(glBindBuffer),
    ENTRY(glBindBufferRange),
    ENTRY(glBindBufferBase),
    ENTRY(glBufferData),
    ENTRY(glBufferStorage),
    ENTRY(glBufferSubData),
    ENTRY(glGetBufferSubData),
    ENTRY(glCopyBufferSubData),
    ENTRY(glClearBufferSubData),
    ENTRY(glMapBufferRange),
    ENTRY(glUnmapBuffer),
    ENTRY(glGetBufferParameteri64v),
    ENTRY(glGetBufferParameteriv),
    {0},
};
