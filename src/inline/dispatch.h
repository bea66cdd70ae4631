// A launch as GL dispatches, in the middle of the program's state.
#ifndef CLGL_INLINE_DISPATCH_H
#define CLGL_INLINE_DISPATCH_H

#include "inline/code.h"
#include "inline/event.h"

// The event's uses are the arguments' memory objects.
struct dispatch {
    struct _cl_event event;
    struct code *code;
    struct compiled *compiled;
    struct launch launch;
    struct launch_arg args[]; // then the uses, then the values
};

extern const struct command_kind dispatch_kind;

#endif
