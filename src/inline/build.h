// From OpenCL C to a module: out of the cache, or by running clgl-cc. Any thread may call these.
#ifndef CLGL_INLINE_BUILD_H
#define CLGL_INLINE_BUILD_H

#include "program/module.h"

#include <CL/cl.h>
#include <stdbool.h>

// For CL_DEVICE_COMPILER_AVAILABLE: whether clgl-cc lies beside the library. It starts nothing.
bool build_is_available(void);

// `options` are clBuildProgram's, or NULL. Returns CL_SUCCESS, CL_BUILD_PROGRAM_FAILURE,
// CL_INVALID_BUILD_OPTIONS, CL_COMPILER_NOT_AVAILABLE or CL_OUT_OF_HOST_MEMORY. The caller frees
// the module whatever comes back. After a failure it holds only a log, which is NULL if memory ran
// out.
cl_int build_module(const char *source, const char *options, struct module *module);

#endif
