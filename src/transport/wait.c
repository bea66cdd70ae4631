#include "transport/wait.h"

enum {
    SHORTEST_NAP = 10000,
    LONGEST_NAP = 1000000,
    LONGEST_GL_WAIT = 1000000000, // some drivers overflow on a long timeout
};

static clgl_status ask_gl(const struct gl *gl, GLsync fence, uint64_t timeout)
{
    const GLenum result =
        gl->fn.ClientWaitSync(fence, 0, timeout < LONGEST_GL_WAIT ? timeout : LONGEST_GL_WAIT);
    if (result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED)
        return CLGL_OK;
    return result == GL_TIMEOUT_EXPIRED ? CLGL_NOT_READY
                                        : FAIL(CLGL_ERROR_GL, "glClientWaitSync failed");
}

static clgl_status ask_cl(const struct cl *cl, cl_event event, uint64_t timeout)
{
    cl_int state = CL_COMPLETE;
    if (timeout != CLGL_FOREVER)
        TRY(CALL_CL(cl, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                    &state, NULL));
    if (state > CL_COMPLETE)
        return CLGL_NOT_READY;
    // Unlike a query, a wait is a synchronisation point, and it reports a failed command.
    return CALL_CL(cl, clWaitForEvents, 1, &event);
}

clgl_status clgli_wait(const struct transport *transport, GLsync fence, cl_event event,
                       uint64_t timeout, struct counters *counters)
{
    assert(!fence || !event);
    if (!fence && !event)
        return CLGL_OK;
    const uint64_t start = clgli_now();
    const uint64_t deadline = deadline_after(start, timeout);
    // CL has no timed wait.
    const bool sleeping = transport->sleep_in_waits || (event && deadline != UINT64_MAX);
    clgl_status status;
    for (uint64_t now = start;; now = clgli_now()) {
        uint64_t left = now < deadline ? deadline - now : 0;
        if (deadline == UINT64_MAX)
            left = CLGL_FOREVER;
        status = fence ? ask_gl(transport->gl, fence, sleeping ? 0 : left)
                       : ask_cl(transport->cl, event, sleeping ? 0 : left);
        if (status != CLGL_NOT_READY || left == 0)
            break;
        uint64_t nap = (now - start) / 8;
        nap = nap < SHORTEST_NAP ? SHORTEST_NAP : nap > LONGEST_NAP ? LONGEST_NAP : nap;
        if (sleeping)
            clgli_sleep(nap < left ? nap : left);
    }
    if (timeout)
        clgli_count_wait(counters, fence ? "wait for GL" : "wait for CL", start);
    return status;
}
