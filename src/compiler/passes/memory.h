// Turns loads, stores and atomics into accesses to arrays.
#ifndef CLGL_COMPILER_PASSES_MEMORY_H
#define CLGL_COMPILER_PASSES_MEMORY_H

#include "compiler/passes/offsets.h"

// They become these calls. `index` counts pieces of N bytes, and nothing happens unless `chosen`.
//
//     clgl.load.N(object, index, chosen)                N is 4, 8 or 16; gives 1, 2 or 4 words
//     clgl.store.N(object, index, chosen, words...)     N may also be 1 or 2
//     clgl.atomic.OPERATION(object, index, chosen, words...)
//     clgl.atomic.long.OPERATION(object, index, chosen, longs...)
//
// The arguments that are passed by value become loads too.
void lower_memory(struct offsets *o);

#endif
