// Stands between the device and GL under EGL, to count calls and to play a driver in trouble.
#ifndef CLGL_TESTS_INLINE_GL_CALLS_H
#define CLGL_TESTS_INLINE_GL_CALLS_H

#include <stdatomic.h>
#include <stdbool.h>

enum loss {
    NOT_LOST,
    LOST_SILENTLY, // GL answers as before, and the GPU does nothing
    LOST_OPENLY,   // as in a robust context, whose objects are gone
};

extern struct gl_calls {
    atomic_long fences, live_fences, flushes, waits, copies, barriers, errors_taken;
    atomic_bool waits_fail; // as after a reset
    _Atomic enum loss loss;
} gl_calls;

#endif
