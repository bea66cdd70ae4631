// Moves the objects of a hand-off, whose turn has come, by the library's acquire or release.
#ifndef CLGL_LAYER_MOVE_H
#define CLGL_LAYER_MOVE_H

#include "layer/shared.h"

// One cl_mem in a hand-off. Several may be of one object.
struct item {
    struct shared *shared;
    bool writes; // in a release: CL may have changed the object
};

struct move {
    clgl_direction direction;
    struct item *items;
    size_t count;
    clgl_use *uses; // room for as many
    bool freeing;   // a release because the program has freed an acquired cl_mem

    // With a queue, semaphores order it there, and the host waits for nothing. Without, it takes
    // the bridge's queue. A release then needs CL's work to have ended, and returns when GL has the
    // data.
    clgl_handoff_desc desc;
    bool is_deferred; // a mapped buffer then gives TRY_AGAIN, and no report
    size_t moved;     // out: how many objects
};

enum {
    TRY_AGAIN = 1, // no error code of CL's is positive
};

// Whether semaphores can order the whole move.
bool can_move_by_semaphores(const struct move *move);

// For with_gl; the argument is a struct move. On failure no object has changed hands.
cl_int move_objects(struct group *group, const struct gl *gl, void *argument);

// Likewise, but only gives the error that an acquire would give now.
cl_int check_objects(struct group *group, const struct gl *gl, void *move);

#endif
