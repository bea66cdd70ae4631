// Joins each product to the sum that uses it.
#ifndef CLGL_COMPILER_PASSES_FUSE_H
#define CLGL_COMPILER_PASSES_FUSE_H

#include "compiler/ir/compiler.h"

// Only for unsafe math, and on scalars.
void fuse_products(struct compiler *c, LLVMValueRef function);

#endif
