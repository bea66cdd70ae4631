//     store ptr getelementptr (@table, 4), ptr %p
// ->
//     %a = getelementptr (freeze @table), 4
//     %b = ptrtoint %a
//     store i32 %b, ptr %p
//
// So the next passes meet no constant expression, and memory holds only numbers. The hints to the
// optimiser go too, as some take pointers.
#include "compiler/passes/expose.h"

#include "compiler/ir/values.h"

static bool hides_expression(LLVMValueRef value)
{
    for (int i = 0; LLVMIsAConstantVector(value) && i < LLVMGetNumOperands(value); i++)
        if (LLVMIsAConstantExpr(LLVMGetOperand(value, (unsigned)i)))
            return true;
    return LLVMIsAConstantExpr(value);
}

static LLVMValueRef unfold(struct compiler *c, LLVMValueRef value, LLVMValueRef user)
{
    LLVMBuilderRef b = c->builder;
    // The builder would fold constant operands into an expression again.
    if (LLVMIsAGlobalValue(value) || LLVMIsAConstantPointerNull(value))
        return LLVMBuildFreeze(b, value, "");
    if (!hides_expression(value))
        return value;
    const unsigned count = (unsigned)LLVMGetNumOperands(value);
    LLVMValueRef *operands = allocate(c, count, sizeof *operands);
    for (unsigned i = 0; i < count; i++)
        operands[i] = unfold(c, LLVMGetOperand(value, i), user);
    if (LLVMIsAConstantVector(value)) {
        LLVMValueRef vector = LLVMGetUndef(LLVMTypeOf(value));
        for (unsigned i = 0; i < count; i++)
            vector = LLVMBuildInsertElement(b, vector, operands[i], word(c, i), "");
        return vector;
    }

    const LLVMOpcode opcode = LLVMGetConstOpcode(value);
    if (count == 1 && LLVMIsConstant(operands[0]))
        operands[0] = LLVMBuildFreeze(b, operands[0], "");
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(b, LLVMGetGEPSourceElementType(value), operands[0], operands + 1,
                             count - 1, "");
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(b, LLVMGetICmpPredicate(value), operands[0], operands[1], "");
    if (opcode == LLVMSelect)
        return LLVMBuildSelect(b, operands[0], operands[1], operands[2], "");
    if (opcode >= LLVMAdd && opcode <= LLVMXor)
        return LLVMBuildBinOp(b, opcode, operands[0], operands[1], "");
    if ((opcode >= LLVMTrunc && opcode <= LLVMBitCast) || opcode == LLVMAddrSpaceCast)
        return LLVMBuildCast(b, opcode, operands[0], LLVMTypeOf(value), "");
    fail(c, user, "this constant expression is not supported");
}

static void unfold_operands(struct compiler *c, LLVMValueRef user)
{
    const unsigned count = (unsigned)LLVMGetNumOperands(user);
    for (unsigned i = 0; i < count; i++) {
        if (!hides_expression(LLVMGetOperand(user, i)))
            continue;
        LLVMBasicBlockRef from = LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, i) : NULL;
        build_before(c, from ? LLVMGetBasicBlockTerminator(from) : user);
        LLVMValueRef value = unfold(c, LLVMGetOperand(user, i), user);
        LLVMSetOperand(user, i, value);
        // A phi must have one value for all its edges from a block.
        for (unsigned later = i; from && later < count; later++)
            if (LLVMGetIncomingBlock(user, later) == from)
                LLVMSetOperand(user, later, value);
    }
}

static void load_as_number(struct compiler *c, LLVMValueRef load)
{
    LLVMValueRef number = LLVMBuildLoad2(c->builder, c->word, LLVMGetOperand(load, 0), "");
    LLVMSetAlignment(number, LLVMGetAlignment(load));
    LLVMSetVolatile(number, LLVMGetVolatile(load));
    replace(load, LLVMBuildIntToPtr(c->builder, number, LLVMTypeOf(load), ""));
}

static void store_as_number(struct compiler *c, LLVMValueRef store)
{
    LLVMValueRef pointer = LLVMBuildFreeze(c->builder, LLVMGetOperand(store, 0), "");
    LLVMSetOperand(store, 0, LLVMBuildPtrToInt(c->builder, pointer, c->word, ""));
}

static bool is_hint(LLVMValueRef instruction)
{
    static const char *const hints[] = {"llvm.lifetime.", "llvm.assume", "llvm.dbg.",
                                        "llvm.prefetch", "llvm.experimental.noalias."};
    for (size_t i = 0; i < COUNT(hints); i++)
        if (calls(instruction, hints[i]))
            return true;
    return false;
}

void expose_pointers(struct compiler *c, LLVMValueRef function)
{
    for (LLVMValueRef *i = instructions(c, function); *i; i++) {
        unfold_operands(c, *i);
        build_before(c, *i);
        if (is_hint(*i))
            replace(*i, NULL);
        else if (LLVMIsALoadInst(*i) && is_pointer(*i))
            load_as_number(c, *i);
        else if (LLVMIsAStoreInst(*i) && is_pointer(LLVMGetOperand(*i, 0)))
            store_as_number(c, *i);
    }
}
