// Finding the inline device, which is not registered with the OpenCL loader.
#ifndef CLGL_DRIVER_CL_INLINE_LOADER_H
#define CLGL_DRIVER_CL_INLINE_LOADER_H

#include "driver/cl/info.h"

// Whether a user means the inline device by this name.
bool clgli_names_inline(const char *name);
bool clgli_is_inline(const struct cl_api *fn, cl_platform_id platform);

// Loads it for good, and fills `fn` with its own functions, as the loader's would first start every
// other driver.
clgl_status clgli_inline_load(struct cl_api *fn, cl_device_id *device);

#endif
