// Writes a function's statements, in the order of its structure.
#ifndef CLGL_COMPILER_GLSL_BODY_H
#define CLGL_COMPILER_GLSL_BODY_H

#include "compiler/glsl/writer.h"

// Returns them with their braces.
const char *write_body(struct writer *w, LLVMValueRef function);

#endif
