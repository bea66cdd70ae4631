// A fence in the current GL context that another thread can wait for. It is the window system's
// where that has fences, as those need no context.
#ifndef CLGL_ICD_FENCE_H
#define CLGL_ICD_FENCE_H

#include "driver/gl/context.h"

struct fence {
    struct window where;
    void *handle;  // NULL if there is no fence, and nothing to wait for
    bool needs_gl; // it is a GLsync
};

// Flushes. If there is no fence to be had, GL finishes instead.
struct fence fence_make(const struct gl *gl);

// Waits for it if `wait` is set, and frees it. `gl` is NULL without a context of the share group.
void fence_end(struct fence *fence, const struct gl *gl, bool wait);

// Blocks until a GLsync that has been flushed is passed.
void await_sync(const struct gl *gl, GLsync sync);

#endif
