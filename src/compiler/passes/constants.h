// Lays out the variables at program scope as one buffer.
#ifndef CLGL_COMPILER_PASSES_CONSTANTS_H
#define CLGL_COMPILER_PASSES_CONSTANTS_H

#include "compiler/ir/map.h"

// Fills the module's constants. The map takes each variable to its offset, a uint32_t.
struct map lay_out_constants(struct compiler *c, struct module *module);

#endif
