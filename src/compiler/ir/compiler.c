#include "compiler/ir/compiler.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct allocation {
    struct allocation *next;
    max_align_t bytes[];
};

void *allocate_result(size_t count, size_t size)
{
    void *memory = calloc(max_size(count, 1), size);
    if (!memory) {
        fputs("error: the compiler ran out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

char *copy_result(const char *text)
{
    const size_t size = strlen(text) + 1;
    return memcpy(allocate_result(size, 1), text, size);
}

void *allocate(struct compiler *c, size_t count, size_t size)
{
    struct allocation *allocation = allocate_result(1, sizeof *allocation + count * size);
    allocation->next = c->owned;
    c->owned = allocation;
    return allocation->bytes;
}

void free_allocations(struct compiler *c)
{
    while (c->owned) {
        struct allocation *next = c->owned->next;
        free(c->owned);
        c->owned = next;
    }
}

void append_list(struct compiler *c, struct text *text, const char *pattern, va_list values)
{
    va_list again;
    va_copy(again, values);
    const size_t more = (size_t)vsnprintf(NULL, 0, pattern, again);
    va_end(again);
    if (text->length + more >= text->capacity) {
        text->capacity = 2 * text->length + more + 1;
        text->chars = memcpy(allocate(c, text->capacity, 1), text_of(text), text->length);
    }
    vsnprintf(text->chars + text->length, more + 1, pattern, values);
    text->length += more;
}

void append(struct compiler *c, struct text *text, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    append_list(c, text, pattern, values);
    va_end(values);
}

const char *text_of(const struct text *text)
{
    return text->chars ? text->chars : "";
}

const char *format(struct compiler *c, const char *pattern, ...)
{
    struct text text = {0};
    va_list values;
    va_start(values, pattern);
    append_list(c, &text, pattern, values);
    va_end(values);
    return text.chars;
}

// Optimising leaves some instructions without a line. The next that has one, or else the function,
// stands in.
static LLVMValueRef with_line(LLVMValueRef at)
{
    if (!LLVMIsAInstruction(at))
        return LLVMIsAFunction(at);
    for (LLVMValueRef next = at; next; next = LLVMGetNextInstruction(next))
        if (LLVMGetDebugLocLine(next))
            return next;
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(at));
}

void fail(struct compiler *c, LLVMValueRef at, const char *reason, ...)
{
    struct text text = {0};
    at = at ? with_line(at) : NULL;
    if (at && LLVMGetDebugLocLine(at)) {
        unsigned length = 0;
        const char *file = LLVMGetDebugLocFilename(at, &length);
        append(c, &text, "%.*s:%u: ", (int)length, file, LLVMGetDebugLocLine(at));
    }
    append(c, &text, "error: ");
    va_list values;
    va_start(values, reason);
    append_list(c, &text, reason, values);
    va_end(values);
    append(c, &text, "\n");
    c->error = text.chars;
    longjmp(c->failed, 1);
}
