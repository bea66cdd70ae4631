#include "layer/events.h"

#include "layer/chores.h"
#include "layer/context.h"

#include <stdlib.h>
#include <time.h>

enum {
    PATIENCE_NS = 1000000000,
    FIRST_NAP_NS = 20000,
    LONGEST_NAP_NS = 1000000,
};

static struct registry events;
static _Thread_local const struct context *gave_up_on;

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

// Whether a command is behind a user event, or only slow, cannot be asked. Waiting is right when
// another thread sets the event, since the program may draw straight after the release.
void await_unless_gated(struct context *context, cl_event event)
{
    long waited = 0, nap = FIRST_NAP_NS;
    while (!cl_event_has_ended(&next_api, event)) {
        bool may_be_gated = atomic_load(&context->gates) > 0;
        if (may_be_gated && atomic_load(&context->opens_own_gates))
            return;
        if (may_be_gated && waited >= PATIENCE_NS) {
            LAYER_LOG("a release seems to wait for a user event, and will be done after it");
            gave_up_on = context;
            return;
        }
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
        waited += may_be_gated ? nap : 0;
        nap = nap < LONGEST_NAP_NS ? nap + nap / 4 : nap;
    }
}

static cl_event CL_API_CALL create_user_event(cl_context handle, cl_int *error_ret)
{
    struct context *context = context_find(handle);
    if (!context)
        return next.clCreateUserEvent(handle, error_ret);
    struct event *event = event_new(context, CL_COMMAND_USER);
    if (!event)
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    cl_event made = next.clCreateUserEvent(handle, error_ret);
    if (!made) {
        free(event);
        return NULL;
    }
    atomic_store(&event->is_gate, true);
    atomic_fetch_add(&context->gates, 1);
    event_add(event, made);
    return made;
}

static void open_gate(struct event *event)
{
    if (atomic_exchange(&event->is_gate, false))
        atomic_fetch_sub(&event->context->gates, 1);
}

static cl_int CL_API_CALL set_user_event(cl_event handle, cl_int status)
{
    struct event *event = event_find(handle);
    if (!event || status > CL_COMPLETE)
        return next.clSetUserEventStatus(handle, status);
    if (event->type != CL_COMMAND_USER)
        return CL_INVALID_EVENT;

    // Once the event is set, another thread may release it.
    struct context *context = event->context;
    open_gate(event);
    if (gave_up_on == context)
        atomic_store(&context->opens_own_gates, true);
    cl_int error = next.clSetUserEventStatus(handle, status);
    settle(context);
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
    if (event) {
        open_gate(event);
        free(event);
    }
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
    cl_int error = next.clGetEventInfo(handle, name, size, value, size_ret);
    // If the program learns here that a postponed release has ended, GL must have the data.
    if (event && name == CL_EVENT_COMMAND_EXECUTION_STATUS)
        settle(NULL);
    return error;
}

void hook_events(cl_icd_dispatch *table)
{
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event;
    table->clRetainEvent = retain_event;
    table->clReleaseEvent = release_event;
    table->clGetEventInfo = get_event_info;
}
