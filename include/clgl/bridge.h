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
    // The bridge makes no OpenCL call, so it needs no CL device. Objects, readback and reductions
    // still work in GL. Anything that needs CL gives CLGL_ERROR_NO_DEVICE. A forced route, sync or
    // device is ignored.
    // In clgl_object_desc.flags, this marks one object that CL will never acquire.
    CLGL_GL_ONLY = 1 << 0,

    // When clgl makes a thread wait, the thread sleeps instead of spinning in the driver. That
    // frees a core. The wait ends about 60 microseconds late, or an eighth late if it is long.
    CLGL_SLEEP_IN_WAITS = 1 << 1,

    // Promises that conditional rendering is off during every hand-off and reduction. Set it if you
    // have GL query objects of any kind, and can keep the promise.
    //
    // Conditional rendering discards clgl's own shaders and blits, and GL cannot be asked whether
    // it is on. So without the flag, clgl is careful in any context that has a query object:
    // - A reduction in GL waits to see that it ran. So does the conversion of an image, and a
    //   renderbuffer's release where that needs a blit.
    // - The `external` route copies a large wrapped buffer in a slower way.
    CLGL_NO_CONDITIONAL_RENDER = 1 << 2,

    // Promises that one thread makes all clgl and OpenCL calls, with the GL context current. The
    // inline device then needs no fences, and gives any other thread an error. Other devices ignore
    // the flag. The variable CLGL_ONE_THREAD=1 makes the same promise.
    // A CL context of your own gets the promise from the properties of clgl_choose_device.
    CLGL_ONE_THREAD = 1 << 3,

    // The queue that clgl creates has CL_QUEUE_PROFILING_ENABLE, which the frame timer needs to
    // time kernels. An adopted queue stays as it is. Since 1.2.
    CLGL_PROFILING = 1 << 4,
};

// How to create a bridge. Leave it zeroed, and clgl chooses everything.
//
// The variables CLGL_ROUTE, CLGL_SYNC and CLGL_DEVICE override these fields. That lets a user get
// round a broken driver without rebuilding. clgl cannot replace a CL context of your own, so with
// one, CLGL_DEVICE must match one of its devices.
typedef struct clgl_params {
    clgl_route route; // forces a route
    clgl_sync sync;   // forces a sync; with no route forced, clgl picks the best that has it
    // Forces a device. Give a part of its name or of its driver's name, such as "pocl". "inline" is
    // clgl's own device, which runs kernels in the GL context. clgl also falls back on that one if
    // there is no other.
    const char *device_name;

    // CL objects of your own for the bridge to adopt. It retains them, and chooses or creates the
    // ones that you leave NULL. A queue implies its context and device. It may be out of order.
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;

    uint32_t flags;
    uint32_t reserved32;
    uint64_t reserved[8];
} clgl_params;

// What you need to create a CL context of your own. clgl can adopt it without losing a route.
typedef struct clgl_device_choice {
    cl_platform_id platform;
    cl_device_id device;
    cl_context_properties properties[16]; // ends in 0; asks for GL sharing where that works
    uint64_t reserved[4];
} clgl_device_choice;

// Pairs the current GL context with a CL device. `params` may be NULL.
//
// clgl takes the device that drives the GL context, or else the best one there is. It then tries
// the routes and syncs, and keeps the fastest that works. If you force a choice that the machine
// cannot do, the call fails with the reason.
//
// The context may come from GLX, EGL or WGL. It needs at least GL 3.3 or ES 3.1.
// Thread: one with a current GL context. Blocks for driver start-up and a few round trips.
// The caller frees the bridge with clgl_destroy.
CLGL_API clgl_status clgl_create(const clgl_params *params, clgl_bridge **bridge);

// Frees the bridge and its objects, rings and readbacks. NULL is ignored. Work may still be in
// flight, and objects may still be acquired.
//
// It is best to call this while the GL context is current. Without the context it is still safe,
// and leaves the GL names for GL to free with the context. If you destroy the GL context first,
// finish all CL work on `mapped` and `copy` objects before you do. Their memory goes with the
// context. Under GLX, close the X display only after this call: NVIDIA crashes on an object that is
// still acquired on `native`.
// Thread: any. Blocks until the CL queue is idle.
CLGL_API void clgl_destroy(clgl_bridge *bridge);

// Gives the device and the context properties that clgl_create would use. `params` may be NULL.
// Thread: one with a current GL context. Blocks while it tries out a CL context. Nothing in
// `choice` needs freeing; it is zeroed on failure.
CLGL_API clgl_status clgl_choose_device(const clgl_params *params, clgl_device_choice *choice);

// The bridge's CL handles. They are borrowed, and last until clgl_destroy. The queue is in order,
// unless you gave the bridge one that is not.
// Thread: any. Never block. They give NULL for a NULL or GL-only bridge.
CLGL_API cl_context clgl_context(const clgl_bridge *bridge);
CLGL_API cl_device_id clgl_device(const clgl_bridge *bridge);
CLGL_API cl_command_queue clgl_queue(const clgl_bridge *bridge);

#ifdef __cplusplus
}
#endif

#endif
