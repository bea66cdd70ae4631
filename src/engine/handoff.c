// The phases of a hand-off, as handoff.h lays them out.
#include "engine/handoff.h"

#include "driver/cl/memory.h"
#include "transport/route/route.h"
#include "transport/sync/sync.h"

enum {
    // What CLGL_DEBUG leaves in a range that CL promised to overwrite.
    DEBUG_BYTE = 0xCD,

    // From so many objects on, touching each takes longer than the switch that it overlaps.
    CROWD = 1000,
};

void clgli_single_handoff_init(struct single_handoff *single, clgl_object *object)
{
    clgl_bridge *bridge = object->resource.bridge;
    *single = (struct single_handoff){.object = object};
    single->handoff = (struct handoff){
        .bridge = bridge,
        .queue = bridge->cl.queue,
        .out_of_order = bridge->cl.out_of_order,
        .lists = {1, &single->object, &single->mem, &single->buffer, &single->texture,
                  &single->layout},
        .count = 1,
    };
}

clgl_status clgli_handoff_order(const struct handoff *handoff)
{
    if (!handoff->out_of_order)
        return CLGL_OK;
    return CALL_CL(&handoff->bridge->cl, clEnqueueBarrierWithWaitList, handoff->queue, 0, NULL,
                   NULL);
}

static void survey(struct handoff *handoff, clgl_direction direction)
{
    handoff->direction = direction;
    handoff->routes = handoff->syncs = 0;
    handoff->wants_event = false;
    for (size_t i = 0; i < handoff->count; i++) {
        const struct storage *storage = &handoff->lists.objects[i]->storage;
        handoff->routes |= storage->inert ? 0 : 1U << storage->route;
        handoff->syncs |= 1U << storage->sync[direction];
        handoff->wants_event |= clgli_syncs[storage->sync[direction]]->wants_event[direction];
    }
}

static clgl_status run_step(struct handoff *handoff, enum step step)
{
    for (unsigned route = 1; route < ROUTE_COUNT; route++)
        if ((handoff->routes & 1U << route) && clgli_routes[route]->steps[step])
            TRY(clgli_routes[route]->steps[step](handoff));
    return CLGL_OK;
}

static clgl_status run_cl_step(struct handoff *handoff, enum step step)
{
    TRY(clgli_handoff_order(handoff));
    TRY(run_step(handoff, step));
    return clgli_handoff_order(handoff);
}

clgl_status clgli_handoff_turn(struct handoff *handoff, clgl_direction direction)
{
    if (!handoff->syncs)
        survey(handoff, direction);
    handoff->undoing = true;
    const clgl_status status = run_cl_step(handoff, direction == CLGL_TO_CL ? CL_IN : CL_OUT);
    handoff->undoing = false;
    return status;
}

// Puts the CL side back as it was before the failed half, and waits, as the next owner will not.
// The failure's cause is kept.
static clgl_status undo(struct handoff *handoff, clgl_status status)
{
    const struct cl *cl = &handoff->bridge->cl;
    struct saved_cause cause;
    clgli_save_cause(&cause);
    if (handoff->event)
        clgli_cl_free_event(cl, handoff->event);
    // GL may already be copying from what CL is about to get back.
    if (handoff->direction == CLGL_TO_GL && handoff->context)
        handoff->bridge->gl.fn.Finish();
    clgli_handoff_turn(handoff, handoff->direction == CLGL_TO_CL ? CLGL_TO_GL : CLGL_TO_CL);
    clgli_cl_finish(cl, handoff->queue);
    return FAIL(status, "%s", cause.text);
}

static void drop_tokens(struct handoff *handoff)
{
    for (unsigned sync = 1; sync < SYNC_COUNT; sync++) {
        if (handoff->tokens[sync].live && clgli_syncs[sync]->drop)
            clgli_syncs[sync]->drop(handoff, &handoff->tokens[sync]);
        handoff->tokens[sync] = (struct token){0};
    }
    clgli_cl_free_event(&handoff->bridge->cl, &handoff->own_event);
}

