#include "layer/deferred.h"

#include "layer/callbacks.h"
#include "layer/commands.h"

#include <stdlib.h>

// cl_khr_gl_event lets a program draw straight after a release, but GL cannot be made to wait for a
// job that has not run. So the two calls that may come before such a draw wait for the job: the
// release, in case another thread sets its user event, and the call that sets it. Neither may hang,
// so each gives up after this long. No event depends on it.
enum {
    GRACE_NS = 200000000,
    MAX_VAIN_WAITS = 3,
    NAP_NS = 200000,
    RETRY_NS = 1000000,
};

struct deferred {
    struct job job;
    struct context *context;
    struct move move;
    cl_event ready, done, end;
    uint64_t not_before;
    const void *gl_context; // of a release: the one that was current
    atomic_bool started;
    struct deferred *next; // under `lock`

    struct item items[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct deferred *waiting;
static atomic_uint failing; // calls that are setting a user event to an error
static _Thread_local const struct context *gave_up_in;

static void CL_CALLBACK wake(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
    gl_threads_wake();
}

// Some drivers never call back for a command that fails, so the event decides. They may also go on
// using it until the call that made it fail has returned.
static bool is_due(const struct job *job)
{
    const struct deferred *deferred = (const struct deferred *)job;
    return cl_event_has_ended(&next_api, deferred->ready) && !failing &&
           clgli_now() >= deferred->not_before;
}

static void free_deferred(struct deferred *deferred)
{
    const cl_event events[] = {deferred->ready, deferred->done, deferred->end};
    for (size_t i = 0; i < COUNT(events); i++)
        if (events[i])
            next.clReleaseEvent(events[i]);
    free(deferred->move.uses);
    free(deferred);
}

static cl_int move_now(struct deferred *deferred)
{
    cl_event copied = NULL;
    if (deferred->move.direction == CLGL_TO_CL)
        deferred->move.desc.event = &copied;
    cl_int error = with_gl(deferred->context->group, move_objects, &deferred->move);
    if (copied) {
        error = next.clWaitForEvents(1, &copied);
        next.clReleaseEvent(copied);
    }
    return error == GL_IS_GONE ? CL_SUCCESS : error;
}

// The objects change hands after a failed command too, as the program takes them to have.
static void run(struct job *job, bool has_gl)
{
    (void)has_gl;
    struct deferred *deferred = (struct deferred *)job;
    struct context *context = deferred->context;
    deferred->started = true;
    const cl_int error = move_now(deferred);
    // The program may be reading one frame through a map as the next one's acquire comes due.
    if (error == TRY_AGAIN) {
        deferred->started = false;
        deferred->not_before = clgli_now() + RETRY_NS;
        gl_thread_post(context->group->thread, job);
        return;
    }

    pthread_mutex_lock(&lock);
    struct deferred **link = &waiting;
    while (*link != deferred)
        link = &(*link)->next;
    *link = deferred->next;
    pthread_mutex_unlock(&lock);
    context->group->deferred--;
    context->group->unset_events--;
    next.clSetUserEventStatus(deferred->done, error);

    for (size_t i = 0; i < deferred->move.count; i++)
        shared_drop(deferred->items[i].shared);
    free_deferred(deferred);
    context_drop(context);
}

// No other thread is expected if none has come for an earlier release that is still held back, or
// for the last few, or if a thread has set the event that it waited for itself.
static void await_release(struct context *context, cl_event end, bool is_first)
{
    const bool expects = is_first && context->vain_waits < MAX_VAIN_WAITS;
    const uint64_t deadline = expects ? clgli_now() + GRACE_NS : 0;
    while (event_is_held_back(end)) {
        if (clgli_now() >= deadline) {
            gave_up_in = context;
            context->vain_waits += expects;
            return;
        }
        clgli_sleep(NAP_NS);
    }
    if (expects)
        context->vain_waits = 0;
    next.clWaitForEvents(1, &end);
}

static bool must_await(const struct context *context, const void *gl_context, bool in_time)
{
    pthread_mutex_lock(&lock);
    const struct deferred *at = waiting;
    while (at && !(at->context == context && at->gl_context == gl_context &&
                   (at->started || (in_time && !event_is_held_back(at->ready)))))
        at = at->next;
    pthread_mutex_unlock(&lock);
    return at != NULL;
}

cl_int set_and_await(struct context *context, cl_event user_event, cl_int status)
{
    failing += status < 0;
    user_event_remove(user_event, true);
    const cl_int error = next.clSetUserEventStatus(user_event, status);
    failing -= status < 0;
    if (gave_up_in == context)
        context->vain_waits = MAX_VAIN_WAITS;
    const void *gl_context = clgli_window_current(context->desc.gl.system).context;
    const uint64_t deadline = clgli_now() + GRACE_NS;
    while (gl_context && may_block() && must_await(context, gl_context, clgli_now() < deadline))
        clgli_sleep(NAP_NS);
    return error;
}

static cl_int enqueue_end(struct deferred *deferred, struct queue *queue, enum command_kind kind)
{
    cl_int error;
    deferred->done = next.clCreateUserEvent(queue->context->desc.context, &error);
    if (!deferred->done)
        return error;
    forget_holds_on(deferred->done);
    const cl_event both[] = {deferred->ready, deferred->done};
    error = enqueue_point(queue, kind, 2, both, &deferred->end);
    next.clSetEventCallback(deferred->ready, CL_COMPLETE, wake, NULL);
    next.clFlush(queue->handle);
    return error;
}

cl_int defer_move(struct queue *queue, const struct move *move, cl_event ready,
                  enum command_kind kind, cl_event *event)
{
    struct context *context = queue->context;
    struct group *group = context->group;
    struct deferred *deferred = calloc(1, sizeof *deferred + move->count * sizeof *move->items);
    if (!deferred) {
        next.clReleaseEvent(ready);
        return CL_OUT_OF_HOST_MEMORY;
    }
    const bool may_draw = move->direction == CLGL_TO_GL && !move->freeing && may_block();
    const void *gl_context = may_draw ? current_gl(group) : NULL;
    deferred->job = (struct job){.run = run, .is_due = is_due};
    deferred->context = context;
    deferred->gl_context = gl_context;
    deferred->ready = ready;
    deferred->move = *move;
    deferred->move.is_deferred = true;
    deferred->move.items = memcpy(deferred->items, move->items, move->count * sizeof *move->items);
    deferred->move.uses = calloc(move->count + 1, sizeof *move->uses);
    const cl_int error =
        deferred->move.uses ? enqueue_end(deferred, queue, kind) : CL_OUT_OF_HOST_MEMORY;
    if (error != CL_SUCCESS) {
        free_deferred(deferred);
        return error;
    }

    cl_event end = deferred->end;
    next.clRetainEvent(end);
    context_hold(context);
    for (size_t i = 0; i < move->count; i++)
        shared_hold(move->items[i].shared);
    group->deferred++;
    group->unset_events++;
    pthread_mutex_lock(&lock);
    const struct deferred *earlier = waiting;
    while (earlier && !(earlier->context == context && earlier->gl_context == gl_context))
        earlier = earlier->next;
    deferred->next = waiting;
    waiting = deferred;
    pthread_mutex_unlock(&lock);
    gl_thread_post(group->thread, &deferred->job);

    if (gl_context)
        await_release(context, end, !earlier);
    if (event)
        *event = end;
    else
        next.clReleaseEvent(end);
    return CL_SUCCESS;
}
