// Which route and sync are in use, and why. A route is how the bytes get across. A sync is how each
// side waits for the other. Together they are a method.
#ifndef CLGL_METHOD_H
#define CLGL_METHOD_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// In a request, AUTO asks for the fastest. In an answer, it means that the bridge or object is GL
// only. The order of the values says nothing of speed. Later releases may add more.
typedef enum clgl_route {
    CLGL_ROUTE_AUTO = 0,
    CLGL_ROUTE_EXTERNAL = 1, // Vulkan allocates; GL and CL import the memory
    CLGL_ROUTE_NATIVE = 2,   // cl_khr_gl_sharing
    CLGL_ROUTE_MAPPED = 3,   // a persistently mapped GL buffer is the CL buffer's host pointer
    CLGL_ROUTE_COPY = 4,     // staged copies through the host
} clgl_route;

// AUTO means the same as in clgl_route. Later releases may add more values.
typedef enum clgl_sync {
    CLGL_SYNC_AUTO = 0,
    CLGL_SYNC_SEMAPHORE = 1, // shared semaphores; on `external`
    CLGL_SYNC_EVENT = 2,     // GLsync to cl_event and back; on `native`
    CLGL_SYNC_IMPLICIT = 3,  // the driver's own, promised by cl_khr_gl_event; on `native`
    CLGL_SYNC_FINISH = 4,    // the host waits; on every route
} clgl_sync;

// clgl chooses a sync for each direction, and the two may differ. If a forced sync works in only
// one direction, the other gets a slower one.
typedef enum clgl_direction {
    CLGL_TO_CL = 0, // acquire
    CLGL_TO_GL = 1, // release
} clgl_direction;

// The value's name, such as "external" or "auto", as the variables CLGL_ROUTE and CLGL_SYNC take
// it. Past the last value they give NULL, so a loop can list them all.
// Thread: any. Never block or fail. The strings are static.
CLGL_API const char *clgl_route_name(clgl_route route);
CLGL_API const char *clgl_sync_name(clgl_sync sync);

// The route that a created buffer takes by default, and that route's sync.
//
// The sync can change. Once a driver has leaked 256 MiB on `semaphore`, clgl moves to `finish`,
// unless `semaphore` is forced.
// Thread: any. Never block. They give AUTO for a NULL or GL-only bridge.
CLGL_API clgl_route clgl_default_route(const clgl_bridge *bridge);
CLGL_API clgl_sync clgl_default_sync(const clgl_bridge *bridge, clgl_direction direction);

// The route that the object is on, and its sync.
// Thread: any. Never block. They give AUTO for a NULL or GL-only object.
CLGL_API clgl_route clgl_object_route(const clgl_object *object);
CLGL_API clgl_sync clgl_object_sync(const clgl_object *object, clgl_direction direction);

// Says why the object is not on `route`. Gives NULL if it is on that route, or if an earlier route
// worked and this one was never tried.
//
// CLGL_ROUTE_AUTO asks another question (since 1.2): why did the host last have to convert this
// image's texels? The answer is NULL if it never has.
// Thread: any. Never blocks. The string lasts until the object is resized, refreshed or destroyed.
CLGL_API const char *clgl_object_reason(const clgl_object *object, clgl_route route);

// Tells whether a route and a sync work on the bridge's devices, whatever was forced.
// CLGL_SYNC_AUTO stands for any sync.
//
// CLGL_OK means that data has really gone to CL and back. The sync worked on the way there, or on
// the way back, or both. CLGL_ERROR_UNAVAILABLE means that the method does not work, and `*reason`
// says why. For any other status `*reason` is NULL. `reason` itself may be NULL.
// Thread: GL. The first check of a method blocks for the round trip, and may start Vulkan.
// The bridge owns the string.
CLGL_API clgl_status clgl_check_method(clgl_bridge *bridge, clgl_route route, clgl_sync sync,
                                       const char **reason);

// Lists the quirks, which are the drivers' faults that clgl works round. Gives each one's name, as
// CLGL_QUIRKS takes it, and NULL past the last. The names and their order may change in any
// release.
// Thread: any. Never blocks or fails. The strings are static. Since 1.2.
CLGL_API const char *clgl_quirk_name(size_t index);

// Describes a quirk that is on for this bridge. Gives NULL if it is off, or the name is unknown.
// Thread: any. Never blocks or fails. The string is static. Since 1.2.
CLGL_API const char *clgl_quirk_reason(const clgl_bridge *bridge, const char *name);

#ifdef __cplusplus
}
#endif

#endif