// `finish` comes last, so it can stand in for any other.
static clgl_status signal_all(struct handoff *handoff)
{
    for (unsigned sync = 1; sync < SYNC_COUNT; sync++) {
        if (!(handoff->syncs & 1U << sync))
            continue;
        struct token *token = &handoff->tokens[sync];
        const clgl_status status = clgli_syncs[sync]->signal[handoff->direction](handoff, token);
        token->live = status == CLGL_OK;
        if (status != CLGL_OK && (sync == CLGL_SYNC_FINISH || handoff->probing))
            return status;
        if (status != CLGL_OK)
            handoff->syncs |= 1U << CLGL_SYNC_FINISH;
    }
    return CLGL_OK;
}

// The last resort when a wait fails.
static clgl_status finish_sender(struct handoff *handoff, const struct token *token,
                                 clgl_status failure)
{
    clgl_bridge *bridge = handoff->bridge;
    if (handoff->probing || !handoff->context)
        return failure;
    const uint64_t start = clgli_now();
    if (handoff->direction == CLGL_TO_CL)
        bridge->gl.fn.Finish();
    else
        TRY(CALL_CL(&bridge->cl, clFinish, handoff->queue));
    clgli_count_wait(bridge, "finish after a failed wait", start);
    // clFinish says nothing of commands that failed, and what they were to write is missing.
    if (token->event && clgli_event_state(&bridge->cl.fn, token->event) < CL_COMPLETE)
        return FAIL(CLGL_ERROR_CL, "a command on the queue failed, so CL's work is incomplete; "
                                   "check the events that it waited for");
    return CLGL_OK;
}

static clgl_status wait_all(struct handoff *handoff)
{
    for (unsigned sync = 1; sync < SYNC_COUNT; sync++) {
        struct token *token = &handoff->tokens[sync];
        if (!token->live || !clgli_syncs[sync]->wait[handoff->direction])
            continue;
        const clgl_status status = clgli_syncs[sync]->wait[handoff->direction](handoff, token);
        if (status != CLGL_OK)
            TRY(finish_sender(handoff, token, status));
    }
    return CLGL_OK;
}

void clgli_handoff_abandon(struct handoff *handoff)
{
    struct saved_cause cause;
    clgli_save_cause(&cause);
    // A semaphore that is not waited for can never be used again.
    if (handoff->context || handoff->direction == CLGL_TO_CL)
        wait_all(handoff);
    drop_tokens(handoff);
    clgli_set_cause("%s", cause.text);
}

// Ends a failed hand-off with the sender still in possession. An acquire has undone itself.
static clgl_status give_up(struct handoff *handoff, clgl_status status)
{
    clgli_handoff_abandon(handoff);
    return handoff->direction == CLGL_TO_GL ? undo(handoff, status) : status;
}

static clgl_status mark_end(const struct handoff *handoff)
{
    if (!handoff->event)
        return CLGL_OK;
    return CALL_CL(&handoff->bridge->cl, clEnqueueMarkerWithWaitList, handoff->queue, 0, NULL,
                   handoff->event);
}

// Only an aid, so a failure is no reason to fail the hand-off.
static void spoil_overwritten(const struct handoff *handoff)
{
    const struct cl *cl = &handoff->bridge->cl;
    for (size_t i = 0; i < handoff->count; i++) {
        const clgl_object *object = handoff->lists.objects[i];
        const struct storage *storage = &object->storage;
        if (object->access != CLGL_OVERWRITE)
            continue;
        if (!is_image(storage) || storage->backing) {
            cl->fn.clEnqueueFillBuffer(
                handoff->queue, storage->backing ? storage->backing : storage->mem,
                &(uint8_t){DEBUG_BYTE}, 1, object->offset, object->size, 0, NULL, NULL);
            continue;
        }
        const cl_float magenta[4] = {1, 0, 1, 1};
        const cl_uint integers[4] = {DEBUG_BYTE / 2, 0, DEBUG_BYTE / 2, DEBUG_BYTE / 2};
        const size_t origin[3] = {0};
        const size_t region[3] = {storage->shape.width, storage->shape.height,
                                  storage->shape.depth};
        cl->fn.clEnqueueFillImage(handoff->queue, storage->mem,
                                  is_integer(storage->layout.component) ? (const void *)integers
                                                                        : magenta,
                                  origin, region, 0, NULL, NULL);
    }
    if (clgli_handoff_order(handoff) != CLGL_OK)
        clgli_cl_finish(cl, handoff->queue);
}

static clgl_status send_from_cl(struct handoff *handoff)
{
    TRY(run_cl_step(handoff, CL_OUT));
    TRY(mark_end(handoff));
    return signal_all(handoff);
}

