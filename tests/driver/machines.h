// The machines that the test driver can play, and a way to reach each route and sync on one.
#ifndef CLGL_TEST_MACHINES_H
#define CLGL_TEST_MACHINES_H

#include "fake/driver.h"

#include <clgl/clgl.h>

extern const struct platform nvidia_cl, pocl_cl, clover_cl, intel_cl, amd_cl;

struct machine nvidia_glx(void);
struct machine nvidia_egl(void);
struct machine nvidia_580(void);               // under EGL; the others are of some later version
struct machine nvidia_without_residency(void); // under GLX
struct machine llvmpipe(void);
struct machine intel(void);
struct machine amd(void);

// Its CL has no implicit sync, so that the explicit ones must do all the ordering.
struct machine explicit_sharing(void);

struct method {
    const char *name;
    struct machine (*machine)(void);
    clgl_route route;
    clgl_sync sync;
};

enum {
    EXTERNAL_SEMAPHORE,
    EXTERNAL_FINISH,
    EXTERNAL_580,
    NATIVE_EVENT,
    NATIVE_IMPLICIT,
    NATIVE_FINISH,
    MAPPED_GPU,
    MAPPED_CPU,
    COPY_GPU,
    COPY_CPU,
    COPY_GL_3_3,
    METHODS
};

extern const struct method methods[METHODS];

#endif
