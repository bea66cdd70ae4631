//     float4 v = a[i];    ->    w = clgl.load.16(a, i); v = as_float4(w)
//     char c = own[i];    ->    c = clgl.load.4(own, i / 4) >> i % 4 * 8
//     packed->x = n;      ->    clgl.store.1(packed, 1, n); clgl.store.1(packed, 2, n >> 8); ...
//
// An access is cut into the widest pieces that its alignment allows.
#include "compiler/passes/memory.h"

#include "compiler/ir/lanes.h"
#include "compiler/ir/values.h"
#include "program/shader.h"

struct access {
    unsigned bytes, alignment;
    unsigned lane_bytes; // 1, 2 or 4
    bool is_volatile;
};

static struct access plan_access(struct compiler *c, LLVMValueRef at, LLVMTypeRef type,
                                 unsigned alignment)
{
    const LLVMTypeKind kind = LLVMGetTypeKind(lane_type(type));
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMPointerTypeKind)
        fail(c, at, "cannot load or store a value of this type");
    const unsigned bytes = (unsigned)LLVMStoreSizeOfType(c->layout, type);
    return (struct access){bytes, alignment, alignment_of(bytes | alignment, 4), false};
}

static unsigned piece_bytes(const struct access *access, unsigned done)
{
    if (access->lane_bytes < 4)
        return access->lane_bytes;
    unsigned bytes = alignment_of(access->alignment | done, 16);
    while (bytes > access->bytes - done)
        bytes /= 2;
    return bytes;
}

static LLVMValueRef piece_index(struct compiler *c, const struct place *place, unsigned done,
                                unsigned bytes)
{
    LLVMValueRef first = change_unit(c, place->offset, place->unit, bytes);
    return LLVMBuildAdd(c->builder, first, word(c, done / bytes), "");
}

static LLVMValueRef load_piece(struct compiler *c, const struct place *place,
                               const struct access *access, LLVMValueRef index, unsigned bytes)
{
    LLVMValueRef args[] = {word(c, place->object), index, place->is_chosen};
    LLVMTypeRef type = bytes > 4 ? LLVMVectorType(c->word, bytes / 4)
                                 : LLVMIntTypeInContext(c->context, 8 * bytes);
    LLVMValueRef call = build_call(c, format(c, "clgl.load.%u", bytes), type, args, COUNT(args));
    if (place->object == UNIFORMS_OBJECT || place->object == CONSTANTS_OBJECT)
        add_attribute(c, call, "readnone");
    else if (!access->is_volatile)
        add_attribute(c, call, "readonly");
    return call;
}

static LLVMValueRef load_narrow(struct compiler *c, const struct place *place,
                                const struct access *access, LLVMValueRef index, unsigned bytes)
{
    LLVMBuilderRef b = c->builder;
    LLVMValueRef whole = load_piece(c, place, access, change_unit(c, index, bytes, 4), 4);
    LLVMValueRef within = LLVMBuildURem(b, index, word(c, 4 / bytes), "");
    LLVMValueRef bits =
        LLVMBuildLShr(b, whole, LLVMBuildMul(b, within, word(c, 8 * bytes), ""), "");
    return LLVMBuildTrunc(b, bits, LLVMIntTypeInContext(c->context, 8 * bytes), "");
}

static LLVMValueRef load_from(struct compiler *c, const struct kernel *kernel,
                              const struct place *place, const struct access *access,
                              LLVMTypeRef type)
{
    const bool has_views = kernel->objects[place->object].kind == OBJECT_BUFFER;
    struct lanes lanes = new_lanes(c, access->bytes / access->lane_bytes, 8 * access->lane_bytes);
    for (unsigned done = 0, bytes; done < access->bytes; done += bytes) {
        bytes = piece_bytes(access, done);
        LLVMValueRef index = piece_index(c, place, done, bytes);
        LLVMValueRef *to = lanes.values + done / access->lane_bytes;
        LLVMValueRef piece = *to = bytes < 4 && !has_views
                                       ? load_narrow(c, place, access, index, bytes)
                                       : load_piece(c, place, access, index, bytes);
        for (unsigned i = 0; bytes > 4 && i < bytes / 4; i++)
            to[i] = LLVMBuildExtractElement(c->builder, piece, word(c, i), "");
    }
    return join_lanes(c, lanes, type);
}

static void store_to(struct compiler *c, const struct place *place, const struct access *access,
                     LLVMValueRef value)
{
    const struct lanes lanes = split_value(c, value, 8 * access->lane_bytes);
    for (unsigned done = 0, bytes; done < access->bytes; done += bytes) {
        bytes = piece_bytes(access, done);
        LLVMValueRef args[7] = {word(c, place->object), piece_index(c, place, done, bytes),
                                place->is_chosen};
        const unsigned count = bytes / access->lane_bytes;
        for (unsigned i = 0; i < count; i++)
            args[3 + i] =
                LLVMBuildZExt(c->builder, lanes.values[done / access->lane_bytes + i], c->word, "");
        build_call(c, format(c, "clgl.store.%u", bytes), LLVMVoidTypeInContext(c->context), args,
                   3 + count);
    }
}

// With no place, the pointer is null or undefined, and the result is 0.
static LLVMValueRef choose(struct compiler *c, const struct place *place, LLVMValueRef value,
                           LLVMValueRef otherwise)
{
    return LLVMBuildSelect(c->builder, place->is_chosen, value, otherwise, "");
}

// GLSL has no volatile shared variables. A fence keeps its compiler from holding one in a register.
static void fence_local(struct compiler *c)
{
    build_call(c, "__clgl_fence", LLVMVoidTypeInContext(c->context), (LLVMValueRef[]){word(c, 1)},
               1);
}

