// The host waits. A fence or an event marks the place, so that a ring waits only for its slot.
// Where none can be had, the signal finishes everything and leaves the token empty.
#include "driver/cl/memory.h"
#include "transport/sync/sync.h"
#include "transport/wait.h"

static clgl_status signal_gl(const struct batch *batch, struct token *token)
{
    token->fence = gl_fence(batch->transport->gl);
    return CLGL_OK;
}

static clgl_status signal_cl(const struct batch *batch, struct token *token)
{
    const struct cl *cl = batch->transport->cl;
    // After its own release, a driver may switch to GL and back just to run a marker.
    if (token->done &&
        batch->uses[0].storage->route == batch->uses[batch->count - 1].storage->route) {
        token->event = token->done;
        token->done = NULL;
    } else {
        cl->fn.clEnqueueMarkerWithWaitList(batch->queue, 0, NULL, &token->event);
    }
    if (token->event && cl->fn.clFlush(batch->queue) == CL_SUCCESS)
        return CLGL_OK;
    clgli_cl_free_event(cl, &token->event);
    return CALL_CL(cl, clFinish, batch->queue);
}

static void drop(const struct batch *batch, struct token *token)
{
    if (token->fence && batch->context)
        batch->transport->gl->fn.DeleteSync(token->fence);
    token->fence = NULL;
    clgli_cl_free_event(batch->transport->cl, &token->event);
}

static clgl_status wait_on_host(const struct batch *batch, struct token *token)
{
    if (token->fence && !batch->context)
        return FAIL(CLGL_ERROR_NO_GL_CONTEXT, "waiting for GL needs its context");
    TRY(clgli_wait(batch->transport, token->fence, token->event, CLGL_FOREVER, batch->counters));
    drop(batch, token);
    return CLGL_OK;
}

const struct sync clgli_sync_finish = {
    .name = "finish",
    .deferrable = true,
    .linked = {[CLGL_TO_GL] = true},
    .signal = {signal_gl, signal_cl},
    .wait = {wait_on_host, wait_on_host},
    .drop = drop,
};
