// The host waits. A fence or an event marks the place, so that a ring waits only for its slot.
// Where none can be had, the signal finishes everything and leaves the token empty.
#include "driver/cl/memory.h"
#include "transport/sync/sync.h"

static clgl_status signal_gl(struct handoff *handoff, struct token *token)
{
    token->fence = gl_fence(&handoff->bridge->gl);
    return CLGL_OK;
}

static clgl_status signal_cl(struct handoff *handoff, struct token *token)
{
    const struct cl *cl = &handoff->bridge->cl;
    // After its own release, NVIDIA switches to GL and back just to run a marker.
    const bool one_route = (handoff->routes & (handoff->routes - 1)) == 0;
    if (one_route && handoff->own_event) {
        token->event = handoff->own_event;
        handoff->own_event = NULL;
    } else {
        cl->fn.clEnqueueMarkerWithWaitList(handoff->queue, 0, NULL, &token->event);
    }
    if (token->event && cl->fn.clFlush(handoff->queue) == CL_SUCCESS)
        return CLGL_OK;
    clgli_cl_free_event(cl, &token->event);
    return CALL_CL(cl, clFinish, handoff->queue);
}

static void drop(struct handoff *handoff, struct token *token)
{
    if (token->fence && handoff->context)
        handoff->bridge->gl.fn.DeleteSync(token->fence);
    token->fence = NULL;
    clgli_cl_free_event(&handoff->bridge->cl, &token->event);
}

static clgl_status wait_for(struct handoff *handoff, const struct token *token, uint64_t timeout)
{
    if (token->event)
        return clgli_wait_event(handoff->bridge, token->event, timeout, !handoff->probing);
    if (!token->fence)
        return CLGL_OK;
    if (!handoff->context)
        return FAIL(CLGL_ERROR_NO_GL_CONTEXT, "waiting for GL needs its context");
    return clgli_wait_fence(handoff->bridge, token->fence, timeout, !handoff->probing);
}

static clgl_status wait_on_host(struct handoff *handoff, struct token *token)
{
    // In a ring it is mostly long done, and that is not a wait to count.
    if (!handoff->deferred || wait_for(handoff, token, 0) != CLGL_OK)
        TRY(wait_for(handoff, token, CLGL_FOREVER));
    drop(handoff, token);
    return CLGL_OK;
}

const struct sync clgli_sync_finish = {
    .name = "finish",
    .deferrable = true,
    .wants_event = {[CLGL_TO_GL] = true},
    .signal = {signal_gl, signal_cl},
    .wait = {wait_on_host, wait_on_host},
    .drop = drop,
};
