// Refuses a kernel that LLVM or a GLSL compiler would take minutes over.
#ifndef CLGL_COMPILER_PASSES_LIMITS_H
#define CLGL_COMPILER_PASSES_LIMITS_H

#include "compiler/ir/compiler.h"

// Near each of these, NVIDIA's compiler takes from some seconds to half a minute.
enum {
    MAX_INSTRUCTIONS = 30000,
    MAX_ACCESSES = 4000,
    MAX_BRANCHES = 2000,
    MAX_LOOPS = 500,
    MAX_LOOP_DEPTH = 12,
    MAX_WEIGHT = 3000000, // of the instructions, each doubled by every loop round it
    // Inlining brings in much that its constant arguments then rule out.
    MAX_INLINED_INSTRUCTIONS = 12 * MAX_INSTRUCTIONS,
};

void check_before_optimizing(struct compiler *c, LLVMValueRef function);
void check_before_writing(struct compiler *c, LLVMValueRef function);

#endif
