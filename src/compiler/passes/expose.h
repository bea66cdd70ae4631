// Makes each thing that is done with a pointer an instruction of its own.
#ifndef CLGL_COMPILER_PASSES_EXPOSE_H
#define CLGL_COMPILER_PASSES_EXPOSE_H

#include "compiler/ir/compiler.h"

void expose_pointers(struct compiler *c, LLVMValueRef function);

#endif
