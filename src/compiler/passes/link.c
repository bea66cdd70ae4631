//     declare float @_Z3sinf(float)    ->    define linkonce_odr float @_Z3sinf(float) { ... }
//
// The libraries are read lazily, and the linker takes a linkonce function only if it is called. So
// a program pays for what it uses.
#include "compiler/passes/link.h"

#include "compiler/ir/values.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <string.h>

static LLVMModuleRef read_module(struct compiler *c, struct bitcode bitcode, bool lazily,
                                 const char *what)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(bitcode.bytes, bitcode.size, what, false);
    LLVMModuleRef module = NULL;
    const bool failed = lazily ? LLVMGetBitcodeModuleInContext2(c->context, buffer, &module)
                               : LLVMParseBitcodeInContext2(c->context, buffer, &module);
    if (failed || !lazily) // a lazy module owns its buffer
        LLVMDisposeMemoryBuffer(buffer);
    if (failed)
        fail(c, NULL, "cannot read %s: %s", what, c->llvm_error);
    return module;
}

static bool is_missing(struct compiler *c, LLVMValueRef function)
{
    const char *name = source_name(c, function);
    return LLVMIsDeclaration(function) && strcmp(name, "printf") != 0 &&
           !starts_with(name, "llvm.") && !starts_with(name, "__glsl_") &&
           (!starts_with(name, "__clgl_") || starts_with(name, "__clgl_fma_"));
}

// Whether the library has a function that the program lacks. With no library, whether it lacks any.
static bool needs(struct compiler *c, LLVMModuleRef library)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(c->module); f; f = LLVMGetNextFunction(f)) {
        if (!is_missing(c, f))
            continue;
        LLVMValueRef found = library ? LLVMGetNamedFunction(library, name_of(f)) : NULL;
        if (!library || (found && !LLVMIsDeclaration(found)))
            return true;
    }
    return false;
}

static void link_on_demand(LLVMValueRef global)
{
    if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage)
        LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
}

// A function of builtins/ may wrap the one of libclc that it replaces, which it calls libclc.NAME.
static void rename_wrapped(struct compiler *c, LLVMModuleRef libclc)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(c->module); f; f = LLVMGetNextFunction(f)) {
        const char *name = name_of(f);
        if (!LLVMIsDeclaration(f) || !starts_with(name, "libclc."))
            continue;
        LLVMValueRef original = LLVMGetNamedFunction(libclc, name + strlen("libclc."));
        if (original)
            LLVMSetValueName2(original, name, strlen(name));
    }
}

static bool link_library(struct compiler *c, struct bitcode bitcode, const char *what)
{
    if (!needs(c, NULL))
        return false;
    LLVMModuleRef library = read_module(c, bitcode, true, what);
    if (bitcode.bytes == c->options->libclc.bytes)
        rename_wrapped(c, library);
    if (!needs(c, library)) {
        LLVMDisposeModule(library);
        return false;
    }
    for (LLVMValueRef f = LLVMGetFirstFunction(library); f; f = LLVMGetNextFunction(f))
        link_on_demand(f);
    for (LLVMValueRef g = LLVMGetFirstGlobal(library); g; g = LLVMGetNextGlobal(g))
        link_on_demand(g);
    LLVMSetTarget(library, LLVMGetTarget(c->module));
    LLVMSetModuleDataLayout(library, c->layout);
    if (LLVMLinkModules2(c->module, library))
        fail(c, NULL, "cannot link %s: %s", what, c->llvm_error);
    return true;
}

// No call names the emulated fma, as only the shader's variant decides whether it is needed.
static void ask_for_fma(struct compiler *c)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(c->module); f; f = LLVMGetNextFunction(f)) {
        if (!starts_with(name_of(f), "llvm.fma."))
            continue;
        LLVMTypeRef type = lane_type(LLVMGetReturnType(LLVMGlobalGetValueType(f)));
        const char *name = format(c, "__clgl_fma_f%u", bits_of(c, type));
        if (!LLVMGetNamedFunction(c->module, name))
            LLVMAddFunction(c->module, name,
                            LLVMFunctionType(type, (LLVMTypeRef[]){type, type, type}, 3, false));
    }
}

// A sampler is a pointer to clang. With its bits as the address, a literal one folds away.
static void define_as_cast(struct compiler *c, const char *name, LLVMOpcode cast)
{
    LLVMValueRef function = LLVMGetNamedFunction(c->module, name);
    if (!function || !LLVMIsDeclaration(function))
        return;
    LLVMPositionBuilderAtEnd(c->builder, LLVMAppendBasicBlockInContext(c->context, function, ""));
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMBuildRet(c->builder,
                 LLVMBuildCast(c->builder, cast, LLVMGetParam(function, 0), result, ""));
}

static LLVMModuleRef read_part(struct compiler *c, struct bitcode bitcode)
{
    LLVMModuleRef part = read_module(c, bitcode, false, "the program's bitcode");
    // Otherwise the linker would let a library replace the program's `inline` functions.
    for (LLVMValueRef f = LLVMGetFirstFunction(part); f; f = LLVMGetNextFunction(f))
        if (LLVMGetLinkage(f) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(f, LLVMInternalLinkage);
    return part;
}

void link_parts(struct compiler *c, const struct bitcode *parts, size_t count)
{
    c->module = read_part(c, parts[0]);
    for (size_t i = 1; i < count; i++)
        if (LLVMLinkModules2(c->module, read_part(c, parts[i])))
            fail(c, NULL, "cannot link the programs: %s", c->llvm_error);
    c->layout = LLVMGetModuleDataLayout(c->module);
}

void write_library(struct compiler *c, struct module *module)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(c->module);
    const size_t size = LLVMGetBufferSize(buffer);
    module->kind = MODULE_LIBRARY;
    module->bitcode = memcpy(allocate_result(size, 1), LLVMGetBufferStart(buffer), size);
    module->bitcode_size = (uint32_t)size;
    module->unsafe_math = c->options->unsafe_math;
    LLVMDisposeMemoryBuffer(buffer);
}

void link_builtins(struct compiler *c)
{
    // With 32 bits as the native width, the optimiser does not widen integers past it.
    LLVMSetDataLayout(c->module, format(c, "%s-n32", LLVMGetDataLayoutStr(c->module)));
    c->layout = LLVMGetModuleDataLayout(c->module);

    define_as_cast(c, "__translate_sampler_initializer", LLVMIntToPtr);
    // Each library calls the other.
    do
        ask_for_fma(c);
    while (link_library(c, c->options->builtins, "the built-in functions") ||
           link_library(c, c->options->libclc, "libclc"));
    define_as_cast(c, "__translate_sampler_initializer", LLVMIntToPtr);
    define_as_cast(c, "__clgl_sampler_bits", LLVMPtrToInt);
}
