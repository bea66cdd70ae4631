// Brings in the built-in functions that the program calls.
#ifndef CLGL_COMPILER_PASSES_LINK_H
#define CLGL_COMPILER_PASSES_LINK_H

#include "compiler/ir/compiler.h"

// Makes c->module and c->layout.
void link_program(struct compiler *c, struct bitcode program);

#endif
