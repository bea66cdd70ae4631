// A hand-off runs in phases over its whole list, so it synchronises once for each kind of sync.
//
//              send                                receive
//     to CL    copy in GL, signal                  wait, CL takes hold, copy in CL
//     to GL    copy in CL, CL lets go, signal      wait, copy in GL
//
// A plain hand-off does both halves at once. A ring keeps the struct, with its tokens, between.
#ifndef CLGL_ENGINE_HANDOFF_H
#define CLGL_ENGINE_HANDOFF_H

#include "transport/sync/sync.h"

// The caller sets the first three, all but the batch's direction, and zeroes the rest.
struct handoff {
    struct batch batch;
    cl_event *event; // where it wants an event for the CL side's end, or NULL
    bool strict;     // fail where the host could stand in for a sync

    struct {
        size_t first, count;
    } routes[ROUTE_COUNT]; // each one's uses, if it has anything to do
    unsigned syncs;        // a bit for each one in the list
    bool copies_in_gl, sent;
    const void *sent_from; // the GL context that was current then
    struct token tokens[SYNC_COUNT];
};

// Both halves. It reorders the uses. On failure nothing has changed hands.
clgl_status clgli_handoff_run(struct handoff *handoff, clgl_direction direction);

// On failure the sender still has the objects.
clgl_status clgli_handoff_send(struct handoff *handoff, clgl_direction direction);
// On failure they are still on their way, for another try.
clgl_status clgli_handoff_receive(struct handoff *handoff);

// The rest is for a hand-off that has been sent, and not yet received.

// Whether the host has nothing left to wait for. Does not block.
bool clgli_handoff_poll(struct handoff *handoff);
// The event that the host is to wait for, or NULL.
cl_event clgli_handoff_event(const struct handoff *handoff);
// Whether polling, receiving and closing need a GL context.
bool clgli_handoff_needs_gl(const struct handoff *handoff);
// Gives CL back what it has sent to GL.
clgl_status clgli_handoff_take_back(struct handoff *handoff);
// Gives up the tokens, waiting for them first where that can be done.
void clgli_handoff_close(struct handoff *handoff);

#endif
