// Turns each call of printf into a record for the host, as program/printed.h describes.
#ifndef CLGL_COMPILER_PASSES_PRINTF_H
#define CLGL_COMPILER_PASSES_PRINTF_H

#include "compiler/ir/compiler.h"

void lower_printf(struct compiler *c, LLVMValueRef function);

#endif
