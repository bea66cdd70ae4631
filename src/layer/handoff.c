#include "layer/handoff.h"

#include "layer/callbacks.h"
#include "layer/commands.h"
#include "layer/deferred.h"
#include "layer/fences.h"

#include <stdlib.h>

enum {
    OWN_WAITS = 2, // one for GL's work or the bridge's, and one for the queue's
};

bool handoff_init(struct handoff *handoff, struct queue *queue, clgl_direction direction,
                  size_t count, size_t wait_count)
{
    *handoff = (struct handoff){
        .queue = queue,
        .move = {.direction = direction,
                 .items = calloc(count + 1, sizeof(struct item)),
                 .uses = calloc(count + 1, sizeof(clgl_use))},
        .waits = calloc(wait_count + count + OWN_WAITS, sizeof(cl_event)),
    };
    return queue && handoff->move.items && handoff->move.uses && handoff->waits;
}

void handoff_free(struct handoff *handoff)
{
    for (cl_uint i = 0; i < handoff->wait_count; i++)
        next.clReleaseEvent(handoff->waits[i]);
    free(handoff->waits);
    free(handoff->move.uses);
    free(handoff->move.items);
}

// Takes over the reference. NULL is ignored.
static void add_wait(struct handoff *handoff, cl_event event)
{
    if (event)
        handoff->waits[handoff->wait_count++] = event;
}

static void add_marker(struct handoff *handoff, const struct queue *queue)
{
    cl_event event = NULL;
    enqueue_point(queue, COMMAND_MARKER, 0, NULL, &event);
    next.clFlush(queue->handle);
    add_wait(handoff, event);
}

void handoff_follow(struct handoff *handoff, const struct queue *other)
{
    if (!queue_has_held_commands(other->handle))
        add_marker(handoff, other);
}

// On an out-of-order queue, programs leave kernels out of a release's wait list, so it follows all
// earlier commands. If some of those are held back, it follows only its list.
static cl_int enqueue_waits(struct handoff *handoff, bool as_barrier, cl_event *event)
{
    const struct queue *queue = handoff->queue;
    const bool follows_all = handoff->move.freeing || !queue_has_held_commands(queue->handle);
    if (queue->out_of_order && follows_all)
        add_marker(handoff, queue);
    enum command_kind kind = follows_all ? COMMAND_MARKER : COMMAND_PLAIN;
    if (as_barrier && handoff->wait_count)
        kind = COMMAND_BARRIER;
    return enqueue_point(queue, kind, handoff->wait_count, handoff->waits, event);
}

// Once the window has closed there is nobody to hand anything to.
static cl_int move(struct handoff *handoff)
{
    const cl_int error = with_gl(handoff->queue->context->group, move_objects, &handoff->move);
    return error == GL_IS_GONE ? CL_SUCCESS : error;
}

static cl_int by_semaphores(struct handoff *handoff)
{
    handoff->move.desc = (clgl_handoff_desc){.queue = handoff->queue->handle,
                                             .wait_list = handoff->waits,
                                             .wait_count = handoff->wait_count};
    const cl_int error = move(handoff);
    if (error == CL_SUCCESS && handoff->move.moved)
        handoff->queue->ahead_of_gl = handoff->move.direction == CLGL_TO_GL;
    if (error != CL_SUCCESS || !handoff->event)
        return error;
    return enqueue_point(handoff->queue, COMMAND_MARKER, 0, NULL, handoff->event);
}

// GL's side is read at once, and only the program's commands wait for the list.
static cl_int staged_acquire(struct handoff *handoff)
{
    cl_event copied = NULL;
    handoff->move.desc.event = &copied;
    const cl_int error = move(handoff);
    if (error != CL_SUCCESS)
        return error;
    if (copied)
        next.clFlush(clgl_queue(handoff->queue->context->group->bridge));
    add_wait(handoff, copied);
    return enqueue_waits(handoff, true, handoff->event);
}

// Nobody has the event until the call returns, and by then GL has the data.
static cl_int staged_release(struct handoff *handoff)
{
    cl_event ready;
    cl_int error = enqueue_waits(handoff, false, &ready);
    if (error != CL_SUCCESS)
        return error;
    next.clWaitForEvents(1, &ready);
    error = move(handoff);
    if (error == CL_SUCCESS && handoff->event)
        *handoff->event = ready;
    else
        next.clReleaseEvent(ready);
    return error;
}

static cl_int defer(struct handoff *handoff, bool held)
{
    struct group *group = handoff->queue->context->group;
    if (!group->thread) {
        group_lock(group);
        group_report(group, "a hand-off behind a user event or in a callback needs a GL context of "
                            "the layer's own, which was refused");
        group_unlock(group);
        return CL_INVALID_OPERATION;
    }
    const bool to_cl = handoff->move.direction == CLGL_TO_CL;
    cl_int error =
        to_cl && may_block() ? with_gl(group, check_objects, &handoff->move) : CL_SUCCESS;
    if (error != CL_SUCCESS && error != GL_IS_GONE)
        return error;
    const struct gl *gl = to_cl && !on_gl_thread() ? gl_here(group) : NULL;
    if (gl) {
        gl_barrier(gl);
        add_wait(handoff, fence_event(group, fence_make(gl)));
    }
    cl_event ready;
    error = enqueue_waits(handoff, false, &ready);
    if (error != CL_SUCCESS)
        return error;
    // A barrier that is held back would hold back unrelated commands of an out-of-order queue.
    return defer_move(handoff->queue, &handoff->move, ready,
                      to_cl && !held ? COMMAND_BARRIER : COMMAND_PLAIN, handoff->event);
}

static bool can_use_own_queue(const struct handoff *handoff)
{
    const struct queue *queue = handoff->queue;
    const struct group *group = queue->context->group;
    const struct move *move = &handoff->move;
    // Another cl_mem of the object may be acquired on any queue, and must follow the same copy.
    for (size_t i = 0; move->direction == CLGL_TO_CL && i < move->count; i++)
        if (move->items[i].shared->is_aliased)
            return false;
    // A driver may block in a semaphore's call until all user events before it are set.
    return can_move_by_semaphores(move) && !move->freeing && queue->device == group->desc.device &&
           !group->unset_events && !queue_has_held_commands(queue->handle) && gl_here(group);
}

cl_int hand_off(struct handoff *handoff)
{
    const struct queue *queue = handoff->queue;
    const struct group *group = queue->context->group;
    const bool to_cl = handoff->move.direction == CLGL_TO_CL;
    const struct command command = {queue->handle, handoff->wait_count, handoff->waits,
                                    handoff->move.freeing ? COMMAND_MARKER : COMMAND_PLAIN};
    const bool held = is_held_back(&command);
    if (!group || (!handoff->move.count && !handoff->follows_other_gl))
        return enqueue_waits(handoff, !held, handoff->event);

    // An acquire would read GL's side before an earlier hand-off, or another context, is done with
    // it.
    if (held || !may_block() || (to_cl && (group->deferred || handoff->follows_other_gl)))
        return defer(handoff, held);

    if (can_use_own_queue(handoff))
        return by_semaphores(handoff);
    return to_cl ? staged_acquire(handoff) : staged_release(handoff);
}
