// Acquire and release: checks the arguments and the state, then runs the phases.
#include "engine/handoff.h"
#include "api/chain.h"
#include "api/checks.h"
#include "api/overlap.h"

#include <stdlib.h>
#include <string.h>

static clgl_object *object_of(const struct use *use)
{
    return (clgl_object *)(void *)((char *)use->storage - offsetof(clgl_object, storage));
}

// One block holds the batch's three arrays. Growing it keeps the uses so far.
static clgl_status make_room(clgl_bridge *bridge, struct batch *batch, size_t count)
{
    if (count > bridge->capacity) {
        const size_t capacity = max_size(count, max_size(2 * bridge->capacity, 16));
        void *block = calloc(capacity, sizeof(struct room_for_one));
        if (!block)
            return FAIL_MEMORY();
        if (batch->count)
            memcpy(block, bridge->uses, batch->count * sizeof *bridge->uses);
        free(bridge->uses);
        bridge->uses = block;
        bridge->capacity = capacity;
    }
    if (count) {
        batch->uses = bridge->uses;
        batch->mems = (cl_mem *)(batch->uses + bridge->capacity);
        batch->names = (GLuint *)(batch->mems + bridge->capacity);
    }
    return CLGL_OK;
}

static clgl_status check_owner(const clgl_object *object, clgl_direction direction)
{
    if (object->storage.in_ring)
        return FAIL(CLGL_ERROR_WRONG_KIND, "GL %s %u is a ring's slot; use the ring's calls",
                    NAMED(object));
    if (object->storage.route == CLGL_ROUTE_AUTO)
        return FAIL(CLGL_ERROR_NO_DEVICE, "GL %s %u has no CL side; make it without CLGL_GL_ONLY",
                    NAMED(object));
    if (direction == CLGL_TO_CL && object->owner == OWNER_CL)
        return FAIL(CLGL_ERROR_ALREADY_ACQUIRED,
                    "GL %s %u is already acquired; call clgl_release first", NAMED(object));
    if (direction == CLGL_TO_GL && object->owner == OWNER_GL)
        return FAIL(CLGL_ERROR_NOT_ACQUIRED, "GL %s %u is not acquired; call clgl_acquire first",
                    NAMED(object));
    return CLGL_OK;
}

static clgl_status check_use(clgl_object *object, const clgl_use *use, struct use *checked)
{
    const size_t total = object->storage.size;
    if ((unsigned)use->access > CLGL_OVERWRITE)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "%d is no clgl_access; pass CLGL_READ_WRITE, CLGL_READ or CLGL_OVERWRITE",
                    (int)use->access);
    TRY(clgli_check_reserved("clgl_use", use->reserved32, use->reserved, COUNT(use->reserved)));
    if (is_image(&object->storage) && (use->offset || use->size))
        return FAIL(CLGL_ERROR_OUT_OF_RANGE,
                    "GL %s %u changes hands whole; leave the offset and the size 0", NAMED(object));
    if (object->storage.shape.samples && use->access == CLGL_OVERWRITE)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "GL %s %u is multisample, which CL cannot write; acquire it as CLGL_READ",
                    NAMED(object));
    const size_t size = use->size ? use->size : total - min_size(use->offset, total);
    TRY(clgli_object_check_range(object, use->offset, max_size(size, 1)));
    *checked = (struct use){&object->storage, use->access, use->offset, size};
    return CLGL_OK;
}

static clgl_status add_use(clgl_bridge *bridge, clgl_object *object, const clgl_use *use,
                           struct batch *batch)
{
    if (object->list_stamp == bridge->list_stamp)
        return FAIL(CLGL_ERROR_DUPLICATE_OBJECT,
                    "GL %s %u is in the list twice; give one use that covers both", NAMED(object));
    object->list_stamp = bridge->list_stamp;
    object->list_index = batch->count;
    TRY(check_owner(object, batch->direction));
    TRY(clgli_object_check_fresh(object));
    struct use *added = &batch->uses[batch->count++];
    if (batch->direction == CLGL_TO_GL) {
        *added = object->use;
        return CLGL_OK;
    }
    TRY(check_use(object, use, added));
    return clgli_overlap_check(object, added, true);
}

static clgl_status check_list(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                              struct batch *batch)
{
    if (count && !uses)
        return FAIL_NULL("uses");
    if (count > UINT32_MAX / MAX_LEVELS)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "a list cannot have %zu objects", count);
    TRY(make_room(bridge, batch, count));
    bridge->list_stamp++;
    for (size_t i = 0; i < count; i++) {
        clgl_object *object = uses[i].object;
        if (!object)
            return FAIL(CLGL_ERROR_NULL_ARGUMENT,
                        "uses[%zu].object is NULL; check the status of the call that made it", i);
        TRY(clgli_object_check(bridge, object));
        if (object->level_count)
            TRY(make_room(bridge, batch, batch->count + object->level_count + count - i));
        else
            TRY(add_use(bridge, object, &uses[i], batch));
        for (size_t level = 0; level < object->level_count; level++)
            TRY(add_use(bridge, object->chain->levels[level], &uses[i], batch));
    }
    return CLGL_OK;
}

