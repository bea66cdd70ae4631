// From OpenCL C to a module: out of the cache, or by running clgl-cc. Any thread may call these.
#ifndef CLGL_INLINE_BUILD_H
#define CLGL_INLINE_BUILD_H

#include "base/file.h"
#include "program/module.h"

#include <CL/cl.h>
#include <stdbool.h>

// For CL_DEVICE_COMPILER_AVAILABLE: whether clgl-cc lies beside the library. It starts nothing.
bool build_is_available(void);

// Each has its own input.
enum build_step {
    STEP_BUILD,   // a source
    STEP_COMPILE, // a source and its headers, as COMPILER_WITH_HEADERS has them
    STEP_LINK,    // binaries, one after another
};

// `options` are those of the step's call, or NULL. Returns CL_SUCCESS or an error of that call. The
// caller frees the module whatever comes back. After a failure it holds only a log, which is NULL
// if memory ran out.
cl_int build_module(enum build_step which, struct bytes input, const char *options,
                    bool int64_atomics, struct module *module);

#endif
