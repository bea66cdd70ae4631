//     #define clgl_is_nan32(x) ...     // the support that it calls
//     shared uint local2[64];          // its own arrays
//     void run_kernel() { ... }
//
// program/shader.c puts the version, the arguments and main before this.
#include "compiler/glsl/kernel.h"

#include "compiler/glsl/arrays.h"
#include "compiler/glsl/body.h"
#include "compiler/glsl/support.h"
#include "compiler/ir/values.h"
#include "program/shader.h"

#include <string.h>

// Where the driver's fma is fused, the preprocessor drops the emulation.
static const char *fma_for(struct writer *kernel, const char *body, unsigned bits)
{
    struct compiler *c = kernel->c;
    if (!strstr(body, format(c, "clgl_fma%u(", bits)))
        return "";
    LLVMValueRef function = LLVMGetNamedFunction(c->module, format(c, "__clgl_fma_f%u", bits));
    if (!function || LLVMIsDeclaration(function))
        fail(c, kernel->kernel->function, "the built-in functions lack an fma of %u bits", bits);
    struct writer w = {.c = c, .is_strict = true};
    const char *type = bits == 32 ? "float" : "double", *names[3];
    for (unsigned i = 0; i < COUNT(names); i++)
        names[i] = value_text(&w, LLVMGetParam(function, i));
    const char *emulation = write_body(&w, function);
    kernel->uses |=
        (w.uses & KERNEL_INT64 ? KERNEL_INT64_UNLESS_FUSED : 0) | (w.uses & KERNEL_LOOPS);
    return format(c,
                  "#if FUSED_FMA\n#define clgl_fma%u fma\n#else\n"
                  "%s clgl_fma%u(%s %s, %s %s, %s %s)\n%s#endif\n",
                  bits, type, bits, type, names[0], type, names[1], type, names[2], emulation);
}

static void report_objects(const struct kernel *kernel)
{
    struct kernel_code *code = kernel->code;
    for (unsigned i = 0; i < kernel->object_count; i++) {
        const struct object *object = &kernel->objects[i];
        const bool is_accessed = object->uses & USES_WIDTHS;
        const uint32_t bytes = is_accessed ? (uint32_t)round_up(object->bytes, 4) : 0;
        if (object->kind == OBJECT_LOCAL)
            code->local_bytes += bytes;
        else if (object->kind == OBJECT_PRIVATE)
            code->private_bytes += bytes;
        else if (object->kind == OBJECT_CONSTANTS)
            code->uses |= is_accessed ? KERNEL_CONSTANTS : 0;
        else if (object->kind != OBJECT_UNIFORMS)
            code->args[object->arg].uses = object->uses;
    }
}

void write_kernel(struct compiler *c, struct kernel *kernel)
{
    struct writer w = {.c = c, .kernel = kernel, .is_strict = !c->options->unsafe_math};
    find_uses(c, kernel);
    const char *body = write_body(&w, kernel->function);
    const char *fma32 = fma_for(&w, body, 32), *fma64 = fma_for(&w, body, 64);
    const char *code =
        format(c, "%s%s%s\nvoid run_kernel()\n%s", fma32, fma64, declare_arrays(c, kernel), body);
    kernel->code->glsl = copy_result(format(c, "%s%s", support_for(c, code), code));
    kernel->code->uses = w.uses;
    report_objects(kernel);
}
