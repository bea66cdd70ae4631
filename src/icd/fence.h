// A fence in the current GL context that other threads can wait for. It is the window system's
// where that has fences, as those need no context. Each call takes NULL, for a fence that has been
// passed. `gl` is NULL without a context of the share group.
#ifndef CLGL_ICD_FENCE_H
#define CLGL_ICD_FENCE_H

#include "driver/gl/context.h"

struct fence {
    atomic_uint references;
    struct window where;
    void *handle;
    bool needs_gl; // it is a GLsync
};

// Flushes. If there is no fence to be had, GL finishes instead.
struct fence *fence_make(const struct gl *gl);

struct fence *fence_retain(struct fence *fence);
void fence_release(struct fence *fence, const struct gl *gl);
void fence_wait(const struct fence *fence, const struct gl *gl);

// Blocks until the current context has done all its work.
void await_gl(const struct gl *gl);

#endif
