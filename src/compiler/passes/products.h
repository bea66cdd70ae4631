// Keeps the full product of two words in words.
#ifndef CLGL_COMPILER_PASSES_PRODUCTS_H
#define CLGL_COMPILER_PASSES_PRODUCTS_H

#include "compiler/ir/compiler.h"

void split_products(struct compiler *c, LLVMValueRef function);

#endif
