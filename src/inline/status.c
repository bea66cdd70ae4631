#include "inline/status.h"

#include "driver/gl/buffer.h"

static const uint64_t clock_age_ns = 1000000000;

clgl_status status_open(const struct gl *gl, struct status *status)
{
    if (status->buffer)
        return CLGL_OK;
    void *map = NULL;
    const struct buffer_desc desc = {
        .kind = BUFFER_PERSISTENT, .size = STATUS_SLOTS * sizeof(struct slot), .map = &map};
    TRY(clgli_buffer_create(gl, &desc, &status->buffer));
    status->slots = map;
    return CLGL_OK;
}

struct slot *status_take(struct status *status)
{
    assert(!status_is_full(status));
    struct slot *slot = &status->slots[status->taken++ % STATUS_SLOTS];
    *slot = (struct slot){0};
    return slot;
}

// Contexts do not share queries, so the result goes to the buffer, where any thread can read it.
void status_stamp(const struct gl *gl, struct status *status, const uint64_t *time)
{
    if (!gl->fn.VERSION_4_4 && !gl->fn.ARB_query_buffer_object)
        return;
    if (clgli_now() - status->clock_time > clock_age_ns) {
        GLint64 now = 0;
        gl->fn.GetInteger64v(GL_TIMESTAMP, &now);
        status->clock_time = clgli_now();
        status->clock_offset = (int64_t)status->clock_time - now;
    }
    GLuint query = 0;
    const GLuint before = gl_saved(gl, GL_QUERY_BUFFER_BINDING, gl->fn.IsBuffer);
    gl->fn.GenQueries(1, &query);
    gl->fn.QueryCounter(query, GL_TIMESTAMP);
    gl->fn.BindBuffer(GL_QUERY_BUFFER, status->buffer);
    gl->fn.GetQueryObjectui64v(query, GL_QUERY_RESULT,
                               (GLuint64 *)((uintptr_t)time - (uintptr_t)status->slots));
    gl->fn.BindBuffer(GL_QUERY_BUFFER, before);
    gl->fn.DeleteQueries(1, &query);
}
