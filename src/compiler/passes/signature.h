// Reads what the host must know of a kernel.
#ifndef CLGL_COMPILER_PASSES_SIGNATURE_H
#define CLGL_COMPILER_PASSES_SIGNATURE_H

#include "compiler/ir/kernel.h"

// Fills the name, the attributes and the arguments of kernel->code.
void read_signature(struct compiler *c, struct kernel *kernel);

// The struct that an argument passes by value, or NULL.
LLVMTypeRef struct_by_value(LLVMValueRef function, unsigned arg);

#endif
