// Acquire and release: checks the arguments and the state, then runs the phases.
#include "engine/handoff.h"

#include <stdlib.h>

static clgl_status make_room(struct lists *lists, size_t count)
{
    if (count <= lists->capacity)
        return CLGL_OK;
    const size_t capacity = max_size(count, max_size(2 * lists->capacity, 16));
    clgl_object **block = calloc(capacity, sizeof *lists->objects + sizeof *lists->mems +
                                               2 * sizeof(GLuint) + sizeof(GLenum));
    if (!block)
        return FAIL_MEMORY();
    free(lists->objects);
    lists->capacity = capacity;
    lists->objects = block;
    lists->mems = (cl_mem *)(block + capacity);
    lists->buffers = (GLuint *)(lists->mems + capacity);
    lists->textures = lists->buffers + capacity;
    lists->layouts = lists->textures + capacity;
    return CLGL_OK;
}

static clgl_status check_owner(const clgl_object *object, clgl_direction direction)
{
    if (object->in_ring)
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

// The object keeps the use, which means nothing until the acquire succeeds.
static clgl_status take_use(clgl_object *object, const clgl_use *use)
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
    const size_t size = use->size ? use->size : total - min_size(use->offset, total);
    TRY(clgli_object_check_range(object, use->offset, max_size(size, 1)));
    object->access = use->access;
    object->offset = use->offset;
    object->size = size;
    return CLGL_OK;
}

static clgl_status check_list(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                              clgl_direction direction)
{
    if (count && !uses)
        return FAIL_NULL("uses");
    if (count > UINT32_MAX)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "a list cannot have %zu objects", count);
    TRY(make_room(&bridge->lists, count));
    bridge->list_stamp++;
    for (size_t i = 0; i < count; i++) {
        clgl_object *object = uses[i].object;
        if (!object)
            return FAIL(CLGL_ERROR_NULL_ARGUMENT,
                        "uses[%zu].object is NULL; check the status of the call that made it", i);
        TRY(clgli_object_check(bridge, object));
        if (object->list_stamp == bridge->list_stamp)
            return FAIL(CLGL_ERROR_DUPLICATE_OBJECT,
                        "GL %s %u is in the list twice; give one use that covers both",
                        NAMED(object));
        object->list_stamp = bridge->list_stamp;
        TRY(check_owner(object, direction));
        TRY(clgli_object_check_fresh(object));
        if (direction == CLGL_TO_CL)
            TRY(take_use(object, &uses[i]));
        bridge->lists.objects[i] = object;
    }
    return CLGL_OK;
}

static clgl_status take_desc(struct handoff *handoff, const clgl_handoff_desc *desc)
{
    TRY(clgli_check_reserved("clgl_handoff_desc", 0, desc->reserved, COUNT(desc->reserved)));
    if (desc->wait_count && !desc->wait_list)
        return FAIL_NULL("desc.wait_list");
    if (desc->wait_count > UINT32_MAX)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "a wait list cannot have %zu events",
                    desc->wait_count);
    handoff->event = desc->event;
    if (!desc->queue || desc->queue == handoff->queue)
        return CLGL_OK;
    handoff->queue = desc->queue;
    return clgli_cl_check_queue(&handoff->bridge->cl, desc->queue, &handoff->out_of_order);
}

static clgl_status follow_acquiring_queues(const struct handoff *handoff)
{
    cl_command_queue followed = handoff->queue;
    for (size_t i = 0; i < handoff->count; i++) {
        cl_command_queue queue = handoff->lists.objects[i]->queue;
        if (!queue || queue == handoff->queue || queue == followed)
            continue;
        TRY(clgli_cl_follow(&handoff->bridge->cl, handoff->queue, queue));
        followed = queue;
    }
    return CLGL_OK;
}

static clgl_status hand_over(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                             const clgl_handoff_desc *desc, clgl_direction direction)
{
    const struct cl *cl = &bridge->cl;
    TRY(clgli_bridge_require_cl(bridge));
    TRY(check_list(bridge, uses, count, direction));
    struct handoff handoff = {
        .bridge = bridge,
        .context = bridge->context,
        .queue = cl->queue,
        .out_of_order = cl->out_of_order,
        .lists = bridge->lists,
        .count = count,
    };
    if (desc)
        TRY(take_desc(&handoff, desc));
    if (desc && desc->wait_count)
        TRY(CALL_CL(cl, clEnqueueBarrierWithWaitList, handoff.queue, (cl_uint)desc->wait_count,
                    desc->wait_list, NULL));
    if (count == 0)
        return handoff.event
                   ? CALL_CL(cl, clEnqueueMarkerWithWaitList, handoff.queue, 0, NULL, handoff.event)
                   : CLGL_OK;
    if (direction == CLGL_TO_GL)
        TRY(follow_acquiring_queues(&handoff));
    return clgli_handoff_run(&handoff, direction);
}

static clgl_status call(const char *name, clgl_bridge *bridge, const clgl_use *uses, size_t count,
                        const clgl_handoff_desc *desc, clgl_direction direction)
{
    // The event out may be the very variable that the wait list points to.
    cl_event event = NULL;
    clgl_handoff_desc own = {0};
    if (desc) {
        own = *desc;
        own.event = desc->event ? &event : NULL;
    }
    const uint64_t start = clgli_now();
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status == CLGL_OK) {
        status = hand_over(bridge, uses, count, desc ? &own : NULL, direction);
        clgli_bridge_leave(bridge);
        clgli_count_handoff(bridge, direction == CLGL_TO_CL ? "acquire" : "release", start);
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
