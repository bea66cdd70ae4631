// An OpenCL loader layer that stands for a faulty driver: it loses the benchmark's third kernel.
// The second may be that of the unswitched run, which opens straight after the method's.
#include <CL/cl_layer.h>
#include <string.h>

static const cl_icd_dispatch *next;
static cl_icd_dispatch table;

static cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t *offset, const size_t *global, const size_t *local,
                                  cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    static int seen;
    char name[64] = "";
    next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (strncmp(name, "bench_", strlen("bench_")) == 0 && ++seen == 3)
        return CL_SUCCESS;
    return next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                        wait_count, wait_list, event);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are long
cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_out)
{
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_out)
        *size_out = sizeof version;
    return CL_SUCCESS;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): as above
cl_int CL_API_CALL clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                               const cl_icd_dispatch **table_out)
{
    size_t most = sizeof table / sizeof(void *);
    *count_out = count < most ? count : (cl_uint)most;
    memcpy(&table, target, *count_out * sizeof(void *));
    table.clEnqueueNDRangeKernel = enqueue;
    next = target;
    *table_out = &table;
    return CL_SUCCESS;
}
