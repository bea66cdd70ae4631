#include "layer/events.h"

#include "layer/deferred.h"
#include "layer/user_events.h"

#include <stdlib.h>

static struct registry events;

struct event *event_new(struct context *context, cl_command_type type)
{
    struct event *event = calloc(1, sizeof *event);
    if (event) {
        event->context = context;
        event->type = type;
    }
    return event;
}

void event_add(struct event *event, cl_event handle)
{
    registry_lock();
    registry_add(&events, &event->entry, handle);
    registry_unlock();
}

struct event *event_find(cl_event handle)
{
    return registry_get(&events, handle);
}

static cl_event CL_API_CALL create_user_event(cl_context handle, cl_int *error_ret)
{
    struct context *context = context_find(handle);
    if (!context)
        return next.clCreateUserEvent(handle, error_ret);
    cl_event made = next.clCreateUserEvent(handle, error_ret);
    if (!made)
        return NULL;
    struct event *event = event_new(context, CL_COMMAND_USER);
    if (!event || !user_event_add(made)) {
        free(event);
        next.clReleaseEvent(made);
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    }
    event_add(event, made);
    return made;
}

static cl_int CL_API_CALL set_user_event(cl_event handle, cl_int status)
{
    const struct event *event = event_find(handle);
    if (!event || status > CL_COMPLETE)
        return next.clSetUserEventStatus(handle, status);
    if (event->type != CL_COMMAND_USER)
        return CL_INVALID_EVENT;

    // Once the event is set, another thread may release it, and with it the context.
    next.clRetainEvent(handle);
    const cl_int error = set_and_await(event->context, handle, status);
    next.clReleaseEvent(handle);
    return error;
}

static cl_int CL_API_CALL retain_event(cl_event handle)
{
    registry_retain(&events, handle);
    return next.clRetainEvent(handle);
}

static cl_int CL_API_CALL release_event(cl_event handle)
{
    struct event *event = registry_release(&events, handle);
    if (event && event->type == CL_COMMAND_USER)
        user_event_remove(handle, false);
    free(event);
    return next.clReleaseEvent(handle);
}

static cl_int CL_API_CALL get_event_info(cl_event handle, cl_event_info name, size_t size,
                                         void *value, size_t *size_ret)
{
    const struct event *event = event_find(handle);
    struct query query = {size, value, size_ret};
    if (event && name == CL_EVENT_COMMAND_TYPE)
        return answer(query, &event->type, sizeof event->type);
    if (event && name == CL_EVENT_REFERENCE_COUNT)
        return ANSWER(query, cl_uint, registry_references(&event->entry));
    return next.clGetEventInfo(handle, name, size, value, size_ret);
}

void hook_events(cl_icd_dispatch *table)
{
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event;
    table->clRetainEvent = retain_event;
    table->clReleaseEvent = release_event;
    table->clGetEventInfo = get_event_info;
}
