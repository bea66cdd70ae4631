// A route is how an object's bytes get across. A new one is a file here and its place in table.c.
#ifndef CLGL_ROUTE_H
#define CLGL_ROUTE_H

#include "driver/gl/texels.h"
#include "engine/handoff.h"

// See handoff.h. The CL steps make no GL call, and may run on a thread with no GL context.
enum step {
    GL_OUT,
    CL_IN,
    CL_OUT,
    GL_IN,
    STEP_COUNT,
};

// Any function but `share` may be NULL. Where `gl` is NULL, GL may not be called.
struct route {
    const char *name;
    unsigned syncs;    // a bit for each that it can use
    size_t state_size; // of storage.state, which comes zeroed
    bool borrows;      // the cl_mem is undefined once the GL object goes, even in queued work

    // Checks the drivers, and sets up bridge.route_state. `close` follows even a failure.
    clgl_status (*open)(clgl_bridge *bridge);
    void (*close)(clgl_bridge *bridge, const struct gl *gl);

    // Why it can never carry such an object, or NULL. It is asked before the route is opened.
    const char *(*objection)(const clgl_bridge *bridge, const struct storage *storage);

    // Sets storage.mem, and storage.name for a created object. CLGL_ERROR_UNAVAILABLE means that
    // the driver refuses this object. The next two follow even a failure.
    clgl_status (*share)(clgl_bridge *bridge, struct storage *storage);
    // Frees the route's CL objects; then storage.mem and a created GL name are freed for it.
    void (*stop)(clgl_bridge *bridge, struct storage *storage, const struct gl *gl);
    void (*free)(clgl_bridge *bridge, struct storage *storage, const struct gl *gl);

    // Each handles the route's objects in the list, and can be repeated after a failure.
    clgl_status (*steps[STEP_COUNT])(struct handoff *handoff);
};

extern const struct route clgli_route_external, clgli_route_native, clgli_route_mapped,
    clgli_route_copy;
extern const struct route *const clgli_routes[ROUTE_COUNT];
// The fastest first, ending in AUTO.
extern const clgl_route clgli_route_order[ROUTE_COUNT];

// common.c: what several routes do alike.

// For a driver call that takes or gives up a list: collects the cl_mem of each object on the route
// that is not yet as `held` says, in lists.mems. `clgli_mark_held` follows the call.
cl_uint clgli_collect(struct handoff *handoff, clgl_route route, bool held,
                      cl_mem (*which)(const struct storage *storage));
void clgli_mark_held(struct handoff *handoff, clgl_route route, bool held);

// Whether CL can use a GL image's own texels. Returns why not, or NULL.
const char *clgli_needs_conversion(const struct storage *storage);

// Sets up an image whose texels cross through a buffer: its GL storage, transfers and CL image.
clgl_status clgli_stage_image(clgl_bridge *bridge, struct storage *storage, struct texels *texels);

#endif
