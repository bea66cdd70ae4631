// An OpenCL loader layer that stands for a faulty driver. With LOSE_KERNEL=N it loses the
// benchmark's Nth kernel, and with LOSE_NAMED every kernel of that name; otherwise, what the host
// writes to an image 33 texels wide.
#include "shim.h"

#include <stdlib.h>
#include <string.h>

static long lost;
static const char *lost_name;

static cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t *offset, const size_t *global, const size_t *local,
                                  cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    static long seen;
    char name[64] = "";
    shim_next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (lost_name && strcmp(name, lost_name) == 0)
        return CL_SUCCESS;
    if (strncmp(name, "bench_", strlen("bench_")) == 0 && ++seen == lost)
        return CL_SUCCESS;
    return shim_next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                            wait_count, wait_list, event);
}

// Spares clgl's probes, whose images have other sizes than the test's.
static cl_int CL_API_CALL write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                      const size_t *origin, const size_t *region, size_t row_pitch,
                                      size_t slice_pitch, const void *data, cl_uint wait_count,
                                      const cl_event *wait_list, cl_event *event)
{
    if (region[0] == 33)
        return shim_next.clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
    return shim_next.clEnqueueWriteImage(queue, image, blocking, origin, region, row_pitch,
                                         slice_pitch, data, wait_count, wait_list, event);
}

void shim_install(cl_icd_dispatch *hooks)
{
    const char *number = getenv("LOSE_KERNEL");
    lost = number ? strtol(number, NULL, 10) : 0;
    lost_name = getenv("LOSE_NAMED");
    if (!lost && !lost_name)
        hooks->clEnqueueWriteImage = write_image;
    else
        hooks->clEnqueueNDRangeKernel = enqueue;
}
