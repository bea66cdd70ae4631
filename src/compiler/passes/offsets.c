//     global float *p = a + i;    ->    p = i                       // words into a
//     q = c ? p : b;              ->    q = c ? address(a) / 4 + p : address(b) / 4
//     q == 0                      ->    q * 4 == 0
//
// A pointer counts in its own unit, not in bytes, so that a[i] needs no shift there and back. The
// instructions that made the pointers are left for the optimiser to remove.
#include "compiler/passes/offsets.h"

#include "compiler/ir/values.h"

static LLVMValueRef number_of(struct offsets *o, LLVMValueRef value);

LLVMValueRef change_unit(struct compiler *c, LLVMValueRef number, unsigned from, unsigned to)
{
    assert(from && to);
    if (from > to)
        return LLVMBuildMul(c->builder, number, word(c, from / to), "");
    return from == to ? number : LLVMBuildUDiv(c->builder, number, word(c, to / from), "");
}

// clgl.address or clgl.size, which the launch may decide.
static LLVMValueRef ask_object(struct offsets *o, const char *name, unsigned object, unsigned unit)
{
    struct compiler *c = o->c;
    LLVMValueRef call = build_call(c, name, c->word, (LLVMValueRef[]){word(c, object)}, 1);
    add_attribute(c, callee_of(call), "readnone");
    add_attribute(c, callee_of(call), "speculatable");
    return change_unit(c, call, 1, unit);
}

// The pointer in the form that another has, built before an instruction.
static LLVMValueRef convert(struct offsets *o, LLVMValueRef value, const struct pointer *form,
                            LLVMValueRef before)
{
    LLVMValueRef number = number_of(o, value);
    const struct pointer *pointer = map_get(&o->pointers, value);
    build_before(o->c, before);
    number = change_unit(o->c, number, pointer->unit, form->unit);
    const int object = first_target(o->kernel, pointer);
    if (!form->is_address || pointer->is_address || object < 0)
        return number;
    LLVMValueRef start = ask_object(o, "clgl.address", (unsigned)object, form->unit);
    return LLVMBuildAdd(o->c->builder, start, number, "");
}

static LLVMValueRef add_steps(struct offsets *o, LLVMValueRef gep, const struct pointer *pointer)
{
    struct compiler *c = o->c;
    LLVMValueRef number = convert(o, LLVMGetOperand(gep, 0), pointer, gep);
    const struct steps sum = steps_of(c, gep);
    for (unsigned i = 0; i < sum.count; i++) {
        LLVMValueRef index = LLVMBuildIntCast2(c->builder, sum.steps[i].index, c->word, true, "");
        index = LLVMBuildMul(c->builder, index, word(c, sum.steps[i].stride / pointer->unit), "");
        number = LLVMBuildAdd(c->builder, number, index, "");
    }
    const int32_t constant = (int32_t)sum.constant / (int32_t)pointer->unit;
    return LLVMBuildAdd(c->builder, number, word(c, (uint32_t)constant), "");
}

static LLVMValueRef merge(struct offsets *o, LLVMValueRef phi, struct pointer *pointer)
{
    build_before(o->c, phi);
    pointer->number = LLVMBuildPhi(o->c->builder, o->c->word, ""); // first, as a loop leads back
    struct map by_block = {0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef number = map_get(&by_block, from);
        if (!number)
            number = convert(o, LLVMGetIncomingValue(phi, i), pointer,
                             LLVMGetBasicBlockTerminator(from));
        map_put(o->c, &by_block, from, number);
        LLVMAddIncoming(pointer->number, &number, &from, 1);
    }
    return pointer->number;
}

static LLVMValueRef compute(struct offsets *o, LLVMValueRef value, struct pointer *pointer)
{
    struct compiler *c = o->c;
    if (!LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value))
        return word(c, pointer->start / pointer->unit);
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMGetElementPtr:
        return add_steps(o, value, pointer);
    case LLVMPHI:
        return merge(o, value, pointer);
    case LLVMSelect: {
        LLVMValueRef yes = convert(o, LLVMGetOperand(value, 1), pointer, value);
        LLVMValueRef no = convert(o, LLVMGetOperand(value, 2), pointer, value);
        return LLVMBuildSelect(c->builder, LLVMGetOperand(value, 0), yes, no, "");
    }
    case LLVMIntToPtr: {
        // The sum is a new value to remember; the operand may be a load that is yet to be replaced.
        build_before(c, value);
        LLVMValueRef number =
            LLVMBuildIntCast2(c->builder, LLVMGetOperand(value, 0), c->word, false, "");
        return LLVMBuildAdd(c->builder, number, word(c, 0), "");
    }
    case LLVMFreeze:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
        return convert(o, LLVMGetOperand(value, 0), pointer, value);
    default:
        fail(c, value, "cannot tell where this pointer points");
    }
}

