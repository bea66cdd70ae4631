// A compiled program: what clgl-cc writes and the inline device loads.
#ifndef CLGL_PROGRAM_MODULE_H
#define CLGL_PROGRAM_MODULE_H

#include <stddef.h>
#include <stdint.h>

enum arg_kind {
    ARG_VALUE,
    ARG_GLOBAL,
    ARG_CONSTANT,
    ARG_LOCAL,
    ARG_READ_IMAGE,
    ARG_WRITE_IMAGE,
    ARG_SAMPLER,
};

struct arg {
    char *name, *type_name;
    uint32_t kind;       // an arg_kind
    uint32_t size;       // of a value, in bytes
    uint32_t image_type; // of an image: CL_MEM_OBJECT_IMAGE2D and so on
    uint32_t qualifiers; // CL_KERNEL_ARG_TYPE_CONST and so on
    uint32_t uses;       // how the shader reaches its memory; see shader.h
};

struct kernel_code {
    char *name, *attributes;
    char *glsl; // lacks what shader_source puts before it
    struct arg *args;
    uint32_t arg_count;
    uint32_t required_group[3]; // zeros for any
    uint32_t local_bytes;       // without those of its arguments
    uint32_t private_bytes;
    uint32_t uses; // what else the shader needs; see shader.h
};

enum module_kind {
    MODULE_EXECUTABLE,
    MODULE_OBJECT,
    MODULE_LIBRARY,
};

// It owns all that it points to.
struct module {
    struct kernel_code *kernels;
    uint32_t kernel_count;
    uint8_t *constants; // the variables at program scope, as one buffer
    uint32_t constants_size;
    char *log; // the compiler's warnings

    // Since format 2. An object or a library has LLVM's bitcode, and no kernels or constants.
    uint32_t kind; // a module_kind
    uint8_t *bitcode;
    uint32_t bitcode_size;
    uint32_t unsafe_math; // whether all of the bitcode was compiled with that
};

// Frees what it points to, and leaves it empty.
void module_free(struct module *module);

#endif
