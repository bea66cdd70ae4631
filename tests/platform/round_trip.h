// A small application with a glad of its own, for the tests that vary what surrounds it.
#ifndef CLGL_TESTS_ROUND_TRIP_H
#define CLGL_TESTS_ROUND_TRIP_H

#include <stdbool.h>

typedef void (*gl_function)(void);

// On the current context, lets GL and a kernel take turns to change a vertex buffer, draws it, and
// checks the buffer and the picture. `present` shows a frame of the window; with NULL, frames go to
// a renderbuffer. Prints what went wrong.
bool round_trip(gl_function (*load)(const char *name), void (*present)(void));

#endif
