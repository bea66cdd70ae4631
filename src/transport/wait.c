// Waiting on the host, in the driver or asleep.
#include "transport/sync/semaphore_pool.h"

enum {
    SHORTEST_NAP = 10000,
    LONGEST_NAP = 1000000,
};

struct waiter {
    clgl_bridge *bridge;
    GLsync fence;
    cl_event event;
};

static clgl_status ask_gl(const struct waiter *waiter, uint64_t timeout)
{
    // Some drivers overflow on a long timeout.
    const uint64_t second = 1000000000;
    const GLenum result =
        waiter->bridge->gl.fn.ClientWaitSync(waiter->fence, 0, timeout < second ? timeout : second);
    if (result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED)
        return CLGL_OK;
    return result == GL_TIMEOUT_EXPIRED ? CLGL_NOT_READY
                                        : FAIL(CLGL_ERROR_GL, "glClientWaitSync failed");
}

static clgl_status ask_cl(const struct waiter *waiter, uint64_t timeout)
{
    const struct cl *cl = &waiter->bridge->cl;
    cl_int state = CL_COMPLETE;
    if (timeout != CLGL_FOREVER)
        TRY(CALL_CL(cl, clGetEventInfo, waiter->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                    sizeof state, &state, NULL));
    if (state > CL_COMPLETE)
        return CLGL_NOT_READY;
    // Unlike a query, a wait is a synchronisation point, and it reports a failed command.
    return CALL_CL(cl, clWaitForEvents, 1, &waiter->event);
}

static clgl_status ask(const struct waiter *waiter, uint64_t timeout)
{
    return waiter->fence ? ask_gl(waiter, timeout) : ask_cl(waiter, timeout);
}

static clgl_status wait_until(const struct waiter *waiter, uint64_t start, uint64_t deadline)
{
    // CL has no timed wait.
    const bool sleeping =
        (waiter->bridge->flags & CLGL_SLEEP_IN_WAITS) || (waiter->event && deadline != UINT64_MAX);
    for (uint64_t now = start;; now = clgli_now()) {
        uint64_t left = deadline - (now < deadline ? now : deadline);
        if (deadline == UINT64_MAX)
            left = CLGL_FOREVER;
        const clgl_status status = ask(waiter, sleeping ? 0 : left);
        if (status != CLGL_NOT_READY || left == 0)
            return status;
        if (!sleeping)
            continue;
        uint64_t nap = (now - start) / 8;
        nap = nap < SHORTEST_NAP ? SHORTEST_NAP : nap > LONGEST_NAP ? LONGEST_NAP : nap;
        clgli_sleep(nap < left ? nap : left);
    }
}

static clgl_status wait_for(const struct waiter *waiter, uint64_t timeout, bool counted)
{
    if (timeout == 0)
        return ask(waiter, 0);
    const uint64_t start = clgli_now();
    const clgl_status status = wait_until(waiter, start, deadline_after(start, timeout));
    if (counted)
        clgli_count_wait(waiter->bridge, waiter->fence ? "wait for GL" : "wait for CL", start);
    return status;
}

clgl_status clgli_wait_fence(clgl_bridge *bridge, GLsync fence, uint64_t timeout, bool counted)
{
    return wait_for(&(struct waiter){.bridge = bridge, .fence = fence}, timeout, counted);
}

clgl_status clgli_wait_event(clgl_bridge *bridge, cl_event event, uint64_t timeout, bool counted)
{
    return wait_for(&(struct waiter){.bridge = bridge, .event = event}, timeout, counted);
}