static clgl_status check_desc(const clgl_handoff_desc *desc, struct batch *batch, bool *foreign)
{
    TRY(clgli_check_reserved("clgl_handoff_desc", 0, desc->reserved, COUNT(desc->reserved)));
    if (desc->wait_count && !desc->wait_list)
        return FAIL_NULL("desc.wait_list");
    if (desc->wait_count > UINT32_MAX)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "a wait list cannot have %zu events",
                    desc->wait_count);
    if (!desc->queue || desc->queue == batch->queue)
        return CLGL_OK;
    batch->queue = desc->queue;
    return clgli_cl_check_queue(batch->transport->cl, desc->queue, &batch->out_of_order, foreign);
}

// For the objects that come from another queue: a release follows that queue, and each object needs
// a reference to this one. Those are taken first, as a later failure could not be undone.
static clgl_status change_queues(const struct batch *batch, clgl_direction direction,
                                 size_t *references)
{
    const struct cl *cl = batch->transport->cl;
    cl_command_queue followed = NULL;
    for (size_t i = 0; i < batch->count; i++) {
        cl_command_queue queue = object_of(&batch->uses[i])->queue;
        if (queue == batch->queue)
            continue;
        if (direction == CLGL_TO_GL && queue && queue != followed)
            TRY(clgli_cl_follow(cl, batch->queue, queue));
        followed = queue;
        if (batch->queue != cl->queue) {
            TRY(CALL_CL(cl, clRetainCommandQueue, batch->queue));
            ++*references;
        }
    }
    return CLGL_OK;
}

// Only the bridge's device is known to share with GL, so its queue does the hand-off, between the
// work before and after it on the other.
static clgl_status run_for_another_device(struct handoff handoff, clgl_direction direction)
{
    const struct cl *cl = handoff.batch.transport->cl;
    cl_command_queue other = handoff.batch.queue;
    handoff.batch.queue = cl->queue;
    handoff.batch.out_of_order = cl->out_of_order;
    TRY(clgli_cl_follow(cl, cl->queue, other));
    TRY(clgli_handoff_run(&handoff, direction));
    if (clgli_cl_follow(cl, other, cl->queue) != CLGL_OK)
        clgli_cl_finish(cl, cl->queue);
    return CLGL_OK;
}

static void commit(const struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        clgl_object *object = object_of(&batch->uses[i]);
        object->owner = batch->direction == CLGL_TO_CL ? OWNER_CL : OWNER_GL;
        object->use = batch->uses[i];
        object->context = batch->context;
        clgli_object_set_queue(object, batch->queue);
    }
}

static clgl_status hand_over(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                             const clgl_handoff_desc *desc, cl_event *event,
                             clgl_direction direction)
{
    const struct cl *cl = &bridge->cl;
    struct handoff handoff = {.batch = clgli_batch_start(&bridge->transport, cl->queue),
                              .event = event};
    struct batch *batch = &handoff.batch;
    batch->direction = direction;
    bool foreign = false;
    TRY(clgli_bridge_require_cl(bridge));
    TRY(check_list(bridge, uses, count, batch));
    if (desc)
        TRY(check_desc(desc, batch, &foreign));

    if (desc && desc->wait_count)
        TRY(CALL_CL(cl, clEnqueueBarrierWithWaitList, batch->queue, (cl_uint)desc->wait_count,
                    desc->wait_list, NULL));
    if (count == 0)
        return event ? CALL_CL(cl, clEnqueueMarkerWithWaitList, batch->queue, 0, NULL, event)
                     : CLGL_OK;
    size_t references = 0;
    bridge->other_queues |= batch->queue != cl->queue;
    clgl_status status =
        bridge->other_queues ? change_queues(batch, direction, &references) : CLGL_OK;
    if (status == CLGL_OK)
        status = foreign ? run_for_another_device(handoff, direction)
                         : clgli_handoff_run(&handoff, direction);
    if (status == CLGL_OK)
        commit(batch);
    for (; status != CLGL_OK && references; references--)
        cl->fn.clReleaseCommandQueue(batch->queue);
    return status;
}

static clgl_status call(const char *name, clgl_bridge *bridge, const clgl_use *uses, size_t count,
                        const clgl_handoff_desc *desc, clgl_direction direction)
{
    // The event out may be the very variable that the wait list points to.
    cl_event event = NULL;
    const uint64_t start = clgli_now();
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status == CLGL_OK) {
        status =
            hand_over(bridge, uses, count, desc, desc && desc->event ? &event : NULL, direction);
        clgli_bridge_leave(bridge);
        clgli_count_handoff(&bridge->counters, direction == CLGL_TO_CL ? "acquire" : "release",
                            start);
    }
    if (desc && desc->event)
        *desc->event = event;
    return report(name, status);
}

clgl_status clgl_acquire(clgl_bridge *bridge, const clgl_use *uses, size_t count)
{
    return call(__func__, bridge, uses, count, NULL, CLGL_TO_CL);
}

clgl_status clgl_release(clgl_bridge *bridge, const clgl_use *uses, size_t count)
{
    return call(__func__, bridge, uses, count, NULL, CLGL_TO_GL);
}

clgl_status clgl_acquire_with(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                              const clgl_handoff_desc *desc)
{
    return call(__func__, bridge, uses, count, desc, CLGL_TO_CL);
}

clgl_status clgl_release_with(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                              const clgl_handoff_desc *desc)
{
    return call(__func__, bridge, uses, count, desc, CLGL_TO_GL);
}
