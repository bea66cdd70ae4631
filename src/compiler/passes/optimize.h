// Runs LLVM's own passes, at the points between ours.
#ifndef CLGL_COMPILER_PASSES_OPTIMIZE_H
#define CLGL_COMPILER_PASSES_OPTIMIZE_H

#include "compiler/ir/compiler.h"

enum stage {
    BEFORE_INLINING,
    INLINING,
    AFTER_INLINING,
    WITH_POINTERS, // the main one
    WITH_INDICES,
    TO_SCALARS,
    BEFORE_WRITING,
};

void optimize(struct compiler *c, enum stage stage);

#endif
