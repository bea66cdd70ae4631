// Writes the accesses that passes/memory.h describes, and the arrays that they reach.
#ifndef CLGL_COMPILER_GLSL_ARRAYS_H
#define CLGL_COMPILER_GLSL_ARRAYS_H

#include "compiler/glsl/writer.h"

// Notes in each object how it is accessed. This comes before the rest.
void find_uses(struct compiler *c, struct kernel *kernel);

// Of the local and private arrays. The buffers' are made with the variant.
const char *declare_arrays(struct compiler *c, const struct kernel *kernel);

// For a call of a function whose name starts with "clgl.".
void write_access(struct writer *w, LLVMValueRef call);

#endif
