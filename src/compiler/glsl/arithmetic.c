//     %r = ashr i8 %a, 3    ->    uint v1 = (uint(bitfieldExtract(int(v0), 0, 8) >> 3u)) & 255u;
//
// Each operation is a pattern in a table. In a pattern:
//
//     $0   operand 0        #0   the same, signed        @0   the same, as a uint
//     $T   the result's type
//     $U   operand 0's type, $S the signed one, $W its bits, $M their mask, $B 32 or 64
//
// The functions with a clgl_ prefix are in support.c.
#include "compiler/glsl/arithmetic.h"

#include "compiler/ir/values.h"

#include <math.h>
#include <string.h>

// Whether the result may have bits set above a narrow integer's own.
enum {
    FITS,
    WRAPS
};

struct pattern {
    const char *text;
    int range;
};

static const struct pattern operations[] = {
    [LLVMAdd] = {"$0 + $1", WRAPS},
    [LLVMSub] = {"$0 - $1", WRAPS},
    [LLVMMul] = {"$0 * $1", WRAPS},
    [LLVMUDiv] = {"$0 / $1", FITS},
    [LLVMURem] = {"$0 % $1", FITS},
    [LLVMSDiv] = {"clgl_divide_int$B(#0, #1)", WRAPS},
    [LLVMSRem] = {"clgl_remainder$B(#0, #1)", WRAPS},
    [LLVMShl] = {"$0 << @1", WRAPS},
    [LLVMLShr] = {"$0 >> @1", FITS},
    [LLVMAShr] = {"$T(#0 >> @1)", WRAPS},
    [LLVMAnd] = {"$0 & $1", FITS},
    [LLVMOr] = {"$0 | $1", FITS},
    [LLVMXor] = {"$0 ^ $1", FITS},
    [LLVMFNeg] = {"-$0", FITS},
    [LLVMFAdd] = {"$0 + $1", FITS},
    [LLVMFSub] = {"$0 - $1", FITS},
    [LLVMFMul] = {"$0 * $1", FITS},
    [LLVMFDiv] = {"$0 / $1", FITS},
    [LLVMTrunc] = {"$T($0)", WRAPS},
    [LLVMZExt] = {"$T($0)", FITS},
    [LLVMSExt] = {"$T(#0)", WRAPS},
    [LLVMFPToUI] = {"$T($0)", WRAPS},
    [LLVMFPToSI] = {"$T(int($0))", WRAPS},
    [LLVMUIToFP] = {"$T($0)", FITS},
    [LLVMSIToFP] = {"$T(#0)", FITS},
    [LLVMFPTrunc] = {"$T($0)", FITS},
    [LLVMFPExt] = {"$T($0)", FITS},
    [LLVMSelect] = {"$0 ? $1 : $2", FITS},
    [LLVMFreeze] = {"$0", FITS},
};

static const char *const on_bools[] = {
    [LLVMAdd] = "$0 != $1",          [LLVMSub] = "$0 != $1",        [LLVMXor] = "$0 != $1",
    [LLVMMul] = "$0 && $1",          [LLVMAnd] = "$0 && $1",        [LLVMOr] = "$0 || $1",
    [LLVMTrunc] = "(@0 & 1u) != 0u", [LLVMFPToUI] = "int($0) != 0", [LLVMFPToSI] = "int($0) != 0",
    [LLVMSelect] = "$0 ? $1 : $2",   [LLVMFreeze] = "$0",
};

static const char *const integer_comparisons[] = {
    [LLVMIntEQ] = "$0 == $1",  [LLVMIntNE] = "$0 != $1",  [LLVMIntUGT] = "$0 > $1",
    [LLVMIntUGE] = "$0 >= $1", [LLVMIntULT] = "$0 < $1",  [LLVMIntULE] = "$0 <= $1",
    [LLVMIntSGT] = "#0 > #1",  [LLVMIntSGE] = "#0 >= #1", [LLVMIntSLT] = "#0 < #1",
    [LLVMIntSLE] = "#0 <= #1",
};

