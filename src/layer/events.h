// The driver's markers and user events, standing in for the events of the two extensions.
#ifndef CLGL_LAYER_EVENTS_H
#define CLGL_LAYER_EVENTS_H

#include "layer/context.h"

// Only events that the program has a reference to have a record.
struct event {
    struct entry entry;
    cl_command_type type;
    struct context *context;
    const void *gl_context; // of a fence: the one in whose stream it lies
};

// Made before the command, so that nothing can fail after it. NULL when out of memory.
struct event *event_new(struct context *context, cl_command_type type);
void event_add(struct event *event, cl_event handle);
struct event *event_find(cl_event handle);

void hook_events(cl_icd_dispatch *table);

#endif
