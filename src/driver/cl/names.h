// The names by which a user asks for an OpenCL driver.
#ifndef CLGL_DRIVER_CL_NAMES_H
#define CLGL_DRIVER_CL_NAMES_H

#include "driver/cl/info.h"

// Whether `wanted` is part of the platform's name or its vendor's, or a name that the driver is
// known by, in any case.
bool clgli_cl_is_called(const struct cl_api *fn, cl_platform_id platform, const char *wanted);

#endif