#define SIGNED_MAX "$S($M >> 1)"
#define SIGNED_MIN "(~$S($M >> 1))"
#define SIGN_BIT "($M ^ $M >> 1)"

static const struct {
    const char *name;
    struct pattern pattern;
} intrinsics[] = {
    {"llvm.fmuladd.", {"fma($0, $1, $2)", FITS}},
    {"llvm.fma.", {"clgl_fma$B($0, $1, $2)", FITS}},
    {"llvm.fabs.f32", {"abs($0)", FITS}},
    // NVIDIA's abs keeps the sign of a double's NaN.
    {"llvm.fabs.f64", {"clgl_copysign64($0, 0.0lf)", FITS}},
    {"llvm.sqrt.f32", {"sqrt($0)", FITS}},
    {"llvm.sqrt.f64", {"clgl_sqrt64($0)", FITS}},
    {"llvm.floor.f32", {"floor($0)", FITS}},
    {"llvm.ceil.f32", {"ceil($0)", FITS}},
    {"llvm.trunc.f32", {"trunc($0)", FITS}},
    {"llvm.rint.f32", {"roundEven($0)", FITS}},
    // Drivers emulate these for doubles, and GLSL lets them lose the sign of a zero.
    {"llvm.floor.f64", {"clgl_copysign64(floor($0), $0)", FITS}},
    {"llvm.ceil.f64", {"clgl_copysign64(ceil($0), $0)", FITS}},
    {"llvm.trunc.f64", {"clgl_copysign64(trunc($0), $0)", FITS}},
    {"llvm.rint.f64", {"clgl_round_even64($0)", FITS}},
    {"llvm.round.", {"clgl_round$B($0)", FITS}},
    {"llvm.copysign.", {"clgl_copysign$B($0, $1)", FITS}},
    {"llvm.canonicalize.", {"$0", FITS}},
    // Only the native_ functions come to these, which are far less precise than OpenCL's.
    {"llvm.sin.f32", {"sin($0)", FITS}},
    {"llvm.cos.f32", {"cos($0)", FITS}},
    {"llvm.exp.f32", {"exp($0)", FITS}},
    {"llvm.exp2.f32", {"exp2($0)", FITS}},
    {"llvm.log.f32", {"log($0)", FITS}},
    {"llvm.log2.f32", {"log2($0)", FITS}},
    {"llvm.log10.f32", {"log2($0) * 0.301029996", FITS}},
    {"llvm.pow.f32", {"pow($0, $1)", FITS}},

    {"llvm.abs.", {"$T(abs(#0))", WRAPS}},
    {"llvm.umin.", {"min($0, $1)", FITS}},
    {"llvm.umax.", {"max($0, $1)", FITS}},
    {"llvm.smin.", {"$T(min(#0, #1))", WRAPS}},
    {"llvm.smax.", {"$T(max(#0, #1))", WRAPS}},
    {"llvm.ctpop.", {"$T(clgl_count_bits$B($0))", FITS}},
    {"llvm.ctlz.", {"$T($W - 1 - clgl_highest_bit$B($0))", FITS}},
    {"llvm.cttz.", {"$T(clgl_count_bits$B(~$0 & ($0 - $T(1)) & $M))", FITS}},
    {"llvm.bswap.", {"clgl_swap_bytes$B($0) >> ($B - $W)", FITS}},
    {"llvm.bitreverse.", {"clgl_reverse_bits$B($0) >> ($B - $W)", FITS}},
    // Two shifts, as one by the whole width is undefined.
    {"llvm.fshl.", {"$0 << @2 % $Wu | $1 >> 1 >> ($Wu - 1u - @2 % $Wu)", WRAPS}},
    {"llvm.fshr.", {"$1 >> @2 % $Wu | $0 << 1 << ($Wu - 1u - @2 % $Wu)", WRAPS}},
    {"llvm.uadd.sat.", {"$0 + min($1, $M - $0)", FITS}},
    {"llvm.usub.sat.", {"$0 - min($0, $1)", FITS}},
    {"llvm.sadd.sat.",
     {"$T(#0 + clamp(#1, " SIGNED_MIN " - min(#0, $S(0)), " SIGNED_MAX " - max(#0, $S(0))))",
      WRAPS}},
    {"llvm.ssub.sat.",
     {"$T(#0 - clamp(#1, max(#0, $S(-1)) - " SIGNED_MAX ", min(#0, $S(-1)) - " SIGNED_MIN "))",
      WRAPS}},
    {"llvm.uadd.with.overflow.", {"$T(($0 + $1) & $M, $1 > $M - $0)", FITS}},
    {"llvm.usub.with.overflow.", {"$T(($0 - $1) & $M, $0 < $1)", FITS}},
    {"llvm.umul.with.overflow.", {"$T($0 * $1 & $M, $1 > $M / max($0, $U(1)))", FITS}},
    {"llvm.sadd.with.overflow.",
     {"$T(($0 + $1) & $M, (~($0 ^ $1) & ($0 ^ ($0 + $1)) & " SIGN_BIT ") != $U(0))", FITS}},
    {"llvm.ssub.with.overflow.",
     {"$T(($0 - $1) & $M, (($0 ^ $1) & ($0 ^ ($0 - $1)) & " SIGN_BIT ") != $U(0))", FITS}},
    {"llvm.smul.with.overflow.",
     {"$T($0 * $1 & $M, $U(abs(#1)) > (($M >> 1) + $U((#0 < $S(0)) != (#1 < $S(0)))) / "
      "max($U(abs(#0)), $U(1)))",
      FITS}},
};

