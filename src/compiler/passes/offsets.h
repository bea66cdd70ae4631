// Computes pointers as numbers.
#ifndef CLGL_COMPILER_PASSES_OFFSETS_H
#define CLGL_COMPILER_PASSES_OFFSETS_H

#include "compiler/passes/targets.h"

struct offsets {
    struct compiler *c;
    struct kernel *kernel;
    struct map pointers; // from find_targets
};

// Replaces the comparisons of pointers, and their casts to integers.
void lower_pointer_uses(struct offsets *o);

// One of the objects that an access may reach.
struct place {
    unsigned object;
    LLVMValueRef offset; // in units
    unsigned unit;
    LLVMValueRef is_chosen; // true for at most one of the places
};

// For an access of so many bytes. Builds before the user, and leaves the builder there. Returns the
// count of places.
unsigned find_places(struct offsets *o, LLVMValueRef user, LLVMValueRef value, unsigned bytes,
                     struct place **places);

// Builds the same distance in other units, rounded down.
LLVMValueRef change_unit(struct compiler *c, LLVMValueRef number, unsigned from, unsigned to);

#endif
