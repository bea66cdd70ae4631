// Programs.
#ifndef CLGL_INLINE_PROGRAM_H
#define CLGL_INLINE_PROGRAM_H

#include "inline/code.h"

struct _cl_program {
    struct object object;
    cl_context context;
    char *source; // NULL for a binary

    cl_build_status status;
    char *options, *log;
    struct code *code; // a binary has it before it is built
    size_t kernels;
};

void add_program_calls(cl_icd_dispatch *table);

#endif
