// The built-in functions that libclc lacks or gets wrong, as a module of LLVM bitcode.
#ifndef CLGL_COMPILER_BUILTINS_BUILTINS_H
#define CLGL_COMPILER_BUILTINS_BUILTINS_H

#include <stddef.h>

extern const char *const builtins_bitcode;
extern const size_t builtins_bitcode_size;

#endif
