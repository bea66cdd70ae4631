// Fails on what no later pass could translate.
#ifndef CLGL_COMPILER_PASSES_REFUSE_H
#define CLGL_COMPILER_PASSES_REFUSE_H

#include "compiler/ir/compiler.h"

// After inlining.
void refuse_unsupported(struct compiler *c, LLVMValueRef function);

#endif