static clgl_status send_from_gl(struct handoff *handoff)
{
    gl_barrier(&handoff->bridge->gl);
    // Only what GL is about to copy.
    for (size_t i = 0; handoff->routes && i < handoff->count; i++) {
        const struct storage *storage = &handoff->lists.objects[i]->storage;
        if (clgli_routes[storage->route]->steps[GL_OUT] && storage->mark.name != storage->imported)
            clgli_mark_written(&handoff->bridge->gl, &storage->mark);
    }
    TRY(run_step(handoff, GL_OUT));
    return signal_all(handoff);
}

clgl_status clgli_handoff_send(struct handoff *handoff, clgl_direction direction)
{
    survey(handoff, direction);
    const clgl_status status =
        direction == CLGL_TO_CL ? send_from_gl(handoff) : send_from_cl(handoff);
    return status == CLGL_OK ? CLGL_OK : give_up(handoff, status);
}

static clgl_status take_in_cl(struct handoff *handoff)
{
    TRY(run_cl_step(handoff, CL_IN));
    if (handoff->bridge->debugging)
        spoil_overwritten(handoff);
    return mark_end(handoff);
}

// A ring's hand-off is never a crowd, so the bridge's lock is held for one.
static void touch_all(const struct handoff *handoff)
{
    const struct gl *gl = &handoff->bridge->gl;
    const bool keep =
        handoff->count >= CROWD && clgli_may_stay_resident(gl, &handoff->bridge->residency_marker);
    for (size_t i = 0; i < handoff->count; i++) {
        struct storage *storage = &handoff->lists.objects[i]->storage;
        if (keep && !is_image(storage) && storage->name == storage->imported)
            clgli_stay_resident(gl, &storage->mark);
        else
            clgli_mark_written(gl, &storage->mark);
    }
    if (keep)
        gl_barrier(gl);
}

clgl_status clgli_handoff_receive(struct handoff *handoff)
{
    TRY(wait_all(handoff));
    if (handoff->direction == CLGL_TO_GL) {
        TRY(run_step(handoff, GL_IN));
        touch_all(handoff);
    } else {
        const clgl_status status = take_in_cl(handoff);
        if (status != CLGL_OK)
            return undo(handoff, status);
    }
    drop_tokens(handoff);
    if (!handoff->probing)
        count_up(handoff->bridge,
                 handoff->direction == CLGL_TO_CL ? COUNTER_ACQUIRES : COUNTER_RELEASES, 1);
    return CLGL_OK;
}

clgl_status clgli_handoff_recall(struct handoff *handoff)
{
    drop_tokens(handoff);
    TRY(clgli_handoff_turn(handoff, CLGL_TO_CL));
    if (handoff->bridge->debugging)
        spoil_overwritten(handoff);
    count_up(handoff->bridge, COUNTER_ACQUIRES, 1);
    return CLGL_OK;
}

static clgl_status send_and_receive(struct handoff *handoff, clgl_direction direction)
{
    TRY(clgli_handoff_send(handoff, direction));
    const clgl_status status = clgli_handoff_receive(handoff);
    return status == CLGL_OK ? CLGL_OK : give_up(handoff, status);
}

// Once for each object that comes to the queue, and first, as a later failure could not be undone.
static clgl_status retain_queue(const struct handoff *handoff, size_t *references)
{
    for (size_t i = 0; i < handoff->count; i++) {
        if (handoff->lists.objects[i]->queue == handoff->queue)
            continue;
        TRY(clgli_queue_retain(&handoff->bridge->cl, handoff->queue));
        ++*references;
    }
    return CLGL_OK;
}

clgl_status clgli_handoff_run(struct handoff *handoff, clgl_direction direction)
{
    size_t references = 0;
    clgl_status status = retain_queue(handoff, &references);
    if (status == CLGL_OK)
        status = send_and_receive(handoff, direction);
    if (status != CLGL_OK) {
        for (; references; references--)
            clgli_queue_release(&handoff->bridge->cl, handoff->queue);
        return status;
    }
    for (size_t i = 0; i < handoff->count; i++) {
        handoff->lists.objects[i]->owner = direction == CLGL_TO_CL ? OWNER_CL : OWNER_GL;
        handoff->lists.objects[i]->context = handoff->context;
        clgli_object_set_queue(handoff->lists.objects[i], handoff->queue);
    }
    return CLGL_OK;
}
