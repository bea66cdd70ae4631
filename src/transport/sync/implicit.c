// With cl_khr_gl_event, the driver's acquire and release wait by themselves, but only for the GL
// context that is current on the calling thread.
#include "transport/sync/sync.h"

static clgl_status open_sync(clgl_bridge *bridge, clgl_direction direction)
{
    (void)direction;
    return clgli_cl_require(&bridge->cl, "cl_khr_gl_event");
}

// AMD needs the very context that the CL context was made with; one that shares is not enough.
static clgl_status check_context(struct handoff *handoff, struct token *token)
{
    (void)token;
    if (handoff->context != handoff->bridge->cl.shares_with)
        return FAIL(CLGL_ERROR_UNAVAILABLE,
                    "the current GL context is not the one that the CL context was made with");
    return CLGL_OK;
}

static clgl_status signal_cl(struct handoff *handoff, struct token *token)
{
    TRY(check_context(handoff, token));
    return CALL_CL(&handoff->bridge->cl, clFlush, handoff->queue);
}

const struct sync clgli_sync_implicit = {
    .name = "implicit",
    .open = open_sync,
    .signal = {check_context, signal_cl},
};
