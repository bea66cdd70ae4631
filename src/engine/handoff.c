#include "engine/handoff.h"

#include "driver/cl/memory.h"
#include "transport/contents.h"
#include "transport/route/table.h"
#include "transport/sync/table.h"
#include "transport/timer.h"
#include "transport/visibility.h"
#include "transport/wait.h"
#include "transport/watch.h"

#include <string.h>

// Puts each route's uses together, and notes which routes and syncs have work.
static void survey(struct handoff *handoff, clgl_direction direction)
{
    struct use *uses = handoff->batch.uses;
    handoff->batch.direction = direction;
    handoff->syncs = 0;
    handoff->copies_in_gl = false;
    memset(handoff->routes, 0, sizeof handoff->routes);
    for (size_t first = 0, end = 0; first < handoff->batch.count; first = end) {
        const clgl_route route = uses[first].storage->route;
        assert(route != CLGL_ROUTE_AUTO);
        bool idle = true;
        for (size_t i = first; i < handoff->batch.count; i++) {
            const struct use use = uses[i];
            if (use.storage->route != route)
                continue;
            uses[i] = uses[end];
            uses[end++] = use;
            handoff->copies_in_gl |= use.storage->copied_by_gl;
            idle &= use.storage->skip_steps;
            handoff->syncs |= 1U << use.storage->sync[direction];
        }
        handoff->routes[route].first = first;
        handoff->routes[route].count = idle ? 0 : end - first;
    }
}

static struct batch part_of(const struct handoff *handoff, clgl_route route)
{
    struct batch part = handoff->batch;
    part.uses += handoff->routes[route].first;
    part.count = handoff->routes[route].count;
    return part;
}

static clgl_status copy_in_gl(const struct handoff *handoff)
{
    for (const clgl_route *id = clgli_route_order; *id; id++) {
        const struct batch part = part_of(handoff, *id);
        if (part.count && clgli_routes[*id]->copy_in_gl)
            TRY(clgli_routes[*id]->copy_in_gl(&part));
    }
    return CLGL_OK;
}

static clgl_status copy_in_cl(const struct handoff *handoff)
{
    for (const clgl_route *id = clgli_route_order; *id; id++) {
        const struct batch part = part_of(handoff, *id);
        if (part.count && clgli_routes[*id]->copy_in_cl) {
            TRY(clgli_routes[*id]->copy_in_cl(&part));
            TRY(clgli_batch_order(&part));
        }
    }
    return CLGL_OK;
}

static clgl_status change_hands(const struct handoff *handoff, bool held, struct token *link)
{
    for (const clgl_route *id = clgli_route_order; *id; id++) {
        const struct batch part = part_of(handoff, *id);
        if (part.count && clgli_routes[*id]->change_hands) {
            if (clgli_routes[*id]->driver_copies && !part.transport->cl->is_cpu)
                clgli_time_cl(&part, ACTIVITY_CL_COPY);
            else if (!held)
                clgli_time_cl(&part, ACTIVITY_IDLE);
            TRY(clgli_routes[*id]->change_hands(&part, held, link && held ? link->event : NULL,
                                                link ? &link->done : NULL));
            TRY(clgli_batch_order(&part));
        }
    }
    return CLGL_OK;
}

// The token that is linked to the driver's own acquire or release, or NULL.
static struct token *linked_token(struct handoff *handoff)
{
    for (const clgl_sync *id = clgli_sync_order; *id; id++)
        if ((handoff->syncs & 1U << *id) && clgli_syncs[*id]->linked[handoff->batch.direction])
            return &handoff->tokens[*id];
    return NULL;
}

// A semaphore's own calls do this.
static clgl_status make_visible(const struct handoff *handoff)
{
    return handoff->syncs & 1U << CLGL_SYNC_SEMAPHORE ? CLGL_OK
                                                      : clgli_visibility_step(&handoff->batch);
}

