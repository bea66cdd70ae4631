#include "layer/queues.h"

#include "layer/user_events.h"

#include <stdlib.h>

static struct registry queues;

struct queue *queue_find(cl_command_queue handle)
{
    return registry_get(&queues, handle);
}

static void free_queue(struct queue *queue)
{
    context_drop(queue->context);
    next.clReleaseCommandQueue(queue->handle);
    free(queue);
}

// Holds the record if there is one, or else `spare`, which it adds.
static struct queue *hold_or_add(cl_command_queue handle, struct queue *spare)
{
    registry_lock();
    struct queue *queue = registry_find(&queues, handle);
    if (!queue && spare) {
        queue = spare;
        registry_add(&queues, &queue->entry, handle);
        queue->entry.references = 0;
    }
    if (queue)
        queue->holds++;
    registry_unlock();
    return queue;
}

struct queue *queue_hold(cl_command_queue handle, struct context *context)
{
    struct queue *queue = hold_or_add(handle, NULL);
    struct queue *spare = queue || !context ? NULL : calloc(1, sizeof *spare);
    if (!spare)
        return queue;
    cl_command_queue_properties properties = 0;
    next.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    next.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof spare->device, &spare->device, NULL);
    next.clRetainCommandQueue(handle);
    context_hold(context);
    spare->handle = handle;
    spare->context = context;
    spare->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    spare->overtakes = spare->out_of_order && !context->quirks.keeps_queues_in_order;
    queue = hold_or_add(handle, spare);
    if (queue != spare)
        free_queue(spare);
    return queue;
}

void queue_drop(struct queue *queue)
{
    if (!queue)
        return;
    registry_lock();
    const bool last = --queue->holds == 0 && queue->entry.references == 0;
    if (last)
        registry_remove(&queues, &queue->entry);
    registry_unlock();
    if (last)
        free_queue(queue);
}

static cl_command_queue adopt(cl_command_queue handle, cl_context of)
{
    struct context *context = handle ? context_find(of) : NULL;
    if (context) {
        forget_holds_on(handle);
        struct queue *queue = queue_hold(handle, context);
        registry_retain(&queues, handle);
        queue_drop(queue);
    }
    return handle;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties,
                                                 cl_int *error_ret)
{
    return adopt(next.clCreateCommandQueue(context, device, properties, error_ret), context);
}

static cl_command_queue CL_API_CALL create_queue_with(cl_context context, cl_device_id device,
                                                      const cl_queue_properties *properties,
                                                      cl_int *error_ret)
{
    return adopt(next.clCreateCommandQueueWithProperties(context, device, properties, error_ret),
                 context);
}

static cl_int CL_API_CALL retain_queue(cl_command_queue handle)
{
    registry_retain(&queues, handle);
    return next.clRetainCommandQueue(handle);
}

static cl_int CL_API_CALL release_queue(cl_command_queue handle)
{
    struct queue *queue = registry_is_empty(&queues) ? NULL : hold_or_add(handle, NULL);
    if (queue)
        registry_uncount(&queue->entry);
    const cl_int error = next.clReleaseCommandQueue(handle);
    queue_drop(queue);
    return error;
}

static cl_int CL_API_CALL get_queue_info(cl_command_queue handle, cl_command_queue_info name,
                                         size_t size, void *value, size_t *size_ret)
{
    const struct queue *queue = name == CL_QUEUE_REFERENCE_COUNT ? queue_find(handle) : NULL;
    const cl_uint references = queue ? registry_references(&queue->entry) : 0;
    const struct query query = {size, value, size_ret};
    return references ? ANSWER(query, cl_uint, references)
                      : next.clGetCommandQueueInfo(handle, name, size, value, size_ret);
}

void hook_queues(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with;
    table->clRetainCommandQueue = retain_queue;
    table->clReleaseCommandQueue = release_queue;
    table->clGetCommandQueueInfo = get_queue_info;
}
