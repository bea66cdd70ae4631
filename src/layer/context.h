// A CL context whose GL sharing the layer provides.
#ifndef CLGL_LAYER_CONTEXT_H
#define CLGL_LAYER_CONTEXT_H

#include "layer/group.h"
#include "layer/registry.h"

enum {
    STAND_IN_ORDERS = 5,
};

// The record lasts at least as long as the driver's context. The group would keep that alive for
// ever, so it goes as soon as the program has no reference, and nothing has a hold.
struct context {
    struct entry entry;
    unsigned holds;                // under the registry's lock
    _Atomic(struct group *) group; // once it is there, it stays while there is a hold

    struct group_desc desc;
    struct cl_quirks quirks;
    cl_context_properties *properties; // as the program gave them
    size_t properties_size;
    atomic_uint vain_waits; // releases in a row that have waited in vain for another thread

    // For images that have a facade. The program goes when the group does. The table, under the
    // registry's lock, has what the driver holds for each format that such an image has shown.
    _Atomic(cl_program) converter;
    struct layout stand_ins[STAND_IN_ORDERS][COMPONENT_COUNT];
};

// NULL for a context that the layer leaves to the driver.
struct context *context_find(cl_context handle);
bool no_context_shares(void);

// Whether calls on a context that the layer does not know may go to the driver's GL functions.
bool driver_has_gl(cl_context handle);

// Each queue, shared object and deferred hand-off has a hold. It keeps the group, which retains the
// context; without a group, the holder must have a CL object of the context.
void context_hold(struct context *context);
void context_drop(struct context *context);

// Makes sure of the group, for a caller that has a hold. A program can let go of a context and all
// its queues, and get it back from a kernel or a buffer.
cl_int context_open(struct context *context);

void hook_contexts(cl_icd_dispatch *table);

#endif
