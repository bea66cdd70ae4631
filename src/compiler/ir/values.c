#include "compiler/ir/values.h"

#include <stdlib.h>
#include <string.h>

LLVMValueRef *defined_functions(struct compiler *c)
{
    size_t count = 0;
    for (LLVMValueRef f = LLVMGetFirstFunction(c->module); f; f = LLVMGetNextFunction(f))
        count++;
    LLVMValueRef *list = allocate(c, count + 1, sizeof *list), *end = list;
    for (LLVMValueRef f = LLVMGetFirstFunction(c->module); f; f = LLVMGetNextFunction(f))
        if (!LLVMIsDeclaration(f))
            *end++ = f;
    return list;
}

// Only counts if there is no list.
static size_t list_instructions(LLVMValueRef function, LLVMValueRef *list)
{
    size_t count = 0;
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; b = LLVMGetNextBasicBlock(b))
        for (LLVMValueRef i = LLVMGetFirstInstruction(b); i; i = LLVMGetNextInstruction(i), count++)
            if (list)
                list[count] = i;
    return count;
}

LLVMValueRef *instructions(struct compiler *c, LLVMValueRef function)
{
    LLVMValueRef *list = allocate(c, list_instructions(function, NULL) + 1, sizeof *list);
    list_instructions(function, list);
    return list;
}

const char *name_of(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

const char *source_name(struct compiler *c, LLVMValueRef function)
{
    const char *name = name_of(function);
    if (!starts_with(name, "_Z"))
        return name;
    char *rest;
    const long length = strtol(name + 2, &rest, 10);
    return length > 0 ? format(c, "%.*s", (int)length, rest) : name;
}

LLVMValueRef callee_of(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool calls(LLVMValueRef instruction, const char *start_of_name)
{
    LLVMValueRef callee = callee_of(instruction);
    return callee && starts_with(name_of(callee), start_of_name);
}

bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

unsigned space_of(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

unsigned lane_count(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

LLVMTypeRef lane_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned bits_of(struct compiler *c, LLVMTypeRef type)
{
    return (unsigned)LLVMSizeOfTypeInBits(c->layout, type);
}

unsigned alignment_of(uint64_t number, unsigned limit)
{
    number |= limit;
    return (unsigned)(number & -number);
}

LLVMValueRef word(struct compiler *c, uint64_t value)
{
    return LLVMConstInt(c->word, (uint32_t)value, false);
}

unsigned constant_operand(LLVMValueRef user, unsigned index)
{
    return (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(user, index));
}

void build_before(struct compiler *c, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(c->builder, instruction);
}

void build_at_start(struct compiler *c, LLVMValueRef function)
{
    build_before(c, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

void replace(LLVMValueRef instruction, LLVMValueRef value)
{
    if (value)
        LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

void add_attribute(struct compiler *c, LLVMValueRef value, const char *name)
{
    const unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(c->context, kind, 0);
    if (LLVMIsAFunction(value))
        LLVMAddAttributeAtIndex(value, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, attribute);
    else
        LLVMAddCallSiteAttribute(value, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, attribute);
}

void remove_attribute(LLVMValueRef value, LLVMAttributeIndex index, const char *name)
{
    const unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    if (LLVMIsAFunction(value))
        LLVMRemoveEnumAttributeAtIndex(value, index, kind);
    else
        LLVMRemoveCallSiteEnumAttribute(value, index, kind);
}

LLVMValueRef build_call(struct compiler *c, const char *name, LLVMTypeRef result,
                        LLVMValueRef *args, unsigned count)
{
    LLVMTypeRef *types = allocate(c, count, sizeof *types);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(args[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(c->module, name);
    if (!function) {
        function = LLVMAddFunction(c->module, name, type);
        add_attribute(c, function, "nounwind");
        add_attribute(c, function, "willreturn");
    }
    return LLVMBuildCall2(c->builder, type, function, args, count, "");
}

struct steps steps_of(struct compiler *c, LLVMValueRef gep)
{
    const unsigned operands = (unsigned)LLVMGetNumOperands(gep);
    struct steps sum = {.steps = allocate(c, operands, sizeof *sum.steps)};
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = 1; i < operands; i++) {
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            const unsigned field = constant_operand(gep, i);
            sum.constant += (uint32_t)LLVMOffsetOfElement(c->layout, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        if (i > 1)
            type = LLVMGetElementType(type);
        const uint32_t stride = (uint32_t)LLVMABISizeOfType(c->layout, type);
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (LLVMIsAConstantInt(index))
            sum.constant += (uint32_t)LLVMConstIntGetSExtValue(index) * stride;
        else
            sum.steps[sum.count++] = (struct step){index, stride};
    }
    return sum;
}
