// Queues and events.
#include "cl.h"
#include "gl.h"

enum {
    MAX_LAG = 16, // commands that a device which is not busy may be behind
};

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *error)
{
    if (call_fails(__func__))
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error);
    if (!handle_check(context, LIVE_CL_CONTEXT) || device != context->device)
        return created(NULL, CL_INVALID_DEVICE, error);
    cl_command_queue queue = handle_new(LIVE_CL_QUEUE, sizeof *queue);
    queue->context = context;
    context->handle.references++;
    queue->properties = properties;
    return created(queue, CL_SUCCESS, error);
}

cl_int clRetainCommandQueue(cl_command_queue queue)
{
    return retain_handle(queue, LIVE_CL_QUEUE, __func__);
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    call(__func__);
    if (!handle_check(queue, LIVE_CL_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    queue->flushed = queue->enqueued;
    if (handle_release(queue))
        handle_release(queue->context);
    return CL_SUCCESS;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, INFO_PARAMETERS)
{
    if (call_fails(__func__) || !handle_check(queue, LIVE_CL_QUEUE))
        return CL_OUT_OF_HOST_MEMORY;
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(cl_context, queue->context);
    case CL_QUEUE_DEVICE:
        return ANSWER(cl_device_id, queue->context->device);
    case CL_QUEUE_PROPERTIES:
        return ANSWER(cl_command_queue_properties, queue->properties);
    default:
        return unknown_query(name);
    }
}

static bool follow_event(struct enqueue *enqueue, cl_event event)
{
    if (!handle_check(event, LIVE_CL_EVENT) ||
        !require(event->context == enqueue->queue->context, "waits for another context's event"))
        return false;
    if (event->fence)
        require(enqueue->type == CL_COMMAND_ACQUIRE_GL_OBJECTS,
                "is no acquire, but waits for an event made from a GLsync");
    else if (event->queue != enqueue->queue)
        require(event->queue->flushed >= event->number,
                "waits for an event of another queue that has not been flushed");
    clock_join(&enqueue->command.clock, &event->command.clock);
    return true;
}

cl_int enqueue_begin(struct enqueue *enqueue, const char *name)
{
    if (call_fails(name))
        return CL_OUT_OF_RESOURCES;
    if (!handle_check(enqueue->queue, LIVE_CL_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!require(!enqueue->wait_count == !enqueue->wait_list, "has a wait list without a count"))
        return CL_INVALID_EVENT_WAIT_LIST;
    bool gathers = enqueue->type == CL_COMMAND_MARKER || enqueue->type == CL_COMMAND_BARRIER;
    enqueue->command.side = SIDE_CL;
    enqueue->command.clock =
        gathers && !enqueue->wait_count ? enqueue->queue->all : enqueue->queue->floor;
    for (cl_uint i = 0; enqueue->wait_list && i < enqueue->wait_count; i++)
        if (!follow_event(enqueue, enqueue->wait_list[i]))
            return CL_INVALID_EVENT_WAIT_LIST;
    return CL_SUCCESS;
}

void enqueue_submit(struct enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    struct command *command = &enqueue->command;
    sequence_call();
    order_submit(command, order_free_cl_lane(&command->clock));
    queue->enqueued++;
    queue->last = command->stamp;
    clock_join(&queue->all, &command->clock);
    if (!(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
        enqueue->type == CL_COMMAND_BARRIER)
        queue->floor = command->clock;
}

static void host_waits(cl_command_queue queue, const struct clock *clock)
{
    if (queue)
        queue->flushed = queue->enqueued;
    order_host_learns(clock);
}

cl_int enqueue_end(struct enqueue *enqueue, cl_bool blocking)
{
    if (enqueue->event) {
        cl_event event = *enqueue->event = handle_new(LIVE_CL_EVENT, sizeof *event);
        event->context = enqueue->queue->context;
        event->queue = enqueue->queue;
        event->type = enqueue->type;
        event->number = enqueue->queue->enqueued;
        event->command = enqueue->command;
        event->failed = enqueue->queue->failing;
    }
    if (blocking) {
        count_host_wait();
        host_waits(enqueue->queue, &enqueue->command.clock);
    }
    return CL_SUCCESS;
}

static cl_int enqueue_nothing(struct enqueue enqueue, const char *name)
{
    cl_int error = enqueue_begin(&enqueue, name);
    if (error)
        return error;
    enqueue_submit(&enqueue);
    return enqueue_end(&enqueue, CL_FALSE);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, ENQUEUE_PARAMETERS)
{
    return enqueue_nothing(ENQUEUE(CL_COMMAND_MARKER), __func__);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, ENQUEUE_PARAMETERS)
{
    return enqueue_nothing(ENQUEUE(CL_COMMAND_BARRIER), __func__);
}

cl_int clFlush(cl_command_queue queue)
{
    if (call_fails(__func__) || !handle_check(queue, LIVE_CL_QUEUE))
        return CL_OUT_OF_RESOURCES;
    sequence_call();
    queue->flushed = queue->enqueued;
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    if (call_fails(__func__) || !handle_check(queue, LIVE_CL_QUEUE))
        return CL_OUT_OF_RESOURCES;
    sequence_call();
    count_host_wait();
    host_waits(queue, &queue->all);
    return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    if (call_fails(__func__) || !require(count && events, "has no events"))
        return CL_OUT_OF_RESOURCES;
    for (cl_uint i = 0; i < count; i++) {
        if (!handle_check(events[i], LIVE_CL_EVENT))
            return CL_INVALID_EVENT;
        if (!order_host_knows(events[i]->command.stamp)) {
            sequence_call();
            count_host_wait();
        }
        host_waits(events[i]->queue, &events[i]->command.clock);
        if (events[i]->failed)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    return CL_SUCCESS;
}

static cl_int poll_event(cl_event event)
{
    if (event->failed)
        return CL_OUT_OF_RESOURCES;
    if (order_host_knows(event->command.stamp))
        return CL_COMPLETE;
    const uint32_t flushed = event->queue ? event->queue->flushed : 0;
    if (!poll_succeeds(&event->polls, flushed > event->number + MAX_LAG))
        return CL_SUBMITTED;
    require(!event->queue || event->queue->flushed >= event->number,
            "polls for ever: the event's queue has not been flushed");
    order_host_learns(&event->command.clock);
    return CL_COMPLETE;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, INFO_PARAMETERS)
{
    if (call_fails(__func__) || !handle_check(event, LIVE_CL_EVENT))
        return CL_OUT_OF_HOST_MEMORY;
    switch (name) {
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return ANSWER(cl_int, poll_event(event));
    case CL_EVENT_COMMAND_TYPE:
        return ANSWER(cl_command_type, event->type);
    case CL_EVENT_CONTEXT:
        return ANSWER(cl_context, event->context);
    case CL_EVENT_COMMAND_QUEUE:
        return ANSWER(cl_command_queue, event->queue);
    default:
        return unknown_query(name);
    }
}

cl_int clRetainEvent(cl_event event)
{
    return retain_handle(event, LIVE_CL_EVENT, __func__);
}

cl_int clReleaseEvent(cl_event event)
{
    return release_handle(event, LIVE_CL_EVENT, __func__);
}

void driver_set_failing(cl_command_queue queue, bool failing)
{
    queue->failing = failing;
}

bool driver_event_follows(cl_event later, cl_event earlier)
{
    return clock_follows(&later->command.clock, earlier->command.stamp) ||
           order_host_knows(earlier->command.stamp);
}

bool driver_queue_follows_gl(cl_command_queue queue)
{
    return clock_follows(&queue->floor, gl->last_work) || order_host_knows(gl->last_work);
}

bool driver_gl_follows_queue(cl_command_queue queue)
{
    return clock_follows(&gl->clock, queue->last) || order_host_knows(queue->last);
}
