//     p = (ulong)a * b;    ->    p = (ulong)clgl_high_uint(a, b) << 32 | a * b;
//
// Mostly just the halves are used, as in mul_hi, and the optimiser then leaves no 64-bit integer.
#include "compiler/passes/products.h"

#include "compiler/ir/values.h"

static bool is_extended_word(struct compiler *c, LLVMValueRef value, bool is_signed)
{
    if (LLVMIsAConstantInt(value)) {
        const long long number = LLVMConstIntGetSExtValue(value);
        return is_signed ? number == (int32_t)number : number == (uint32_t)number;
    }
    return (is_signed ? LLVMIsASExtInst(value) : LLVMIsAZExtInst(value)) &&
           bits_of(c, LLVMTypeOf(LLVMGetOperand(value, 0))) <= 32;
}

static bool split(struct compiler *c, LLVMValueRef product, bool is_signed)
{
    if (!is_extended_word(c, LLVMGetOperand(product, 0), is_signed) ||
        !is_extended_word(c, LLVMGetOperand(product, 1), is_signed))
        return false;
    LLVMBuilderRef b = c->builder;
    LLVMTypeRef type = LLVMTypeOf(product);
    build_before(c, product);
    LLVMValueRef words[] = {LLVMBuildTrunc(b, LLVMGetOperand(product, 0), c->word, ""),
                            LLVMBuildTrunc(b, LLVMGetOperand(product, 1), c->word, "")};
    LLVMValueRef low = LLVMBuildMul(b, words[0], words[1], "");
    LLVMValueRef high = build_call(c, is_signed ? "__glsl_clgl_high_int" : "__glsl_clgl_high_uint",
                                   c->word, words, COUNT(words));
    add_attribute(c, callee_of(high), "readnone");
    add_attribute(c, callee_of(high), "speculatable");
    high = LLVMBuildShl(b, LLVMBuildZExt(b, high, type, ""), LLVMConstInt(type, 32, false), "");
    replace(product, LLVMBuildOr(b, high, LLVMBuildZExt(b, low, type, ""), ""));
    return true;
}

void split_products(struct compiler *c, LLVMValueRef function)
{
    for (LLVMValueRef *i = instructions(c, function); *i; i++)
        if (LLVMGetInstructionOpcode(*i) == LLVMMul &&
            LLVMTypeOf(*i) == LLVMInt64TypeInContext(c->context) && !split(c, *i, false))
            split(c, *i, true);
}
