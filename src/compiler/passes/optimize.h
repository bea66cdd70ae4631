// Runs LLVM's own passes, at the points between ours.
#ifndef CLGL_COMPILER_PASSES_OPTIMIZE_H
#define CLGL_COMPILER_PASSES_OPTIMIZE_H

#include "compiler/ir/compiler.h"

enum stage {
    BEFORE_INLINING,
    INLINING,
    AFTER_INLINING,
    WITH_POINTERS, // the main one
    UNROLLING,     // see unroll_loops
    WITH_INDICES,
    TO_SCALARS,
    BEFORE_WRITING,
};

void optimize(struct compiler *c, enum stage stage);

// Unrolls loops in part, where the kernel is small enough for that to pay.
void unroll_loops(struct compiler *c);

#endif
