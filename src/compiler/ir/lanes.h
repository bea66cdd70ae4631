// A value's bits as a row of integers, the lowest first.
#ifndef CLGL_COMPILER_IR_LANES_H
#define CLGL_COMPILER_IR_LANES_H

#include "compiler/ir/compiler.h"

struct lanes {
    LLVMValueRef *values;
    unsigned count, bits;
};

struct lanes new_lanes(struct compiler *c, unsigned count, unsigned bits);

// These build at the builder's place.
struct lanes split_value(struct compiler *c, LLVMValueRef value, unsigned bits);
LLVMValueRef join_lanes(struct compiler *c, struct lanes lanes, LLVMTypeRef type);
// The bits from `start` on, as an integer of the type. Those past the end are zero.
LLVMValueRef take_bits(struct compiler *c, struct lanes from, unsigned start, LLVMTypeRef type);

#endif
