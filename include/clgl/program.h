// Building a CL program.
#ifndef CLGL_PROGRAM_H
#define CLGL_PROGRAM_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// Builds OpenCL C for the bridge's device, and for the others of an adopted context if all take it.
// `options` are the compiler's, or NULL. For CLGL_ERROR_BUILD, clgl_last_error has the compiler's
// log, up to its first 16,000 bytes.
// Thread: any. Blocks while it compiles. The caller frees the program with clReleaseProgram.
CLGL_API clgl_status clgl_build_program(clgl_bridge *bridge, const char *source,
                                        const char *options, cl_program *program);

#ifdef __cplusplus
}
#endif

#endif
