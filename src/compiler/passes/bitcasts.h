// Turns the casts that regroup a vector's bits into shifts.
#ifndef CLGL_COMPILER_PASSES_BITCASTS_H
#define CLGL_COMPILER_PASSES_BITCASTS_H

#include "compiler/ir/compiler.h"

void lower_bitcasts(struct compiler *c, LLVMValueRef function);

#endif
