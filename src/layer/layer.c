// The two functions that the OpenCL loader calls.
#include "layer/callbacks.h"
#include "layer/commands.h"
#include "layer/context.h"
#include "layer/devices.h"
#include "layer/enqueue.h"
#include "layer/events.h"
#include "layer/extensions.h"
#include "layer/facade.h"
#include "layer/fences.h"
#include "layer/memory.h"
#include "layer/queues.h"
#include "layer/sharing.h"
#include "layer/transfers.h"

#include <CL/cl_layer.h>
#include <stddef.h>
#include <string.h>

#ifndef CL_LAYER_NAME
#define CL_LAYER_NAME 0x4241
#endif

#define EXPORTED __attribute__((visibility("default")))

cl_icd_dispatch next;
struct cl_api next_api;
static cl_icd_dispatch hooks;

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "clgl: cl_khr_gl_sharing and cl_khr_gl_event";
    struct query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_LAYER_API_VERSION:
        return answer(query, &version, sizeof version);
    case CL_LAYER_NAME:
        return answer(query, name, sizeof name);
    default:
        return CL_INVALID_VALUE;
    }
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret)
{
    // A second loader in the process would make the layer its own next one.
    if (next.clGetPlatformIDs)
        return CL_INVALID_OPERATION;
    size_t size = num_entries * sizeof(void *);
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret ||
        size <= offsetof(cl_icd_dispatch, clCreateFromGLTexture))
        return CL_INVALID_VALUE;
    if (size > sizeof next)
        size = sizeof next;
    memcpy(&next, target_dispatch, size);
#define FROM_NEXT(name) .name = next.name,
    next_api = (struct cl_api){CLGLI_CL_FUNCTIONS(FROM_NEXT)};

    // The calls that stay as they are go straight to the next layer, at no cost.
    hooks = next;
    hook_extensions(&hooks);
    hook_devices(&hooks);
    hook_contexts(&hooks);
    hook_sharing(&hooks);
    hook_memory(&hooks);
    hook_handoffs(&hooks);
    hook_events(&hooks);
    hook_fences(&hooks);
    hook_queues(&hooks);
    hook_commands(&hooks);
    hook_callbacks(&hooks);
    hook_transfers(&hooks);
    hook_facades(&hooks);

    *num_entries_ret = (cl_uint)(size / sizeof(void *));
    *layer_dispatch_ret = &hooks;
    return CL_SUCCESS;
}
