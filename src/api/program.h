// Building CL programs.
#ifndef CLGL_API_PROGRAM_H
#define CLGL_API_PROGRAM_H

#include "driver/cl/context.h"

// On CLGL_ERROR_BUILD, `*log` gets the compiler's log or NULL, for the caller to free.
clgl_status clgli_program_build(const struct cl *cl, const char *source, const char *options,
                                cl_program *program, char **log);

#endif
