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

static GLuint timestamp(const struct gl *gl)
{
    GLuint query = 0;
    gl->fn.GenQueries(1, &query);
    gl->fn.QueryCounter(query, GL_TIMESTAMP);
    return query;
}

GLuint status_start_timer(const struct gl *gl, struct status *status)
{
    if (!gl->fn.VERSION_4_4 && !gl->fn.ARB_query_buffer_object)
        return 0;
    if (clgli_now() - status->clock_time > clock_age_ns) {
        GLint64 now = 0;
        gl->fn.GetInteger64v(GL_TIMESTAMP, &now);
        status->clock_time = clgli_now();
        status->clock_offset = (int64_t)status->clock_time - now;
    }
    return timestamp(gl);
}

// Contexts do not share queries, so the results go to the buffer, where any thread can read them.
void status_stop_timer(const struct gl *gl, const struct status *status, GLuint timer,
                       const struct slot *slot)
{
    const GLuint queries[] = {timer, timestamp(gl)};
    const GLuint before = gl_saved(gl, GL_QUERY_BUFFER_BINDING, gl->fn.IsBuffer);
    gl->fn.BindBuffer(GL_QUERY_BUFFER, status->buffer);
    for (size_t i = 0; i < COUNT(queries); i++)
        gl->fn.GetQueryObjectui64v(
            queries[i], GL_QUERY_RESULT,
            (GLuint64 *)((uintptr_t)&slot->times[i] - (uintptr_t)status->slots));
    gl->fn.BindBuffer(GL_QUERY_BUFFER, before);
    gl->fn.DeleteQueries(COUNT(queries), queries);
}
