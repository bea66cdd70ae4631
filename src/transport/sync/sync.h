// A sync is how each side waits for the other: `signal` gives a token, and `wait` takes it.
// If either fails, the hand-off falls back on the host.
#ifndef CLGL_SYNC_H
#define CLGL_SYNC_H

#include "engine/handoff.h"

// Any function but `signal` may be NULL. The arrays are by direction.
struct sync {
    const char *name;
    bool deferrable;              // the wait may come frames later, on another thread
    bool wants_event[DIRECTIONS]; // see struct handoff

    // Checks the drivers for one direction, and sets up bridge.sync_state if that is still to do.
    clgl_status (*open)(clgl_bridge *bridge, clgl_direction direction);
    // Called with the CL queues idle. `gl` is NULL if GL may not be called.
    void (*close)(clgl_bridge *bridge, const struct gl *gl);

    // Submits, so that a wait can follow. On failure the token is empty.
    clgl_status (*signal[DIRECTIONS])(struct handoff *handoff, struct token *token);
    // Can be repeated.
    clgl_status (*wait[DIRECTIONS])(struct handoff *handoff, struct token *token);
    // Frees what is left of a token, whether or not it was waited for.
    void (*drop)(struct handoff *handoff, struct token *token);
};

extern const struct sync clgli_sync_semaphore, clgli_sync_event, clgli_sync_implicit,
    clgli_sync_finish;
extern const struct sync *const clgli_syncs[SYNC_COUNT];

#endif