static unsigned width_of(struct writer *w, LLVMValueRef value)
{
    return bits_of(w->c, LLVMTypeOf(value));
}

static const char *signed_text(struct writer *w, LLVMValueRef value)
{
    const unsigned bits = width_of(w, value);
    const char *text = value_text(w, value);
    if (bits <= 32 && LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) != INT32_MIN)
        return format(w->c, "(%lld)", LLVMConstIntGetSExtValue(value));
    if (bits == 1)
        return format(w->c, "(-int(%s))", text);
    if (bits < 32)
        return format(w->c, "bitfieldExtract(int(%s), 0, %u)", text, bits);
    if (bits == 32 || bits == 64)
        return format(w->c, "%s(%s)", bits == 32 ? "int" : "int64_t", text);
    return format(w->c, "(int64_t(%s << %u) >> %u)", text, 64 - bits, 64 - bits);
}

// GLSL knows no signed zero and need have no NaN, so even under `precise` its compilers fold x + 0
// and x * 0, and take x - y >= 0 for x >= y. They cannot if they do not see the zero.
static bool must_hide_zero(const struct writer *w, LLVMValueRef instruction, LLVMValueRef value)
{
    LLVMBool is_rounded;
    return w->is_strict && LLVMIsAConstantFP(value) &&
           LLVMConstRealGetDouble(value, &is_rounded) == 0 &&
           (LLVMIsABinaryOperator(instruction) || calls(instruction, "llvm.fm") ||
            compares_a_sum(instruction));
}

static const char *expand_mark(struct writer *w, LLVMValueRef instruction, char mark, char letter)
{
    const bool is_operand = letter >= '0' && letter <= '9';
    LLVMValueRef value = LLVMGetOperand(instruction, is_operand ? (unsigned)(letter - '0') : 0);
    const unsigned bits = width_of(w, value);
    if (mark == '#')
        return signed_text(w, value);
    if (mark == '@' && bits > 32)
        return format(w->c, "uint(%s)", value_text(w, value));
    if (is_operand && must_hide_zero(w, instruction, value))
        return format(w->c, "clgl_zero%u(%s)", bits, LLVMIsNull(value) ? "0u" : "0x80000000u");
    switch (letter) {
    case 'T':
        return type_name(w, LLVMTypeOf(instruction));
    case 'U':
        return type_name(w, LLVMTypeOf(value));
    case 'S':
        return bits > 32 ? "int64_t" : "int";
    case 'W':
        return format(w->c, "%u", bits);
    case 'M':
        return value_text(w, LLVMConstAllOnes(LLVMTypeOf(value)));
    case 'B':
        return bits > 32 ? "64" : "32";
    default:
        return value_text(w, value);
    }
}

