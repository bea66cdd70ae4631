// A ring's turns: which slot each side gets, and when.
#include "driver/cl/memory.h"
#include "patterns/ring/ring.h"
#include "transport/wait.h"

enum {
    POLL_NS = 100000, // no driver wakes a condition, so fences and events are polled
};

static void move(clgl_ring *ring, struct slot *slot, enum slot_state state)
{
    slot->state = state;
    slot->since = ++ring->clock;
    clgli_condition_wake(&ring->changed);
}

// The first slot to have entered the state after `since`.
static struct slot *oldest(clgl_ring *ring, enum slot_state state, uint64_t since)
{
    assert(clgli_is_locked(&ring->lock));
    struct slot *found = NULL;
    for (struct slot *slot = ring->slots; slot < ring->slots + ring->depth; slot++)
        if (slot->state == state && slot->since > since && (!found || slot->since < found->since))
            found = slot;
    return found;
}

static bool is_finished(const clgl_ring *ring, struct slot *slot)
{
    cl_event event = clgli_handoff_event(&slot->handoff);
    return !event || cl_event_has_ended(&ring->resource.bridge->cl.fn, event);
}

// Skips every filled slot that has a finished one after it. Returns the oldest that is left.
static struct slot *skip_stale(clgl_ring *ring)
{
    struct slot *slot = oldest(ring, SLOT_FILLED, 0);
    while (slot) {
        struct slot *next = oldest(ring, SLOT_FILLED, slot->since);
        if (!next || !is_finished(ring, next))
            break;
        move(ring, slot, SLOT_SKIPPED);
        slot = next;
    }
    return slot;
}

// A filling thread with no context cannot wait for a fence, so the drawing thread clears those
// that have passed. Returns whether any is left.
static bool clear_fences(clgl_ring *ring, void *context)
{
    for (struct slot *slot = oldest(ring, SLOT_FREE, 0); slot;
         slot = oldest(ring, SLOT_FREE, slot->since)) {
        if (!clgli_handoff_needs_gl(&slot->handoff))
            continue;
        slot->handoff.batch.context = context;
        if (!clgli_handoff_poll(&slot->handoff))
            return true;
        clgli_condition_wake(&ring->changed);
    }
    return false;
}

// Sleeps until the other thread changes something. False once the deadline has passed.
static bool doze(clgl_ring *ring, uint64_t deadline, bool polling)
{
    const uint64_t now = clgli_now();
    if (now >= deadline)
        return false;
    clgli_condition_wait(&ring->changed, &ring->lock,
                         polling && deadline - now > POLL_NS ? now + POLL_NS : deadline);
    return true;
}

static struct slot *fillable(clgl_ring *ring, bool has_gl)
{
    if (ring->mode == CLGL_RING_NEWEST)
        skip_stale(ring);
    struct slot *slot = oldest(ring, SLOT_SKIPPED, 0);
    if (!slot)
        slot = oldest(ring, SLOT_FREE, 0);
    return slot && (has_gl || !clgli_handoff_needs_gl(&slot->handoff)) ? slot : NULL;
}

// With two fills under way, the older can be skipped as soon as the newer is finished.
static bool wait_for_own_fill(clgl_ring *ring)
{
    clgl_bridge *bridge = ring->resource.bridge;
    const struct slot *first = oldest(ring, SLOT_FILLED, 0);
    struct slot *second = first ? oldest(ring, SLOT_FILLED, first->since) : NULL;
    cl_event event =
        second && ring->mode == CLGL_RING_NEWEST ? clgli_handoff_event(&second->handoff) : NULL;
    if (!event || bridge->cl.fn.clRetainEvent(event) != CL_SUCCESS)
        return false;
    clgli_unlock(&ring->lock);
    const clgl_status status =
        clgli_wait(&bridge->transport, NULL, event, CLGL_FOREVER, &bridge->counters);
    clgli_cl_free_event(&bridge->cl, &event);
    clgli_lock(&ring->lock);
    return status == CLGL_OK;
}

static clgl_status claim_for_fill(clgl_ring *ring, uint64_t deadline, bool has_gl,
                                  struct slot **slot)
{
    if (oldest(ring, SLOT_FILLING, 0))
        return FAIL(CLGL_ERROR_OUT_OF_TURN, "a fill is under way; call clgl_ring_end_fill first");
    while (!(*slot = fillable(ring, has_gl)))
        if (!wait_for_own_fill(ring) && !doze(ring, deadline, false))
            return FAIL(CLGL_NOT_READY, "GL is not yet done with any slot; draw one first");
    return CLGL_OK;
}

static void describe(const clgl_ring *ring, const struct slot *slot, clgl_slot *out)
{
    out->object = slot->object;
    out->frame = slot->frame;
    out->index = (uint32_t)(slot - ring->slots);
}

static clgl_status begin_fill(clgl_ring *ring, uint64_t deadline, clgl_slot *out)
{
    void *context = clgli_gl_current(&ring->resource.bridge->gl);
    struct slot *slot = NULL;
    TRY(claim_for_fill(ring, deadline, context != NULL, &slot));
    const enum slot_state was = slot->state;
    struct handoff *handoff = &slot->handoff;
    slot->state = SLOT_FILLING;
    handoff->batch.context = context;

    clgli_unlock(&ring->lock);
    const clgl_status status =
        was == SLOT_FREE ? clgli_handoff_receive(handoff) : clgli_handoff_take_back(handoff);
    clgli_lock(&ring->lock);
    if (status != CLGL_OK) {
        slot->state = was;
        return status;
    }
    slot->frame = ring->frames++;
    slot->object->owner = OWNER_CL;
    describe(ring, slot, out);
    return CLGL_OK;
}