static void lower_access(struct offsets *o, LLVMValueRef instruction)
{
    struct compiler *c = o->c;
    LLVMValueRef stored = LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    LLVMValueRef pointer = LLVMGetOperand(instruction, stored ? 1 : 0);
    LLVMTypeRef type = LLVMTypeOf(stored ? stored : instruction);
    struct place *places;
    const unsigned bytes = (unsigned)LLVMStoreSizeOfType(c->layout, type);
    const unsigned count = find_places(o, instruction, pointer, bytes, &places);
    const size_t alignment = max_size(LLVMGetAlignment(instruction), count ? places->unit : 1);
    struct access access = plan_access(c, instruction, type, (unsigned)alignment);
    access.is_volatile =
        LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    if (access.is_volatile && space_of(pointer) == SPACE_LOCAL)
        fence_local(c);

    LLVMValueRef result = stored ? NULL : LLVMConstNull(type);
    for (const struct place *place = places; place < places + count; place++) {
        if (access.is_volatile)
            o->kernel->objects[place->object].uses |= USES_VOLATILE;
        if (stored)
            store_to(c, place, &access, stored);
        else
            result = choose(c, place, load_from(c, o->kernel, place, &access, type), result);
    }
    replace(instruction, result);
}

static const char *atomic_name(struct compiler *c, LLVMValueRef atomic, unsigned bytes)
{
    static const char *const names[] = {
        [LLVMAtomicRMWBinOpXchg] = "Exchange", [LLVMAtomicRMWBinOpAdd] = "Add",
        [LLVMAtomicRMWBinOpSub] = "Add",       [LLVMAtomicRMWBinOpAnd] = "And",
        [LLVMAtomicRMWBinOpOr] = "Or",         [LLVMAtomicRMWBinOpXor] = "Xor",
        [LLVMAtomicRMWBinOpMax] = "SignedMax", [LLVMAtomicRMWBinOpMin] = "SignedMin",
        [LLVMAtomicRMWBinOpUMax] = "Max",      [LLVMAtomicRMWBinOpUMin] = "Min",
    };
    if (bytes != 4 && bytes != 8)
        fail(c, atomic, "only atomics of 32 and 64 bits are supported");
    if (LLVMIsAAtomicCmpXchgInst(atomic))
        return "CompSwap";
    const size_t operation = LLVMGetAtomicRMWBinOp(atomic);
    const bool is_extreme = operation >= LLVMAtomicRMWBinOpMax;
    if (operation >= COUNT(names) || !names[operation] || (bytes == 8 && is_extreme))
        fail(c, atomic, "this atomic operation is not supported");
    return names[operation];
}

static void lower_atomic(struct offsets *o, LLVMValueRef atomic)
{
    struct compiler *c = o->c;
    LLVMBuilderRef b = c->builder;
    const unsigned bytes = bits_of(c, LLVMTypeOf(LLVMGetOperand(atomic, 1))) / 8;
    const char *name =
        format(c, "clgl.atomic.%s%s", bytes == 8 ? "long." : "", atomic_name(c, atomic, bytes));
    LLVMTypeRef type = LLVMIntTypeInContext(c->context, 8 * bytes);
    struct place *places;
    const unsigned count = find_places(o, atomic, LLVMGetOperand(atomic, 0), bytes, &places);
    const bool compares = LLVMIsAAtomicCmpXchgInst(atomic);
    LLVMValueRef value = LLVMBuildBitCast(b, LLVMGetOperand(atomic, 1), type, "");
    if (!compares && LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpSub)
        value = LLVMBuildNeg(b, value, "");

    LLVMValueRef old = LLVMConstNull(type);
    for (const struct place *place = places; place < places + count; place++) {
        LLVMValueRef args[] = {word(c, place->object), piece_index(c, place, 0, bytes),
                               place->is_chosen, value,
                               compares ? LLVMGetOperand(atomic, 2) : NULL};
        old = choose(c, place, build_call(c, name, type, args, compares ? 5 : 4), old);
    }
    if (compares) {
        LLVMValueRef pair = LLVMBuildInsertValue(b, LLVMGetUndef(LLVMTypeOf(atomic)), old, 0, "");
        LLVMValueRef swapped = LLVMBuildICmp(b, LLVMIntEQ, old, value, "");
        replace(atomic, LLVMBuildInsertValue(b, pair, swapped, 1, ""));
    } else {
        replace(atomic, LLVMBuildBitCast(b, old, LLVMTypeOf(atomic), ""));
    }
}

static void load_values(struct compiler *c, const struct kernel *kernel)
{
    for (unsigned i = 0; i < kernel->code->arg_count; i++) {
        LLVMValueRef param = LLVMGetParam(kernel->function, i);
        if (is_pointer(param))
            continue;
        build_at_start(c, kernel->function);
        const struct place place = {UNIFORMS_OBJECT, word(c, shader_slot(kernel->code, i)), 16,
                                    LLVMConstAllOnes(LLVMInt1TypeInContext(c->context))};
        const struct access access = plan_access(c, kernel->function, LLVMTypeOf(param), 16);
        LLVMReplaceAllUsesWith(param, load_from(c, kernel, &place, &access, LLVMTypeOf(param)));
    }
}

void lower_memory(struct offsets *o)
{
    for (LLVMValueRef *i = instructions(o->c, o->kernel->function); *i; i++) {
        if (LLVMIsALoadInst(*i) || LLVMIsAStoreInst(*i))
            lower_access(o, *i);
        else if (LLVMIsAAtomicRMWInst(*i) || LLVMIsAAtomicCmpXchgInst(*i))
            lower_atomic(o, *i);
    }
    load_values(o->c, o->kernel);
}
