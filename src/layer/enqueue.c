#include "layer/enqueue.h"

#include "layer/events.h"
#include "layer/handoff.h"
#include "layer/memory.h"

#include <stdlib.h>

struct call {
    cl_command_queue queue;
    cl_uint count;
    const cl_mem *objects;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
};

static cl_int check_objects_of(const struct call *call, const struct context *context)
{
    for (cl_uint i = 0; i < call->count; i++) {
        const struct memory *memory = memory_find(call->objects[i]);
        size_t size;
        if (!memory)
            return next.clGetMemObjectInfo(call->objects[i], CL_MEM_TYPE, 0, NULL, &size)
                       ? CL_INVALID_MEM_OBJECT
                       : CL_INVALID_GL_OBJECT;
        if (memory->shared->context != context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

static cl_int take_waits(const struct call *call, struct handoff *handoff)
{
    const struct group_desc *desc = &handoff->queue->context->desc;
    for (cl_uint i = 0; i < call->wait_count; i++) {
        cl_event handle = call->waits[i];
        cl_context context;
        if (next.clGetEventInfo(handle, CL_EVENT_CONTEXT, sizeof context, &context, NULL))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (context != desc->context)
            return CL_INVALID_CONTEXT;
        // A command behind an event that has failed may never end, and a release would wait for it.
        cl_int state = CL_COMPLETE;
        next.clGetEventInfo(handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        if (state < CL_COMPLETE)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        const struct event *event = event_find(handle);
        handoff->follows_other_gl |=
            event && event->gl_context && state != CL_COMPLETE &&
            event->gl_context != clgli_window_current(desc->gl.system).context;
        next.clRetainEvent(handle);
        handoff->waits[handoff->wait_count++] = handle;
    }
    return CL_SUCCESS;
}

static cl_int hand_off_objects(const struct call *call, struct handoff *handoff)
{
    int *changes = calloc(call->count + (size_t)1, sizeof *changes);
    if (!changes)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < call->count; i++)
        changes[i] = memory_join(memory_find(call->objects[i]), handoff);
    const cl_int error = hand_off(handoff);
    for (cl_uint i = 0; error != CL_SUCCESS && i < call->count; i++)
        memory_leave(memory_find(call->objects[i]), changes[i]);
    free(changes);
    return error;
}

static cl_int enqueue_in_layer(struct context *context, clgl_direction direction,
                               const struct call *call)
{
    if (!call->count != !call->objects)
        return CL_INVALID_VALUE;
    if (!call->wait_count != !call->waits)
        return CL_INVALID_EVENT_WAIT_LIST;

    struct handoff handoff;
    struct queue *queue = queue_hold(call->queue, context);
    struct event *event =
        event_new(context, direction == CLGL_TO_CL ? CL_COMMAND_ACQUIRE_GL_OBJECTS
                                                   : CL_COMMAND_RELEASE_GL_OBJECTS);
    cl_int error = handoff_init(&handoff, queue, direction, call->count, call->wait_count) && event
                       ? check_objects_of(call, context)
                       : CL_OUT_OF_HOST_MEMORY;
    handoff.event = call->event;
    if (error == CL_SUCCESS)
        error = take_waits(call, &handoff);
    if (error == CL_SUCCESS)
        error = hand_off_objects(call, &handoff);
    if (error == CL_SUCCESS && call->event)
        event_add(event, *call->event);
    else
        free(event);
    handoff_free(&handoff);
    queue_drop(queue);
    return error;
}

static cl_int enqueue(clgl_direction direction, const struct call *call)
{
    cl_context handle;
    if (next.clGetCommandQueueInfo(call->queue, CL_QUEUE_CONTEXT, sizeof handle, &handle, NULL))
        return CL_INVALID_COMMAND_QUEUE;
    struct context *context = context_find(handle);
    if (context)
        return enqueue_in_layer(context, direction, call);
    if (!driver_has_gl(handle))
        return CL_INVALID_CONTEXT;
    return (direction == CLGL_TO_CL ? next.clEnqueueAcquireGLObjects
                                    : next.clEnqueueReleaseGLObjects)(
        call->queue, call->count, call->objects, call->wait_count, call->waits, call->event);
}

static cl_int CL_API_CALL acquire(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                  cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    return enqueue(CLGL_TO_CL, &(struct call){queue, count, objects, wait_count, waits, event});
}

static cl_int CL_API_CALL release(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                  cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    return enqueue(CLGL_TO_GL, &(struct call){queue, count, objects, wait_count, waits, event});
}

void hook_handoffs(cl_icd_dispatch *table)
{
    table->clEnqueueAcquireGLObjects = acquire;
    table->clEnqueueReleaseGLObjects = release;
}
