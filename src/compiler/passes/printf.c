//     printf("%d\n", n)
// ->
//     at = __clgl_print_room(4); __clgl_print_word(at, 1, the format's address); ... the tag; n
//
// The host reads the format, so it may be chosen while the kernel runs.
#include "compiler/passes/printf.h"

#include "compiler/ir/lanes.h"
#include "compiler/ir/values.h"
#include "program/printed.h"

// C passes a float as a double. The host widens it instead, as a GPU may flush a denormal.
static LLVMValueRef as_number(struct compiler *c, LLVMValueRef argument)
{
    if (is_pointer(argument))
        return LLVMBuildPtrToInt(c->builder, argument, c->word, "");
    return LLVMIsAFPExtInst(argument) ? LLVMGetOperand(argument, 0) : argument;
}

static LLVMValueRef tag_of(struct compiler *c, LLVMTypeRef type)
{
    const bool is_float = LLVMGetTypeKind(lane_type(type)) != LLVMIntegerTypeKind;
    return word(c, lane_count(type) * TAG_LANES + bits_of(c, lane_type(type)) / 8 +
                       (is_float ? TAG_FLOAT : 0));
}

static void lower_call(struct compiler *c, LLVMValueRef call)
{
    const unsigned arguments = LLVMGetNumArgOperands(call);
    if (!arguments || !is_pointer(LLVMGetOperand(call, 0)) || LLVMTypeOf(call) != c->word)
        fail(c, call, "this is not OpenCL's printf");
    build_before(c, call);
    struct lanes *values = allocate(c, arguments, sizeof *values);
    LLVMValueRef *tags = allocate(c, arguments, sizeof *tags);
    unsigned length = 0;
    for (unsigned i = 0; i < arguments; i++) {
        LLVMValueRef value = as_number(c, LLVMGetOperand(call, i));
        tags[i] = tag_of(c, LLVMTypeOf(value));
        values[i] = split_value(c, value, 32);
        length += 1 + values[i].count;
    }
    // The record's length stands in place of the format's tag.
    tags[0] = word(c, length);

    LLVMValueRef start = build_call(c, "__clgl_print_room", c->word, &tags[0], 1);
    for (unsigned i = 0, at = 0; i < arguments; i++)
        for (unsigned j = 0; j <= values[i].count; j++) {
            LLVMValueRef args[] = {start, word(c, at++), j ? values[i].values[j - 1] : tags[i]};
            build_call(c, "__clgl_print_word", LLVMVoidTypeInContext(c->context), args,
                       COUNT(args));
        }
    LLVMValueRef is_full = LLVMBuildIsNull(c->builder, start, "");
    replace(call, LLVMBuildSExt(c->builder, is_full, c->word, ""));
}

void lower_printf(struct compiler *c, LLVMValueRef function)
{
    LLVMValueRef printf_function = LLVMGetNamedFunction(c->module, "printf");
    if (!printf_function || !LLVMIsDeclaration(printf_function))
        return;
    for (LLVMValueRef *i = instructions(c, function); *i; i++)
        if (callee_of(*i) == printf_function)
            lower_call(c, *i);
}
