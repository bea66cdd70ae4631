// A layer under clgl's that gives any driver NVIDIA's name, and its fault with context destructor
// callbacks. On NVIDIA they sometimes hang the context's last release; here they end the process.
#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

static cl_icd_dispatch next, hooks;

static cl_int answer(const void *bytes, size_t size, size_t room, void *value, size_t *size_ret)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, bytes, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info name,
                                            size_t room, void *value, size_t *size_ret)
{
    static const char vendor[] = "NVIDIA Corporation";
    return name == CL_PLATFORM_VENDOR
               ? answer(vendor, sizeof vendor, room, value, size_ret)
               : next.clGetPlatformInfo(platform, name, room, value, size_ret);
}

static cl_int CL_API_CALL set_destructor(cl_context context,
                                         void(CL_CALLBACK *function)(cl_context, void *),
                                         void *data)
{
    (void)context, (void)function, (void)data;
    fputs("clSetContextDestructorCallback was called, which can hang NVIDIA\n", stderr);
    _Exit(EXIT_FAILURE);
}

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION ? answer(&version, sizeof version, param_value_size,
                                                       param_value, param_value_size_ret)
                                              : CL_INVALID_VALUE;
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret)
{
    const size_t given = num_entries * sizeof(void *);
    const size_t size = given < sizeof next ? given : sizeof next;
    memcpy(&next, target_dispatch, size);
    hooks = next;
    hooks.clGetPlatformInfo = get_platform_info;
    hooks.clSetContextDestructorCallback = set_destructor;
    *num_entries_ret = (cl_uint)(size / sizeof(void *));
    *layer_dispatch_ret = &hooks;
    return CL_SUCCESS;
}
