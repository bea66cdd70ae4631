// A bridge's life, its lock, and the resources that it owns.
#ifndef CLGL_API_BRIDGE_H
#define CLGL_API_BRIDGE_H

#include "engine/method.h"

#include <clgl/clgl.h>

// The head of an object, a ring, a readback or the reducer. It goes in two steps, as the thread
// that destroys it may have no GL context. In both, `gl` is NULL if GL may not be called.
struct resource {
    struct resource *next, *previous;
    void (*stop)(struct resource *resource, const struct gl *gl); // ends CL's part; may be NULL
    void (*free)(struct resource *resource, const struct gl *gl); // frees the rest
    clgl_bridge *bridge;
};

struct clgl_bridge {
    struct gl gl;
    struct cl cl;
    struct counters counters;
    struct transport transport;
    struct methods methods;

    struct mutex lock; // guards the rest, and all objects
    struct resource *resources;
    struct resource *stopped; // waiting for a call that has the context
    struct resource *reducer; // made when first needed
    struct timer *timer;      // likewise

    struct slab *slabs; // for slab.c
    clgl_object *spare;
    clgl_object *by_name[1024]; // chains of objects, for overlap.c

    // Room for a hand-off's lists, so that a steady frame allocates nothing.
    struct use *uses;
    size_t capacity;
    uint64_t list_stamp;
    bool announces_all; // logs the usual objects too: the layer's user has no other way to ask
    bool other_queues;  // a hand-off has been on a queue that is not the bridge's
};

// clgl_create without CLGL_DEBUG or the variables that force a choice, calling OpenCL through `cl`.
// `unforce` is as for clgli_method_choose.
clgl_status clgli_bridge_create(const struct cl_api *cl, const clgl_params *params,
                                const char *unforce, clgl_bridge **bridge);

// Takes the lock, and notes whether GL may be called.
void clgli_bridge_enter(clgl_bridge *bridge);
// Takes the lock only if GL may be called.
clgl_status clgli_bridge_enter_gl(clgl_bridge *bridge);
void clgli_bridge_leave(clgl_bridge *bridge);

clgl_status clgli_bridge_require_gl(clgl_bridge *bridge);
clgl_status clgli_bridge_require_cl(const clgl_bridge *bridge);

void clgli_resource_add(struct resource *resource);
// Takes the lock itself.
void clgli_resource_destroy(struct resource *resource);

#endif
