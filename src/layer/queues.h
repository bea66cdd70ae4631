// The command queues of contexts whose sharing the layer provides.
#ifndef CLGL_LAYER_QUEUES_H
#define CLGL_LAYER_QUEUES_H

#include "layer/context.h"

struct queue {
    struct entry entry;
    unsigned holds;          // under the registry's lock
    cl_command_queue handle; // retained
    struct context *context; // held
    cl_device_id device;
    bool out_of_order;
    bool overtakes; // a command can pass one that a user event holds back

    // Its commands can end before GL has the data of its last release; see group_note_release.
    atomic_bool ahead_of_gl;
};

// NULL for any other queue. The record lasts as long as the caller's reference to the handle.
struct queue *queue_find(cl_command_queue handle);

// Gives the record with a hold, and makes it if the queue came by a call that the layer does not
// see. NULL when out of memory, or if there is no record and no `context` to make one for.
struct queue *queue_hold(cl_command_queue handle, struct context *context);
void queue_drop(struct queue *queue); // NULL is ignored

void hook_queues(cl_icd_dispatch *table);

#endif
