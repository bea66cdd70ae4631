// All that a route or a sync may use of a bridge.
#ifndef CLGL_TRANSPORT_TRANSPORT_H
#define CLGL_TRANSPORT_TRANSPORT_H

#include "driver/cl/context.h"
#include "driver/gl/fast_copy.h"
#include "transport/counters.h"

#include <clgl/bridge.h>

// Arrays by route or sync leave the place of AUTO empty.
enum {
    ROUTE_COUNT = CLGL_ROUTE_COPY + 1,
    SYNC_COUNT = CLGL_SYNC_FINISH + 1,
    DIRECTIONS = 2,
};

struct transport {
    // A ring reaches these without the lock. They are constant, atomic, or have locks of their own.
    const struct gl *gl;
    struct cl *cl;
    struct counters *counters;
    bool sleep_in_waits, debugging, sync_is_forced;
    void *route_state[ROUTE_COUNT], *sync_state[SYNC_COUNT];
    struct vulkan *vulkan;
    _Atomic(struct visibility *) visibility;
    _Atomic(struct timer *) timer; // only while a frame is being timed

    struct mutex *lock; // the bridge's, which guards the rest
    void *context;      // the GL context of the call under way, or NULL
    unsigned vulkan_users;
    struct fast_copy fast_copy;
    GLuint residency_marker; // for clgli_may_stay_resident
};

// Whether CL's copies to and from the host can use a persistent map of GL's.
static inline bool may_stage_in_a_map(const struct transport *transport)
{
    return transport->gl->fn.BufferStorage && !transport->cl->quirks.cannot_pin_gl_maps;
}

// Vulkan is open, on the device of GL and CL, for as long as it has a user.
clgl_status clgli_transport_use_vulkan(struct transport *transport);
void clgli_transport_drop_vulkan(struct transport *transport, const struct gl *gl);

// With no storage left and the CL queues idle. `gl` is NULL if GL may not be called.
void clgli_transport_close(struct transport *transport, const struct gl *gl);

#endif