static clgl_status send_slot(clgl_ring *ring, struct slot *slot, void *context,
                             clgl_direction direction)
{
    slot->handoff.batch.context = context;
    clgli_unlock(&ring->lock);
    const clgl_status status = clgli_handoff_send(&slot->handoff, direction);
    clgli_lock(&ring->lock);
    if (status == CLGL_OK) {
        slot->object->owner = OWNER_RING;
        move(ring, slot, direction == CLGL_TO_CL ? SLOT_FREE : SLOT_FILLED);
    }
    return status;
}

static clgl_status end_fill(clgl_ring *ring)
{
    struct slot *slot = oldest(ring, SLOT_FILLING, 0);
    if (!slot)
        return FAIL(CLGL_ERROR_OUT_OF_TURN,
                    "no fill is under way; call clgl_ring_begin_fill first");
    return send_slot(ring, slot, clgli_gl_current(&ring->resource.bridge->gl), CLGL_TO_GL);
}

static clgl_status claim_for_draw(clgl_ring *ring, uint64_t deadline, void *context,
                                  struct slot **slot)
{
    if (oldest(ring, SLOT_DRAWING, 0))
        return FAIL(CLGL_ERROR_OUT_OF_TURN, "a draw is under way; call clgl_ring_end_draw first");
    const bool newest = ring->mode == CLGL_RING_NEWEST;
    for (;;) {
        struct slot *filled = newest ? skip_stale(ring) : oldest(ring, SLOT_FILLED, 0);
        *slot =
            filled && (!newest || is_finished(ring, filled)) ? filled : oldest(ring, SLOT_SHOWN, 0);
        if (*slot)
            return CLGL_OK;
        const bool fences = clear_fences(ring, context);
        if (!doze(ring, deadline, fences || filled))
            return FAIL(CLGL_NOT_READY, "no slot is ready to be drawn; fill one first");
    }
}

static clgl_status receive_slot(clgl_ring *ring, struct slot *slot, void *context)
{
    struct slot *shown = oldest(ring, SLOT_SHOWN, 0);
    if (shown)
        TRY(send_slot(ring, shown, context, CLGL_TO_CL));
    slot->handoff.batch.context = context;
    clgli_unlock(&ring->lock);
    const clgl_status status = clgli_handoff_receive(&slot->handoff);
    clgli_lock(&ring->lock);
    return status;
}

static clgl_status begin_draw(clgl_ring *ring, uint64_t deadline, clgl_slot *out)
{
    void *context = clgli_gl_current(&ring->resource.bridge->gl);
    if (!context)
        return clgli_gl_explain_absence(&ring->resource.bridge->gl);
    struct slot *slot = NULL;
    TRY(claim_for_draw(ring, deadline, context, &slot));
    const enum slot_state was = slot->state;
    slot->state = SLOT_DRAWING;
    const clgl_status status = was == SLOT_FILLED ? receive_slot(ring, slot, context) : CLGL_OK;
    clear_fences(ring, context);
    if (status != CLGL_OK) {
        slot->state = was;
        return status;
    }
    slot->object->owner = OWNER_GL;
    describe(ring, slot, out);
    return CLGL_OK;
}

static clgl_status end_draw(clgl_ring *ring)
{
    void *context = clgli_gl_current(&ring->resource.bridge->gl);
    if (!context)
        return clgli_gl_explain_absence(&ring->resource.bridge->gl);
    struct slot *slot = oldest(ring, SLOT_DRAWING, 0);
    if (!slot)
        return FAIL(CLGL_ERROR_OUT_OF_TURN,
                    "no draw is under way; call clgl_ring_begin_draw first");
    if (ring->mode == CLGL_RING_NEWEST) {
        slot->object->owner = OWNER_RING;
        slot->state = SLOT_SHOWN;
    } else {
        TRY(send_slot(ring, slot, context, CLGL_TO_CL));
    }
    clear_fences(ring, context);
    return CLGL_OK;
}

static clgl_status leave(clgl_ring *ring, const char *call, uint64_t start, clgl_status status)
{
    clgli_unlock(&ring->lock);
    clgli_count_handoff(&ring->resource.bridge->counters, call + sizeof "clgl", start);
    return report(call, status);
}

static clgl_status begin(const char *call, clgl_ring *ring, uint64_t timeout, clgl_slot *slot,
                         clgl_status (*step)(clgl_ring *, uint64_t, clgl_slot *))
{
    if (slot)
        *slot = (clgl_slot){0};
    if (!ring || !slot)
        return report(call, FAIL_NULL(ring ? "slot" : "ring"));
    const uint64_t start = clgli_now();
    clgli_lock(&ring->lock);
    return leave(ring, call, start, step(ring, deadline_after(start, timeout), slot));
}

static clgl_status end(const char *call, clgl_ring *ring, clgl_status (*step)(clgl_ring *))
{
    if (!ring)
        return report(call, FAIL_NULL("ring"));
    const uint64_t start = clgli_now();
    clgli_lock(&ring->lock);
    return leave(ring, call, start, step(ring));
}

clgl_status clgl_ring_begin_fill(clgl_ring *ring, uint64_t timeout_ns, clgl_slot *slot)
{
    return begin(__func__, ring, timeout_ns, slot, begin_fill);
}

clgl_status clgl_ring_end_fill(clgl_ring *ring)
{
    return end(__func__, ring, end_fill);
}

clgl_status clgl_ring_begin_draw(clgl_ring *ring, uint64_t timeout_ns, clgl_slot *slot)
{
    return begin(__func__, ring, timeout_ns, slot, begin_draw);
}

clgl_status clgl_ring_end_draw(clgl_ring *ring)
{
    return end(__func__, ring, end_draw);
}
