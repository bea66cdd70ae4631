// Splits integers of over 64 bits into words.
#ifndef CLGL_COMPILER_PASSES_WIDE_H
#define CLGL_COMPILER_PASSES_WIDE_H

#include "compiler/ir/compiler.h"

// They must be scalars. The old instructions are left for the optimiser to remove.
void split_wide_integers(struct compiler *c, LLVMValueRef function);

#endif
