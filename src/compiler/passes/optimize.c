//     for (int i = 0; i < 2; i++) sum += a[i] * (float2)(2.0f);
// ->
//     x0 = fmuladd(a0.x, 2, sum.x); y0 = ...; x1 = fmuladd(a1.x, 2, x0); y1 = ...
//
// LLVM's usual pipeline does not suit. Jump threading and unswitching copy blocks under conditions
// that differ between work-items, the idiom passes make calls of memcpy, and globalopt assumes one
// thread. Unrolling may copy a barrier, but all of a group then meet at the same copy.
#include "compiler/passes/optimize.h"

#include "compiler/ir/flow.h"
#include "compiler/ir/values.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>

#define TIDY "instcombine,simplifycfg"
// Rotation is apart, as keeping the memory's SSA form up to date makes it quadratic.
#define LOOPS                                                                                      \
    "loop(loop-rotate),loop-mssa(licm)," TIDY ",loop(indvars,loop-deletion,loop-unroll-full)"

enum {
    MAX_UNROLLED_LOOPS = 16
};

static const char *const pipelines[] = {
    [BEFORE_INLINING] = "globaldce,function(lower-expect,sroa,early-cse,simplifycfg)",
    [LANES] = "function(loop(loop-rotate,loop-unroll-full),sroa,early-cse,simplifycfg)",
    [INLINING] = "always-inline,globaldce",
    [AFTER_INLINING] = "function(sroa,early-cse," TIDY ",lower-constant-intrinsics)",
    // A private array becomes registers once its loops are unrolled, which may settle more loops.
    [WITH_POINTERS] = "always-inline,function(scalarizer,early-cse<memssa>,simplifycfg," LOOPS
                      ",sroa,gvn,sccp,correlated-propagation," TIDY "," LOOPS
                      ",sroa,early-cse<memssa>,dse,adce," TIDY "),globaldce",
    // GLSL compilers unroll too little.
    [UNROLLING] = "function(loop-unroll<O3;partial;runtime;no-peeling>,sroa," TIDY ")",
    [WITH_INDICES] = "function(adce,early-cse," TIDY ",loop-mssa(licm),early-cse)",
    // instcombine must not follow, as it would bring vectors back.
    [TO_SCALARS] = "function(scalarizer,early-cse,adce)",
    [BEFORE_WRITING] = "function(early-cse,adce,lowerswitch,fix-irreducible,loop-simplify)",
};

static void set_llvm_options(void)
{
    static bool done;
    static const char *const options[] = {
        "clgl-cc",
        "-replexitval=never", // a loop's result in closed form may need integers of 65 bits
        "-pragma-unroll-threshold=3000", // Mesa takes minutes over LLVM's default
        "-memdep-block-number-limit=50", // or each load may search the whole kernel
        "-instcombine-max-iterations=1", // it runs several times anyway
    };
    if (!done)
        LLVMParseCommandLineOptions(COUNT(options), options, NULL);
    done = true;
}

// LLVM's passes may crash on what one of ours got wrong.
static void verify(struct compiler *c)
{
    char *message = NULL;
    const bool is_broken = LLVMVerifyModule(c->module, LLVMReturnStatusAction, &message);
    const char *reason = is_broken ? format(c, "%s", message) : NULL;
    LLVMDisposeMessage(message);
    if (reason)
        fail(c, NULL, "a fault in the compiler: %s", reason);
}

void optimize(struct compiler *c, enum stage stage)
{
    set_llvm_options();
    verify(c);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(c->module, pipelines[stage], NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        const char *reason = format(c, "%s", message);
        LLVMDisposeErrorMessage(message);
        fail(c, NULL, "LLVM refuses the passes: %s", reason);
    }
    if (c->options->print_ir) {
        fprintf(stderr, "; After %s\n", pipelines[stage]);
        LLVMDumpModule(c->module);
    }
}

// LLVM passes over a function that has `optnone`, which needs `noinline`.
static void optimize_some(struct compiler *c, enum stage stage,
                          bool (*suits)(struct compiler *, LLVMValueRef))
{
    const LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
    LLVMValueRef *functions = defined_functions(c);
    for (LLVMValueRef *f = functions; *f; f++) {
        if (suits(c, *f))
            continue;
        remove_attribute(*f, whole, "alwaysinline");
        add_attribute(c, *f, "noinline");
        add_attribute(c, *f, "optnone");
    }
    optimize(c, stage);
    for (LLVMValueRef *f = functions; *f; f++) {
        remove_attribute(*f, whole, "optnone");
        remove_attribute(*f, whole, "noinline");
        add_attribute(c, *f, "alwaysinline");
    }
}

// Only the program's own functions have lines.
static bool is_built_in(struct compiler *c, LLVMValueRef function)
{
    (void)c;
    return LLVMGetDebugLocLine(function) == 0;
}

static bool has_few_loops(struct compiler *c, LLVMValueRef function)
{
    return count_loops(c, function) <= MAX_UNROLLED_LOOPS;
}

void unroll_lanes(struct compiler *c)
{
    optimize_some(c, LANES, is_built_in);
}

void unroll_loops(struct compiler *c)
{
    optimize_some(c, UNROLLING, has_few_loops);
}
