// Joins a program's parts, and brings in the built-in functions that it calls.
#ifndef CLGL_COMPILER_PASSES_LINK_H
#define CLGL_COMPILER_PASSES_LINK_H

#include "compiler/ir/compiler.h"

// Makes c->module and c->layout.
void link_parts(struct compiler *c, const struct bitcode *parts, size_t count);

// Either may follow.
void write_library(struct compiler *c, struct module *module);
void link_builtins(struct compiler *c);

#endif
