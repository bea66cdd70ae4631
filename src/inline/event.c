#include "inline/event.h"

#include "inline/queue.h"
#include "inline/schedule.h"
#include "inline/worker.h"

#include <stdlib.h>

typedef void(CL_CALLBACK *event_notify)(cl_event, cl_int, void *);

struct event_callback {
    struct callback callback;
    cl_event event;
    cl_int status;
    event_notify function;
    void *data;
};

void event_drop_uses(cl_event event)
{
    while (event->use_count)
        object_drop(event->uses[--event->use_count]);
}

static void destroy(void *handle)
{
    cl_event event = handle;
    // Only a user event that was never set has any left.
    for (struct callback *next; event->callbacks.first; event->callbacks.first = next) {
        next = event->callbacks.first->next;
        free(event->callbacks.first);
    }
    event_drop_uses(event);
    object_drop(event->queue);
    object_drop(event->context);
    free(event);
}

void *event_new(cl_context context, cl_command_type type, size_t size)
{
    cl_event event = calloc(1, size);
    if (!event)
        return NULL;
    object_init(&event->object, KIND_EVENT, destroy);
    event->object.references = 0;
    event->context = object_hold(context);
    event->type = type;
    event->status = CL_QUEUED;
    return event;
}

static void run_callback(struct callback *callback)
{
    struct event_callback *own = (struct event_callback *)callback;
    own->function(own->event, own->status, own->data);
    object_drop(own->event);
    free(own);
}

void event_set_status(cl_event event, cl_int status)
{
    event->status = status;
    struct callback *callback = event->callbacks.first;
    event->callbacks.first = NULL;
    for (struct callback *next; callback; callback = next) {
        struct event_callback *own = (struct event_callback *)callback;
        const bool due = status <= own->status;
        next = callback->next;
        if (due)
            object_hold(event);
        if (status < 0)
            own->status = status;
        callbacks_add(due ? &event->context->later : &event->callbacks, callback);
    }
}

cl_int event_check_list(cl_context context, cl_uint count, const cl_event *list)
{
    if (!count != !list)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < count; i++) {
        if (!is_a(list[i], KIND_EVENT))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (list[i]->context != context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *error_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    cl_event event = event_new(context, CL_COMMAND_USER, sizeof *event);
    if (!event)
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    event->object.references = 1;
    event->status = CL_SUBMITTED;
    return created(event, CL_SUCCESS, error_ret);
}

static cl_int CL_API_CALL set_user_event(cl_event event, cl_int status)
{
    if (!is_a(event, KIND_EVENT) || event->type != CL_COMMAND_USER)
        return CL_INVALID_EVENT;
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    cl_context context = event->context;
    context_lock(context);
    const cl_int error = event->is_issued ? CL_INVALID_OPERATION : check_thread(context);
    if (error == CL_SUCCESS)
        schedule_user_event(event, status);
    context_unlock(context);
    return error;
}

static cl_int CL_API_CALL set_callback(cl_event event, cl_int status, event_notify function,
                                       void *data)
{
    if (!is_a(event, KIND_EVENT))
        return CL_INVALID_EVENT;
    if (!function || status < CL_COMPLETE || status > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    cl_context context = event->context;
    context_lock(context);
    cl_int error = check_thread(context);
    struct event_callback *own = error ? NULL : malloc(sizeof *own);
    if (own) {
        *own = (struct event_callback){{.run = run_callback}, event, status, function, data};
        callbacks_add(&event->callbacks, &own->callback);
        event_set_status(event, event->status);
        schedule_watch(event);
    } else if (!error) {
        error = CL_OUT_OF_HOST_MEMORY;
    }
    context_unlock(context);
    return error;
}

// For the program, which then knows of a failure.
static cl_int tell_status(cl_event event)
{
    if (event->status < 0 && event->faulted && event->queue)
        event->queue->failure_is_unseen = false;
    return event->status;
}

static cl_int CL_API_CALL wait_for(cl_uint count, const cl_event *list)
{
    if (!count || !list)
        return CL_INVALID_VALUE;
    cl_context context = is_a(list[0], KIND_EVENT) ? list[0]->context : NULL;
    cl_int error = event_check_list(context, count, list);
    if (error != CL_SUCCESS || !context)
        return error == CL_INVALID_CONTEXT ? error : CL_INVALID_EVENT;
    bool failed = false;
    context_lock(context);
    for (cl_uint i = 0; i < count && error == CL_SUCCESS; i++) {
        cl_event event = object_hold(list[i]);
        error = schedule_wait(event, UNTIL_ENDED);
        failed |= tell_status(event) < 0;
        object_drop(event);
    }
    context_unlock(context);
    return !error && failed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : error;
}

static cl_int read_status(cl_event event, cl_int *status)
{
    cl_context context = event->context;
    if (!context_try_lock(context)) {
        *status = event->status;
        if (*status >= CL_COMPLETE)
            return CL_SUCCESS;
        context_lock(context);
    }
    const cl_int error = event->status > CL_COMPLETE ? check_thread(context) : CL_SUCCESS;
    if (error == CL_SUCCESS && event->status > CL_COMPLETE)
        schedule_poll(event);
    *status = tell_status(event);
    context_unlock(context);
    return error;
}

static cl_int CL_API_CALL get_info(cl_event event, cl_event_info name, size_t size, void *value,
                                   size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    cl_int status;
    if (!is_a(event, KIND_EVENT))
        return CL_INVALID_EVENT;
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return ANSWER(query, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return ANSWER(query, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return ANSWER(query, cl_command_type, event->type);
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, event->object.references);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        CHECK(read_status(event, &status));
        return ANSWER(query, cl_int, status);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL get_profiling_info(cl_event event, cl_profiling_info name, size_t size,
                                             void *value, size_t *size_ret)
{
    if (!is_a(event, KIND_EVENT))
        return CL_INVALID_EVENT;
    if (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_COMPLETE)
        return CL_INVALID_VALUE;
    cl_int status;
    CHECK(read_status(event, &status));
    if (!is_profiled(event->queue) || status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return ANSWER(((struct query){size, value, size_ret}), cl_ulong,
                  event->times[min_size(name - CL_PROFILING_COMMAND_QUEUED, TIME_END)]);
}

static cl_int CL_API_CALL retain(cl_event event)
{
    return object_retain(event, KIND_EVENT, CL_INVALID_EVENT);
}

static cl_int CL_API_CALL release(cl_event event)
{
    return object_release(event, KIND_EVENT, CL_INVALID_EVENT);
}

void add_event_calls(cl_icd_dispatch *table)
{
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event;
    table->clSetEventCallback = set_callback;
    table->clWaitForEvents = wait_for;
    table->clGetEventInfo = get_info;
    table->clGetEventProfilingInfo = get_profiling_info;
    table->clRetainEvent = retain;
    table->clReleaseEvent = release;
}
