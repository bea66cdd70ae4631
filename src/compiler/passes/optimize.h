// Runs LLVM's own passes, at the points between ours.
#ifndef CLGL_COMPILER_PASSES_OPTIMIZE_H
#define CLGL_COMPILER_PASSES_OPTIMIZE_H

#include "compiler/ir/compiler.h"

enum stage {
    BEFORE_INLINING,
    LANES,
    INLINING,
    AFTER_INLINING,
    WITH_POINTERS, // the main one
    UNROLLING,
    WITH_INDICES,
    TO_SCALARS,
    BEFORE_WRITING,
};

void optimize(struct compiler *c, enum stage stage);

// LLVM's work on a loop takes time in proportion to its whole function. So the loops over a
// vector's lanes are unrolled before the built-in functions are inlined, and a kernel's are
// unrolled in part only if it has few.
void unroll_lanes(struct compiler *c);
void unroll_loops(struct compiler *c);

#endif
