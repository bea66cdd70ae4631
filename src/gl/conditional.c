// Conditional rendering discards dispatches, and GL has no query for whether it is on. But it
// needs an occlusion or overflow query object, and those can be looked for: drivers hand out
// query names from 1 upward.
#include "gl/gl.h"

enum {
    NAME_GAP = 256,   // this many unused names in a row end the search
    MAX_NAMES = 4096, // past this it costs more than it saves
    MAX_STREAMS = 4,
    MAX_RUNNING = 32,
};

static bool can_be_condition(GLenum target)
{
    return target == GL_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED ||
           target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE ||
           target == GL_TRANSFORM_FEEDBACK_OVERFLOW ||
           target == GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW;
}

// Asking a running query for its target is an error. It cannot be the condition either.
static size_t list_running(const struct gl *gl, GLint running[MAX_RUNNING])
{
    const bool statistics = gl->fn.VERSION_4_6 || gl->fn.ARB_pipeline_statistics_query;
    const bool overflow = gl->fn.VERSION_4_6 || gl->fn.ARB_transform_feedback_overflow_query;
    const struct {
        GLenum target;
        GLuint streams;
    } kinds[] = {
        {GL_TIME_ELAPSED, 1},
        {GL_SAMPLES_PASSED, 1},
        {GL_ANY_SAMPLES_PASSED, 1},
        {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, 1},
        {GL_PRIMITIVES_GENERATED, MAX_STREAMS},
        {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, MAX_STREAMS},
        {GL_TRANSFORM_FEEDBACK_OVERFLOW, overflow},
        {GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, overflow ? MAX_STREAMS : 0},
        {GL_VERTICES_SUBMITTED, statistics},
        {GL_PRIMITIVES_SUBMITTED, statistics},
        {GL_VERTEX_SHADER_INVOCATIONS, statistics},
        {GL_TESS_CONTROL_SHADER_PATCHES, statistics},
        {GL_TESS_EVALUATION_SHADER_INVOCATIONS, statistics},
        {GL_GEOMETRY_SHADER_INVOCATIONS, statistics},
        {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, statistics},
        {GL_FRAGMENT_SHADER_INVOCATIONS, statistics},
        {GL_COMPUTE_SHADER_INVOCATIONS, statistics},
        {GL_CLIPPING_INPUT_PRIMITIVES, statistics},
        {GL_CLIPPING_OUTPUT_PRIMITIVES, statistics},
    };
    size_t count = 0;
    for (size_t k = 0; k < COUNT(kinds); k++) {
        for (GLuint stream = 0; stream < kinds[k].streams; stream++) {
            running[count] = 0;
            gl->fn.GetQueryIndexediv(kinds[k].target, stream, GL_CURRENT_QUERY, &running[count]);
            count += running[count] != 0;
        }
    }
    return count;
}

static bool is_suspect(const struct gl *gl, GLuint name, const GLint *running, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((GLuint)running[i] == name)
            return false;
    GLuint target = GL_SAMPLES_PASSED;
    gl->fn.GetQueryObjectuiv(name, GL_QUERY_TARGET, &target);
    return can_be_condition(target);
}

// The first query from `name` on, or 0. It moves the search's end along.
static GLuint next_query(const struct gl *gl, GLuint name, GLuint *end)
{
    for (; name < *end; name++) {
        if (gl->fn.IsQuery(name)) {
            *end = name + NAME_GAP > *end ? name + NAME_GAP : *end;
            return name;
        }
    }
    return 0;
}

bool clgli_may_be_conditional(const struct gl *gl)
{
    if (gl->es && !gl->fn.NV_conditional_render)
        return false;

    // Names that were generated and not yet used are no queries, but lie below a fresh name.
    GLuint fresh = 0;
    gl->fn.GenQueries(1, &fresh);
    gl->fn.DeleteQueries(1, &fresh);
    if (fresh > MAX_NAMES)
        return true;
    GLuint end = fresh + NAME_GAP;
    GLuint name = next_query(gl, 1, &end);
    if (!name || !gl->fn.VERSION_4_5)
        return name != 0;

    GLint running[MAX_RUNNING];
    const size_t count = list_running(gl, running);
    const GLuint buffer = gl_binding(gl, GL_QUERY_BUFFER_BINDING);
    gl->fn.BindBuffer(GL_QUERY_BUFFER, 0);
    while (name && name <= MAX_NAMES && !is_suspect(gl, name, running, count))
        name = next_query(gl, name + 1, &end);
    gl->fn.BindBuffer(GL_QUERY_BUFFER, buffer);
    return name != 0;
}
