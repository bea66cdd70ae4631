// Conditional rendering discards dispatches, and GL has no query for whether it is on. But it
// needs a query object, and those can be looked for: drivers hand out their names from 1 upward.
// Any kind has to count, as asking the one in use for its kind can raise an error.
#ifndef CLGL_DRIVER_GL_CONDITIONAL_H
#define CLGL_DRIVER_GL_CONDITIONAL_H

#include "driver/gl/context.h"

// False only if conditional rendering, which discards dispatches, is off.
bool clgli_may_be_conditional(const struct gl *gl);

#endif
