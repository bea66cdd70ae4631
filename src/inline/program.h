// Programs.
#ifndef CLGL_INLINE_PROGRAM_H
#define CLGL_INLINE_PROGRAM_H

#include "inline/code.h"

struct _cl_program {
    struct object object;
    cl_context context;
    char *source;   // NULL for a binary
    bool is_linked; // it came from clLinkProgram, and can never be built again

    cl_build_status status;
    char *options, *log;
    struct code *code; // a binary has it before it is built
    size_t kernels;
};

// Holds one reference. NULL when out of memory.
cl_program program_new(cl_context context);

// Under the lock: whether it has kernels to give. A binary's are there before it is built.
bool program_is_executable(cl_program program);

void add_program_calls(cl_icd_dispatch *table);

#endif
