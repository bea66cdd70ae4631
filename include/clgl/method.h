// Routes (how the bytes get across) and syncs (how each side waits): which are in use, and why.
#ifndef CLGL_METHOD_H
#define CLGL_METHOD_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// The values say nothing of speed; later releases may add more.
typedef enum clgl_route {
    CLGL_ROUTE_AUTO = 0,     // as a request: the fastest. As an answer: none, GL only
    CLGL_ROUTE_EXTERNAL = 1, // Vulkan allocates; GL and CL import the memory
    CLGL_ROUTE_NATIVE = 2,   // cl_khr_gl_sharing
    CLGL_ROUTE_MAPPED = 3,   // a persistently mapped GL buffer is the CL buffer's host pointer
    CLGL_ROUTE_COPY = 4,     // staged copies through the host
} clgl_route;

// Likewise.
typedef enum clgl_sync {
    CLGL_SYNC_AUTO = 0,      // as a request: the fastest. As an answer: none, GL only
    CLGL_SYNC_SEMAPHORE = 1, // shared semaphores; on `external`
    CLGL_SYNC_EVENT = 2,     // GLsync to cl_event and back; on `native`
    CLGL_SYNC_IMPLICIT = 3,  // the driver's own, promised by cl_khr_gl_event; on `native`
    CLGL_SYNC_FINISH = 4,    // the host waits; on every route
} clgl_sync;

// Each direction has a sync of its own.
typedef enum clgl_direction {
    CLGL_TO_CL = 0, // acquire
    CLGL_TO_GL = 1, // release
} clgl_direction;

// The word that CLGL_ROUTE or CLGL_SYNC takes for the value, such as "external" or "auto". NULL
// past the last one, so that a loop can list them.
// Thread: any. Never block or fail. The strings are static.
CLGL_API const char *clgl_route_name(clgl_route route);
CLGL_API const char *clgl_sync_name(clgl_sync sync);

// The route that a created buffer takes by default, and that route's sync. Unless it is forced,
// `semaphore` gives way to `finish` once a driver has leaked 256 MiB in it.
// Thread: any. Never block. AUTO for NULL or a GL-only bridge.
CLGL_API clgl_route clgl_default_route(const clgl_bridge *bridge);
CLGL_API clgl_sync clgl_default_sync(const clgl_bridge *bridge, clgl_direction direction);

// The route that the object is on, and its sync.
// Thread: any. Never block. AUTO for NULL or a GL-only object.
CLGL_API clgl_route clgl_object_route(const clgl_object *object);
CLGL_API clgl_sync clgl_object_sync(const clgl_object *object, clgl_direction direction);

// Why the object is not on `route`. NULL if it is, or if it found its route before it came to
// that one. Since 1.2, CLGL_ROUTE_AUTO asks why the host converts an image's texels, or last had
// to; NULL if it never has.
// Thread: any. Never blocks. The string lasts until the object is resized, refreshed or destroyed.
CLGL_API const char *clgl_object_reason(const clgl_object *object, clgl_route route);

// Tells whether the bridge's devices can do a route with a sync, or with any for CLGL_SYNC_AUTO,
// whatever was forced. CLGL_OK means that data has really made a round trip, with the sync in at
// least one direction. For CLGL_ERROR_UNAVAILABLE, `*reason` says why; `reason` may be NULL.
// Thread: GL. The first check of a method blocks for the round trip, and may start Vulkan.
// The bridge owns the string. It is NULL for any other status.
CLGL_API clgl_status clgl_check_method(clgl_bridge *bridge, clgl_route route, clgl_sync sync,
                                       const char **reason);

// A quirk is a driver's fault that clgl works round. This gives the word that CLGL_QUIRKS takes for
// each, and NULL past the last. The names and their order may change in any release.
// Thread: any. Never blocks or fails. The strings are static. Since 1.2.
CLGL_API const char *clgl_quirk_name(size_t index);

// What is known of the fault, if the bridge works round it. NULL if not, or for an unknown name.
// Thread: any. Never blocks or fails. The string is static. Since 1.2.
CLGL_API const char *clgl_quirk_reason(const clgl_bridge *bridge, const char *name);

#ifdef __cplusplus
}
#endif

#endif
