//     y = sin(x);    ->    y = native_sin(x);
//
// These are the functions for which OpenCL's relaxed precision is that of GLSL.
#include "compiler/passes/natives.h"

#include "compiler/ir/values.h"

#include <string.h>

static const struct {
    const char *precise, *native;
} names[] = {
    {"sin", "native_sin"},   {"cos", "native_cos"},    {"exp", "native_exp"},
    {"exp2", "native_exp2"}, {"log", "__relaxed_log"}, {"log2", "__relaxed_log2"},
};
static const char *const types[] = {"f", "Dv2_f", "Dv3_f", "Dv4_f", "Dv8_f", "Dv16_f"};

static const char *mangled(struct compiler *c, const char *name, const char *type)
{
    return format(c, "_Z%zu%s%s", strlen(name), name, type);
}

static void call_native(struct compiler *c, size_t name, const char *type)
{
    LLVMValueRef precise = LLVMGetNamedFunction(c->module, mangled(c, names[name].precise, type));
    if (!precise || !LLVMIsDeclaration(precise))
        return;
    const char *native_name = mangled(c, names[name].native, type);
    LLVMValueRef native = LLVMGetNamedFunction(c->module, native_name);
    if (!native)
        native = LLVMAddFunction(c->module, native_name, LLVMGlobalGetValueType(precise));
    LLVMReplaceAllUsesWith(precise, native);
    LLVMDeleteFunction(precise);
}

void call_natives(struct compiler *c)
{
    for (size_t n = 0; n < COUNT(names); n++)
        for (size_t t = 0; t < COUNT(types); t++)
            call_native(c, n, types[t]);
}
