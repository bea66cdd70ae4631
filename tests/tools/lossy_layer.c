// An OpenCL loader layer that stands for a faulty driver: it loses the benchmark's third kernel.
// The second may be that of the unswitched run, which opens straight after the method's.
#include "shim.h"

#include <string.h>

static cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t *offset, const size_t *global, const size_t *local,
                                  cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    static int seen;
    char name[64] = "";
    shim_next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (strncmp(name, "bench_", strlen("bench_")) == 0 && ++seen == 3)
        return CL_SUCCESS;
    return shim_next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                            wait_count, wait_list, event);
}

void shim_install(cl_icd_dispatch *hooks)
{
    hooks->clEnqueueNDRangeKernel = enqueue;
}
