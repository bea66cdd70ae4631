// Moves the constant part of each index next to its access.
#ifndef CLGL_COMPILER_PASSES_DISPLACEMENTS_H
#define CLGL_COMPILER_PASSES_DISPLACEMENTS_H

#include "compiler/ir/compiler.h"

// The optimiser would undo this, so it comes last.
void sink_displacements(struct compiler *c, LLVMValueRef function);

#endif
