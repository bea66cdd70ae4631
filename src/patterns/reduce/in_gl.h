// A reduction by shaders/reduce.comp.
#ifndef CLGL_PATTERNS_REDUCE_IN_GL_H
#define CLGL_PATTERNS_REDUCE_IN_GL_H

#include "patterns/reduce/reducer.h"

// The description has been checked, and its stride is not 0.
clgl_status clgli_reduce_in_gl(struct reducer *reducer, const clgl_reduce_desc *desc);

#endif
