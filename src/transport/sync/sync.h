// A sync is how each side waits for the other: `signal` gives a token, and `wait` takes it.
// If either fails, the hand-off falls back on the host.
#ifndef CLGL_TRANSPORT_SYNC_SYNC_H
#define CLGL_TRANSPORT_SYNC_SYNC_H

#include "transport/batch.h"

// Each sync uses the fields that it needs. The hand-off frees the two events in the end.
struct token {
    bool live;
    GLsync fence;
    struct semaphore *semaphore;
    cl_event event;
    cl_event done; // of the driver's own acquire or release, for a linked sync
};

// Any function but `signal` may be NULL. The arrays are by direction.
struct sync {
    const char *name;
    bool deferrable; // the wait may come frames later, on another thread
    // A route's change_hands waits for token.event on the way to CL, and fills in token.done.
    bool linked[DIRECTIONS];

    // Checks the drivers for one direction, and sets transport.sync_state if that is still to do.
    clgl_status (*open)(struct transport *transport, clgl_direction direction);
    // Only if there is state, with the CL queues idle. `gl` is NULL if GL may not be called.
    void (*close)(struct transport *transport, const struct gl *gl);

    // Submits, so that a wait can follow. After a failure there is nothing to drop.
    clgl_status (*signal[DIRECTIONS])(const struct batch *batch, struct token *token);
    // Can be repeated.
    clgl_status (*wait[DIRECTIONS])(const struct batch *batch, struct token *token);
    // Frees what is left of a token, whether or not it was waited for.
    void (*drop)(const struct batch *batch, struct token *token);
};

#endif
