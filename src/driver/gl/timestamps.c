#include "driver/gl/timestamps.h"

uint64_t clgli_timestamp_mask(const struct gl *gl)
{
    GLint bits = 0;
    if (gl->fn.QueryCounter)
        gl->fn.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

// With a query buffer bound, GL would take the pointers for offsets into it.
bool clgli_timestamp_read(const struct gl *gl, GLuint query, uint64_t *time)
{
    const bool has_buffers = gl->fn.VERSION_4_4 || gl->fn.ARB_query_buffer_object;
    const GLuint bound = has_buffers ? gl_binding(gl, GL_QUERY_BUFFER_BINDING) : 0;
    if (bound)
        gl->fn.BindBuffer(GL_QUERY_BUFFER, 0);
    GLuint available = GL_FALSE;
    gl->fn.GetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
    if (available)
        gl->fn.GetQueryObjectui64v(query, GL_QUERY_RESULT, time);
    if (bound && gl->fn.IsBuffer(bound))
        gl->fn.BindBuffer(GL_QUERY_BUFFER, bound);
    return available;
}
