#include "layer/handoff.h"

#include "layer/chores.h"
#include "layer/events.h"
#include "layer/gl_access.h"

// Leaves each object in the list once. As on real drivers, an acquire too many or a release too
// many does nothing. An object that is shared twice stays with CL until both are released.
static void count_objects(struct handoff *handoff)
{
    unsigned long serial = ++handoff->context->handoffs;
    size_t kept = 0;
    registry_lock();
    for (size_t i = 0; i < handoff->count; i++) {
        struct shared *shared = handoff->objects[i];
        if (shared->listed_in != serial) {
            shared->listed_in = serial;
            shared->acquires_after =
                shared->acquires < shared->shares ? shared->acquires : shared->shares;
            handoff->objects[kept++] = shared;
        }
        if (handoff->direction == CLGL_TO_CL && shared->acquires_after < shared->shares)
            shared->acquires_after++;
        else if (handoff->direction == CLGL_TO_GL && shared->acquires_after > 0)
            shared->acquires_after--;
    }
    registry_unlock();
    handoff->count = kept;
}

static bool must_move(const struct handoff *handoff, const struct shared *shared)
{
    const bool acquired = clgli_embed_is_acquired(shared->object);
    return handoff->direction == CLGL_TO_CL ? !acquired : acquired && shared->acquires_after == 0;
}

static void commit(const struct handoff *handoff, cl_event release_after)
{
    for (size_t i = 0; i < handoff->count; i++) {
        struct shared *shared = handoff->objects[i];
        shared->acquires = shared->acquires_after;
        shared->release_after = must_move(handoff, shared) ? release_after : NULL;
        if (shared->queue == handoff->queue)
            continue;
        next.clRetainCommandQueue(handoff->queue);
        if (shared->queue)
            next.clReleaseCommandQueue(shared->queue);
        shared->queue = handoff->queue;
    }
}

// Host commands may write to read-only memory, and a kernel may leave some of write-only memory
// alone, so every use is CLGL_READ_WRITE.
static void add_use(struct handoff *handoff, size_t *count, size_t index)
{
    struct shared *shared = handoff->objects[index];
    handoff->objects[index] = handoff->objects[*count];
    handoff->objects[*count] = shared;
    handoff->uses[(*count)++] = (clgl_use){.object = shared->object};
}

// Puts the objects that change hands first.
static size_t list_uses(struct handoff *handoff)
{
    size_t count = 0;
    for (size_t i = 0; i < handoff->count; i++)
        if (must_move(handoff, handoff->objects[i]))
            add_use(handoff, &count, i);
    return count;
}

// A cl_mem outlives its GL object, and keeps what it had. One whose GL object was re-specified is
// refused, but can still be released.
static bool drop_lost_uses(struct handoff *handoff, size_t *count)
{
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        const clgl_status status = clgli_embed_check_fresh(handoff->objects[i]->object);
        if (status == CLGL_OK) {
            add_use(handoff, &kept, i);
        } else if (status != CLGL_ERROR_DELETED) {
            context_report(handoff->context,
                           "GL object %u has another size or format than when it was shared; "
                           "release its cl_mem and share it again",
                           handoff->objects[i]->gl.name);
            if (handoff->direction == CLGL_TO_CL)
                return false;
        }
    }
    *count = kept;
    return true;
}

static cl_int enqueue_nothing(const struct handoff *handoff)
{
    if (!handoff->event && !handoff->wait_count)
        return CL_SUCCESS;
    return next.clEnqueueBarrierWithWaitList(handoff->queue, handoff->wait_count,
                                             handoff->wait_count ? handoff->waits : NULL,
                                             handoff->event);
}

static cl_int move(struct handoff *handoff, const clgl_handoff_desc *desc, size_t *count)
{
    struct context *context = handoff->context;
    clgl_status (*call)(clgl_bridge *, const clgl_use *, size_t, const clgl_handoff_desc *) =
        handoff->direction == CLGL_TO_CL ? clgl_acquire_with : clgl_release_with;
    clgl_status status = call(context->bridge, handoff->uses, *count, desc);
    if (status == CLGL_ERROR_DELETED || status == CLGL_ERROR_RESPECIFIED) {
        if (!drop_lost_uses(handoff, count))
            return CL_INVALID_GL_OBJECT;
        status = *count ? call(context->bridge, handoff->uses, *count, desc) : CLGL_OK;
    }
    if (status != CLGL_OK)
        return library_failed(context, status);
    if (handoff->direction == CLGL_TO_GL)
        note_release(context, handoff->queue);
    return *count ? CL_SUCCESS : enqueue_nothing(handoff);
}

static cl_int follow_bridge_queue(const struct handoff *handoff, cl_event done, cl_int error)
{
    if (!done)
        return error;
    next.clFlush(clgl_queue(handoff->context->bridge));
    error = next.clEnqueueBarrierWithWaitList(handoff->queue, 1, &done, handoff->event);
    next.clReleaseEvent(done);
    return error;
}

