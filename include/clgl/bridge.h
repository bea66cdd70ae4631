// The bridge: the current GL context paired with a CL device.
#ifndef CLGL_BRIDGE_H
#define CLGL_BRIDGE_H

#include <clgl/base.h>
#include <clgl/method.h>

#ifdef __cplusplus
extern "C" {
#endif

// For clgl_params.flags.
enum {
    // Makes no OpenCL call, and so needs no CL device. Objects, readback and reductions work on
    // the GL side; what needs CL gives CLGL_ERROR_NO_DEVICE. Forced choices are ignored.
    // It is also a flag of clgl_object_desc, for one object that CL will never acquire.
    CLGL_GL_ONLY = 1 << 0,

    // Host waits sleep instead of spinning in the driver. That frees a core, and ends a wait
    // late by some 60 microseconds, or by an eighth of a long one.
    CLGL_SLEEP_IN_WAITS = 1 << 1,

    // Promises that no hand-off or reduction is made under conditional rendering, which discards
    // dispatches and blits. GL cannot be asked whether it is on. So without this flag, in a context
    // with any query object, `external` copies a large wrapped buffer more slowly, and a reduction
    // in GL, an image's conversion, or a renderbuffer's release by a blit, waits to see whether it
    // was discarded.
    CLGL_NO_CONDITIONAL_RENDER = 1 << 2,

    // Promises that only the thread of the GL context calls clgl and OpenCL, with that context
    // current. The inline device then needs no fences, and answers another thread with an error.
    // Other devices ignore it. An adopted context takes it from clgl_choose_device's properties.
    // The variable CLGL_ONE_THREAD=1 makes the same promise.
    CLGL_ONE_THREAD = 1 << 3,
};

// The variables CLGL_ROUTE, CLGL_SYNC and CLGL_DEVICE win over the program's choices, so that a
// user can get round a broken driver without rebuilding. An adopted context cannot be replaced,
// so there a CLGL_DEVICE that matches none of its devices is an error.
typedef struct clgl_params {
    clgl_route route; // forces a route
    clgl_sync sync;   // forces a sync; alone, it takes the best route that has it
    // Forces a device: part of its name or its driver's, such as "pocl". "inline" is clgl's own,
    // which runs kernels in the GL context. It is also taken when there is no other.
    const char *device_name;

    // The application's own CL objects, which the bridge retains. A queue implies its context
    // and device, and may be out of order. What is missing is chosen or created.
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;

    uint32_t flags;
    uint32_t reserved32;
    uint64_t reserved[8];
} clgl_params;

// What an application needs to create a CL context that clgl can adopt with every route open.
typedef struct clgl_device_choice {
    cl_platform_id platform;
    cl_device_id device;
    cl_context_properties properties[16]; // ends in 0; asks for GL sharing where that works
    uint64_t reserved[4];
} clgl_device_choice;

// Pairs the current GL context (GLX, EGL or WGL; GL 3.3 or ES 3.1 upward) with the CL device that
// drives it, or else with the best there is, and finds the fastest method by trying it. `params`
// may be NULL. A forced choice that the machine cannot do fails with the reason.
// Thread: one with a current GL context. Blocks for driver start-up and a few round trips.
// The caller frees the bridge with clgl_destroy.
CLGL_API clgl_status clgl_create(const clgl_params *params, clgl_bridge **bridge);

// Frees the bridge and its objects, rings and readbacks. It is safe with work in flight, objects
// still acquired, or the GL context gone. Without the context, GL names are left for GL to free
// with it. NULL is ignored. Destroying the GL context itself frees the memory of `mapped` and
// `copy` objects, so CL work on them must be over before that.
// Thread: any; best GL, before the context is destroyed. Blocks until the CL queue is idle.
CLGL_API void clgl_destroy(clgl_bridge *bridge);

// Gives the device and the context properties that clgl_create would use. `params` may be NULL.
// Thread: one with a current GL context. Blocks while it tries out a CL context. Nothing in
// `choice` needs freeing; it is zeroed on failure.
CLGL_API clgl_status clgl_choose_device(const clgl_params *params, clgl_device_choice *choice);

// The bridge's CL handles. The queue is in order, unless an adopted one is not.
// Thread: any. Never block. Borrowed, until clgl_destroy. NULL for NULL or a GL-only bridge.
CLGL_API cl_context clgl_context(const clgl_bridge *bridge);
CLGL_API cl_device_id clgl_device(const clgl_bridge *bridge);
CLGL_API cl_command_queue clgl_queue(const clgl_bridge *bridge);

#ifdef __cplusplus
}
#endif

#endif
