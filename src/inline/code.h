// A built program, and the shaders that GL has compiled of it. Launches keep it past a rebuild.
#ifndef CLGL_INLINE_CODE_H
#define CLGL_INLINE_CODE_H

#include "inline/context.h"

// A kernel as it is compiled for launches of one kind.
struct compiled {
    struct compiled *next; // the one that was used before
    const struct kernel_code *kernel;
    unsigned launches; // that have yet to end
    struct shader shader;
    GLuint blocks; // how many storage bindings it takes
    // Under programs_per_context, the worker has the second.
    struct {
        GLuint name;
        const void *context;
    } programs[2];
    struct variant variant;
};

struct code {
    struct object object;
    struct chore chore;
    cl_context context; // which whoever holds this also holds
    struct module module;
    GLuint constants;
    struct compiled *compiled;
    size_t compiled_count;
};

// Takes over the module. NULL when out of memory.
struct code *code_new(cl_context context, struct module *module);

// How many bytes of a variant count for this kernel.
size_t variant_size(const struct kernel_code *kernel);

// These need the context's lock, and count a launch in what they give.

// NULL unless it is compiled already.
struct compiled *code_find(struct code *code, const struct kernel_code *kernel,
                           const struct variant *variant);
cl_int code_compile(const struct gl *gl, struct code *code, const struct kernel_code *kernel,
                    const struct variant *variant, struct compiled **compiled);

// Its program for the current GL context.
cl_int code_program(const struct gl *gl, struct code *code, struct compiled *compiled,
                    GLuint *program);

#endif
