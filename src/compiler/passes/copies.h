// Turns memcpy and memset into loops.
#ifndef CLGL_COMPILER_PASSES_COPIES_H
#define CLGL_COMPILER_PASSES_COPIES_H

#include "compiler/ir/compiler.h"

// The loops are new functions, for the next inlining.
void expand_copies(struct compiler *c, LLVMValueRef function);

#endif
