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

static cl_int take_objects(const struct call *call, struct handoff *handoff)
{
    for (cl_uint i = 0; i < call->count; i++) {
        struct shared *shared = memory_find(call->objects[i]);
        size_t size;
        if (!shared)
            return next.clGetMemObjectInfo(call->objects[i], CL_MEM_TYPE, 0, NULL, &size)
                       ? CL_INVALID_MEM_OBJECT
                       : CL_INVALID_GL_OBJECT;
        if (shared->context != handoff->context)
            return CL_INVALID_CONTEXT;
        handoff->objects[handoff->count++] = shared;
    }
    return CL_SUCCESS;
}

static cl_int take_waits(const struct call *call, struct handoff *handoff)
{
    for (cl_uint i = 0; i < call->wait_count; i++) {
        cl_context context;
        if (next.clGetEventInfo(call->waits[i], CL_EVENT_CONTEXT, sizeof context, &context, NULL))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (context != handoff->context->handle)
            return CL_INVALID_CONTEXT;
        handoff->waits[handoff->wait_count++] = call->waits[i];
    }
    return CL_SUCCESS;
}

static cl_int enqueue_in_layer(struct context *context, clgl_direction direction,
                               const struct call *call)
{
    if (!call->count != !call->objects)
        return CL_INVALID_VALUE;
    if (!call->wait_count != !call->waits)
        return CL_INVALID_EVENT_WAIT_LIST;

    cl_event made = NULL;
    struct handoff handoff = {
        .direction = direction,
        .context = context,
        .queue = call->queue,
        .objects = calloc(call->count + (size_t)1, sizeof *handoff.objects),
        .uses = calloc(call->count + (size_t)1, sizeof *handoff.uses),
        .waits = calloc(call->wait_count + (size_t)1, sizeof *handoff.waits),
        .event = call->event ? &made : NULL,
    };
    struct event *event =
        event_new(context, direction == CLGL_TO_CL ? CL_COMMAND_ACQUIRE_GL_OBJECTS
                                                   : CL_COMMAND_RELEASE_GL_OBJECTS);
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (handoff.objects && handoff.uses && handoff.waits && event)
        error = take_objects(call, &handoff);
    if (error == CL_SUCCESS)
        error = take_waits(call, &handoff);
    if (error == CL_SUCCESS)
        error = hand_off(&handoff);
    if (error == CL_SUCCESS && call->event) {
        event_add(event, made);
        event = NULL;
        *call->event = made;
    }
    free(event);
    free(handoff.waits);
    free(handoff.uses);
    free(handoff.objects);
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
