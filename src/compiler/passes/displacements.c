//     i = y << 4; j = i | 1;             i = y << 4;
//     while (...) sum += a[j];     ->    while (...) sum += a[i + 1];
//
// A GPU's load adds a constant for nothing. Hoisted out of a loop, each such sum takes a register,
// and written as `or` it hides that the loads are neighbours.
#include "compiler/passes/displacements.h"

#include "compiler/ir/values.h"

enum {
    INDEX = 1,
    MAX_SEARCH = 6,
    MAX_FACTOR = 1 << 15
};

// A power of two that always divides the value. By induction, a phi's own value spoils nothing.
static unsigned known_factor(LLVMValueRef value, LLVMValueRef phi, unsigned depth)
{
    if (LLVMIsAConstantInt(value))
        return alignment_of(LLVMConstIntGetZExtValue(value), MAX_FACTOR);
    if (value == phi)
        return MAX_FACTOR;
    if (!LLVMIsAInstruction(value) || depth == MAX_SEARCH)
        return 1;
    if (LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 2)
        phi = value;
    else if (!LLVMIsABinaryOperator(value))
        return 1;
    const unsigned a = known_factor(LLVMGetOperand(value, 0), phi, depth + 1);
    const unsigned b = known_factor(LLVMGetOperand(value, 1), phi, depth + 1);
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMPHI:
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
        return a < b ? a : b;
    case LLVMAnd:
        return a > b ? a : b;
    case LLVMMul:
        return alignment_of(a * b, MAX_FACTOR);
    case LLVMShl:
        return LLVMIsAConstantInt(LLVMGetOperand(value, 1))
                   ? alignment_of((uint64_t)a << constant_operand(value, 1) % 32, MAX_FACTOR)
                   : a;
    default:
        return 1;
    }
}

static bool adds_constant(LLVMValueRef value)
{
    if (!LLVMIsABinaryOperator(value) || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
        return false;
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAdd ||
           (opcode == LLVMOr &&
            constant_operand(value, 1) < known_factor(LLVMGetOperand(value, 0), NULL, 0));
}

void sink_displacements(struct compiler *c, LLVMValueRef function)
{
    LLVMValueRef *all = instructions(c, function);
    for (LLVMValueRef *i = all; *i; i++) {
        if (!calls(*i, "clgl.load.") && !calls(*i, "clgl.store."))
            continue;
        LLVMValueRef index = LLVMGetOperand(*i, INDEX);
        if (!adds_constant(index))
            continue;
        build_before(c, *i);
        LLVMSetOperand(
            *i, INDEX,
            LLVMBuildAdd(c->builder, LLVMGetOperand(index, 0), LLVMGetOperand(index, 1), ""));
    }
    for (LLVMValueRef *i = all; *i; i++)
        if (LLVMIsABinaryOperator(*i) && !LLVMGetFirstUse(*i))
            replace(*i, NULL);
}
