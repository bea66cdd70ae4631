//     p = a * b; r = c - p;    ->    r = fmuladd(-a, b, c);
//
// With unsafe math, clang leaves this to the back end. GLSL's compiler may not do it, as the shader
// stays `precise`: the built-in functions that were inlined rely on the order of their sums.
#include "compiler/passes/fuse.h"

#include "compiler/ir/values.h"

static bool is_lone_product(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMFMul &&
           !LLVMGetNextUse(LLVMGetFirstUse(value));
}

void fuse_products(struct compiler *c, LLVMValueRef function)
{
    for (LLVMValueRef *i = instructions(c, function); *i; i++) {
        const LLVMOpcode opcode = LLVMGetInstructionOpcode(*i);
        if (opcode != LLVMFAdd && opcode != LLVMFSub)
            continue;
        const unsigned side = !is_lone_product(LLVMGetOperand(*i, 0));
        LLVMValueRef product = LLVMGetOperand(*i, side);
        LLVMTypeRef type = LLVMTypeOf(*i);
        if (!is_lone_product(product) || lane_type(type) != type)
            continue;
        LLVMValueRef args[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1),
                               LLVMGetOperand(*i, !side)};
        build_before(c, *i);
        LLVMValueRef *subtracted = &args[side ? 0 : 2];
        if (opcode == LLVMFSub)
            *subtracted = LLVMBuildFNeg(c->builder, *subtracted, "");
        const char *name = format(c, "llvm.fmuladd.f%u", bits_of(c, type));
        replace(*i, build_call(c, name, type, args, COUNT(args)));
    }
}