static const char *expand(struct writer *w, LLVMValueRef instruction, struct pattern pattern)
{
    struct text text = {0};
    for (const char *at = pattern.text; *at;) {
        const size_t plain = strcspn(at, "$#@");
        append(w->c, &text, "%.*s%s", (int)plain, at,
               at[plain] ? expand_mark(w, instruction, at[plain], at[plain + 1]) : "");
        at += plain + (at[plain] ? 2 : 0);
    }
    if (pattern.range == FITS || width_of(w, instruction) % 32 == 0)
        return text.chars;
    return format(w->c, "(%s) & %s", text.chars,
                  value_text(w, LLVMConstAllOnes(LLVMTypeOf(instruction))));
}

// NaN unless it is a constant.
static double real_operand(LLVMValueRef instruction, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(instruction, index);
    LLVMBool is_rounded;
    return LLVMIsAConstantFP(value) ? LLVMConstRealGetDouble(value, &is_rounded) : NAN;
}

// GLSL's own tests need not find a NaN, so its bits are tested.
static const char *nan_test(struct writer *w, LLVMValueRef instruction, unsigned index)
{
    return isnan(real_operand(instruction, index)) ? format(w->c, "clgl_is_nan$B($%u)", index)
                                                   : "false";
}

// The predicate's bits are: equal, greater, less, unordered.
static const char *real_comparison(struct writer *w, LLVMValueRef fcmp)
{
    static const char *const relations[] = {"false",   "$0 == $1", "$0 > $1",  "$0 >= $1",
                                            "$0 < $1", "$0 <= $1", "$0 != $1", "true"};
    const LLVMRealPredicate predicate = LLVMGetFCmpPredicate(fcmp);
    const char *relation = relations[predicate % 8];
    if (predicate < LLVMRealONE)
        return relation;
    const char *is_unordered = format(w->c, "%s || %s", nan_test(w, fcmp, 0), nan_test(w, fcmp, 1));
    return predicate >= LLVMRealUNO ? format(w->c, "%s || %s", relation, is_unordered)
                                    : format(w->c, "%s && !(%s)", relation, is_unordered);
}

static const char *bitcast(struct writer *w, LLVMValueRef cast)
{
    const bool to_integer = LLVMGetTypeKind(LLVMTypeOf(cast)) == LLVMIntegerTypeKind;
    if (width_of(w, cast) == 32)
        return to_integer ? "floatBitsToUint($0)" : "uintBitsToFloat($0)";
    return to_integer ? "packUint2x32(unpackDouble2x32($0))" : "packDouble2x32(unpackUint2x32($0))";
}

static const char *insertion(struct writer *w, LLVMValueRef insert)
{
    struct text text = {0};
    for (unsigned i = 0; i < lane_count(LLVMTypeOf(insert)); i++) {
        append(w->c, &text, "%s", i ? ", " : "$T(");
        if (LLVMIsAConstantInt(LLVMGetOperand(insert, 2)) && constant_operand(insert, 2) == i)
            append(w->c, &text, "$1");
        else
            append(w->c, &text, "$0[%u]", i);
    }
    return format(w->c, "%s)", text_of(&text));
}

// A GPU divides by way of the reciprocal, which for the largest divisors is flushed to zero.
static bool may_lose_quotient(const struct writer *w, LLVMValueRef fdiv)
{
    return w->is_strict && LLVMGetTypeKind(LLVMTypeOf(fdiv)) == LLVMFloatTypeKind &&
           !(fabs(real_operand(fdiv, 0)) <= 1) && !(fabs(real_operand(fdiv, 1)) <= 0x1p126);
}