static clgl_status signal_all(struct handoff *handoff)
{
    for (const clgl_sync *id = clgli_sync_order; *id; id++) {
        struct token *token = &handoff->tokens[*id];
        if (!(handoff->syncs & 1U << *id))
            continue;
        assert(!token->live);
        if (*id == CLGL_SYNC_FINISH && handoff->batch.direction == CLGL_TO_CL)
            TRY(make_visible(handoff));
        const clgl_status status =
            clgli_syncs[*id]->signal[handoff->batch.direction](&handoff->batch, token);
        token->live = status == CLGL_OK;
        if (!token->live && (*id == CLGL_SYNC_FINISH || handoff->strict))
            return status;
        if (!token->live)
            handoff->syncs = (handoff->syncs & ~(1U << *id)) | 1U << CLGL_SYNC_FINISH;
    }
    return CLGL_OK;
}

// The last resort when a wait fails.
static clgl_status finish_sender(const struct handoff *handoff, const struct token *token,
                                 clgl_status failure)
{
    const struct batch *batch = &handoff->batch;
    const struct cl *cl = batch->transport->cl;
    if (handoff->strict || !batch->context)
        return failure;
    const uint64_t start = clgli_now();
    if (batch->direction == CLGL_TO_CL)
        clgli_gl_finish(batch->transport->gl);
    else
        TRY(CALL_CL(cl, clFinish, batch->queue));
    clgli_count_wait(batch->counters, "finish after a failed wait", start);
    // clFinish says nothing of commands that failed, and what they were to write is missing.
    if (token->event && clgli_event_state(&cl->fn, token->event) < CL_COMPLETE)
        return FAIL(CLGL_ERROR_CL, "a command on the queue failed, so CL's work is incomplete; "
                                   "check the events that it waited for");
    return CLGL_OK;
}

static clgl_status wait_all(struct handoff *handoff)
{
    const clgl_direction direction = handoff->batch.direction;
    for (const clgl_sync *id = clgli_sync_order; *id; id++) {
        struct token *token = &handoff->tokens[*id];
        if (!token->live || !clgli_syncs[*id]->wait[direction])
            continue;
        const clgl_status status = clgli_syncs[*id]->wait[direction](&handoff->batch, token);
        if (status != CLGL_OK)
            TRY(finish_sender(handoff, token, status));
    }
    return CLGL_OK;
}

static void drop_token(struct handoff *handoff, clgl_sync id)
{
    struct token *token = &handoff->tokens[id];
    if (token->live && clgli_syncs[id]->drop)
        clgli_syncs[id]->drop(&handoff->batch, token);
    clgli_cl_free_event(handoff->batch.transport->cl, &token->event);
    clgli_cl_free_event(handoff->batch.transport->cl, &token->done);
    *token = (struct token){0};
}

static void drop_tokens(struct handoff *handoff)
{
    for (const clgl_sync *id = clgli_sync_order; *id; id++)
        drop_token(handoff, *id);
    handoff->sent = false;
}

static clgl_status mark_end(const struct handoff *handoff)
{
    const struct batch *batch = &handoff->batch;
    return handoff->event ? CALL_CL(batch->transport->cl, clEnqueueMarkerWithWaitList, batch->queue,
                                    0, NULL, handoff->event)
                          : CLGL_OK;
}

// The inline device's acquire is a barrier in this very context, and its release marks the buffers.
static bool is_left_to_inline(const struct handoff *handoff)
{
    return handoff->batch.transport->cl->is_inline && !handoff->copies_in_gl &&
           handoff->syncs == 1U << CLGL_SYNC_IMPLICIT;
}

// The bit for buffer updates orders GL's own copies. Where it is slow, a hand-off that has none,
// and whose semaphore names all its objects, does without.
static void memory_barrier(const struct handoff *handoff)
{
    const struct gl *gl = handoff->batch.transport->gl;
    if (is_left_to_inline(handoff))
        return;
    if (gl->quirks.slow_update_barrier && gl->compute && !handoff->copies_in_gl &&
        handoff->syncs == 1U << CLGL_SYNC_SEMAPHORE)
        clgli_gl_barrier_but_updates(gl);
    else
        gl_barrier(gl);
}

