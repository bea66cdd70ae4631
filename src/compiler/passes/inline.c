//     void put(global int *p) { *p = 1; }
//     kernel void k(global int *a) { put(a); }    ->    kernel void k(global int *a) { *a = 1; }
//
// A GLSL function cannot take a pointer, and only inlining shows which buffer one points into.
#include "compiler/passes/inline.h"

#include "compiler/ir/map.h"
#include "compiler/ir/values.h"
#include "compiler/passes/limits.h"
#include "compiler/passes/optimize.h"
#include "compiler/passes/signature.h"

#include <string.h>

#define WHOLE ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

// The function's instructions once all is inlined, which can double them with each level of calls.
// `sizes` holds 0 for those being measured.
static size_t inlined_size(struct compiler *c, struct map *sizes, LLVMValueRef function,
                           LLVMValueRef call)
{
    size_t *size = map_get(sizes, function);
    if (size && !*size)
        fail(c, call, "'%s' is called recursively, and OpenCL C has no recursion",
             source_name(c, function));
    if (size)
        return *size;
    size = allocate(c, 1, sizeof *size);
    map_put(c, sizes, function, size);
    size_t sum = 1;
    for (LLVMValueRef *i = instructions(c, function); *i; i++) {
        sum += callee_of(*i) ? inlined_size(c, sizes, callee_of(*i), *i) : 1;
        if (sum > MAX_INLINED_INSTRUCTIONS)
            fail(c, *i,
                 "'%s' is too large for a GLSL compiler: with its calls inlined it has over %d "
                 "instructions; split it into several kernels",
                 source_name(c, function), MAX_INLINED_INSTRUCTIONS);
    }
    return *size = sum;
}

// Until it is inlined, any function with a body may hold one.
static bool may_be_barrier(LLVMValueRef function)
{
    return function &&
           (!LLVMIsDeclaration(function) || strcmp(name_of(function), "__clgl_barrier") == 0);
}

// Of a function, or a call of it. libclc's convention is not spir's, and LLVM deletes a call whose
// convention is wrong. `convergent` forbids a pass to make a call depend on a new condition, which
// only a barrier needs.
static void make_plain(LLVMValueRef value, LLVMValueRef function)
{
    if (value == function)
        LLVMSetFunctionCallConv(value, LLVMCCallConv);
    else
        LLVMSetInstructionCallConv(value, LLVMCCallConv);
    remove_attribute(value, WHOLE, "optnone");
    remove_attribute(value, WHOLE, "noinline");
    if (!may_be_barrier(function))
        remove_attribute(value, WHOLE, "convergent");
}

static void prepare(struct compiler *c, LLVMValueRef function, bool synchronizes)
{
    make_plain(function, function);
    if (LLVMIsDeclaration(function))
        return;
    add_attribute(c, function, "alwaysinline");
    // There is no C library for the optimiser to call.
    LLVMAddTargetDependentFunctionAttr(function, "no-builtins", "");
    const bool is_kept = starts_with(name_of(function), "__clgl_fma_");
    // Not internal, as LLVM will not unroll a loop that holds the only call of such a function.
    LLVMSetLinkage(function, is_kept ? LLVMExternalLinkage : LLVMPrivateLinkage);
    // LLVM takes `restrict` to mean that not even a barrier changes the memory.
    for (unsigned i = 0; synchronizes && i < LLVMCountParams(function); i++)
        remove_attribute(function, i + 1, "noalias");
    for (LLVMValueRef *i = instructions(c, function); *i; i++)
        if (LLVMIsACallInst(*i))
            make_plain(*i, callee_of(*i));
}

static bool is_only_read(LLVMValueRef pointer)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        const bool is_step = LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user);
        const bool is_copied = calls(user, "llvm.memcpy.") && LLVMGetOperand(user, 0) != pointer;
        if (is_step ? !is_only_read(user) : !is_copied && !LLVMIsALoadInst(user))
            return false;
    }
    return true;
}

// A kernel may write to a struct that it got by value, but a shader not to its uniforms.
static void copy_structs(struct compiler *c, LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = struct_by_value(function, i);
        if (!type || is_only_read(LLVMGetParam(function, i)))
            continue;
        build_at_start(c, function);
        LLVMValueRef copy = LLVMBuildAlloca(c->builder, type, "");
        LLVMSetAlignment(copy, 16);
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i), copy);
        LLVMBuildMemCpy(c->builder, copy, 16, LLVMGetParam(function, i), 16,
                        word(c, LLVMABISizeOfType(c->layout, type)));
    }
}

void inline_calls(struct compiler *c, const struct kernel *kernels, unsigned count)
{
    const bool synchronizes = LLVMGetNamedFunction(c->module, "__clgl_barrier") ||
                              LLVMGetNamedFunction(c->module, "__clgl_fence");
    for (LLVMValueRef f = LLVMGetFirstFunction(c->module); f; f = LLVMGetNextFunction(f))
        prepare(c, f, synchronizes);
    for (LLVMValueRef g = LLVMGetFirstGlobal(c->module); g; g = LLVMGetNextGlobal(g))
        if (!LLVMIsDeclaration(g) && LLVMGetLinkage(g) != LLVMAppendingLinkage)
            LLVMSetLinkage(g, LLVMInternalLinkage);
    for (unsigned i = 0; i < count; i++)
        LLVMSetLinkage(kernels[i].function, LLVMExternalLinkage);
    optimize(c, BEFORE_INLINING);
    unroll_lanes(c);

    struct map sizes = {0};
    for (unsigned i = 0; i < count; i++)
        inlined_size(c, &sizes, kernels[i].function, NULL);
    optimize(c, INLINING);
    for (unsigned i = 0; i < count; i++)
        copy_structs(c, kernels[i].function);
    optimize(c, AFTER_INLINING);
}
