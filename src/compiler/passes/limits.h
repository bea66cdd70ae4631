// Refuses a kernel that LLVM or a GLSL compiler would take minutes over.
#ifndef CLGL_COMPILER_PASSES_LIMITS_H
#define CLGL_COMPILER_PASSES_LIMITS_H

#include "compiler/ir/compiler.h"

enum {
    MAX_INSTRUCTIONS = 50000,
    MAX_LOOPS = 500,
    MAX_LOOP_DEPTH = 12,
    // Inlining brings in much that its constant arguments then rule out.
    MAX_INLINED_INSTRUCTIONS = 8 * MAX_INSTRUCTIONS,
};

void check_before_optimizing(struct compiler *c, LLVMValueRef function);
void check_before_writing(struct compiler *c, LLVMValueRef function);

#endif
