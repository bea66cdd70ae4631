// A route is how an object's bytes get across. A new one is a file here and its place in table.c.
#ifndef CLGL_TRANSPORT_ROUTE_ROUTE_H
#define CLGL_TRANSPORT_ROUTE_ROUTE_H

#include "transport/batch.h"

// Any function but `share` may be NULL. Where `gl` is NULL, GL may not be called.
struct route {
    const char *name;
    unsigned syncs;     // a bit for each that it can use
    size_t state_size;  // of storage.state, which comes zeroed
    bool borrows;       // the cl_mem is undefined once the GL object goes, even in queued work
    bool driver_copies; // in change_hands, unless the device is a CPU

    // Checks the drivers. If it sets transport.route_state, `close` follows, and clears that.
    clgl_status (*open)(struct transport *transport);
    void (*close)(struct transport *transport, const struct gl *gl);

    // Why it can never carry such an object, or NULL. It is asked before the route is opened.
    const char *(*objection)(const struct transport *transport, const struct storage *storage);

    // Sets storage.mem, and storage.name for a created object. CLGL_ERROR_UNAVAILABLE means that
    // the driver refuses this object. The next two follow even a failure.
    clgl_status (*share)(struct transport *transport, struct storage *storage);
    // Frees the route's CL objects; then storage.mem and a created GL name are freed for it.
    void (*stop)(struct transport *transport, struct storage *storage, const struct gl *gl);
    void (*free)(struct transport *transport, struct storage *storage, const struct gl *gl);

    // The steps of a hand-off. Each can be repeated after a failure, and a ring runs them without
    // the bridge's lock. The last two make no GL call.
    //
    // The copies go in the batch's direction, for the uses that must_copy.
    clgl_status (*copy_in_gl)(const struct batch *batch);
    clgl_status (*copy_in_cl)(const struct batch *batch);
    // Makes CL hold each storage, or let go of it, and copies nothing. A route that has a linked
    // sync waits for `wait` first, and leaves its event in `*done`; both may be NULL.
    clgl_status (*change_hands)(const struct batch *batch, bool held, cl_event wait,
                                cl_event *done);
};

#endif
