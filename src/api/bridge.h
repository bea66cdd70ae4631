// The bridge's insides.
#ifndef CLGL_SRC_BRIDGE_H
#define CLGL_SRC_BRIDGE_H

#include "driver/cl/context.h"
#include "driver/gl/fast_copy.h"

#include <clgl/clgl.h>
#include <stdatomic.h>

// Arrays by route or sync leave the place of AUTO empty.
enum {
    ROUTE_COUNT = CLGL_ROUTE_COPY + 1,
    SYNC_COUNT = CLGL_SYNC_FINISH + 1,
    DIRECTIONS = 2,
};

enum counter {
    COUNTER_ACQUIRES,
    COUNTER_RELEASES,
    COUNTER_HOST_BYTES,
    COUNTER_DEVICE_BYTES,
    COUNTER_WAITS,
    COUNTER_WAIT_NS,
    COUNTER_HANDOFF_NS,
    COUNTER_COUNT,
};

// The outcome of trying something, kept so that it is not tried again.
struct verdict {
    bool known;
    bool out_of_memory;
    unsigned faults;
    const char *reason; // NULL if it works
};

struct method {
    struct verdict route;
    struct verdict syncs[SYNC_COUNT][DIRECTIONS];
};

// The head of an object, a ring or a readback. It goes in two steps, as the thread that destroys
// it may have no GL context. In both, `gl` is NULL if GL may not be called.
struct resource {
    struct resource *next, *previous;
    clgl_bridge *bridge;
    void (*stop)(struct resource *resource, const struct gl *gl); // ends CL's part
    void (*free)(struct resource *resource, const struct gl *gl); // frees the rest
};

// Room for a hand-off's lists, so that a steady frame allocates nothing.
struct lists {
    size_t capacity;
    clgl_object **objects;
    cl_mem *mems;
    GLuint *buffers, *textures;
    GLenum *layouts;
};

struct clgl_bridge {
    // These never change once the bridge is made.
    struct gl gl;
    struct cl cl;
    clgl_route forced_route;
    clgl_sync forced_sync;
    uint32_t flags;
    bool debugging, tracing;
    clgl_route route;
    clgl_sync sync[DIRECTIONS];

    // A ring's calls do not take `lock`, so that its two threads never hold each other up. What
    // they reach is atomic, or has a lock of its own.
    atomic_uint_least64_t counters[COUNTER_COUNT];
    void *sync_state[SYNC_COUNT];

    struct mutex lock; // guards the rest
    void *context;     // the GL context of the call under way, or NULL
    struct resource *resources;
    struct resource *stopped; // waiting for a call that has the context
    struct method methods[ROUTE_COUNT];
    struct format_verdict *format_verdicts;
    struct reason *reasons;
    void *route_state[ROUTE_COUNT];
    struct vulkan *vulkan;
    struct fast_copy fast_copy;
    GLuint residency_marker; // for clgli_may_stay_resident
    struct lists lists;
    uint64_t list_stamp;
    struct reducer *reducer;
};

// bridge.c

// clgl_create without the variables that force a choice, calling OpenCL through `cl`.
clgl_status clgli_bridge_create(const struct cl_api *cl, const clgl_params *params,
                                clgl_bridge **bridge);

// Takes the lock, and notes whether GL may be called.
void clgli_bridge_enter(clgl_bridge *bridge);
// Takes the lock only if GL may be called.
clgl_status clgli_bridge_enter_gl(clgl_bridge *bridge);
void clgli_bridge_leave(clgl_bridge *bridge);

clgl_status clgli_bridge_require_gl(const clgl_bridge *bridge);
clgl_status clgli_bridge_require_cl(const clgl_bridge *bridge);

void clgli_resource_add(clgl_bridge *bridge, struct resource *resource);
// Takes the lock itself.
void clgli_resource_destroy(struct resource *resource);

// params.c

clgl_status clgli_params_check(const clgl_params *params);
clgl_status clgli_check_route(clgl_route route);
clgl_status clgli_check_sync(clgl_sync sync);

clgl_status clgli_params_from_environment(clgl_params *params);
// Each leaves the value alone if the variable is unset.
clgl_status clgli_route_from_variable(const char *name, clgl_route *route);
clgl_status clgli_sync_from_variable(const char *name, clgl_sync *sync);
// method.c

bool clgli_route_has_sync(clgl_route route, clgl_sync sync);

// Picks the default route, or fails with why the forced one cannot be had.
clgl_status clgli_method_choose(clgl_bridge *bridge);
void clgli_method_close(clgl_bridge *bridge, const struct gl *gl);

// Fills in the route's best syncs from `first` on. Returns why it cannot be used, or NULL.
const char *clgli_method_try(clgl_bridge *bridge, clgl_route route, clgl_sync first,
                             clgl_sync sync[DIRECTIONS]);

// The status that goes with a reason from clgli_method_try.
clgl_status clgli_method_status(const clgl_bridge *bridge, clgl_route route, const char *reason);

// Why images of this shape's format do not cross intact on the route, or NULL.
const char *clgli_method_try_format(clgl_bridge *bridge, clgl_route route,
                                    const struct shape *shape);

// Keeps the current cause for as long as the bridge lives.
const char *clgli_keep_cause(clgl_bridge *bridge);

// probe.c

// Sends data to CL and back through a scratch object: a buffer, or an image like `like`.
clgl_status clgli_probe(clgl_bridge *bridge, clgl_route route, const clgl_sync sync[DIRECTIONS],
                        const struct shape *like);

// wait.c

// Both give CLGL_NOT_READY when the time runs out. A timeout of 0 polls, and is not counted.
clgl_status clgli_wait_fence(clgl_bridge *bridge, GLsync fence, uint64_t timeout, bool counted);
clgl_status clgli_wait_event(clgl_bridge *bridge, cl_event event, uint64_t timeout, bool counted);

static inline uint64_t deadline_after(uint64_t now, uint64_t timeout)
{
    return timeout < UINT64_MAX - now ? now + timeout : UINT64_MAX;
}

// stats.c

static inline void count_up(clgl_bridge *bridge, enum counter counter, uint64_t amount)
{
    atomic_fetch_add_explicit(&bridge->counters[counter], amount, memory_order_relaxed);
}

// Each adds the time since `start` to the statistics, and under `name` to the trace.
void clgli_count_handoff(clgl_bridge *bridge, const char *name, uint64_t start);
void clgli_count_wait(clgl_bridge *bridge, const char *name, uint64_t start);

// program.c

// On CLGL_ERROR_BUILD, `*log` gets the compiler's log or NULL, for the caller to free.
clgl_status clgli_program_build(const struct cl *cl, const char *source, const char *options,
                                cl_program *program, char **log);

// reduce/reduce.c

void clgli_reducer_close(clgl_bridge *bridge, const struct gl *gl);

#endif
