// From clang's bitcode to a module of GLSL compute shaders.
#ifndef CLGL_COMPILER_TRANSLATE_H
#define CLGL_COMPILER_TRANSLATE_H

#include "program/module.h"

#include <stdbool.h>

// What clang must be given, besides the user's options. It must not get -cl-opt-disable or -O0.
// Its own passes are off, as they would vectorise, and thread jumps into loops.
#define TRANSLATE_CLANG_FLAGS                                                                      \
    "-x", "cl", "-target", "spir", "-emit-llvm", "-c", "-O2", "-Xclang", "-disable-llvm-passes",   \
        "-fno-strict-aliasing", "-gline-tables-only", "-cl-kernel-arg-info"

struct bitcode {
    const void *bytes;
    size_t size;
};

struct translate_options {
    struct bitcode builtins; // builtins/ as one module, whose functions come before libclc's
    struct bitcode libclc;   // nvptx--.bc; little of it is read, so it is best mapped
    bool unsafe_math;        // -cl-unsafe-math-optimizations or -cl-fast-relaxed-math
    bool makes_library;      // it only links the parts
    bool print_ir;           // on stderr, after each stage
};

// Links the parts, of which there is at least one, and fills an empty module. On failure that
// holds only the log, with "file:line: error: reason". Ends the process if memory runs out, as LLVM
// does.
bool translate(const struct bitcode *parts, size_t count, const struct translate_options *options,
               struct module *module);

#endif
