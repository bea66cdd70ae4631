// What only running a shader tells of a GL driver.
#ifndef CLGL_INLINE_PROBE_H
#define CLGL_INLINE_PROBE_H

#include "inline/context.h"

// Fills in `fused_fma` and `cuts_loops`. The first call that can run the shader waits for it. Until
// then it gives the answers that are right on any driver, and slower.
void probe_target(cl_context context, const struct gl *gl, struct shader_target *target);

#endif
