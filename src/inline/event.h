// Events. A command is its own event, whether or not the program asks for that.
#ifndef CLGL_INLINE_EVENT_H
#define CLGL_INLINE_EVENT_H

#include "inline/context.h"

enum {
    // From `issue`: the state of the program's GL context forbids it, and the cause is set.
    NOT_IN_THIS_CONTEXT = 1,
};

// What a kind of command does. Any may be NULL. They run under the lock, and tell a failure's cause
// with context_fail.
struct command_kind {
    cl_int (*issue)(cl_event command, const struct gl *gl);
    // Once the GPU has done what was issued.
    cl_int (*finish)(cl_event command, const struct gl *gl);
    // At its end, whether or not it ran. `gl` may be NULL.
    void (*clean)(cl_event command, const struct gl *gl);
    bool takes_slot;
    bool joins_series; // see series.h
    bool only_orders;  // it issues no work, and succeeds even when GL is gone
};

// A command waits for an event.
struct edge {
    cl_event from, to;
    struct edge *next; // among those that `from` holds back
    bool listed;       // in the wait list, not implied by the queue
};

enum {
    TIME_QUEUED,
    TIME_SUBMIT,
    TIME_START,
    TIME_END,
};

// The first member of a command's own struct.
struct _cl_event {
    struct object object;
    cl_context context;
    cl_command_queue queue; // NULL for a user event and a fence's
    cl_command_type type;
    const struct command_kind *kind;
    _Atomic cl_int status;
    struct callbacks callbacks;
    cl_ulong times[4];

    cl_event previous, next; // in one of the context's lists
    struct edge *edges, *dependents;
    size_t edge_count, blockers;
    uint64_t number;
    bool is_issued, behind_user;
    bool timed;   // the program has its event, of a queue that profiles
    bool watched; // something waits for its end that will not ask GL itself

    cl_mem *uses; // held until it is issued, or has filled `host`; any may be NULL
    size_t use_count;
    uint64_t work; // in the stream
    struct slot *slot;
    const uint8_t *host; // what `finish` fills
    size_t host_size;

    cl_int error; // that it will end with
    bool faulted; // that goes back to the device, not to a user event
};

// A zeroed struct of `size` bytes, with one hold and no reference. NULL when out of memory.
void *event_new(cl_context context, cl_command_type type, size_t size);

// Under the lock. Also makes its callbacks due.
void event_set_status(cl_event event, cl_int status);

void event_drop_uses(cl_event event);

cl_int event_check_list(cl_context context, cl_uint count, const cl_event *list);

void add_event_calls(cl_icd_dispatch *table);

#endif
