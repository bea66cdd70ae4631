// Kernels and their arguments.
#ifndef CLGL_INLINE_KERNEL_H
#define CLGL_INLINE_KERNEL_H

#include "inline/program.h"

struct kernel_arg {
    bool is_set;
    cl_mem mem;    // not held, as the specification says
    size_t offset; // of a value
    struct variant_arg variant;
};

struct _cl_kernel {
    struct object object;
    cl_program program;
    const struct kernel_code *code;
    size_t value_bytes;
    uint8_t values[MAX_ARG_BYTES];
    struct kernel_arg args[];
};

// With its arguments as they are now.
size_t kernel_local_bytes(cl_kernel kernel);

void add_kernel_calls(cl_icd_dispatch *table);

#endif
