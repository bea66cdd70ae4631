//     %x = fadd float %a, 0.5    ->    precise float v7 = v3 + 0.5;
//
// A value is declared where it is made, unless another block uses it, which may lie outside that
// scope. `precise` keeps GLSL's compiler from regrouping sums and from assuming there is no NaN.
#include "compiler/glsl/writer.h"

#include "compiler/ir/values.h"
#include "program/shader.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Drivers keep a stack of the conditions that hold, and llvmpipe ignores those past its end.
enum {
    MAX_INDENT = 60
};

void write_line(struct writer *w, const char *pattern, ...)
{
    if (w->indent > MAX_INDENT)
        fail(w->c, w->at,
             "this is too deeply nested for a GLSL compiler: it lies in over %d loops and branches",
             MAX_INDENT);
    append(w->c, &w->body, "%*s", (int)(4 * w->indent), "");
    va_list values;
    va_start(values, pattern);
    append_list(w->c, &w->body, pattern, values);
    va_end(values);
    append(w->c, &w->body, "\n");
}

const char *type_name(struct writer *w, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMFloatTypeKind:
        return "float";
    case LLVMDoubleTypeKind:
        return "double";
    case LLVMHalfTypeKind:
        fail(w->c, w->at,
             "half values can only be loaded and stored, with vload_half and the like");
    case LLVMIntegerTypeKind: {
        const unsigned bits = LLVMGetIntTypeWidth(type);
        if (bits > 64)
            fail(w->c, w->at, "integers of %u bits are not supported", bits);
        w->uses |= bits > 32 ? KERNEL_INT64 : 0;
        return bits == 1 ? "bool" : bits <= 32 ? "uint" : "uint64_t";
    }
    case LLVMVectorTypeKind: // only what a primitive takes or gives is still a vector
        if (lane_type(type) == w->c->word && lane_count(type) >= 2 && lane_count(type) <= 4)
            return format(w->c, "uvec%u", lane_count(type));
        break;
    case LLVMStructTypeKind: // a result, and whether it overflowed or was swapped
        if (LLVMCountStructElementTypes(type) == 2 &&
            LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) == LLVMIntegerTypeKind &&
            LLVMStructGetTypeAtIndex(type, 1) == LLVMInt1TypeInContext(w->c->context))
            return format(w->c, "flagged_%s", type_name(w, LLVMStructGetTypeAtIndex(type, 0)));
        break;
    default:
        break;
    }
    char *printed = LLVMPrintTypeToString(type);
    const char *name = format(w->c, "%s", printed);
    LLVMDisposeMessage(printed);
    fail(w->c, w->at, "values of the type %s are not supported", name);
}

// Whether 17 digits surely spell it in full.
static bool is_short(double number)
{
    return fabs(number) < 1 << 20 && number * 1024 == (int32_t)(number * 1024);
}

