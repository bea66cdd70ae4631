// An acquire or a release whose arguments have been checked.
#ifndef CLGL_LAYER_HANDOFF_H
#define CLGL_LAYER_HANDOFF_H

#include "layer/shared.h"

struct handoff {
    clgl_direction direction;
    struct context *context;
    cl_command_queue queue;
    struct shared **objects; // one for each cl_mem; the hand-off reorders and shortens the list
    size_t count;
    clgl_use *uses;  // room for as many
    cl_event *waits; // may be reordered and shortened too
    cl_uint wait_count;
    cl_event *event; // may be NULL
};

cl_int hand_off(struct handoff *handoff);

#endif
