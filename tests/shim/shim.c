#include "shim.h"

#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

cl_icd_dispatch shim_next;
static cl_icd_dispatch hooks;

cl_int shim_answer(const void *bytes, size_t size, size_t room, void *value, size_t *size_ret)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, bytes, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION
               ? shim_answer(&version, sizeof version, param_value_size, param_value,
                             param_value_size_ret)
               : CL_INVALID_VALUE;
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret)
{
    const size_t given = num_entries * sizeof(void *);
    const size_t size = given < sizeof shim_next ? given : sizeof shim_next;
    memcpy(&shim_next, target_dispatch, size);
    hooks = shim_next;
    shim_install(&hooks);
    *num_entries_ret = (cl_uint)(size / sizeof(void *));
    *layer_dispatch_ret = &hooks;
    return CL_SUCCESS;
}
