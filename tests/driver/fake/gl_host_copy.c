// NVIDIA's host copies of objects that were read back, and the residency that also ends them.
#include "gl.h"

#include <string.h>

// Where CL cannot write, a copy could not be told from the object.
static bool keeps_copy(const struct gl_object *object)
{
    return machine.gl_keeps_host_copies &&
           (object->span.external || (object->cl_users && object->handle.kind == LIVE_GL_BUFFER));
}

struct span gl_host_view(struct gl_object *object, struct span part)
{
    if (!part.size || !keeps_copy(object))
        return part;
    if (!object->host_copy)
        object->host_copy =
            memmove(arena_new(object->span.size), object->span.bytes, object->span.size);
    return span_of(object->host_copy + (part.bytes - object->span.bytes), part.size);
}

void gl_end_resident_host_copies(void)
{
    for (GLuint name = 1; name <= gl_last_name(); name++) {
        struct gl_object *buffer = gl_find(LIVE_GL_BUFFER, name);
        if (buffer && buffer->resident[gl->index] == GL_READ_WRITE)
            buffer->host_copy = NULL;
    }
}

static struct gl_object *named_buffer(const char *call_name, GLuint name)
{
    return gl_call(call_name) && gl_needs(0, "GL_NV_shader_buffer_load")
               ? gl_get(LIVE_GL_BUFFER, name)
               : NULL;
}

static GLboolean glIsNamedBufferResidentNV(GLuint name)
{
    const struct gl_object *buffer = named_buffer(__func__, name);
    return buffer && buffer->resident[gl->index];
}

static void glMakeNamedBufferResidentNV(GLuint name, GLenum access)
{
    struct gl_object *buffer = named_buffer(__func__, name);
    if (!buffer || !gl_valid(buffer->span.size, "the buffer has no storage") ||
        !gl_valid(!buffer->resident[gl->index], "the buffer is resident already") ||
        (access != GL_READ_ONLY && !gl_needs(0, "GL_NV_gpu_shader5")))
        return;
    buffer->resident[gl->index] = access;
    if (access == GL_READ_WRITE)
        buffer->host_copy = NULL;
}

static void glMakeNamedBufferNonResidentNV(GLuint name)
{
    struct gl_object *buffer = named_buffer(__func__, name);
    if (buffer && gl_valid(buffer->resident[gl->index], "the buffer is not resident"))
        buffer->resident[gl->index] = 0;
}

const struct entry gl_residency_entries[] = {
    ENTRY(glIsNamedBufferResidentNV),
    ENTRY(glMakeNamedBufferResidentNV),
    ENTRY(glMakeNamedBufferNonResidentNV),
    {0},
};
