//     %a = lshr i128 %u, 48
//     %b = trunc i128 %a to i32    ->    b = u.word[1] >> 16 | u.word[2] << 16
//
// OpenCL C has no such integers, but the optimiser holds a union in one. It only moves bits about
// in it, so no arithmetic is needed.
#include "compiler/passes/wide.h"

#include "compiler/ir/lanes.h"
#include "compiler/ir/map.h"
#include "compiler/ir/values.h"

struct splitter {
    struct compiler *c;
    struct map words; // of each wide instruction
};

static struct lanes words_of(struct splitter *s, LLVMValueRef value, LLVMValueRef before);

static bool is_wide(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 64;
}

static void merge(struct splitter *s, LLVMValueRef phi, struct lanes words)
{
    build_before(s->c, phi);
    for (unsigned w = 0; w < words.count; w++)
        words.values[w] = LLVMBuildPhi(s->c->builder, s->c->word, "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        const struct lanes incoming =
            words_of(s, LLVMGetIncomingValue(phi, i), LLVMGetBasicBlockTerminator(from));
        for (unsigned w = 0; w < words.count; w++)
            LLVMAddIncoming(words.values[w], &incoming.values[w], &from, 1);
    }
}

// Word `w` of a value that is shifted right, or left by a negative distance.
static LLVMValueRef shifted(struct compiler *c, struct lanes words, unsigned w, int distance)
{
    const int start = 32 * (int)w + distance;
    if (start >= 0)
        return take_bits(c, words, (unsigned)start, c->word);
    return start <= -32 ? word(c, 0)
                        : LLVMBuildShl(c->builder, words.values[0], word(c, (unsigned)-start), "");
}

// The ones that an arithmetic shift brings into word `w`.
static LLVMValueRef sign_bits(struct compiler *c, LLVMTypeRef type, struct lanes words, unsigned w,
                              int distance)
{
    const unsigned bits = bits_of(c, type);
    LLVMValueRef is_negative = take_bits(c, words, bits - 1, LLVMInt1TypeInContext(c->context));
    const struct lanes ones = split_value(c, LLVMConstAllOnes(type), 32);
    return LLVMBuildSelect(c->builder, is_negative, shifted(c, ones, w, distance - (int)bits),
                           word(c, 0), "");
}

static LLVMValueRef swapped(struct compiler *c, unsigned bits, struct lanes words, unsigned w)
{
    LLVMValueRef mirrored = shifted(c, words, 0, (int)bits - 32 * (int)(w + 1));
    return build_call(c, "llvm.bswap.i32", c->word, &mirrored, 1);
}

static LLVMValueRef compute_word(struct splitter *s, LLVMValueRef value, const struct lanes *in,
                                 unsigned w)
{
    struct compiler *c = s->c;
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMZExt || opcode == LLVMTrunc || opcode == LLVMFreeze)
        return shifted(c, in[0], w, 0);
    if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor)
        return LLVMBuildBinOp(c->builder, opcode, in[0].values[w], in[1].values[w], "");
    if (opcode == LLVMSelect)
        return LLVMBuildSelect(c->builder, LLVMGetOperand(value, 0), in[1].values[w],
                               in[2].values[w], "");
    const unsigned bits = bits_of(c, LLVMTypeOf(value));
    if (calls(value, "llvm.bswap."))
        return swapped(c, bits, in[0], w);

    const bool is_funnel = calls(value, "llvm.fshl.");
    LLVMValueRef amount = LLVMIsAConstantInt(in[is_funnel ? 2 : 1].values[0]);
    const int distance = amount ? (int)(LLVMConstIntGetZExtValue(amount) % bits) : 0;
    if (amount && (opcode == LLVMShl || opcode == LLVMLShr))
        return shifted(c, in[0], w, opcode == LLVMShl ? -distance : distance);
    if (amount && opcode == LLVMAShr)
        return LLVMBuildOr(c->builder, shifted(c, in[0], w, distance),
                           sign_bits(c, LLVMTypeOf(value), in[0], w, distance), "");
    if (amount && is_funnel)
        return LLVMBuildOr(c->builder, shifted(c, in[0], w, -distance),
                           shifted(c, in[1], w, (int)bits - distance), "");
    fail(c, value, "arithmetic on integers of over 64 bits is not supported");
}

