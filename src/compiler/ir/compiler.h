// What every pass shares: the LLVM module, memory that lasts as long, and the way to fail.
#ifndef CLGL_COMPILER_IR_COMPILER_H
#define CLGL_COMPILER_IR_COMPILER_H

#include "base/util.h"
#include "compiler/translate.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <setjmp.h>
#include <stdarg.h>

struct compiler {
    const struct translate_options *options;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMTypeRef word;         // i32, which is also a pointer's size
    struct allocation *owned; // see allocate
    const char *llvm_error;   // the last that LLVM reported
    const char *error;
    jmp_buf failed;
};

// Ends the translation. `at` is an instruction, a function or NULL.
_Noreturn void fail(struct compiler *c, LLVMValueRef at, const char *reason, ...) PRINTF_LIKE(3, 4);

// Zeroed, and freed by free_allocations, so that a failure needs no unwinding.
void *allocate(struct compiler *c, size_t count, size_t size);
void free_allocations(struct compiler *c);

// Zeroed, for what outlasts the translation. The caller frees it.
void *allocate_result(size_t count, size_t size);
char *copy_result(const char *text);

const char *format(struct compiler *c, const char *pattern, ...) PRINTF_LIKE(2, 3);

// A string that grows. A zeroed one is empty.
struct text {
    char *chars;
    size_t length, capacity;
};

void append(struct compiler *c, struct text *text, const char *pattern, ...) PRINTF_LIKE(3, 4);
void append_list(struct compiler *c, struct text *text, const char *pattern, va_list values)
    PRINTF_LIKE(3, 0);
const char *text_of(const struct text *text);

#endif