// The bridge has one device. For a queue of another, events lead to the bridge's queue and back.
static cl_int move_by_bridge_queue(struct handoff *handoff, size_t count)
{
    cl_event ready, done = NULL;
    cl_int error = mark_queue(handoff->queue, handoff->wait_count, handoff->waits, &ready);
    if (error != CL_SUCCESS)
        return error;
    error =
        move(handoff, &(clgl_handoff_desc){.wait_list = &ready, .wait_count = 1, .event = &done},
             &count);
    next.clReleaseEvent(ready);
    return follow_bridge_queue(handoff, done, error);
}

// A driver may block in an acquire that a user event holds back. GL's side is read when the call is
// made, so the objects can move on the bridge's queue, and only the program's commands need to
// wait.
static cl_int acquire_past_gates(struct handoff *handoff, size_t count)
{
    cl_event done = NULL;
    cl_int error = handoff->wait_count
                       ? next.clEnqueueBarrierWithWaitList(handoff->queue, handoff->wait_count,
                                                           handoff->waits, NULL)
                       : CL_SUCCESS;
    if (error == CL_SUCCESS)
        error = move(handoff, &(clgl_handoff_desc){.event = &done}, &count);
    return follow_bridge_queue(handoff, done, error);
}

static cl_int move_work(struct context *context, void *argument)
{
    struct handoff *handoff = argument;
    size_t count = list_uses(handoff);
    if (handoff->direction == CLGL_TO_CL && atomic_load(&context->gates) > 0)
        return acquire_past_gates(handoff, count);
    cl_device_id device = context->device;
    next.clGetCommandQueueInfo(handoff->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    if (device != context->device)
        return move_by_bridge_queue(handoff, count);
    clgl_handoff_desc desc = {.queue = handoff->queue,
                              .wait_list = handoff->wait_count ? handoff->waits : NULL,
                              .wait_count = handoff->wait_count,
                              .event = handoff->event};
    return move(handoff, &desc, &count);
}

static cl_int hand_off_now(struct handoff *handoff)
{
    struct context *context = handoff->context;
    context_lock(context);
    count_objects(handoff);
    bool moves = list_uses(handoff) > 0;
    cl_int error = moves ? with_gl(context, move_work, handoff) : CL_SUCCESS;
    // Once the window has closed there is nobody to hand anything to.
    if (!moves || error == CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR)
        error = enqueue_nothing(handoff);
    if (error == CL_SUCCESS)
        commit(handoff, NULL);
    context_unlock(context);
    return error;
}

static cl_int late_release_work(struct context *context, void *argument)
{
    struct shared *shared = argument;
    clgl_use use = {.object = shared->object};
    struct handoff handoff = {.direction = CLGL_TO_GL,
                              .context = context,
                              .queue = shared->queue,
                              .objects = &shared,
                              .uses = &use};
    // What is on the program's queue by now may be held back by another user event.
    clgli_embed_forget_queue(shared->object);
    return move(&handoff, NULL, &(size_t){1});
}

static void release_chore(const struct chore *chore)
{
    struct shared *shared = chore->shared;
    context_lock(chore->context);
    if (shared->release_after == chore->after) {
        shared->release_after = NULL;
        with_gl(chore->context, late_release_work, shared);
    }
    context_unlock(chore->context);
    shared_drop(shared);
}

// The library's release waits for CL, or has GL do so. Behind a user event, that could be for ever.
static cl_int release_when_ready(struct handoff *handoff)
{
    struct context *context = handoff->context;
    cl_event ready;
    cl_int error = mark_queue(handoff->queue, handoff->wait_count, handoff->waits, &ready);
    if (error != CL_SUCCESS)
        return error;
    context_lock(context);
    count_objects(handoff);
    size_t count = list_uses(handoff);
    commit(handoff, ready);
    context_unlock(context);

    if (count && may_block())
        await_unless_gated(context, ready);
    for (size_t i = 0; i < count; i++) {
        shared_hold(handoff->objects[i]);
        postpone((struct chore){.run = release_chore,
                                .context = context,
                                .shared = handoff->objects[i],
                                .after = ready});
    }
    settle(context);
    if (handoff->event)
        *handoff->event = ready;
    else
        next.clReleaseEvent(ready);
    return CL_SUCCESS;
}

// An acquire reads GL's side when it is called, so it cannot leave a fence to the CL queue. It
// follows those of the current GL context anyway.
static void pass_fences(struct handoff *handoff)
{
    struct context *context = handoff->context;
    cl_uint kept = 0;
    for (cl_uint i = 0; i < handoff->wait_count; i++) {
        cl_event handle = handoff->waits[i];
        const struct event *event = event_find(handle);
        if (!event || event->type != CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR) {
            handoff->waits[kept++] = handle;
        } else if (event->gl_context &&
                   event->gl_context == clgli_window_current(context->program_gl.system).context) {
            next.clRetainEvent(handle);
            context_lock(context);
            if (context->skipped_fence)
                next.clReleaseEvent(context->skipped_fence);
            context->skipped_fence = handle;
            context_unlock(context);
        } else {
            next.clWaitForEvents(1, &handle);
        }
    }
    handoff->wait_count = kept;
}

cl_int hand_off(struct handoff *handoff)
{
    settle(NULL);
    if (handoff->direction == CLGL_TO_CL)
        pass_fences(handoff);
    else if (!may_block() || atomic_load(&handoff->context->gates) > 0)
        return release_when_ready(handoff);
    return hand_off_now(handoff);
}
