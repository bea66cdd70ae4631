// Asking a CL driver what it has, and naming its errors.
#ifndef CLGL_DRIVER_CL_INFO_H
#define CLGL_DRIVER_CL_INFO_H

#include "base/error.h"
#include "base/os.h"
#include "driver/cl/api.h"
#include "driver/quirks.h"

enum {
    UUID_SIZE = 16,
    NAME_SIZE = 256,
};

void clgli_cl_set_cause(const char *call, cl_int error);

static inline clgl_status cl_status(const char *call, cl_int error)
{
    if (error == CL_SUCCESS)
        return CLGL_OK;
    clgli_cl_set_cause(call, error);
    return error == CL_OUT_OF_HOST_MEMORY || error == CL_MEM_OBJECT_ALLOCATION_FAILURE
               ? CLGL_ERROR_OUT_OF_MEMORY
               : CLGL_ERROR_CL;
}

// For a call that returns a handle: some drivers return none with a success code.
static inline clgl_status cl_made(const char *call, const void *handle, cl_int error)
{
    TRY(cl_status(call, error));
    return handle ? CLGL_OK : FAIL(CLGL_ERROR_CL, "%s reported success and gave nothing", call);
}

// Whether the device or its platform lists the extension.
bool clgli_cl_lists(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                    const char *extension);
// Whether the driver's GL entry points are safe to call; PoCL's end the process. cl_khr_gl_event
// counts, as it implies sharing, and some drivers list only that. If not, the cause says why.
bool clgli_cl_lists_sharing(const struct cl_api *fn, cl_platform_id platform, cl_device_id device);
any_function clgli_cl_function(const struct cl_api *fn, cl_platform_id platform, const char *name);

// A command's execution status: negative if it failed, CL_QUEUED if the query did. Never blocks.
cl_int clgli_event_state(const struct cl_api *fn, cl_event event);

static inline bool cl_event_has_ended(const struct cl_api *fn, cl_event event)
{
    return clgli_event_state(fn, event) <= CL_COMPLETE;
}

clgl_status clgli_cl_find_quirks(const struct cl_api *fn, cl_platform_id platform,
                                 cl_device_id device, struct cl_quirks *quirks);
bool clgli_cl_uuid(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                   uint8_t uuid[UUID_SIZE]);

#endif
