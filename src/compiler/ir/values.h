// Short ways to ask about LLVM's values, and to build them.
#ifndef CLGL_COMPILER_IR_VALUES_H
#define CLGL_COMPILER_IR_VALUES_H

#include "compiler/ir/compiler.h"

// As clang numbers them for spir. Any other holds constants; libclc's is 4.
enum {
    SPACE_PRIVATE = 0,
    SPACE_GLOBAL = 1,
    SPACE_LOCAL = 3
};

// These lists end with NULL. They are copies, so a pass may add and erase as it goes.
LLVMValueRef *defined_functions(struct compiler *c);
LLVMValueRef *instructions(struct compiler *c, LLVMValueRef function);

const char *name_of(LLVMValueRef value);
// As the source has it: "sin" for _Z3sinf.
const char *source_name(struct compiler *c, LLVMValueRef function);
// NULL unless it is a call of a function.
LLVMValueRef callee_of(LLVMValueRef instruction);
bool starts_with(const char *text, const char *start);
bool calls(LLVMValueRef instruction, const char *start_of_name);

bool is_pointer(LLVMValueRef value);
unsigned space_of(LLVMValueRef pointer);
// A scalar has one lane, of its own type.
unsigned lane_count(LLVMTypeRef type);
LLVMTypeRef lane_type(LLVMTypeRef type);
unsigned bits_of(struct compiler *c, LLVMTypeRef type);
// The largest power of two, up to `limit`, that divides the number.
unsigned alignment_of(uint64_t number, unsigned limit);

LLVMValueRef word(struct compiler *c, uint64_t value);
unsigned constant_operand(LLVMValueRef user, unsigned index);
void build_before(struct compiler *c, LLVMValueRef instruction);
void build_at_start(struct compiler *c, LLVMValueRef function);
// Replaces the uses, if there is a value, and erases the instruction.
void replace(LLVMValueRef instruction, LLVMValueRef value);

// Of a function or a call.
void add_attribute(struct compiler *c, LLVMValueRef value, const char *name);
void remove_attribute(LLVMValueRef value, LLVMAttributeIndex index, const char *name);

// Declares the function if the module lacks it.
LLVMValueRef build_call(struct compiler *c, const char *name, LLVMTypeRef result,
                        LLVMValueRef *args, unsigned count);

// The bytes that a getelementptr adds: `constant`, and each index times its stride.
struct steps {
    uint32_t constant;
    unsigned count;
    struct step {
        LLVMValueRef index;
        uint32_t stride;
    } * steps;
};

struct steps steps_of(struct compiler *c, LLVMValueRef gep);

#endif
