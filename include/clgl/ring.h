// A ring of buffers or textures. CL fills one slot while GL draws an earlier one. Each side waits
// only for the slot that it needs.
//
//     clgl_ring_begin_fill(ring, 0, &slot);   kernels on clgl_queue write clgl_mem(slot.object)
//     clgl_ring_end_fill(ring);
//     clgl_ring_begin_draw(ring, 0, &slot);   GL draws from clgl_gl_name(slot.object)
//     clgl_ring_end_draw(ring);
//
// Fill up to depth - 1 slots ahead of the one being drawn. That lets the two sides overlap. Each
// slot ahead puts the picture one frame behind.
//
// A slot still holds what it held a lap ago. So keep a simulation's state in plain CL buffers.
//
// One thread may make the fill calls while another makes the draw calls.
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
    // GL draws every filled slot once, in order.
    CLGL_RING_IN_ORDER = 0,
    // GL draws the newest slot that CL has finished, and never waits for CL. With three slots or
    // more, CL never waits for a draw either.
    CLGL_RING_NEWEST = 1,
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
    clgl_object *object; // the ring owns it: do not acquire, release, resize or destroy it
    uint64_t frame;      // which fill this is, from 0
    uint32_t index;      // which slot; its object never changes, so each can have its own VAO
    uint32_t reserved32;
    uint64_t reserved[2];
} clgl_slot;

// Creates a ring, with every slot ready to be filled.
// Thread: GL. May block while drivers allocate. The bridge owns the ring.
CLGL_API clgl_status clgl_create_ring(clgl_bridge *bridge, const clgl_ring_desc *desc,
                                      clgl_ring **ring);

// Frees the ring and its slots, in any state. NULL is ignored.
// Thread: any, while no other is in one of the ring's calls. Blocks until the CL queue is idle.
CLGL_API void clgl_destroy_ring(clgl_ring *ring);

// Gives CL the next slot, for commands on the bridge's queue.
//
// If every slot has yet to be drawn, the call waits up to `timeout_ns` for the drawing thread. It
// then gives CLGL_NOT_READY. A program with one thread passes 0.
//
// On the `finish` sync, a thread without the GL context cannot see that GL is done with a slot. The
// slot comes free for it only in a later draw call.
// Thread: any. Besides the timeout, it may block for GL's work on the slot, but not on `semaphore`.
// In CLGL_RING_NEWEST it may also block for an earlier fill, which paces the caller.
// On failure `slot` is zeroed and the call can be repeated.
CLGL_API clgl_status clgl_ring_begin_fill(clgl_ring *ring, uint64_t timeout_ns, clgl_slot *slot);

// Ends the fill. GL will draw the slot after the commands enqueued so far.
// Thread: any. Waits for neither side, though NVIDIA blocks while a user event holds the queue.
// On failure CL still has the slot.
CLGL_API clgl_status clgl_ring_end_fill(clgl_ring *ring);

// Gives GL the oldest filled slot. In CLGL_RING_NEWEST it gives the newest finished slot, which may
// be the same one as last time.
//
// If there is no such slot, the call waits up to `timeout_ns` for the filling thread. It then gives
// CLGL_NOT_READY.
// Thread: GL. Besides the timeout, it may block for CL's work on the slot, but not on `semaphore`
// or in CLGL_RING_NEWEST.
// On failure `slot` is zeroed and the call can be repeated.
CLGL_API clgl_status clgl_ring_begin_draw(clgl_ring *ring, uint64_t timeout_ns, clgl_slot *slot);

// Ends the draw. CL will refill the slot only after the GL commands issued so far.
// Thread: GL. Usually waits for neither side. On `copy` it waits to copy the slot if GL is older
// than 4.4, or the driver is Intel's for Linux.
// On failure GL still has the slot.
CLGL_API clgl_status clgl_ring_end_draw(clgl_ring *ring);

#ifdef __cplusplus
}
#endif

#endif
