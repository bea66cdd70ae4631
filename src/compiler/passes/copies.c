//     memcpy(align 4 to, align 4 from, 24)    ->    for (i = 0; i < 6; i++) to[i] = from[i];
//
// An element is as wide as the alignment and the size allow. The optimiser unrolls short loops.
#include "compiler/passes/copies.h"

#include "compiler/ir/values.h"

#include <string.h>

static unsigned param_alignment(LLVMValueRef call, unsigned index)
{
    const unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, index + 1, kind);
    return attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
}

static LLVMValueRef repeat_byte(struct compiler *c, LLVMValueRef byte, LLVMTypeRef type)
{
    LLVMBuilderRef b = c->builder;
    LLVMValueRef lane =
        LLVMBuildMul(b, LLVMBuildZExt(b, byte, c->word, ""), word(c, 0x01010101), "");
    if (lane_count(type) == 1)
        return LLVMBuildTrunc(b, lane, type, "");
    LLVMValueRef vector = LLVMGetUndef(type);
    for (unsigned i = 0; i < lane_count(type); i++)
        vector = LLVMBuildInsertElement(b, vector, lane, word(c, i), "");
    return vector;
}

// Its parameters are the destination, the source or a byte, and the count of elements.
static void define_loop(struct compiler *c, LLVMValueRef function, unsigned size, bool is_volatile)
{
    LLVMBuilderRef b = c->builder;
    LLVMTypeRef type =
        size > 4 ? LLVMVectorType(c->word, size / 4) : LLVMIntTypeInContext(c->context, 8 * size);
    LLVMValueRef to = LLVMGetParam(function, 0), from = LLVMGetParam(function, 1);
    LLVMBasicBlockRef blocks[4];
    enum {
        ENTRY,
        TEST,
        BODY,
        END
    };
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = LLVMAppendBasicBlockInContext(c->context, function, "");
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(c, function, "alwaysinline");
    LLVMSetCurrentDebugLocation2(b, NULL);

    LLVMPositionBuilderAtEnd(b, blocks[ENTRY]);
    LLVMBuildBr(b, blocks[TEST]);
    LLVMPositionBuilderAtEnd(b, blocks[TEST]);
    LLVMValueRef i = LLVMBuildPhi(b, c->word, "");
    LLVMValueRef more = LLVMBuildICmp(b, LLVMIntULT, i, LLVMGetParam(function, 2), "");
    LLVMBuildCondBr(b, more, blocks[BODY], blocks[END]);

    LLVMPositionBuilderAtEnd(b, blocks[BODY]);
    LLVMValueRef value;
    if (is_pointer(from)) {
        value = LLVMBuildLoad2(b, type, LLVMBuildInBoundsGEP2(b, type, from, &i, 1, ""), "");
        LLVMSetAlignment(value, size);
        LLVMSetVolatile(value, is_volatile);
    } else {
        value = repeat_byte(c, from, type);
    }
    LLVMValueRef store = LLVMBuildStore(b, value, LLVMBuildInBoundsGEP2(b, type, to, &i, 1, ""));
    LLVMSetAlignment(store, size);
    LLVMSetVolatile(store, is_volatile);
    LLVMAddIncoming(i, (LLVMValueRef[]){word(c, 0), LLVMBuildAdd(b, i, word(c, 1), "")},
                    (LLVMBasicBlockRef[]){blocks[ENTRY], blocks[BODY]}, 2);
    LLVMBuildBr(b, blocks[TEST]);
    LLVMPositionBuilderAtEnd(b, blocks[END]);
    LLVMBuildRetVoid(b);
}

static void expand_copy(struct compiler *c, LLVMValueRef call)
{
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1);
    LLVMValueRef bytes = LLVMGetOperand(call, 2);
    const bool is_volatile = constant_operand(call, 3);
    unsigned size = LLVMIsAConstantInt(bytes) ? alignment_of(constant_operand(call, 2), 16) : 1;
    size = alignment_of(param_alignment(call, 0), size);
    if (is_pointer(from))
        size = alignment_of(param_alignment(call, 1), size);

    build_before(c, call);
    bytes = LLVMBuildIntCast2(c->builder, bytes, c->word, false, "");
    LLVMValueRef args[] = {to, from, LLVMBuildUDiv(c->builder, bytes, word(c, size), "")};
    const char *name = format(c, "loop.%s.%u.%d", name_of(callee_of(call)), size, is_volatile);
    LLVMValueRef loop = callee_of(build_call(c, name, LLVMTypeOf(call), args, COUNT(args)));
    if (LLVMIsDeclaration(loop))
        define_loop(c, loop, size, is_volatile);
    replace(call, NULL);
}

void expand_copies(struct compiler *c, LLVMValueRef function)
{
    for (LLVMValueRef *i = instructions(c, function); *i; i++)
        if (calls(*i, "llvm.memcpy.") || calls(*i, "llvm.memset."))
            expand_copy(c, *i);
}
