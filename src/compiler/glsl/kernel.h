// Puts a kernel's GLSL together.
#ifndef CLGL_COMPILER_GLSL_KERNEL_H
#define CLGL_COMPILER_GLSL_KERNEL_H

#include "compiler/ir/kernel.h"

// Fills the rest of kernel->code: the GLSL, and what it uses.
void write_kernel(struct compiler *c, struct kernel *kernel);

#endif
