#include "layer/waits.h"

#include "layer/chores.h"
#include "layer/events.h"
#include "layer/gl_access.h"

#include <stdlib.h>

typedef void(CL_CALLBACK *event_callback)(cl_event event, cl_int status, void *data);

struct callback {
    event_callback function;
    void *data;
};

// `queue` is NULL if it does not matter which one the hand-off was on.
static void finish_handoffs(struct context *context, cl_command_queue queue)
{
    if (!may_block())
        return;
    context_lock(context);
    if (!queue || queue == context->released.queue)
        await_release(context);
    cl_event fence = context->skipped_fence;
    context->skipped_fence = NULL;
    context_unlock(context);

    // The GL thread may not have got round to it, and the program would see it as pending.
    if (fence) {
        next.clWaitForEvents(1, &fence);
        next.clReleaseEvent(fence);
    }
}

static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    cl_int error = next.clFinish(queue);
    struct context *context = context_of_queue(queue);
    if (context) {
        settle(NULL);
        finish_handoffs(context, queue);
    }
    return error;
}

static cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event *list)
{
    cl_int error = next.clWaitForEvents(count, list);
    if (error != CL_SUCCESS || no_context_shares())
        return error;
    settle(NULL);
    for (cl_uint i = 0; i < count; i++) {
        const struct event *event = event_find(list[i]);
        if (event && (event->type == CL_COMMAND_ACQUIRE_GL_OBJECTS ||
                      event->type == CL_COMMAND_RELEASE_GL_OBJECTS))
            finish_handoffs(event->context, NULL);
    }
    return error;
}

// Programs free memory objects in callbacks, where waiting for a queue would never end.
static void CL_CALLBACK call_back(cl_event event, cl_int status, void *argument)
{
    struct callback callback = *(struct callback *)argument;
    free(argument);
    forbid_blocking();
    callback.function(event, status, callback.data);
    allow_blocking();
}

static cl_int CL_API_CALL set_event_callback(cl_event event, cl_int status, event_callback function,
                                             void *data)
{
    if (no_context_shares() || !function)
        return next.clSetEventCallback(event, status, function, data);
    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    *callback = (struct callback){function, data};
    cl_int error = next.clSetEventCallback(event, status, call_back, callback);
    if (error != CL_SUCCESS)
        free(callback);
    return error;
}

void hook_waits(cl_icd_dispatch *table)
{
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clSetEventCallback = set_event_callback;
}
