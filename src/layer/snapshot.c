#include "layer/snapshot.h"

#include "driver/gl/buffer.h"

#include <stdlib.h>

// Returns the buffer that was bound.
static GLuint bind_buffer(const struct gl *gl, GLuint name)
{
    const GLuint before = gl_saved(gl, GL_COPY_WRITE_BUFFER, gl->fn.IsBuffer);
    gl->fn.BindBuffer(GL_COPY_WRITE_BUFFER, name);
    return before;
}

static size_t buffer_value(const struct gl *gl, GLenum name)
{
    GLint64 value = 0;
    gl->fn.GetBufferParameteri64v(GL_COPY_WRITE_BUFFER, name, &value);
    return (size_t)value;
}

bool snapshot_is_needed(const struct gl *gl, GLuint name)
{
    GLint flags = 0;
    const GLuint before = bind_buffer(gl, name);
    if (gl->fn.BufferStorage)
        gl->fn.GetBufferParameteriv(GL_COPY_WRITE_BUFFER, GL_BUFFER_STORAGE_FLAGS, &flags);
    bind_buffer(gl, before);
    return (flags & GL_MAP_PERSISTENT_BIT) && (flags & GL_MAP_WRITE_BIT);
}

// On the bridge's queue, which has nothing of the program's.
static uint8_t *read_from_cl(const struct shared *shared)
{
    cl_command_queue queue = clgl_queue(shared->context->group->bridge);
    cl_mem mem = clgl_mem(shared->object);
    const size_t size = clgl_size(shared->object);
    uint8_t *bytes = malloc(size);
    if (bytes &&
        next.clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, size, bytes, 0, NULL, NULL) == CL_SUCCESS)
        return bytes;
    free(bytes);
    return NULL;
}

void snapshot_drop(struct shared *shared)
{
    free(shared->snapshot);
    shared->snapshot = NULL;
}

void snapshot_take(struct shared *shared)
{
    snapshot_drop(shared);
    shared->snapshot = read_from_cl(shared);
}

// No other byte is stored, as the program may be writing it at this moment.
static void patch(volatile uint8_t *target, const uint8_t *old, const uint8_t *now, size_t size)
{
    enum {
        BLOCK = 64,
    };
    for (size_t start = 0; start < size; start += BLOCK) {
        const size_t end = min_size(start + BLOCK, size);
        if (memcmp(old + start, now + start, end - start) == 0)
            continue;
        for (size_t i = start; i < end; i++)
            if (old[i] != now[i])
                target[i] = now[i];
    }
}

// For a part that the program has not mapped for writing. A copy also reaches immutable storage.
static bool patch_through_gl(const struct gl *gl, GLuint name, const uint8_t *old,
                             const uint8_t *now, size_t start, size_t end)
{
    const size_t size = end - start;
    if (memcmp(old + start, now + start, size) == 0)
        return true;
    GLuint scratch = 0;
    uint8_t *bytes = malloc(size);
    const bool done =
        bytes && clgli_buffer_read(gl, name, start, size, bytes) == CLGL_OK &&
        clgli_buffer_create(gl, &(struct buffer_desc){.size = size}, &scratch) == CLGL_OK;
    if (done) {
        patch(bytes, old + start, now + start, size);
        clgli_buffer_write(gl, scratch, 0, size, bytes);
        clgli_buffer_copy(gl, scratch, 0, name, start, size);
    }
    clgli_buffer_delete(gl, &scratch);
    free(bytes);
    return done;
}

static bool patch_buffer(const struct gl *gl, GLuint name, const uint8_t *old, const uint8_t *now,
                         size_t size)
{
    const GLuint before = bind_buffer(gl, name);
    const size_t access = buffer_value(gl, GL_BUFFER_ACCESS_FLAGS);
    void *map = NULL;
    if (access & GL_MAP_WRITE_BIT)
        gl->fn.GetBufferPointerv(GL_COPY_WRITE_BUFFER, GL_BUFFER_MAP_POINTER, &map);
    const size_t start = map ? buffer_value(gl, GL_BUFFER_MAP_OFFSET) : 0;
    const size_t length = map ? buffer_value(gl, GL_BUFFER_MAP_LENGTH) : 0;
    if (map)
        patch(map, old + start, now + start, length);
    if (map && (access & GL_MAP_FLUSH_EXPLICIT_BIT))
        gl->fn.FlushMappedBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)length);
    bind_buffer(gl, before);
    gl_barrier(gl);
    return patch_through_gl(gl, name, old, now, 0, start) &&
           patch_through_gl(gl, name, old, now, start + length, size);
}

bool snapshot_write_changes(struct shared *shared, const struct gl *gl)
{
    const size_t size = clgl_size(shared->object);
    uint8_t *old = shared->snapshot, *now = old ? read_from_cl(shared) : NULL;
    const bool done =
        now && (memcmp(old, now, size) == 0 || patch_buffer(gl, shared->gl.name, old, now, size));
    free(now);
    return !done;
}
