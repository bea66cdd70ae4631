// Turns round the comparisons of reals that NaN would pass, where a choice is made by them.
#ifndef CLGL_COMPILER_PASSES_COMPARISONS_H
#define CLGL_COMPILER_PASSES_COMPARISONS_H

#include "compiler/ir/compiler.h"

// LLVM's passes must not follow, as they turn them back.
void order_comparisons(struct compiler *c, LLVMValueRef function);

#endif
