// Building CL programs.
#ifndef CLGL_API_PROGRAM_H
#define CLGL_API_PROGRAM_H

#include "driver/cl/context.h"

// One of the library's own kernels. If it does not compile, the cause has the compiler's log.
clgl_status clgli_program_kernel(const struct cl *cl, const char *source, const char *options,
                                 const char *name, cl_kernel *kernel);

#endif
