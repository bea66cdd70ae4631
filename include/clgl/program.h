// Building a CL program.
#ifndef CLGL_PROGRAM_H
#define CLGL_PROGRAM_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// Builds OpenCL C for the bridge's device. `options` go to the compiler, and may be NULL. If the
// source does not compile, the call gives CLGL_ERROR_BUILD. clgl_last_error then has the first
// 16,000 bytes of the compiler's log.
//
// An adopted context may have other devices. If the source builds on all of them, the program
// serves all of them.
// Thread: any. Blocks while it compiles. The caller frees the program with clReleaseProgram.
CLGL_API clgl_status clgl_build_program(clgl_bridge *bridge, const char *source,
                                        const char *options, cl_program *program);

#ifdef __cplusplus
}
#endif

#endif
