// The driver's markers and user events, standing in for the events of the two extensions.
#ifndef CLGL_LAYER_EVENTS_H
#define CLGL_LAYER_EVENTS_H

#include "layer/next.h"
#include "layer/registry.h"

struct context;

// Only events that the program has a reference to have a record.
struct event {
    struct entry entry;
    cl_command_type type;
    struct context *context;
    const void *gl_context; // of a fence: the one in whose stream it lies
    atomic_bool is_gate;    // a user event of the program's that is not set
};

// Made before the command, so that nothing can fail after it. NULL when out of memory.
struct event *event_new(struct context *context, cl_command_type type);
void event_add(struct event *event, cl_event handle);
struct event *event_find(cl_event handle);

// Waits for the event of a release that a user event may hold back. Gives up if it seems that the
// calling thread is the one to set it.
void await_unless_gated(struct context *context, cl_event event);

void hook_events(cl_icd_dispatch *table);

#endif
