// Dispatches that follow each other under one hold of the lock. They share one saving of the
// program's GL state, and only the last is followed by a barrier for every use of memory.
#ifndef CLGL_INLINE_SERIES_H
#define CLGL_INLINE_SERIES_H

#include "driver/gl/compute.h"

struct block_range {
    GLuint buffer;
    size_t offset, size; // a size of 0 is all of it
};

// A zeroed one has not begun.
struct series {
    GLuint program; // 0 until it begins
    struct block_range bound[MAX_COMPUTE_BINDINGS];
    struct compute_state saved;
};

// Makes the program current, behind the dispatches so far. It uses so many storage bindings. Fails
// if the application's state could not be put back.
clgl_status series_next(const struct gl *gl, struct series *series, GLuint program, GLuint blocks);
void series_bind(const struct gl *gl, struct series *series, GLuint unit, struct block_range range);

// Must come before any other GL work, any fence, and the lock's release. Does nothing if none has
// begun.
void series_end(const struct gl *gl, struct series *series);

#endif
