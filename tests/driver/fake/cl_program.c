// Programs and kernels. Nothing is compiled: a kernel is taken to write its buffers, and its
// results are checked on real drivers.
#include "cl.h"

// NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's handles point to structs of these names
struct _cl_program {
    struct handle handle;
    bool built;
};

struct _cl_kernel {
    struct handle handle;
    cl_mem arguments[16];
};
// NOLINTEND(bugprone-reserved-identifier)

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error)
{
    (void)lengths;
    if (call_fails(__func__) || !handle_check(context, LIVE_CL_CONTEXT) ||
        !require(count && strings[0], "has no source"))
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error);
    return created(handle_new(LIVE_CL_PROGRAM, sizeof(struct _cl_program)), CL_SUCCESS, error);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *user)
{
    (void)count;
    (void)devices;
    (void)options;
    (void)notify;
    (void)user;
    if (call_fails(__func__) || !handle_check(program, LIVE_CL_PROGRAM))
        return CL_BUILD_PROGRAM_FAILURE;
    program->built = true;
    return CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             INFO_PARAMETERS)
{
    (void)device;
    if (call_fails(__func__) || !handle_check(program, LIVE_CL_PROGRAM))
        return CL_OUT_OF_HOST_MEMORY;
    return name == CL_PROGRAM_BUILD_LOG ? answer_text(INFO, "the compiler's log")
                                        : unknown_query(name);
}

cl_int clReleaseProgram(cl_program program)
{
    return release_handle(program, LIVE_CL_PROGRAM, __func__);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    if (call_fails(__func__) || !handle_check(program, LIVE_CL_PROGRAM) ||
        !require(program->built && name, "is given a program that is not built"))
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error);
    return created(handle_new(LIVE_CL_KERNEL, sizeof(struct _cl_kernel)), CL_SUCCESS, error);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    return release_handle(kernel, LIVE_CL_KERNEL, __func__);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (call_fails(__func__) || !handle_check(kernel, LIVE_CL_KERNEL) ||
        !require(index < COUNT(kernel->arguments), "has too many arguments"))
        return CL_OUT_OF_RESOURCES;
    // Without the source, only its value tells a cl_mem from a count.
    cl_mem mem = value && size == sizeof mem ? *(const cl_mem *)value : NULL;
    kernel->arguments[index] = mem && arena_owns(mem) ? mem : NULL;
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              ENQUEUE_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_COMMAND_NDRANGE_KERNEL);
    cl_int error = enqueue_begin(&enqueue, __func__);
    (void)offset;
    if (error || !handle_check(kernel, LIVE_CL_KERNEL))
        return error ? error : CL_INVALID_KERNEL;
    for (cl_uint i = 0; i < dimensions; i++)
        require(global[i] && (!local || global[i] % local[i] == 0), "has no whole work-groups");
    enqueue_submit(&enqueue);
    for (size_t i = 0; i < COUNT(kernel->arguments); i++)
        if (kernel->arguments[i])
            mem_touch(&enqueue, kernel->arguments[i], 0, kernel->arguments[i]->span.size,
                      TOUCH_WRITE);
    return enqueue_end(&enqueue, CL_FALSE);
}
