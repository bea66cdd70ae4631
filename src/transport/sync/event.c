// A GLsync becomes a cl_event (cl_khr_gl_event), and a cl_event a GLsync (GL_ARB_cl_event). The
// first may only gate an acquire, and the second must be a release's.
#include "driver/cl/memory.h"
#include "transport/sync/sync.h"

#include <stdlib.h>
#include <string.h>

typedef cl_event(CL_API_CALL *event_from_sync)(cl_context, cl_GLsync, cl_int *);

// A driver may keep the raw GLsync, so a fence outlives the acquire that waits for it.
struct spent {
    GLsync fence;
    cl_event until;
};

struct events {
    event_from_sync create;
    struct mutex lock;
    struct spent *spent;
    size_t count;
    size_t promised; // places kept for tokens, so that dropping one cannot fail
    size_t capacity;
};

static clgl_status check_to_gl(const struct transport *transport)
{
    const struct cl *cl = transport->cl;
    if (!transport->gl->fn.CreateSyncFromCLeventARB)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "GL lacks GL_ARB_cl_event");
    cl_bool emulated = CL_FALSE;
    cl->fn.clGetContextInfo(cl->context, CLGLI_CONTEXT_EMULATED, sizeof emulated, &emulated, NULL);
    if (emulated)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "GL cannot wait for the events of clgl's layer");
    return CLGL_OK;
}

static clgl_status open_sync(struct transport *transport, clgl_direction direction)
{
    const struct cl *cl = transport->cl;
    if (direction == CLGL_TO_GL)
        return check_to_gl(transport);

    TRY(clgli_cl_require(cl, "cl_khr_gl_event"));
    if (cl->quirks.leaks_gl_contexts)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the driver leaks a GL context for each fence");
    const event_from_sync create =
        (event_from_sync)clgli_cl_function(&cl->fn, cl->platform, "clCreateEventFromGLsyncKHR");
    if (!create)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL platform lacks clCreateEventFromGLsyncKHR");
    if (transport->sync_state[CLGL_SYNC_EVENT])
        return CLGL_OK;

    struct events *events = calloc(1, sizeof *events);
    if (!events)
        return FAIL_MEMORY();
    events->create = create;
    clgli_mutex_init(&events->lock);
    transport->sync_state[CLGL_SYNC_EVENT] = events;
    return CLGL_OK;
}

static void free_spent(struct transport *transport, struct spent *spent, const struct gl *gl)
{
    clgli_cl_free_event(transport->cl, &spent->until);
    if (gl)
        gl->fn.DeleteSync(spent->fence);
}

static void close_sync(struct transport *transport, const struct gl *gl)
{
    struct events *events = transport->sync_state[CLGL_SYNC_EVENT];
    for (size_t i = 0; i < events->count; i++)
        free_spent(transport, &events->spent[i], gl);
    clgli_mutex_destroy(&events->lock);
    free(events->spent);
    free(events);
}

// Frees the fences whose acquires are done, and keeps a place for one more.
static clgl_status make_room(struct transport *transport, struct events *events)
{
    assert(clgli_is_locked(&events->lock));
    size_t done = 0;
    while (done < events->count &&
           (!events->spent[done].until ||
            cl_event_has_ended(&transport->cl->fn, events->spent[done].until)))
        free_spent(transport, &events->spent[done++], transport->gl);
    events->count -= done;
    if (done)
        memmove(events->spent, events->spent + done, events->count * sizeof *events->spent);

    if (events->count + events->promised == events->capacity) {
        const size_t capacity = max_size(2 * events->capacity, 256);
        struct spent *spent = realloc(events->spent, capacity * sizeof *spent);
        if (!spent)
            return FAIL_MEMORY();
        events->spent = spent;
        events->capacity = capacity;
    }
    events->promised++;
    return CLGL_OK;
}

static void drop(const struct batch *batch, struct token *token)
{
    struct events *events = batch->transport->sync_state[CLGL_SYNC_EVENT];
    clgli_cl_free_event(batch->transport->cl, &token->event);
    if (batch->direction == CLGL_TO_GL)
        return;
    clgli_lock(&events->lock);
    events->promised--;
    if (token->fence)
        events->spent[events->count++] = (struct spent){token->fence, token->done};
    clgli_unlock(&events->lock);
    token->fence = NULL;
    token->done = NULL;
}

static clgl_status bridge_fence(const struct batch *batch, const struct events *events,
                                struct token *token)
{
    const struct transport *transport = batch->transport;
    token->fence = gl_fence(transport->gl);
    if (!token->fence)
        return FAIL(CLGL_ERROR_GL, "glFenceSync failed");

    // Some drivers list the extension, and give a null event with a success code.
    cl_int error = CL_SUCCESS;
    token->event = events->create(transport->cl->context, (cl_GLsync)token->fence, &error);
    return cl_made("clCreateEventFromGLsyncKHR", token->event, error);
}

static clgl_status signal_gl(const struct batch *batch, struct token *token)
{
    struct events *events = batch->transport->sync_state[CLGL_SYNC_EVENT];
    clgli_lock(&events->lock);
    clgl_status status = make_room(batch->transport, events);
    clgli_unlock(&events->lock);
    if (status != CLGL_OK)
        return status;
    status = bridge_fence(batch, events, token);
    if (status != CLGL_OK)
        drop(batch, token);
    return status;
}

static clgl_status signal_cl(const struct batch *batch, struct token *token)
{
    if (!token->done)
        return FAIL(CLGL_ERROR_CL, "clEnqueueReleaseGLObjects gave no event");
    TRY(CALL_CL(batch->transport->cl, clFlush, batch->queue));
    token->event = token->done;
    token->done = NULL;
    return CLGL_OK;
}

static clgl_status wait_in_gl(const struct batch *batch, struct token *token)
{
    const struct transport *transport = batch->transport;
    GLsync sync =
        transport->gl->fn.CreateSyncFromCLeventARB(transport->cl->context, token->event, 0);
    if (!sync)
        return FAIL(CLGL_ERROR_GL, "glCreateSyncFromCLeventARB gave no sync");
    transport->gl->fn.WaitSync(sync, 0, GL_TIMEOUT_IGNORED);
    transport->gl->fn.DeleteSync(sync);
    return CLGL_OK;
}

const struct sync clgli_sync_event = {
    .name = "event",
    .deferrable = true,
    .linked = {true, true},
    .open = open_sync,
    .close = close_sync,
    .signal = {signal_gl, signal_cl},
    .wait = {[CLGL_TO_GL] = wait_in_gl},
    .drop = drop,
};
