// An acquire or a release whose arguments have been checked. It takes the first way that it can:
//
//   deferred    a user event holds it back, or the thread is in a callback: a job for the GL thread
//   semaphores  on the program's queue, and the host waits for nothing
//   staged      on the bridge's queue; a release first waits for the program's commands
#ifndef CLGL_LAYER_HANDOFF_H
#define CLGL_LAYER_HANDOFF_H

#include "layer/move.h"
#include "layer/queues.h"

struct handoff {
    struct queue *queue;
    struct move move;
    cl_event *waits; // retained; the program's come first
    cl_uint wait_count;
    bool follows_other_gl; // it waits for a fence of another GL context than the current one
    cl_event *event;       // may be NULL
};

// Gives it room for so many items and events of the program's. False when out of memory.
bool handoff_init(struct handoff *handoff, struct queue *queue, clgl_direction direction,
                  size_t count, size_t wait_count);
void handoff_free(struct handoff *handoff);

// Has it follow the commands that another queue has now, unless those are held back. It has room
// to do so once for each item.
void handoff_follow(struct handoff *handoff, const struct queue *other);

cl_int hand_off(struct handoff *handoff);

#endif
