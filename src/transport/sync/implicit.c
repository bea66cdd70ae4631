// With cl_khr_gl_event, the driver's acquire and release wait by themselves, but only for the GL
// context that is current on the calling thread.
#include "driver/cl/inline.h"
#include "transport/sync/sync.h"

static clgl_status open_sync(struct transport *transport, clgl_direction direction)
{
    if (direction == CLGL_TO_CL && transport->cl->quirks.acquire_times_out)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the driver's acquire waits only a second for GL");
    return clgli_cl_require(transport->cl, "cl_khr_gl_event");
}

static clgl_status check_context(const struct batch *batch, struct token *token)
{
    (void)token;
    const struct cl *cl = batch->transport->cl;
    if (cl->quirks.implicit_first_context && batch->context != cl->shares_with)
        return FAIL(CLGL_ERROR_UNAVAILABLE,
                    "the current GL context is not the one that the CL context was made with");
    return CLGL_OK;
}

static clgl_status signal_cl(const struct batch *batch, struct token *token)
{
    const struct cl *cl = batch->transport->cl;
    TRY(check_context(batch, token));
    // The inline device gives up on a release that a user event holds for long, and GL would go on.
    cl_bool held = CL_FALSE;
    if (cl->is_inline)
        cl->fn.clGetCommandQueueInfo(batch->queue, CLGLI_QUEUE_HELD, sizeof held, &held, NULL);
    if (held)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "a user event holds the release back");
    return CALL_CL(cl, clFlush, batch->queue);
}

const struct sync clgli_sync_implicit = {
    .name = "implicit",
    .open = open_sync,
    .signal = {check_context, signal_cl},
};