static struct pattern call_pattern(struct writer *w, LLVMValueRef call)
{
    const bool is_min = calls(call, "llvm.minnum.");
    if (is_min || calls(call, "llvm.maxnum."))
        return (struct pattern){format(w->c, "%s ? $1 : %s ? $0 : %s($0, $1)", nan_test(w, call, 0),
                                       nan_test(w, call, 1), is_min ? "min" : "max"),
                                FITS};
    for (size_t i = 0; i < COUNT(intrinsics); i++)
        if (calls(call, intrinsics[i].name))
            return intrinsics[i].pattern;
    fail(w->c, call, "'%s' is not supported", name_of(LLVMGetCalledValue(call)));
}

// NULL if the tables serve.
static const char *special_pattern(struct writer *w, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMICmp:
        return integer_comparisons[LLVMGetICmpPredicate(instruction)];
    case LLVMFCmp:
        return real_comparison(w, instruction);
    case LLVMBitCast:
        return bitcast(w, instruction);
    case LLVMExtractElement:
        return LLVMIsAConstantInt(LLVMGetOperand(instruction, 1))
                   ? format(w->c, "$0.%c", "xyzw"[constant_operand(instruction, 1) % 4])
                   : "$0[@1]";
    case LLVMInsertElement:
        return insertion(w, instruction);
    case LLVMExtractValue:
        return *LLVMGetIndices(instruction) ? "$0.flag" : "$0.value";
    case LLVMInsertValue:
        return *LLVMGetIndices(instruction) ? "$T($0.value, $1)" : "$T($1, $0.flag)";
    case LLVMFSub: // x - x would be folded too
        return LLVMGetOperand(instruction, 0) == LLVMGetOperand(instruction, 1)
                   ? "abs($0) * clgl_zero$B(0u)"
                   : NULL;
    case LLVMFDiv:
        return may_lose_quotient(w, instruction) ? "clgl_divide_float($0, $1)" : NULL;
    default:
        return NULL;
    }
}

static struct pattern pattern_of(struct writer *w, LLVMValueRef instruction)
{
    const size_t opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMCall)
        return call_pattern(w, instruction);
    struct pattern pattern = {special_pattern(w, instruction), FITS};
    if (pattern.text)
        return pattern;
    const unsigned bits = LLVMTypeIsSized(LLVMTypeOf(instruction)) ? width_of(w, instruction) : 0;
    if (bits == 1)
        pattern.text = opcode < COUNT(on_bools) ? on_bools[opcode] : NULL;
    else if (bits > 32 && opcode == LLVMFPToSI)
        pattern = (struct pattern){"clgl_$U_to_long($0)", WRAPS};
    else if (bits > 32 && opcode == LLVMFPToUI)
        pattern = (struct pattern){"clgl_$U_to_ulong($0)", WRAPS};
    else if (opcode == LLVMSIToFP && width_of(w, LLVMGetOperand(instruction, 0)) > 32)
        pattern.text = "clgl_long_to_$T(#0)";
    else if (opcode == LLVMUIToFP && width_of(w, LLVMGetOperand(instruction, 0)) > 32)
        pattern.text = "clgl_ulong_to_$T($0)";
    else if (bits > 32 && opcode == LLVMSExt && width_of(w, LLVMGetOperand(instruction, 0)) <= 32)
        // Not int64_t(#0), which Mesa 22.3 compares wrongly with constants.
        pattern = (struct pattern){"packUint2x32(uvec2(#0, #0 >> 31))", WRAPS};
    else if (opcode < COUNT(operations))
        pattern = operations[opcode];
    if (pattern.text)
        return pattern;
    char *printed = LLVMPrintValueToString(instruction);
    const char *text = format(w->c, "%s", printed);
    LLVMDisposeMessage(printed);
    fail(w->c, instruction, "this operation is not supported:%s", text);
}

void write_arithmetic(struct writer *w, LLVMValueRef instruction)
{
    const struct pattern pattern = pattern_of(w, instruction);
    type_name(w, LLVMTypeOf(instruction)); // fails on a type that no pattern suits
    define(w, instruction, expand(w, instruction, pattern));
}
