// Writes one GLSL function: its lines, and the names and types of its values.
#ifndef CLGL_COMPILER_GLSL_WRITER_H
#define CLGL_COMPILER_GLSL_WRITER_H

#include "compiler/ir/kernel.h"
#include "compiler/ir/map.h"

struct writer {
    struct compiler *c;
    struct kernel *kernel; // NULL in a function that uses no memory
    bool is_strict;        // about signed zeros, infinities and the largest divisors
    uint32_t uses;         // KERNEL_INT64 and so on
    LLVMValueRef at;       // the instruction being written, for errors
    struct text variables, body;
    unsigned indent;
    struct map names;
};

void write_line(struct writer *w, const char *pattern, ...) PRINTF_LIKE(2, 3);

// Integers are unsigned, and narrow ones have their upper bits clear.
const char *type_name(struct writer *w, LLVMTypeRef type);

// A name or a literal, so it can be repeated and needs no brackets.
const char *value_text(struct writer *w, LLVMValueRef value);
const char *operand_text(struct writer *w, LLVMValueRef user, unsigned index);

// Declares a variable at the top of the function.
void declare(struct writer *w, LLVMTypeRef type, const char *name);
// Gives an instruction its value.
void define(struct writer *w, LLVMValueRef instruction, const char *expression);

// Whether it compares floats, of which one is a sum or a difference.
bool compares_a_sum(LLVMValueRef instruction);

#endif
