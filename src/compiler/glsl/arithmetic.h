// Writes the instructions and intrinsics that only compute.
#ifndef CLGL_COMPILER_GLSL_ARITHMETIC_H
#define CLGL_COMPILER_GLSL_ARITHMETIC_H

#include "compiler/glsl/writer.h"

// Fails if it is none of those.
void write_arithmetic(struct writer *w, LLVMValueRef instruction);

#endif
