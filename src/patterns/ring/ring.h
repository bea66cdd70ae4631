// A ring keeps each slot's hand-off between its halves: the side that is done sends at once, and
// the other receives when it comes to that slot.
#ifndef CLGL_PATTERNS_RING_RING_H
#define CLGL_PATTERNS_RING_RING_H

#include "api/object.h"
#include "engine/handoff.h"

enum slot_state {
    SLOT_FREE, // sent to CL
    SLOT_FILLING,
    SLOT_FILLED,  // sent to GL
    SLOT_SKIPPED, // sent to GL and never taken, so CL can have it back as it is
    SLOT_DRAWING,
    SLOT_SHOWN, // GL keeps it until there is a newer one
};

// Whichever thread moves a slot to FILLING or DRAWING has it to itself, without the lock.
struct slot {
    clgl_object *object;
    struct handoff handoff;
    struct room_for_one room;
    enum slot_state state;
    uint64_t since; // orders the slots in one state
    uint64_t frame;
};

struct clgl_ring {
    struct resource resource;
    clgl_ring_mode mode;
    size_t depth;

    struct mutex lock;
    struct condition changed;
    uint64_t clock, frames;
    struct slot slots[];
};

#endif
