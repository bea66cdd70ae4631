// A GLsync becomes a cl_event (cl_khr_gl_event), and a cl_event a GLsync (GL_ARB_cl_event). The
// first may only gate an acquire, and the second must be a release's.
#include "driver/cl/memory.h"
#include "transport/sync/semaphore_pool.h"
#include "transport/sync/sync.h"

#include <stdlib.h>
#include <string.h>

typedef cl_event(CL_API_CALL *event_from_sync)(cl_context, cl_GLsync, cl_int *);

// AMD keeps the raw GLsync, so a fence outlives the acquire that waits for it.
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

static clgl_status check_to_gl(const clgl_bridge *bridge)
{
    const struct cl *cl = &bridge->cl;
    if (!bridge->gl.fn.CreateSyncFromCLeventARB)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "GL lacks GL_ARB_cl_event");
    cl_bool emulated = CL_FALSE;
    cl->fn.clGetContextInfo(cl->context, CLGLI_CONTEXT_EMULATED, sizeof emulated, &emulated, NULL);
    if (emulated)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "GL cannot wait for the events of clgl's layer");
    return CLGL_OK;
}

static clgl_status open_sync(clgl_bridge *bridge, clgl_direction direction)
{
    const struct cl *cl = &bridge->cl;
    if (direction == CLGL_TO_GL)
        return check_to_gl(bridge);

    TRY(clgli_cl_require(cl, "cl_khr_gl_event"));
    const event_from_sync create =
        (event_from_sync)clgli_cl_function(&cl->fn, cl->platform, "clCreateEventFromGLsyncKHR");
    if (!create)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL platform lacks clCreateEventFromGLsyncKHR");
    if (bridge->sync_state[CLGL_SYNC_EVENT])
        return CLGL_OK;

    struct events *events = calloc(1, sizeof *events);
    if (!events)
        return FAIL_MEMORY();
    events->create = create;
    clgli_mutex_init(&events->lock);
    bridge->sync_state[CLGL_SYNC_EVENT] = events;
    return CLGL_OK;
}

static void free_spent(clgl_bridge *bridge, struct spent *spent, const struct gl *gl)
{
    clgli_cl_free_event(&bridge->cl, &spent->until);
    if (gl)
        gl->fn.DeleteSync(spent->fence);
}

static void close_sync(clgl_bridge *bridge, const struct gl *gl)
{
    struct events *events = bridge->sync_state[CLGL_SYNC_EVENT];
    if (!events)
        return;
    for (size_t i = 0; i < events->count; i++)
        free_spent(bridge, &events->spent[i], gl);
    clgli_mutex_destroy(&events->lock);
    free(events->spent);
    free(events);
}

// Frees the fences whose acquires are done, and keeps a place for one more.
static clgl_status make_room(clgl_bridge *bridge, struct events *events)
{
    size_t done = 0;
    while (done < events->count && (!events->spent[done].until ||
                                    cl_event_has_ended(&bridge->cl.fn, events->spent[done].until)))
        free_spent(bridge, &events->spent[done++], &bridge->gl);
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

static void drop(struct handoff *handoff, struct token *token)
{
    const struct cl *cl = &handoff->bridge->cl;
    clgli_cl_free_event(cl, &token->event);
    if (handoff->direction == CLGL_TO_GL)
        return;

    struct events *events = handoff->bridge->sync_state[CLGL_SYNC_EVENT];
    handoff->gate = NULL;
    clgli_lock(&events->lock);
    events->promised--;
    if (token->fence) {
        events->spent[events->count++] = (struct spent){token->fence, handoff->own_event};
        handoff->own_event = NULL;
    }
    clgli_unlock(&events->lock);
    token->fence = NULL;
}

static clgl_status bridge_fence(const struct handoff *handoff, const struct events *events,
                                struct token *token)
{
    const clgl_bridge *bridge = handoff->bridge;
    token->fence = bridge->gl.fn.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!token->fence)
        return FAIL(CLGL_ERROR_GL, "glFenceSync failed");
    bridge->gl.fn.Flush();

    // Intel on Linux gives a null event with a success code.
    cl_int error = CL_SUCCESS;
    token->event = events->create(bridge->cl.context, (cl_GLsync)token->fence, &error);
    return cl_made("clCreateEventFromGLsyncKHR", token->event, error);
}

static clgl_status signal_gl(struct handoff *handoff, struct token *token)
{
    struct events *events = handoff->bridge->sync_state[CLGL_SYNC_EVENT];
    clgli_lock(&events->lock);
    clgl_status status = make_room(handoff->bridge, events);
    clgli_unlock(&events->lock);
    if (status != CLGL_OK)
        return status;
    status = bridge_fence(handoff, events, token);
    if (status != CLGL_OK)
        drop(handoff, token);
    return status;
}

static clgl_status wait_in_cl(struct handoff *handoff, struct token *token)
{
    handoff->gate = token->event;
    return CLGL_OK;
}

static clgl_status signal_cl(struct handoff *handoff, struct token *token)
{
    if (!handoff->own_event)
        return FAIL(CLGL_ERROR_CL, "clEnqueueReleaseGLObjects gave no event");
    TRY(CALL_CL(&handoff->bridge->cl, clFlush, handoff->queue));
    token->event = handoff->own_event;
    handoff->own_event = NULL;
    return CLGL_OK;
}

static clgl_status wait_in_gl(struct handoff *handoff, struct token *token)
{
    const clgl_bridge *bridge = handoff->bridge;
    GLsync sync = bridge->gl.fn.CreateSyncFromCLeventARB(bridge->cl.context, token->event, 0);
    if (!sync)
        return FAIL(CLGL_ERROR_GL, "glCreateSyncFromCLeventARB gave no sync");
    bridge->gl.fn.WaitSync(sync, 0, GL_TIMEOUT_IGNORED);
    bridge->gl.fn.DeleteSync(sync);
    return CLGL_OK;
}

const struct sync clgli_sync_event = {
    .name = "event",
    .deferrable = true,
    .wants_event = {true, true},
    .open = open_sync,
    .close = close_sync,
    .signal = {signal_gl, signal_cl},
    .wait = {wait_in_cl, wait_in_gl},
    .drop = drop,
};
