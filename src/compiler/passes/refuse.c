//     __asm__("nop");    ->    k.cl:3: error: inline assembly is not supported
//
// This runs before the main optimisation, while the code still resembles its source.
#include "compiler/passes/refuse.h"

#include "compiler/ir/flow.h"
#include "compiler/ir/values.h"

static void check_call(struct compiler *c, LLVMValueRef call)
{
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        fail(c, call, "inline assembly is not supported");
    LLVMValueRef callee = callee_of(call);
    if (!callee)
        fail(c, call, "calls through a pointer are not supported");
    const char *name = source_name(c, callee);
    if (starts_with(name, "llvm.memmove."))
        fail(c, call, "memmove is not supported");
    if (!LLVMIsDeclaration(callee))
        fail(c, call, "this call of '%s' does not match its definition", name);
    if (!starts_with(name, "llvm.") && !starts_with(name, "__clgl_") &&
        !starts_with(name, "__glsl_"))
        fail(c, call, "the function '%s' is not defined%s", name,
             name == name_of(callee) ? "" : format(c, " for these types (%s)", name_of(callee)));
}

void refuse_unsupported(struct compiler *c, LLVMValueRef function)
{
    for (LLVMValueRef *i = instructions(c, function); *i; i++) {
        if (LLVMIsACallInst(*i))
            check_call(c, *i);
        if (LLVMIsAIndirectBrInst(*i))
            fail(c, *i, "a computed goto is not supported");
        if (LLVMIsAAllocaInst(*i) && !LLVMIsAConstantInt(LLVMGetOperand(*i, 0)))
            fail(c, *i, "an array's size must be a constant");
    }
    find_flow(c, function); // fails if it is irreducible
}