static void compute(struct splitter *s, LLVMValueRef value, struct lanes words)
{
    struct compiler *c = s->c;
    struct lanes in[3];
    for (unsigned i = 0; i < COUNT(in); i++) {
        const bool is_number = i < (unsigned)LLVMGetNumOperands(value) &&
                               LLVMIsAFunction(LLVMGetOperand(value, i)) == NULL;
        in[i] = words_of(s, is_number ? LLVMGetOperand(value, i) : word(c, 0), value);
    }
    build_before(c, value);
    for (unsigned w = 0; w < words.count; w++)
        words.values[w] = compute_word(s, value, in, w);
    const unsigned spare = 32 * words.count - bits_of(c, LLVMTypeOf(value));
    LLVMValueRef *top = &words.values[words.count - 1];
    *top = LLVMBuildAnd(c->builder, *top, word(c, UINT32_MAX >> spare), "");
}

static struct lanes words_of(struct splitter *s, LLVMValueRef value, LLVMValueRef before)
{
    if (!is_wide(value) || !LLVMIsAInstruction(value)) {
        build_before(s->c, before);
        return split_value(s->c, value, 32);
    }
    struct lanes *words = map_get(&s->words, value);
    if (!words) {
        words = allocate(s->c, 1, sizeof *words);
        *words = new_lanes(s->c, (unsigned)divide_up(bits_of(s->c, LLVMTypeOf(value)), 32), 32);
        // A loop leads back to its phi, so that is remembered before its operands are followed.
        if (!LLVMIsAPHINode(value))
            compute(s, value, *words);
        map_put(s->c, &s->words, value, words);
        if (LLVMIsAPHINode(value))
            merge(s, value, *words);
    }
    return *words;
}

static LLVMValueRef compare(struct splitter *s, LLVMValueRef icmp)
{
    LLVMBuilderRef b = s->c->builder;
    const struct lanes left = words_of(s, LLVMGetOperand(icmp, 0), icmp);
    const struct lanes right = words_of(s, LLVMGetOperand(icmp, 1), icmp);
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(icmp);
    if (predicate >= LLVMIntSGT)
        fail(s->c, icmp, "arithmetic on integers of over 64 bits is not supported");
    // The highest word that differs decides.
    build_before(s->c, icmp);
    LLVMValueRef result = LLVMBuildICmp(b, predicate, left.values[0], right.values[0], "");
    for (unsigned w = 1; w < left.count; w++)
        result = LLVMBuildSelect(
            b, LLVMBuildICmp(b, LLVMIntEQ, left.values[w], right.values[w], ""), result,
            LLVMBuildICmp(b, predicate, left.values[w], right.values[w], ""), "");
    return result;
}

void split_wide_integers(struct compiler *c, LLVMValueRef function)
{
    struct splitter s = {.c = c};
    LLVMValueRef *all = instructions(c, function);
    size_t count = 0;
    while (all[count])
        count++;
    // The remembered words may be results, so those are replaced only at the end.
    LLVMValueRef *results = allocate(c, count, sizeof *results);
    for (size_t i = 0; i < count; i++) {
        if (LLVMIsAICmpInst(all[i]) && is_wide(LLVMGetOperand(all[i], 0))) {
            results[i] = compare(&s, all[i]);
        } else if (LLVMIsATruncInst(all[i]) && is_wide(LLVMGetOperand(all[i], 0)) &&
                   !is_wide(all[i])) {
            const struct lanes words = words_of(&s, LLVMGetOperand(all[i], 0), all[i]);
            build_before(c, all[i]);
            results[i] = LLVMBuildFreeze(c->builder, join_lanes(c, words, LLVMTypeOf(all[i])), "");
        }
    }
    for (size_t i = 0; i < count; i++)
        if (results[i])
            replace(all[i], results[i]);
}