// A step that only CLGL_DEBUG has.
static void debug(const struct batch *batch, void (*step)(const struct batch *))
{
    if (batch->transport->debugging)
        step(batch);
}

static bool is_of_ring(const struct handoff *handoff)
{
    return handoff->batch.uses[0].storage->in_ring;
}

// GL has nothing to wait for where the inline device keeps the order by itself.
static void time_wait(const struct handoff *handoff)
{
    if (!handoff->batch.transport->cl->is_inline || handoff->syncs != 1U << CLGL_SYNC_IMPLICIT)
        clgli_time_gl(&handoff->batch, ACTIVITY_WAIT);
}

// A ring's sender goes on with its work.
static void time_sent(const struct handoff *handoff)
{
    if (is_of_ring(handoff))
        clgli_time_gl_resumes(&handoff->batch);
    else
        time_wait(handoff);
}

static void time_acquired(const struct batch *batch)
{
    clgli_time_owner(batch);
    clgli_time_cl_resumes(batch);
    clgli_time_gl_resumes(batch);
}

static clgl_status send_half(struct handoff *handoff, clgl_direction direction)
{
    struct batch *batch = &handoff->batch;
    assert(!handoff->sent && batch->count && (batch->context || direction == CLGL_TO_GL));
    survey(handoff, direction);
    if (direction == CLGL_TO_CL) {
        batch->gl_side = batch->context;
        memory_barrier(handoff);
        TRY(copy_in_gl(handoff));
    } else {
        clgli_time_owner(batch);
        time_sent(handoff);
        TRY(clgli_batch_order(batch));
        debug(batch, clgli_watch_before_release);
        TRY(copy_in_cl(handoff));
        TRY(change_hands(handoff, false, linked_token(handoff)));
        clgli_time_cl_resumes(batch);
        TRY(mark_end(handoff));
    }
    time_sent(handoff);
    TRY(signal_all(handoff));
    handoff->sent = true;
    handoff->sent_from = batch->context;
    return CLGL_OK;
}

static clgl_status receive_half(struct handoff *handoff)
{
    const struct batch *batch = &handoff->batch;
    assert(handoff->sent && (batch->context || batch->direction == CLGL_TO_CL));
    if (batch->direction == CLGL_TO_CL) {
        clgli_time_cl(batch, ACTIVITY_IDLE);
        TRY(wait_all(handoff));
        if (!is_of_ring(handoff) && handoff->syncs == 1U << CLGL_SYNC_FINISH)
            clgli_time_backlog(batch);
        TRY(clgli_batch_order(batch));
        TRY(change_hands(handoff, true, linked_token(handoff)));
        debug(batch, clgli_watch_before_acquire);
        TRY(copy_in_cl(handoff));
        debug(batch, clgli_contents_spoil);
        debug(batch, clgli_watch_after_acquire);
        time_acquired(batch);
        TRY(mark_end(handoff));
    } else {
        if (is_of_ring(handoff))
            clgli_time_slot(batch, handoff->sent_from);
        time_wait(handoff);
        TRY(wait_all(handoff));
        TRY(make_visible(handoff));
        TRY(copy_in_gl(handoff));
        if (!is_left_to_inline(handoff))
            clgli_batch_end_gl(batch);
        debug(batch, clgli_watch_after_release);
        clgli_time_gl_resumes(batch);
    }
    drop_tokens(handoff);
    clgli_count(batch->counters,
                batch->direction == CLGL_TO_CL ? COUNTER_ACQUIRES : COUNTER_RELEASES, 1);
    return CLGL_OK;
}

