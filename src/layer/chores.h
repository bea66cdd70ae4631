// Work that would block where blocking could never end: in a driver's callback, or behind a user
// event that the calling thread has yet to set. A later call does it.
#ifndef CLGL_LAYER_CHORES_H
#define CLGL_LAYER_CHORES_H

#include "layer/next.h"

struct context;
struct shared;

// `context` and `shared` must be held until `run` has been called.
struct chore {
    void (*run)(const struct chore *chore);
    struct context *context;
    struct shared *shared;
    cl_event after; // may be NULL
    struct chore *next;
};

// These nest, and hold for the calling thread.
void forbid_blocking(void);
void allow_blocking(void);
bool may_block(void);

// Retains `chore.after`. Out of memory, the chore is never done.
void postpone(struct chore chore);

// Does the chores whose events have ended, if this thread may block. If no user event of `awaited`
// is left unset, it waits for the events of that context's chores. `awaited` may be NULL.
void settle(const struct context *awaited);

// An event that ends with all that is on the queue now, and the wait list.
cl_int mark_queue(cl_command_queue queue, cl_uint count, const cl_event *list, cl_event *event);

#endif