static const char *float_literal(struct writer *w, LLVMValueRef value)
{
    struct compiler *c = w->c;
    const unsigned width = bits_of(c, LLVMTypeOf(value));
    const uint64_t bits =
        LLVMConstIntGetZExtValue(LLVMConstBitCast(value, LLVMIntTypeInContext(c->context, width)));
    LLVMBool is_rounded;
    const double number = LLVMConstRealGetDouble(value, &is_rounded);
    // No decimal spells NaN or infinity, and parsers lose denormals and the sign of zero.
    if (width == 32 && bits && !isnormal((float)number))
        return format(c, "uintBitsToFloat(0x%" PRIx64 "u)", bits);
    if (width == 64 && bits && (number == 0 || !is_short(number)))
        return format(c, "clgl_double(0x%xu, 0x%xu)", (unsigned)bits, (unsigned)(bits >> 32));
    const char *digits = format(c, "%.*g", width == 32 ? 9 : 17, number);
    digits =
        format(c, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", width == 32 ? "" : "lf");
    return number < 0 ? format(c, "(%s)", digits) : digits;
}

static const char *literal(struct writer *w, LLVMValueRef value)
{
    struct compiler *c = w->c;
    const char *type = type_name(w, LLVMTypeOf(value));
    if (LLVMIsUndef(value))
        value = LLVMConstNull(LLVMTypeOf(value));
    if (LLVMIsAConstantFP(value))
        return float_literal(w, value);
    if (LLVMIsAConstantInt(value)) {
        const uint64_t number = LLVMConstIntGetZExtValue(value);
        const unsigned bits = bits_of(c, LLVMTypeOf(value));
        if (bits == 1)
            return number ? "true" : "false";
        const char *suffix = bits > 32 ? "ul" : "u";
        return number > 0xffff ? format(c, "0x%" PRIx64 "%s", number, suffix)
                               : format(c, "%" PRIu64 "%s", number, suffix);
    }
    if (LLVMIsAConstantExpr(value))
        fail(c, w->at, "this constant expression is not supported");
    struct text parts = {0};
    LLVMValueRef part;
    for (unsigned i = 0; (part = LLVMGetAggregateElement(value, i)); i++)
        append(c, &parts, "%s%s", i ? ", " : "", literal(w, part));
    return format(c, "%s(%s)", type, text_of(&parts));
}

const char *value_text(struct writer *w, LLVMValueRef value)
{
    if (LLVMIsConstant(value))
        return literal(w, value);
    const char *name = map_get(&w->names, value);
    if (!name) {
        name = format(w->c, "v%zu", w->names.count);
        map_put(w->c, &w->names, value, (void *)name);
    }
    return name;
}

const char *operand_text(struct writer *w, LLVMValueRef user, unsigned index)
{
    return value_text(w, LLVMGetOperand(user, index));
}

static bool is_sum(LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return false;
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMFNeg || opcode == LLVMFreeze ? is_sum(LLVMGetOperand(value, 0))
                                                      : opcode == LLVMFAdd || opcode == LLVMFSub;
}

bool compares_a_sum(LLVMValueRef instruction)
{
    return LLVMIsAFCmpInst(instruction) &&
           (is_sum(LLVMGetOperand(instruction, 0)) || is_sum(LLVMGetOperand(instruction, 1)));
}

static const char *precision(LLVMValueRef instruction)
{
    // Mesa moves the expression of any other variable to its one use, even past a barrier, or past
    // a store through another view of the buffer.
    if (calls(instruction, "clgl.load.") && constant_operand(instruction, 0) > UNIFORMS_OBJECT)
        return "precise ";
    const LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    const bool is_real = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    if (!LLVMIsAFCmpInst(instruction))
        return is_real ? "precise " : "";
    // Otherwise NVIDIA may move a term to the other side, as in 1 - x > 0.
    return compares_a_sum(instruction) ? "precise " : "COMPARISON ";
}

void declare(struct writer *w, LLVMTypeRef type, const char *name)
{
    append(w->c, &w->variables, "    %s %s;\n", type_name(w, type), name);
}

// A phi takes its value at the end of the block that the value comes from.
static bool is_used_elsewhere(LLVMValueRef instruction)
{
    LLVMBasicBlockRef home = LLVMGetInstructionParent(instruction);
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user) && LLVMGetInstructionParent(user) != home)
            return true;
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetOperandUse(user, i) == use && LLVMGetIncomingBlock(user, i) != home)
                return true;
    }
    return false;
}

void define(struct writer *w, LLVMValueRef instruction, const char *expression)
{
    const char *name = value_text(w, instruction);
    const char *declaration = format(w->c, "%s%s %s", precision(instruction),
                                     type_name(w, LLVMTypeOf(instruction)), name);
    const bool is_hoisted = is_used_elsewhere(instruction);
    if (is_hoisted)
        append(w->c, &w->variables, "    %s;\n", declaration);
    write_line(w, "%s = %s;", is_hoisted ? name : declaration, expression);
}