static LLVMValueRef number_of(struct offsets *o, LLVMValueRef value)
{
    struct pointer *pointer = map_get(&o->pointers, value);
    if (!pointer->number)
        pointer->number = compute(o, value, pointer);
    return pointer->number;
}

static LLVMIntPredicate as_signed(LLVMIntPredicate predicate)
{
    const bool is_unsigned = predicate >= LLVMIntUGT && predicate <= LLVMIntULE;
    return is_unsigned ? predicate - LLVMIntUGT + LLVMIntSGT : predicate;
}

static LLVMValueRef compare(struct offsets *o, LLVMValueRef icmp)
{
    const struct pointer *a = map_get(&o->pointers, LLVMGetOperand(icmp, 0));
    const struct pointer *b = map_get(&o->pointers, LLVMGetOperand(icmp, 1));
    struct pointer form = {.is_address = true, .unit = 1};
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(icmp);
    if (!a->is_address && !b->is_address &&
        first_target(o->kernel, a) == first_target(o->kernel, b)) {
        form = (struct pointer){.unit = alignment_of(a->unit, b->unit)};
        predicate = as_signed(predicate); // a loop that runs down ends before its array's start
    }
    LLVMValueRef left = convert(o, LLVMGetOperand(icmp, 0), &form, icmp);
    LLVMValueRef right = convert(o, LLVMGetOperand(icmp, 1), &form, icmp);
    return LLVMBuildICmp(o->c->builder, predicate, left, right, "");
}

void lower_pointer_uses(struct offsets *o)
{
    const struct pointer in_bytes = {.is_address = true, .unit = 1};
    for (LLVMValueRef *i = instructions(o->c, o->kernel->function); *i; i++) {
        if (LLVMIsAICmpInst(*i) && is_pointer(LLVMGetOperand(*i, 0))) {
            replace(*i, compare(o, *i));
        } else if (LLVMIsAPtrToIntInst(*i) && is_pointer(LLVMGetOperand(*i, 0))) {
            LLVMValueRef address = convert(o, LLVMGetOperand(*i, 0), &in_bytes, *i);
            replace(*i, LLVMBuildIntCast2(o->c->builder, address, LLVMTypeOf(*i), false, ""));
        }
    }
}

// The end counts too, as an access may start in a sub-buffer and go on in its parent.
static LLVMValueRef lies_within(struct offsets *o, const struct place *place, unsigned bytes)
{
    LLVMBuilderRef b = o->c->builder;
    LLVMValueRef start = change_unit(o->c, place->offset, place->unit, 1);
    LLVMValueRef size = ask_object(o, "clgl.size", place->object, 1);
    LLVMValueRef rest = LLVMBuildSub(b, size, start, "");
    return LLVMBuildAnd(b, LLVMBuildICmp(b, LLVMIntULT, start, size, ""),
                        LLVMBuildICmp(b, LLVMIntUGE, rest, word(o->c, bytes), ""), "");
}

unsigned find_places(struct offsets *o, LLVMValueRef user, LLVMValueRef value, unsigned bytes,
                     struct place **places)
{
    LLVMBuilderRef b = o->c->builder;
    const struct pointer *pointer = map_get(&o->pointers, value);
    LLVMValueRef number = convert(o, value, pointer, user);
    unsigned count = 0;
    for (unsigned object = 0; object < o->kernel->object_count; object++)
        count += pointer->targets[object];
    struct place *place = *places = allocate(o->c, count, sizeof *place);

    // Two arguments may share bytes, and an atomic must happen once. So the first that fits wins.
    LLVMValueRef is_open = LLVMConstAllOnes(LLVMInt1TypeInContext(o->c->context));
    for (unsigned object = 0; object < o->kernel->object_count; object++) {
        if (!pointer->targets[object])
            continue;
        *place = (struct place){object, number, pointer->unit, is_open};
        if (pointer->is_address)
            place->offset =
                LLVMBuildSub(b, number, ask_object(o, "clgl.address", object, pointer->unit), "");
        if (place != *places + count - 1) {
            LLVMValueRef fits = lies_within(o, place, bytes);
            place->is_chosen = LLVMBuildAnd(b, is_open, fits, "");
            is_open = LLVMBuildAnd(b, is_open, LLVMBuildNot(b, fits, ""), "");
        }
        place++;
    }
    return count;
}
