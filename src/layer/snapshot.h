// For a buffer that the host may be writing through a persistent map: the layer keeps what CL got,
// and gives GL only what has changed. Each call needs the group's lock, and a buffer that CL has.
#ifndef CLGL_LAYER_SNAPSHOT_H
#define CLGL_LAYER_SNAPSHOT_H

#include "layer/shared.h"

bool snapshot_is_needed(const struct gl *gl, GLuint name);

// Out of memory, there is none, and all is copied back.
void snapshot_take(struct shared *shared);
void snapshot_drop(struct shared *shared);

// Writes the changed bytes to GL. Returns whether all must still be copied back.
bool snapshot_write_changes(struct shared *shared, const struct gl *gl);

#endif
