#include "inline/queue.h"

#include "driver/cl/inline.h"
#include "inline/device.h"
#include "inline/worker.h"

#include <stdio.h>
#include <stdlib.h>

static const struct command_kind marker_kind = {.only_orders = true};

cl_int queue_check(cl_command_queue queue, struct wait_list list)
{
    if (!is_a(queue, KIND_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    return event_check_list(queue->context, list.count, list.events);
}

void *command_new(cl_command_queue queue, cl_command_type type, const struct command_kind *kind,
                  size_t size)
{
    cl_event command = event_new(queue->context, type, size);
    if (!command)
        return NULL;
    command->queue = object_hold(queue);
    command->kind = kind;
    if (is_profiled(queue))
        command->times[TIME_QUEUED] = clgli_now();
    return command;
}

void queue_note_failure(cl_command_queue queue, cl_event command)
{
    if (queue->failure != CL_SUCCESS)
        return;
    const char *cause = queue->context->cause;
    const bool inherited = command->error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    queue->failure = inherited ? CL_OUT_OF_RESOURCES : command->error;
    queue->failure_number = command->number;
    queue->failure_is_unseen = true;
    snprintf(queue->cause, sizeof queue->cause, "%s",
             *cause ? cause : "a command waited for one that failed");
}

cl_int queue_take_failure(cl_command_queue queue)
{
    const cl_int failure = queue->failure;
    queue->failure = CL_SUCCESS;
    queue->failure_is_unseen = false;
    if (failure != CL_SUCCESS)
        memcpy(queue->context->cause, queue->cause, sizeof queue->cause);
    return failure;
}

// With NULL for the edges, it only counts.
static void add_edge(cl_event command, cl_event from, bool listed)
{
    if (command->edges)
        command->edges[command->edge_count] =
            (struct edge){object_hold(from), command, NULL, listed};
    command->edge_count++;
}

static void add_edges(cl_event command, struct wait_list list)
{
    cl_command_queue queue = command->queue;
    command->edge_count = 0;
    for (cl_uint i = 0; i < list.count; i++)
        add_edge(command, list.events[i], true);
    if (queue->barrier)
        add_edge(command, queue->barrier, false);
    if (is_in_order(queue) || list.count ||
        (command->type != CL_COMMAND_MARKER && command->type != CL_COMMAND_BARRIER))
        return;
    // Those that are ready come before it anyway.
    for (cl_event held = queue->context->held.first; held; held = held->next)
        if (held->queue == queue)
            add_edge(command, held, false);
}

static cl_int add(cl_event command, struct wait_list list)
{
    cl_command_queue queue = command->queue;
    add_edges(command, list);
    if (command->edge_count) {
        command->edges = malloc(command->edge_count * sizeof *command->edges);
        if (!command->edges)
            return CL_OUT_OF_HOST_MEMORY;
        add_edges(command, list);
    }
    if (is_in_order(queue) || command->type == CL_COMMAND_BARRIER)
        queue->barrier = command;
    queue->unfinished++;
    command->object.references = list.event_ret != NULL;
    command->timed = list.event_ret && is_profiled(queue);
    schedule_add(command);
    return CL_SUCCESS;
}

// The call's own result, once it has waited as long as it should.
static cl_int outcome(cl_event command, enum until until)
{
    cl_command_queue queue = command->queue;
    const bool own = queue->failure && queue->failure_number == command->number &&
                     command->error != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (own || (until != UNTIL_ENQUEUED && queue->failure))
        return queue_take_failure(queue);
    // clFinish is for the device's failures, and a user event's is the program's own.
    return until == UNTIL_ENQUEUED || command->type == CL_COMMAND_MARKER ? CL_SUCCESS
                                                                         : command->error;
}

cl_int enqueue_locked(cl_event command, const struct gl *gl, struct wait_list list,
                      enum until until)
{
    cl_context context = command->context;
    cl_int error = gl ? CL_SUCCESS : check_thread(context);
    if (error == CL_SUCCESS)
        error = add(command, list);
    if (error != CL_SUCCESS) {
        if (command->kind->clean)
            command->kind->clean(command, NULL);
        return error;
    }
    schedule_advance(context, gl);
    error = schedule_wait(command, until);
    // A program may take a call that blocks as the end of its earlier reads.
    if (error == CL_SUCCESS && until == UNTIL_ISSUED && context->reads_in_flight)
        error = schedule_wait(command, UNTIL_ENDED);
    // It must not touch the caller's memory after the call has returned.
    if (error != CL_SUCCESS && !command->error)
        command->error = error;
    if (error == CL_SUCCESS)
        error = outcome(command, until);
    if (error == CL_SUCCESS && list.event_ret)
        *list.event_ret = object_hold(command);
    return error;
}

cl_int enqueue(cl_event command, struct wait_list list, enum until until)
{
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    cl_context context = command->context;
    context_lock(context);
    const cl_int error = enqueue_locked(command, stream_gl(&context->stream), list, until);
    object_drop(command);
    context_unlock(context);
    return error;
}

cl_int enqueue_gathering(cl_event command, struct wait_list list)
{
    cl_context context = command->context;
    context_lock(context);
    // Asking for GL has its cost, so a launch that is only gathered asks just to check the promise.
    const bool gathers = schedule_may_gather(context);
    const struct gl *gl = gathers ? NULL : stream_gl(&context->stream);
    cl_int error = gl ? CL_SUCCESS : check_thread(context);
    if (error == CL_SUCCESS)
        error = add(command, list);
    if (error == CL_SUCCESS) {
        schedule_launch(context, gathers, gl);
        error = outcome(command, UNTIL_ENQUEUED);
    } else {
        command->kind->clean(command, NULL);
    }
    object_drop(command);
    context_unlock(context);
    return error;
}

cl_int enqueue_marker(cl_command_queue queue, cl_command_type type, struct wait_list list)
{
    CHECK(queue_check(queue, list));
    return enqueue(command_new(queue, type, &marker_kind, sizeof(struct _cl_event)), list,
                   UNTIL_ENQUEUED);
}

static cl_int CL_API_CALL marker_after(cl_command_queue queue, cl_uint count,
                                       const cl_event *events, cl_event *event)
{
    return enqueue_marker(queue, CL_COMMAND_MARKER, (struct wait_list){count, events, event});
}

static cl_int CL_API_CALL barrier_after(cl_command_queue queue, cl_uint count,
                                        const cl_event *events, cl_event *event)
{
    return enqueue_marker(queue, CL_COMMAND_BARRIER, (struct wait_list){count, events, event});
}

static cl_int CL_API_CALL marker(cl_command_queue queue, cl_event *event)
{
    return event || !is_a(queue, KIND_QUEUE) ? marker_after(queue, 0, NULL, event)
                                             : CL_INVALID_VALUE;
}

static cl_int CL_API_CALL barrier(cl_command_queue queue)
{
    return barrier_after(queue, 0, NULL, NULL);
}

static cl_int CL_API_CALL wait_for_events(cl_command_queue queue, cl_uint count,
                                          const cl_event *events)
{
    if (is_a(queue, KIND_QUEUE) && (!count || !events))
        return CL_INVALID_VALUE;
    const cl_int error = barrier_after(queue, count, events, NULL);
    return error == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : error;
}

// Each command is issued as soon as it can be, and whatever asks for its end flushes GL.
static cl_int CL_API_CALL flush(cl_command_queue queue)
{
    return is_a(queue, KIND_QUEUE) ? schedule_flush(queue->context) : CL_INVALID_COMMAND_QUEUE;
}

static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    if (!is_a(queue, KIND_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!context_try_lock(queue->context)) {
        if (queue->unfinished == 0 && queue->failure == CL_SUCCESS)
            return CL_SUCCESS;
        context_lock(queue->context);
    }
    const bool idle = queue->unfinished == 0;
    const cl_int failure = idle ? queue_take_failure(queue) : CL_SUCCESS;
    context_unlock(queue->context);
    if (idle)
        return failure;
    return enqueue(command_new(queue, CL_COMMAND_MARKER, &marker_kind, sizeof(struct _cl_event)),
                   (struct wait_list){0}, UNTIL_ENDED);
}

static void destroy(void *handle)
{
    cl_command_queue queue = handle;
    object_drop(queue->context);
    free(queue);
}

static cl_command_queue CL_API_CALL create(cl_context context, cl_device_id device,
                                           cl_command_queue_properties properties,
                                           cl_int *error_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    if (device != &the_device)
        return created(NULL, CL_INVALID_DEVICE, error_ret);
    if (properties &
        ~(cl_ulong)(QUEUE_PROPERTIES | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT))
        return created(NULL, CL_INVALID_VALUE, error_ret);
    if (properties & ~(cl_ulong)QUEUE_PROPERTIES)
        return created(NULL, CL_INVALID_QUEUE_PROPERTIES, error_ret);
    cl_command_queue queue = calloc(1, sizeof *queue);
    if (!queue)
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    object_init(&queue->object, KIND_QUEUE, destroy);
    queue->context = object_hold(context);
    queue->properties = properties;
    return created(queue, CL_SUCCESS, error_ret);
}

static cl_command_queue CL_API_CALL create_with(cl_context context, cl_device_id device,
                                                const cl_queue_properties *list, cl_int *error_ret)
{
    const bool named = list && list[0] == CL_QUEUE_PROPERTIES;
    cl_command_queue queue = create(context, device, named ? list[1] : 0, error_ret);
    if (!queue || !list)
        return queue;
    if (list[named ? 2 : 0]) {
        object_drop(queue);
        return created(NULL, CL_INVALID_VALUE, error_ret);
    }
    queue->given_size = (named ? 3 : 1) * sizeof *list;
    memcpy(queue->given, list, queue->given_size);
    return queue;
}

static cl_int CL_API_CALL retain(cl_command_queue queue)
{
    return object_retain(queue, KIND_QUEUE, CL_INVALID_COMMAND_QUEUE);
}

static cl_int CL_API_CALL release(cl_command_queue queue)
{
    if (!is_a(queue, KIND_QUEUE) || queue->object.references == 0)
        return CL_INVALID_COMMAND_QUEUE;
    if (--queue->object.references == 0)
        schedule_drain(queue->context);
    object_drop(queue);
    return CL_SUCCESS;
}

static bool is_held(cl_command_queue queue)
{
    context_lock(queue->context);
    const bool held = queue->barrier != NULL;
    context_unlock(queue->context);
    return held;
}

static cl_int CL_API_CALL get_info(cl_command_queue queue, cl_command_queue_info name, size_t size,
                                   void *value, size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    if (!is_a(queue, KIND_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(query, cl_context, queue->context);
    case CL_QUEUE_DEVICE:
        return ANSWER(query, cl_device_id, &the_device);
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, queue->object.references);
    case CL_QUEUE_PROPERTIES:
        return ANSWER(query, cl_command_queue_properties, queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return answer(query, queue->given, queue->given_size);
    case CL_QUEUE_DEVICE_DEFAULT:
        return ANSWER(query, cl_command_queue, NULL);
    case CLGLI_QUEUE_HELD:
        return ANSWER(query, cl_bool, is_held(queue));
    case CL_QUEUE_SIZE:
        return CL_INVALID_COMMAND_QUEUE;
    default:
        return CL_INVALID_VALUE;
    }
}

void add_queue_calls(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create;
    table->clCreateCommandQueueWithProperties = create_with;
    table->clRetainCommandQueue = retain;
    table->clReleaseCommandQueue = release;
    table->clGetCommandQueueInfo = get_info;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clEnqueueMarker = marker;
    table->clEnqueueBarrier = barrier;
    table->clEnqueueWaitForEvents = wait_for_events;
    table->clEnqueueMarkerWithWaitList = marker_after;
    table->clEnqueueBarrierWithWaitList = barrier_after;
}
