#include "compiler/ir/lanes.h"

#include "compiler/ir/values.h"

struct lanes new_lanes(struct compiler *c, unsigned count, unsigned bits)
{
    return (struct lanes){allocate(c, count, sizeof(LLVMValueRef)), count, bits};
}

LLVMValueRef take_bits(struct compiler *c, struct lanes from, unsigned start, LLVMTypeRef type)
{
    LLVMBuilderRef b = c->builder;
    const unsigned end = start + LLVMGetIntTypeWidth(type);
    LLVMValueRef result = NULL;
    for (unsigned i = start / from.bits; i < from.count && i * from.bits < end; i++) {
        const unsigned low = i * from.bits;
        LLVMValueRef part = from.values[i];
        if (low < start)
            part = LLVMBuildLShr(b, part, LLVMConstInt(LLVMTypeOf(part), start - low, false), "");
        part = LLVMBuildIntCast2(b, part, type, false, "");
        if (low > start)
            part = LLVMBuildShl(b, part, LLVMConstInt(type, low - start, false), "");
        result = result ? LLVMBuildOr(b, result, part, "") : part;
    }
    return result ? result : LLVMConstNull(type);
}

struct lanes split_value(struct compiler *c, LLVMValueRef value, unsigned bits)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    struct lanes own = new_lanes(c, lane_count(type), bits_of(c, lane_type(type)));
    for (unsigned i = 0; i < own.count; i++) {
        LLVMValueRef lane = value;
        if (type != lane_type(type))
            lane = LLVMBuildExtractElement(c->builder, value, word(c, i), "");
        own.values[i] =
            LLVMBuildBitCast(c->builder, lane, LLVMIntTypeInContext(c->context, own.bits), "");
    }
    struct lanes lanes = new_lanes(c, (unsigned)divide_up(bits_of(c, type), bits), bits);
    for (unsigned i = 0; i < lanes.count; i++)
        lanes.values[i] = take_bits(c, own, i * bits, LLVMIntTypeInContext(c->context, bits));
    return lanes;
}

LLVMValueRef join_lanes(struct compiler *c, struct lanes lanes, LLVMTypeRef type)
{
    const unsigned bits = bits_of(c, lane_type(type));
    LLVMValueRef result = LLVMGetUndef(type);
    for (unsigned i = 0; i < lane_count(type); i++) {
        LLVMValueRef lane = take_bits(c, lanes, i * bits, LLVMIntTypeInContext(c->context, bits));
        lane = LLVMBuildBitCast(c->builder, lane, lane_type(type), "");
        if (type == lane_type(type))
            return lane;
        result = LLVMBuildInsertElement(c->builder, result, lane, word(c, i), "");
    }
    return result;
}
