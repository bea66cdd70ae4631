// Leaves each kernel as one function.
#ifndef CLGL_COMPILER_PASSES_INLINE_H
#define CLGL_COMPILER_PASSES_INLINE_H

#include "compiler/ir/kernel.h"

void inline_calls(struct compiler *c, const struct kernel *kernels, unsigned count);

#endif
