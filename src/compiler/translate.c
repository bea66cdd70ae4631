// The order of the passes. Each has a file in passes/ or glsl/, which opens with an example.
#include "compiler/translate.h"

#include "compiler/glsl/kernel.h"
#include "compiler/ir/values.h"
#include "compiler/passes/bitcasts.h"
#include "compiler/passes/comparisons.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/copies.h"
#include "compiler/passes/displacements.h"
#include "compiler/passes/expose.h"
#include "compiler/passes/fuse.h"
#include "compiler/passes/inline.h"
#include "compiler/passes/limits.h"
#include "compiler/passes/link.h"
#include "compiler/passes/memory.h"
#include "compiler/passes/natives.h"
#include "compiler/passes/optimize.h"
#include "compiler/passes/printf.h"
#include "compiler/passes/products.h"
#include "compiler/passes/refuse.h"
#include "compiler/passes/signature.h"
#include "compiler/passes/wide.h"

#include <stdlib.h>

static struct kernel *find_kernels(struct compiler *c, struct module *module)
{
    LLVMValueRef *functions = defined_functions(c);
    size_t most = 0;
    while (functions[most])
        most++;
    struct kernel *kernels = allocate(c, most, sizeof *kernels);
    module->kernels = allocate_result(most, sizeof *module->kernels);
    for (LLVMValueRef *f = functions; *f; f++) {
        if (LLVMGetFunctionCallConv(*f) != LLVMSPIRKERNELCallConv)
            continue;
        const uint32_t index = module->kernel_count++;
        kernels[index] = (struct kernel){.function = *f, .code = &module->kernels[index]};
        read_signature(c, &kernels[index]);
    }
    return kernels;
}

static void for_each_function(struct compiler *c, void (*pass)(struct compiler *, LLVMValueRef))
{
    for (LLVMValueRef *f = defined_functions(c); *f; f++)
        pass(c, *f);
}

static void run_passes(struct compiler *c, struct module *module)
{
    for_each_function(c, lower_printf);
    if (c->options->unsafe_math)
        call_natives(c);
    link_builtins(c);
    struct kernel *kernels = find_kernels(c, module);
    inline_calls(c, kernels, module->kernel_count);
    for_each_function(c, refuse_unsupported);
    for_each_function(c, check_before_optimizing);
    for_each_function(c, expand_copies);
    optimize(c, WITH_POINTERS);
    unroll_loops(c);

    const struct map constants = lay_out_constants(c, module);
    for_each_function(c, expose_pointers);
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        struct offsets offsets = {c, &kernels[i], find_targets(c, &kernels[i], &constants)};
        lower_pointer_uses(&offsets);
        lower_memory(&offsets);
    }
    for_each_function(c, split_products);
    optimize(c, WITH_INDICES);

    for_each_function(c, lower_bitcasts);
    optimize(c, TO_SCALARS);
    for_each_function(c, split_wide_integers);
    for (uint32_t i = 0; c->options->unsafe_math && i < module->kernel_count; i++)
        fuse_products(c, kernels[i].function);
    optimize(c, BEFORE_WRITING);
    for_each_function(c, check_before_writing);
    for_each_function(c, sink_displacements);
    for_each_function(c, order_comparisons);
    for (uint32_t i = 0; i < module->kernel_count; i++)
        write_kernel(c, &kernels[i]);
}

// Without a handler, LLVM prints an error and exits.
static void keep_diagnostic(LLVMDiagnosticInfoRef info, void *compiler)
{
    struct compiler *c = compiler;
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *message = LLVMGetDiagInfoDescription(info);
    c->llvm_error = format(c, "%s", message);
    LLVMDisposeMessage(message);
}

static bool try_passes(struct compiler *c, const struct bitcode *parts, size_t count,
                       struct module *module)
{
    if (setjmp(c->failed))
        return false;
    link_parts(c, parts, count);
    if (c->options->makes_library)
        write_library(c, module);
    else
        run_passes(c, module);
    return true;
}

bool translate(const struct bitcode *parts, size_t count, const struct translate_options *options,
               struct module *module)
{
    struct compiler c = {.options = options, .context = LLVMContextCreate(), .llvm_error = ""};
    LLVMContextSetOpaquePointers(c.context, true);
    LLVMContextSetDiagnosticHandler(c.context, keep_diagnostic, &c);
    c.builder = LLVMCreateBuilderInContext(c.context);
    c.word = LLVMInt32TypeInContext(c.context);

    const bool done = try_passes(&c, parts, count, module);
    if (!done)
        module_free(module);
    module->log = copy_result(done ? "" : c.error);

    LLVMDisposeBuilder(c.builder);
    LLVMContextDispose(c.context); // and its modules
    free_allocations(&c);
    return done;
}
