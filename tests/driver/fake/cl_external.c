// cl_khr_external_memory and cl_khr_external_semaphore. As on NVIDIA, an import of memory keeps
// its descriptor open until it is released, and one of a semaphore closes it at once.
#include "cl.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): OpenCL's handle points to a struct of this name
struct _cl_semaphore_khr {
    struct handle handle;
    struct payload *payload;
};

static bool supports(cl_context context, const char *extension)
{
    return handle_check(context, LIVE_CL_CONTEXT) &&
           require(platform_has(context->platform, extension), "lacks its extension") &&
           require(context->platform->drives_gl, "imports from another device");
}

static cl_mem import(const char *name, cl_context context, const cl_mem_properties *properties,
                     cl_mem_flags flags)
{
    if (call_fails(name) || !supports(context, "cl_khr_external_memory_opaque_fd") ||
        !require(properties && properties[0] == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                 "has no descriptor"))
        return NULL;
    struct payload *payload = descriptor_import((int)properties[1], false);
    if (!payload)
        return NULL;
    cl_mem mem = mem_new(context, flags, payload->memory);
    mem->fd = (int)properties[1];
    if (context->platform->quirks & IMPORTS_ZEROS)
        mem->span.bytes = arena_new(mem->span.size);
    return mem;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
    cl_mem mem = host ? NULL : import(__func__, context, properties, flags);
    if (mem)
        mem->span = span_part(mem->span, 0, size);
    return created(mem, mem ? CL_SUCCESS : CL_OUT_OF_RESOURCES, error);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *desc, void *host, cl_int *error)
{
    uint32_t quirks = format->image_channel_data_type == CL_FLOAT ? context->platform->quirks : 0;
    if (host || quirks & REFUSES_FLOAT_IMAGES)
        return created(NULL, CL_IMAGE_FORMAT_NOT_SUPPORTED, error);
    cl_mem mem = import(__func__, context, properties, flags);
    if (mem && quirks & ZEROS_IN_FLOAT_IMAGES)
        mem->span.bytes = arena_new(mem->span.size);
    if (mem)
        image_shape(mem, format, desc);
    return created(mem, mem ? CL_SUCCESS : CL_OUT_OF_RESOURCES, error);
}

static cl_int hand_over(struct enqueue enqueue, const char *name, cl_uint count, const cl_mem *mems)
{
    cl_int error = enqueue_begin(&enqueue, name);
    if (error || !require(count, "is given no objects"))
        return error ? error : CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (!handle_check(mems[i], LIVE_CL_MEM) ||
            !require(mems[i]->span.external, "is given no imported object"))
            return CL_INVALID_MEM_OBJECT;
    enqueue_submit(&enqueue);
    return change_hands(&enqueue, count, mems,
                        enqueue.type == CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR);
}

cl_int clEnqueueAcquireExternalMemObjectsKHR(cl_command_queue queue, cl_uint count,
                                             const cl_mem *mems, ENQUEUE_PARAMETERS)
{
    return hand_over(ENQUEUE(CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR), __func__, count, mems);
}

cl_int clEnqueueReleaseExternalMemObjectsKHR(cl_command_queue queue, cl_uint count,
                                             const cl_mem *mems, ENQUEUE_PARAMETERS)
{
    return hand_over(ENQUEUE(CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR), __func__, count, mems);
}

cl_semaphore_khr clCreateSemaphoreWithPropertiesKHR(cl_context context,
                                                    const cl_semaphore_properties_khr *properties,
                                                    cl_int *error)
{
    if (call_fails(__func__) || !supports(context, "cl_khr_external_semaphore_opaque_fd"))
        return created(NULL, CL_OUT_OF_RESOURCES, error);
    int fd = -1;
    bool binary = false;
    for (; properties[0]; properties += 2) {
        if (properties[0] == CL_SEMAPHORE_TYPE_KHR)
            binary = properties[1] == CL_SEMAPHORE_TYPE_BINARY_KHR;
        else if (require(properties[0] == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
                         "has a property that not every driver knows"))
            fd = (int)properties[1];
    }
    struct payload *payload = require(binary, "has no type") ? descriptor_import(fd, true) : NULL;
    if (!payload)
        return created(NULL, CL_INVALID_VALUE, error);
    cl_semaphore_khr semaphore = handle_new(LIVE_CL_SEMAPHORE, sizeof *semaphore);
    semaphore->payload = payload;
    descriptor_close(fd);
    return created(semaphore, CL_SUCCESS, error);
}

cl_int clReleaseSemaphoreKHR(cl_semaphore_khr semaphore)
{
    return release_handle(semaphore, LIVE_CL_SEMAPHORE, __func__);
}

static cl_int use_semaphores(struct enqueue enqueue, const char *name, cl_uint count,
                             const cl_semaphore_khr *semaphores)
{
    bool waits = enqueue.type == CL_COMMAND_SEMAPHORE_WAIT_KHR;
    cl_int error = enqueue_begin(&enqueue, name);
    if (error)
        return error;
    for (cl_uint i = 0; i < count; i++) {
        if (!handle_check(semaphores[i], LIVE_CL_SEMAPHORE))
            return CL_INVALID_SEMAPHORE_KHR;
        if (waits)
            semaphore_wait(semaphores[i]->payload, &enqueue.command.clock);
    }
    enqueue_submit(&enqueue);
    for (cl_uint i = 0; i < count; i++) {
        if (waits)
            semaphores[i]->payload->last_wait = enqueue.command.stamp;
        else
            semaphore_signal(semaphores[i]->payload, &enqueue.command, &enqueue.queue->flushed,
                             enqueue.queue->enqueued);
    }
    return enqueue_end(&enqueue, CL_FALSE);
}

cl_int clEnqueueWaitSemaphoresKHR(cl_command_queue queue, cl_uint count,
                                  const cl_semaphore_khr *semaphores,
                                  const cl_semaphore_payload_khr *payloads, ENQUEUE_PARAMETERS)
{
    (void)payloads;
    return use_semaphores(ENQUEUE(CL_COMMAND_SEMAPHORE_WAIT_KHR), __func__, count, semaphores);
}

cl_int clEnqueueSignalSemaphoresKHR(cl_command_queue queue, cl_uint count,
                                    const cl_semaphore_khr *semaphores,
                                    const cl_semaphore_payload_khr *payloads, ENQUEUE_PARAMETERS)
{
    (void)payloads;
    return use_semaphores(ENQUEUE(CL_COMMAND_SEMAPHORE_SIGNAL_KHR), __func__, count, semaphores);
}

const struct entry cl_external_entries[] = {
    ENTRY(clEnqueueAcquireExternalMemObjectsKHR),
    ENTRY(clEnqueueReleaseExternalMemObjectsKHR),
    ENTRY(clCreateSemaphoreWithPropertiesKHR),
    ENTRY(clReleaseSemaphoreKHR),
    ENTRY(clEnqueueWaitSemaphoresKHR),
    ENTRY(clEnqueueSignalSemaphoresKHR),
    {0},
};
