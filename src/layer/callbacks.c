#include "layer/callbacks.h"

#include "icd/gl_thread.h"
#include "layer/context.h"

#include <stdlib.h>

struct callback {
    void(CL_CALLBACK *of_event)(cl_event event, cl_int status, void *data);
    void(CL_CALLBACK *of_memory)(cl_mem memory, void *data);
    void *data;
};

static _Thread_local unsigned depth;

bool may_block(void)
{
    return depth == 0 && !on_gl_thread();
}

static void CL_CALLBACK event_changed(cl_event event, cl_int status, void *argument)
{
    struct callback *callback = argument;
    depth++;
    callback->of_event(event, status, callback->data);
    depth--;
    free(callback);
}

static void CL_CALLBACK memory_freed(cl_mem memory, void *argument)
{
    struct callback *callback = argument;
    depth++;
    callback->of_memory(memory, callback->data);
    depth--;
    free(callback);
}

static cl_int wrap(struct callback callback, void *handle, cl_int status)
{
    struct callback *copy = malloc(sizeof *copy);
    if (!copy)
        return CL_OUT_OF_HOST_MEMORY;
    *copy = callback;
    const cl_int error = callback.of_event
                             ? next.clSetEventCallback(handle, status, event_changed, copy)
                             : next.clSetMemObjectDestructorCallback(handle, memory_freed, copy);
    if (error != CL_SUCCESS)
        free(copy);
    return error;
}

static cl_int CL_API_CALL set_event_callback(cl_event event, cl_int status,
                                             void(CL_CALLBACK *function)(cl_event, cl_int, void *),
                                             void *data)
{
    if (no_context_shares() || !function)
        return next.clSetEventCallback(event, status, function, data);
    return wrap((struct callback){.of_event = function, .data = data}, event, status);
}

static cl_int CL_API_CALL set_destructor(cl_mem memory, void(CL_CALLBACK *function)(cl_mem, void *),
                                         void *data)
{
    if (no_context_shares() || !function)
        return next.clSetMemObjectDestructorCallback(memory, function, data);
    return wrap((struct callback){.of_memory = function, .data = data}, memory, 0);
}

void hook_callbacks(cl_icd_dispatch *table)
{
    table->clSetEventCallback = set_event_callback;
    table->clSetMemObjectDestructorCallback = set_destructor;
}
