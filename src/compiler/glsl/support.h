// The GLSL functions that the translated code may call.
#ifndef CLGL_COMPILER_GLSL_SUPPORT_H
#define CLGL_COMPILER_GLSL_SUPPORT_H

#include "compiler/ir/compiler.h"

// The definitions of those that the code names.
const char *support_for(struct compiler *c, const char *code);

#endif
