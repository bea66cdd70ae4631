//     as_uint(ushort2 v)    ->    v.x | v.y << 16
//
// LLVM's scalarizer does the rest, which leaves the shader with scalars. A GPU has nothing else.
#include "compiler/passes/bitcasts.h"

#include "compiler/ir/lanes.h"
#include "compiler/ir/values.h"

void lower_bitcasts(struct compiler *c, LLVMValueRef function)
{
    for (LLVMValueRef *i = instructions(c, function); *i; i++) {
        if (!LLVMIsABitCastInst(*i))
            continue;
        LLVMValueRef from = LLVMGetOperand(*i, 0);
        LLVMTypeRef type = LLVMTypeOf(*i);
        if (type == lane_type(type) && LLVMTypeOf(from) == lane_type(LLVMTypeOf(from)))
            continue;
        build_before(c, *i);
        replace(*i, join_lanes(c, split_value(c, from, bits_of(c, lane_type(type))), type));
    }
}
