// Finds the objects of a kernel, and which of them each pointer may point into.
#ifndef CLGL_COMPILER_PASSES_TARGETS_H
#define CLGL_COMPILER_PASSES_TARGETS_H

#include "compiler/ir/kernel.h"
#include "compiler/ir/map.h"

struct pointer {
    bool *targets; // by object
    // Whether it must be held as an address. If not it has one target, and is an offset in that.
    bool is_address;
    unsigned unit;       // a power of two up to 16 that always divides it
    uint32_t start;      // of a variable or an argument: its offset in its object
    LLVMValueRef number; // for the next pass: the address or offset, divided by the unit
};

// Fills the kernel's objects. The map takes each pointer in the kernel to a struct pointer.
struct map find_targets(struct compiler *c, struct kernel *kernel, const struct map *constants);

// The first, or -1.
int first_target(const struct kernel *kernel, const struct pointer *pointer);

#endif
