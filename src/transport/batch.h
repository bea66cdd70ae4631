// What a route's step or a sync sees of a hand-off.
#ifndef CLGL_TRANSPORT_BATCH_H
#define CLGL_TRANSPORT_BATCH_H

#include "transport/storage.h"

#include <clgl/handoff.h>

// What CL does with a storage between an acquire and its release.
struct use {
    struct storage *storage;
    clgl_access access;
    size_t offset, size;
};

enum {
    NAMES_PER_USE = 3,
};

struct batch {
    struct transport *transport;
    struct counters *counters; // NULL in a probe
    clgl_direction direction;
    struct use *uses; // a route gets only its own; a sync gets all, each route's together
    size_t count;

    cl_command_queue queue;
    bool out_of_order;
    void *context; // the current GL context; NULL on a ring's filling thread
    void *gl_side; // the GL context that sent last, and so most likely receives

    // Room for the lists of a driver's call: a cl_mem and NAMES_PER_USE names for each use.
    cl_mem *mems;
    GLuint *names;
};

struct room_for_one {
    struct use use;
    cl_mem mem;
    GLuint names[NAMES_PER_USE];
};

// Each is on one of the bridge's queues, with the GL context of the call under way. The first has
// no uses yet.
struct batch clgli_batch_start(struct transport *transport, cl_command_queue queue);
struct batch clgli_batch_of_one(struct transport *transport, struct room_for_one *room,
                                cl_command_queue queue);

static inline struct use whole_use(struct storage *storage)
{
    return (struct use){.storage = storage, .size = storage->size};
}

// Whether the bytes have to be copied in this hand-off, on a route that copies.
static inline bool must_copy(const struct batch *batch, const struct use *use)
{
    return use->access != (batch->direction == CLGL_TO_CL ? CLGL_OVERWRITE : CLGL_READ);
}

// Holds later commands of an out-of-order queue behind the earlier ones.
clgl_status clgli_batch_order(const struct batch *batch);

// clgli_storage_end_gl for all.
void clgli_batch_end_gl(const struct batch *batch);

// Copies an image to the GL buffer that it crosses through, or back from it, and accounts for what
// the host had to do.
clgl_status clgli_batch_move_texels(const struct batch *batch, const struct use *use,
                                    struct texels *texels, GLuint buffer);

// Enqueues a copy of the use's bytes from host memory into its cl_mem, or to GL out of it.
clgl_status clgli_batch_copy_host(const struct batch *batch, const struct use *use, void *host,
                                  cl_bool blocking);

// Puts each driver_mem that is not yet as `held` says in batch.mems, and gives their number.
cl_uint clgli_batch_list(const struct batch *batch, bool held);

// A route's `change_hands` by a driver's acquire or release, which takes that list.
typedef cl_int(CL_API_CALL *list_call)(cl_command_queue, cl_uint, const cl_mem *, cl_uint,
                                       const cl_event *, cl_event *);
clgl_status clgli_batch_call(const struct batch *batch, const char *name, list_call call, bool held,
                             cl_event wait, cl_event *done);

#endif
