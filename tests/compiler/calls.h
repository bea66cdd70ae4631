// A call of each built-in function that images.c and conversions.c leave out.
#ifndef COMPILER_CALLS_H
#define COMPILER_CALLS_H

#include "types.h"

enum {
    // The first bits are those of `enum type`.
    INTEGERS = (1 << FLOAT) - 1,
    SIGNED_INTEGERS = INTEGERS / 3,
    INTS = 1 << INT | 1 << UINT,
    FLOATS = 1 << FLOAT,
    REALS = FLOATS | 1 << DOUBLE,
    ALL_TYPES = INTEGERS | REALS,

    NO_SCALAR = 1 << TYPE_COUNT,
    NO_THREE = NO_SCALAR << 1,
    NO_WIDE = NO_SCALAR << 2, // of 8 and 16
    ONLY_SCALAR = NO_SCALAR << 3,
    NO_TWO = NO_SCALAR << 4,

    // The call is made with `p` in each of these address spaces, whose name is SPACE.
    IN_PRIVATE = NO_SCALAR << 5,
    IN_LOCAL = IN_PRIVATE << 1,
    IN_GLOBAL = IN_PRIVATE << 2,
    IN_CONSTANT = IN_PRIVATE << 3,
    IN_WRITABLE = IN_PRIVATE | IN_LOCAL | IN_GLOBAL,

    NEAR = IN_PRIVATE << 4, // it takes tame operands, and need not be exact
    RARE = NEAR << 1,       // only for a long run
};

// The expression is on the operands of kernels/overloads.cl.
struct call {
    unsigned forms;
    const char *expression;
};

extern const struct call calls[];
extern const size_t call_count;

#endif