// Puts CL's hold back as the sender had it, and waits, as the sender will not. Keeps the cause.
static clgl_status roll_back(struct handoff *handoff, clgl_status status, bool keep_tokens)
{
    const struct batch *batch = &handoff->batch;
    const bool to_gl = batch->direction == CLGL_TO_GL;
    const bool reached_cl = to_gl || handoff->sent;
    struct saved_cause cause;
    clgli_save_cause(&cause);
    clgli_time_failure(batch);
    if (!keep_tokens)
        clgli_handoff_close(handoff);
    if (handoff->event)
        clgli_cl_free_event(batch->transport->cl, handoff->event);
    struct batch back = *batch;
    back.direction = to_gl ? CLGL_TO_CL : CLGL_TO_GL;
    // GL may already be copying from what CL is about to get back.
    if (to_gl && batch->context) {
        clgli_visibility_step(&back);
        clgli_gl_finish(batch->transport->gl);
    }
    if (reached_cl) {
        clgli_batch_order(batch);
        change_hands(handoff, to_gl, NULL);
        clgli_cl_finish(batch->transport->cl, batch->queue);
    }
    if (!to_gl && !keep_tokens)
        clgli_visibility_step(&back);
    return FAIL(status, "%s", cause.text);
}

clgl_status clgli_handoff_run(struct handoff *handoff, clgl_direction direction)
{
    assert(clgli_is_locked(handoff->batch.transport->lock));
    clgl_status status = send_half(handoff, direction);
    if (status == CLGL_OK)
        status = receive_half(handoff);
    return status == CLGL_OK ? CLGL_OK : roll_back(handoff, status, false);
}

clgl_status clgli_handoff_send(struct handoff *handoff, clgl_direction direction)
{
    const clgl_status status = send_half(handoff, direction);
    return status == CLGL_OK ? CLGL_OK : roll_back(handoff, status, false);
}

clgl_status clgli_handoff_receive(struct handoff *handoff)
{
    // The sender is mostly long done, and that is not a wait to count.
    clgli_handoff_poll(handoff);
    const clgl_status status = receive_half(handoff);
    if (status != CLGL_OK)
        clgli_time_failure(&handoff->batch);
    return status == CLGL_OK || handoff->batch.direction == CLGL_TO_GL
               ? status
               : roll_back(handoff, status, true);
}

bool clgli_handoff_poll(struct handoff *handoff)
{
    const struct token *token = &handoff->tokens[CLGL_SYNC_FINISH];
    assert(handoff->batch.context || !token->fence);
    const clgl_status status =
        clgli_wait(handoff->batch.transport, token->fence, token->event, 0, NULL);
    if (status == CLGL_NOT_READY ||
        (status != CLGL_OK && finish_sender(handoff, token, status) != CLGL_OK))
        return false;
    drop_token(handoff, CLGL_SYNC_FINISH);
    return true;
}

cl_event clgli_handoff_event(const struct handoff *handoff)
{
    return handoff->tokens[CLGL_SYNC_FINISH].event;
}

bool clgli_handoff_needs_gl(const struct handoff *handoff)
{
    return handoff->tokens[CLGL_SYNC_FINISH].fence ||
           (handoff->batch.direction == CLGL_TO_GL && handoff->tokens[CLGL_SYNC_SEMAPHORE].live);
}

clgl_status clgli_handoff_take_back(struct handoff *handoff)
{
    const struct batch *batch = &handoff->batch;
    assert(batch->direction == CLGL_TO_GL);
    drop_tokens(handoff);
    TRY(clgli_batch_order(batch));
    TRY(change_hands(handoff, true, NULL));
    debug(batch, clgli_watch_before_acquire);
    debug(batch, clgli_contents_spoil);
    debug(batch, clgli_watch_after_acquire);
    time_acquired(batch);
    clgli_count(batch->counters, COUNTER_ACQUIRES, 1);
    return CLGL_OK;
}

void clgli_handoff_close(struct handoff *handoff)
{
    // A semaphore that is not waited for can never be used again.
    if (handoff->batch.context || handoff->batch.direction == CLGL_TO_CL)
        wait_all(handoff);
    drop_tokens(handoff);
}
