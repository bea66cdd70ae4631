// Conditional rendering discards dispatches and blits, and GL cannot be asked whether it is on. It
// needs a query object, and those can be looked for: drivers hand out their names from 1 upward.
// Any kind has to count, as asking the one in use for its kind can raise an error.
#ifndef CLGL_DRIVER_GL_CONDITIONAL_H
#define CLGL_DRIVER_GL_CONDITIONAL_H

#include "driver/gl/context.h"

// False only if conditional rendering is off. Where it may be on and there is no other way, do the
// work, then a trial, and read the trial's result. The trial must come last, as
// GL_QUERY_NO_WAIT starts to discard only when the query's result arrives.
bool clgli_may_be_conditional(const struct gl *gl);
// A trial for any kind of work. It waits for GL, and gives true if it cannot be made.
bool clgli_is_discarding(const struct gl *gl);

// Generates queries that the first of those then passes over. Only once for each `gl`.
void clgli_make_own_queries(struct gl *gl, GLsizei count, GLuint *names);

static inline clgl_status gl_discarded(const char *work)
{
    return FAIL(CLGL_ERROR_GL,
                "conditional rendering discards %s; call glEndConditionalRender first", work);
}

#endif
