// A ring of buffers or textures: CL fills one slot while GL draws an earlier one, and each side
// waits only for the slot that it needs.
//
//     clgl_ring_begin_fill(ring, 0, &slot);   kernels on clgl_queue write clgl_mem(slot.object)
//     clgl_ring_end_fill(ring);
//     clgl_ring_begin_draw(ring, 0, &slot);   GL draws from clgl_gl_name(slot.object)
//     clgl_ring_end_draw(ring);
//
// Each slot filled ahead of the first draw, up to depth - 1, puts the picture one frame behind
// and lets the two sides overlap. A slot holds what it held a lap ago, so a simulation keeps its
// state in plain CL buffers. The fill calls and the draw calls may each have a thread of their own.
#ifndef CLGL_RING_H
#define CLGL_RING_H

#include <clgl/base.h>
#include <clgl/handoff.h>
#include <clgl/object.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clgl_ring clgl_ring;

typedef enum clgl_ring_mode {
    CLGL_RING_IN_ORDER = 0, // every filled slot is drawn once, in order
    CLGL_RING_NEWEST = 1,   // GL draws the newest slot that CL has finished, and never waits for
                            // CL; with three slots or more, CL does not wait for a draw either
} clgl_ring_mode;

typedef struct clgl_ring_desc {
    clgl_object_desc object; // each slot: a buffer or texture to create
    uint32_t depth;          // the number of slots, from 2 to 32; 0 means 3
    clgl_ring_mode mode;
    clgl_access access; // what a fill does; CLGL_OVERWRITE saves a copy on some routes
    uint32_t reserved32;
    uint64_t reserved[4];
} clgl_ring_desc;

typedef struct clgl_slot {
    clgl_object *object; // the ring's: not for acquire, release, resize or destroy
    uint64_t frame;      // which fill this is, from 0
    uint32_t index;      // below the depth; a slot keeps its object, so a VAO can be kept for each
    uint32_t reserved32;
    uint64_t reserved[2];
} clgl_slot;

// Creates a ring, with every slot ready to be filled.
// Thread: GL. May block while drivers allocate. The bridge owns the ring.
CLGL_API clgl_status clgl_create_ring(clgl_bridge *bridge, const clgl_ring_desc *desc,
                                      clgl_ring **ring);

// Frees the ring and its slots, in any state. NULL is ignored.
// Thread: any, once the others have left the ring's calls. Blocks until the CL queue is idle.
CLGL_API void clgl_destroy_ring(clgl_ring *ring);

// Gives CL the next slot, for commands on the bridge's queue. If all are still to be drawn, it
// waits up to `timeout_ns` for the drawing thread, then gives CLGL_NOT_READY; a program with one
// thread passes 0. On `finish`, a thread without the GL context learns that GL is done with a
// slot only from a later draw call.
// Thread: any. Apart from the timeout, may block for GL's work on the slot, but not on
// `semaphore`; in CLGL_RING_NEWEST, also for an earlier fill, which paces the caller.
// On failure `slot` is zeroed and the call can be repeated.
CLGL_API clgl_status clgl_ring_begin_fill(clgl_ring *ring, uint64_t timeout_ns, clgl_slot *slot);

// Queues the slot for drawing, behind the commands enqueued so far.
// Thread: any. Waits for neither side, though NVIDIA blocks while a user event holds the queue.
// On failure CL still has the slot.
CLGL_API clgl_status clgl_ring_end_fill(clgl_ring *ring);

// Gives GL the oldest filled slot, or in CLGL_RING_NEWEST the newest finished one, which may be the
// same as last time. If there is none, it waits up to `timeout_ns` for the filling thread, then
// gives CLGL_NOT_READY.
// Thread: GL. Apart from the timeout, may block for CL's work on the slot, but not on `semaphore`
// or in CLGL_RING_NEWEST. On failure `slot` is zeroed and the call can be repeated.
CLGL_API clgl_status clgl_ring_begin_draw(clgl_ring *ring, uint64_t timeout_ns, clgl_slot *slot);

// Ends GL's use of the slot, behind the commands issued so far.
// Thread: GL. Waits for neither side, except to copy a slot on `copy` before GL 4.4 or on
// Intel's driver for Linux.
// On failure GL still has the slot.
CLGL_API clgl_status clgl_ring_end_draw(clgl_ring *ring);

#ifdef __cplusplus
}
#endif

#endif
