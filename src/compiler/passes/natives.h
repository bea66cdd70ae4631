// Under unsafe math, calls the GPU's own elementary functions.
#ifndef CLGL_COMPILER_PASSES_NATIVES_H
#define CLGL_COMPILER_PASSES_NATIVES_H

#include "compiler/ir/compiler.h"

// Before the built-in functions are linked, which rely on the precise ones.
void call_natives(struct compiler *c);

#endif
