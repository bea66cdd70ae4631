// Which routes and syncs work on a bridge. Each is tried when first needed, under the bridge's
// lock.
#ifndef CLGL_ENGINE_METHOD_H
#define CLGL_ENGINE_METHOD_H

#include "transport/transport.h"

// The outcome of trying something, kept so that it is not tried again.
struct verdict {
    bool known;
    bool out_of_memory;
    unsigned faults;
    const char *reason; // NULL if it works
};

struct methods {
    // These never change once the bridge is made.
    struct transport *transport;
    clgl_route forced_route, route;
    clgl_sync forced_sync, sync[DIRECTIONS];

    struct verdict routes[ROUTE_COUNT];
    struct verdict syncs[ROUTE_COUNT][SYNC_COUNT][DIRECTIONS];
    struct verdict new_storage[CLGL_RENDERBUFFER + 1];
    struct format_verdict *formats;
    struct reason *reasons;
};

// Picks the default route, or fails with why the forced one cannot be had. `unforce` tells the
// user how to lift the force.
clgl_status clgli_method_choose(struct methods *methods, const char *unforce);
void clgli_method_close(struct methods *methods);

// Fills in the route's best syncs from `first` on. Returns why it cannot be used, or NULL.
const char *clgli_method_try(struct methods *methods, clgl_route route, clgl_sync first,
                             clgl_sync sync[DIRECTIONS]);
// The status that goes with such a reason.
clgl_status clgli_method_status(const struct methods *methods, clgl_route route,
                                const char *reason);

// Why images of this shape's format do not cross intact on the route, or NULL.
const char *clgli_method_try_format(struct methods *methods, clgl_route route,
                                    const struct shape *shape);

// Whether a cl_mem on `native` is known to follow new storage of the same size, for images.
bool clgli_method_follows(struct methods *methods, clgl_kind kind);

// Keeps the current cause for as long as the bridge lives.
const char *clgli_method_keep_cause(struct methods *methods);

#endif
