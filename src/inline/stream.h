// The GL work of one CL context, in one order. It is issued in whichever GL context of the share
// group the caller has. Fences carry the order from one such context to the next, and tell how far
// the GPU has come. The CL context's lock guards all of it.
#ifndef CLGL_INLINE_STREAM_H
#define CLGL_INLINE_STREAM_H

#include "driver/gl/context.h"

struct milestone;

struct stream {
    struct gl gl;
    struct window window; // the context that the program named
    bool one_thread;      // only that one may do work
    void *current;        // the GL context that last did
    void *latest;         // the last of the program's that did

    // Work is numbered from 1. These are the last that was issued, fenced and done.
    uint64_t issued, fenced, done;
    uint64_t fence_time, progress_time;
    struct milestone *oldest, *newest;
};

// GL's functions, if this thread has a context in which work may be issued.
const struct gl *stream_gl(const struct stream *stream);

// The rest need such a context, which that call has found.

// Puts what this context does next behind all the work so far.
void stream_follow(struct stream *stream);
// The same, and numbers it as work.
void stream_begin(struct stream *stream);

// Fences the work so far, so that any thread can wait for it.
void stream_fence(struct stream *stream);
// Does so before the lock is let go. With one thread there is no need, so a rare fence serves to
// learn what has ended.
void stream_leave(struct stream *stream);

// Brings `done` up to date, without waiting.
void stream_poll(struct stream *stream);
// Waits a while for the oldest fence. It lets go of `lock` meanwhile, unless that is NULL. Returns
// false if the GPU will not get there.
bool stream_await(struct stream *stream, struct mutex *lock, uint64_t nanoseconds);

// Gives up the work in flight. `gl` is NULL if GL may not be called.
void stream_abandon(struct stream *stream, const struct gl *gl);

#endif
