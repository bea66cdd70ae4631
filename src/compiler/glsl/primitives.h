// Writes the calls that builtins/primitives.cl declares.
#ifndef CLGL_COMPILER_GLSL_PRIMITIVES_H
#define CLGL_COMPILER_GLSL_PRIMITIVES_H

#include "compiler/glsl/writer.h"

// Returns false if the instruction is not one.
bool write_primitive(struct writer *w, LLVMValueRef instruction);

#endif
