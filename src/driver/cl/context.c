#include "driver/cl/context.h"

#include "driver/cl/inline.h"
#include "driver/cl/memory.h"

void clgli_cl_extend_cause(const struct cl *cl)
{
    if (!cl->is_inline || !cl->context)
        return;
    char text[4 * NAME_SIZE] = "";
    cl->fn.clGetContextInfo(cl->context, CLGLI_CONTEXT_FAILURE, sizeof text - 1, text, NULL);
    if (text[0])
        clgli_set_cause("%s: %s", clgli_cause(), text);
}

clgl_status clgli_cl_require(const struct cl *cl, const char *extension)
{
    if (!clgli_cl_lists(&cl->fn, cl->platform, cl->device, extension))
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL device lacks %s", extension);
    return CLGL_OK;
}

clgl_status clgli_cl_check_queue(const struct cl *cl, cl_command_queue queue, bool *out_of_order,
                                 bool *foreign)
{
    cl_context context = NULL;
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    TRY(CALL_CL(cl, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof context, &context,
                NULL));
    TRY(CALL_CL(cl, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL));
    TRY(CALL_CL(cl, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties,
                &properties, NULL));
    if (context != cl->context)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "the queue is of another CL context; create it on clgl_context");
    *foreign = device != cl->device;
    *out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return CLGL_OK;
}

static clgl_status create_queue(const struct cl *cl, cl_command_queue_properties properties,
                                cl_command_queue *queue)
{
    cl_int error = CL_SUCCESS;
    *queue = cl->fn.clCreateCommandQueue(cl->context, cl->device, properties, &error);
    return cl_made("clCreateCommandQueue", *queue, error);
}

clgl_status clgli_cl_open(struct cl *cl, cl_command_queue queue, bool profiling)
{
    TRY(clgli_cl_find_quirks(&cl->fn, cl->platform, cl->device, &cl->quirks));

    cl_device_type type = 0;
    cl_ulong max_size = 0;
    TRY(CALL_CL(cl, clGetDeviceInfo, cl->device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    TRY(CALL_CL(cl, clGetDeviceInfo, cl->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof max_size,
                &max_size, NULL));
    cl->is_cpu = type & CL_DEVICE_TYPE_CPU;
    cl->max_size = max_size < PTRDIFF_MAX ? (size_t)max_size : PTRDIFF_MAX;

    if (queue) {
        bool foreign = false;
        TRY(clgli_cl_check_queue(cl, queue, &cl->out_of_order, &foreign));
        if (foreign)
            return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                        "the queue in params is of another CL device; pass the queue alone");
        TRY(CALL_CL(cl, clRetainCommandQueue, queue));
        cl->queue = queue;
    } else {
        TRY(create_queue(cl, profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &cl->queue));
    }
    return create_queue(cl, 0, &cl->service);
}

void clgli_cl_close(struct cl *cl)
{
    if (cl->service)
        cl->fn.clReleaseCommandQueue(cl->service);
    if (cl->queue)
        cl->fn.clReleaseCommandQueue(cl->queue);
    if (cl->context)
        cl->fn.clReleaseContext(cl->context);
}

clgl_status clgli_cl_order(const struct cl *cl, cl_command_queue queue)
{
    if (queue == cl->queue && !cl->out_of_order)
        return CLGL_OK;
    return CALL_CL(cl, clEnqueueBarrierWithWaitList, queue, 0, NULL, NULL);
}

clgl_status clgli_cl_follow(const struct cl *cl, cl_command_queue queue, cl_command_queue other)
{
    cl_event event = NULL;
    TRY(CALL_CL(cl, clEnqueueMarkerWithWaitList, other, 0, NULL, &event));
    clgl_status status = CALL_CL(cl, clFlush, other);
    if (status == CLGL_OK)
        status = CALL_CL(cl, clEnqueueBarrierWithWaitList, queue, 1, &event, NULL);
    clgli_cl_free_event(cl, &event);
    return status;
}

void clgli_cl_finish(const struct cl *cl, cl_command_queue queue)
{
    if (!queue)
        return;
    if (cl->quirks.early_finish)
        cl->fn.clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
    if (cl->fn.clFinish(queue) != CL_SUCCESS)
        cl->fn.clFinish(queue);
}
