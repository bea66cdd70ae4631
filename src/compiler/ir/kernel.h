// A kernel on its way through the passes, and the pieces of memory that it reaches.
#ifndef CLGL_COMPILER_IR_KERNEL_H
#define CLGL_COMPILER_IR_KERNEL_H

#include "compiler/ir/compiler.h"
#include "program/shader.h"

enum object_kind {
    OBJECT_BUFFER,    // a global or constant argument
    OBJECT_CONSTANTS, // all the variables at program scope
    OBJECT_UNIFORMS,  // all the arguments that are passed by value
    OBJECT_LOCAL_ARG,
    OBJECT_LOCAL,
    OBJECT_PRIVATE,
    OBJECT_SAMPLER, // has no memory; its address is its bits
};

// Each becomes one array of the shader.
struct object {
    enum object_kind kind;
    unsigned arg;   // if it is one
    uint32_t bytes; // of a local or private variable
    uint32_t uses;  // USES_WORDS and so on
};

// Every kernel has these two first. Nothing writes to them.
enum {
    CONSTANTS_OBJECT,
    UNIFORMS_OBJECT,
};

struct kernel {
    LLVMValueRef function;
    struct kernel_code *code;
    struct object *objects;
    unsigned object_count;
};

// GLSL has no addresses, so they are made up. The constants lie at ADDRESS_STEP, and the buffers
// from FIRST_BUFFER_ADDRESS. In the other spaces, object n lies at (n + 1) * ADDRESS_STEP.
enum {
    ADDRESS_STEP = CONSTANTS_ADDRESS,
    MAX_OBJECTS = 4000
};

#endif
