//     constant short a[] = {1, 2};
//     constant short *constant p = a + 1;    ->    0: 01 00 02 00    16: the address of byte 2
//
// libclc's tables are among them. What the optimiser folded away is gone by now.
#include "compiler/passes/constants.h"

#include "compiler/ir/kernel.h"
#include "compiler/ir/values.h"
#include "program/shader.h"

static uint64_t scalar_bits(struct compiler *c, const struct map *offsets, LLVMValueRef value)
{
    if (LLVMIsNull(value))
        return 0;
    if (LLVMIsAConstantFP(value))
        value = LLVMConstBitCast(value,
                                 LLVMIntTypeInContext(c->context, bits_of(c, LLVMTypeOf(value))));
    if (LLVMIsAConstantInt(value) && bits_of(c, LLVMTypeOf(value)) <= 64)
        return LLVMConstIntGetZExtValue(value);
    const uint32_t *offset = map_get(offsets, value);
    if (offset)
        return ADDRESS_STEP + *offset;
    switch (LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMUnreachable) {
    case LLVMGetElementPtr:
        return scalar_bits(c, offsets, LLVMGetOperand(value, 0)) + steps_of(c, value).constant;
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
        return (uint32_t)scalar_bits(c, offsets, LLVMGetOperand(value, 0));
    default:
        fail(c, NULL, "a constant variable's initial value is not supported");
    }
}

static void write_value(struct compiler *c, const struct map *offsets, LLVMValueRef value,
                        uint8_t *to)
{
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return;
    LLVMTypeRef type = LLVMTypeOf(value);
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind) {
        const uint64_t bits = scalar_bits(c, offsets, value);
        for (unsigned i = 0; i < LLVMStoreSizeOfType(c->layout, type); i++)
            to[i] = (uint8_t)(bits >> 8 * i);
        return;
    }
    LLVMValueRef part;
    for (unsigned i = 0; (part = LLVMGetAggregateElement(value, i)); i++)
        write_value(c, offsets, part,
                    to + (kind == LLVMStructTypeKind
                              ? LLVMOffsetOfElement(c->layout, type, i)
                              : i * LLVMABISizeOfType(c->layout, LLVMTypeOf(part))));
}

struct map lay_out_constants(struct compiler *c, struct module *module)
{
    struct map offsets = {0};
    size_t size = 0;
    for (LLVMValueRef g = LLVMGetFirstGlobal(c->module); g; g = LLVMGetNextGlobal(g)) {
        if (LLVMIsDeclaration(g) || !LLVMIsGlobalConstant(g) || space_of(g) == SPACE_LOCAL)
            continue;
        size = round_up(size, max_size(16, LLVMGetAlignment(g)));
        uint32_t *offset = allocate(c, 1, sizeof *offset);
        *offset = (uint32_t)size;
        map_put(c, &offsets, g, offset);
        size += round_up(LLVMABISizeOfType(c->layout, LLVMGlobalGetValueType(g)), 16);
        if (size > FIRST_BUFFER_ADDRESS - ADDRESS_STEP)
            fail(c, NULL, "with '%s', the constant variables take over %d bytes", name_of(g),
                 FIRST_BUFFER_ADDRESS - ADDRESS_STEP);
    }
    if (!size)
        return offsets;
    module->constants = allocate_result(size, 1);
    module->constants_size = (uint32_t)size;
    for (LLVMValueRef g = LLVMGetFirstGlobal(c->module); g; g = LLVMGetNextGlobal(g)) {
        const uint32_t *offset = map_get(&offsets, g);
        if (offset)
            write_value(c, &offsets, LLVMGetInitializer(g), module->constants + *offset);
    }
    return offsets;
}
