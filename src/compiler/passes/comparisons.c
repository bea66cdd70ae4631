//     c = fcmp ult a, b; r = c ? x : y;    ->    c = fcmp oge a, b; r = c ? y : x;
//
// GLSL has only the comparisons that NaN fails, so the others would each need two tests for it.
#include "compiler/passes/comparisons.h"

#include "compiler/ir/values.h"

static void order_condition(struct compiler *c, LLVMValueRef choice, LLVMValueRef condition)
{
    if (!LLVMIsAFCmpInst(condition))
        return;
    const LLVMRealPredicate predicate = LLVMGetFCmpPredicate(condition);
    if (predicate < LLVMRealUGT || predicate > LLVMRealUNE)
        return;
    build_before(c, condition);
    // The predicate's bits are the four outcomes that it passes.
    LLVMValueRef inverse =
        LLVMBuildFCmp(c->builder, predicate ^ LLVMRealPredicateTrue, LLVMGetOperand(condition, 0),
                      LLVMGetOperand(condition, 1), "");
    // Of a branch too, the condition is the first operand, and the two ways the others.
    LLVMValueRef second = LLVMGetOperand(choice, 1);
    LLVMSetOperand(choice, 0, inverse);
    LLVMSetOperand(choice, 1, LLVMGetOperand(choice, 2));
    LLVMSetOperand(choice, 2, second);
}

void order_comparisons(struct compiler *c, LLVMValueRef function)
{
    LLVMValueRef *all = instructions(c, function);
    for (LLVMValueRef *i = all; *i; i++)
        if (LLVMIsASelectInst(*i) || (LLVMIsABranchInst(*i) && LLVMIsConditional(*i)))
            order_condition(c, *i, LLVMGetOperand(*i, 0));
    for (LLVMValueRef *i = all; *i; i++)
        if (LLVMIsAFCmpInst(*i) && !LLVMGetFirstUse(*i))
            replace(*i, NULL);
}
