//     __clgl_barrier(CLK_GLOBAL_MEM_FENCE)    ->    groupMemoryBarrier(); barrier();
//     __clgl_fetch(image, x, y, 0)            ->    arg2_fetch(v1, v2, 0u)
//
// The macros come from program/shader.c, which knows the launch and the images' formats.
#include "compiler/glsl/primitives.h"

#include "compiler/ir/values.h"
#include "program/shader.h"

#include <string.h>

enum {
    GLOBAL_FENCE = 2
}; // CLK_GLOBAL_MEM_FENCE

static const struct {
    const char *name, *value;
} work_item_values[] = {
    {"global_id", "GLOBAL_ID"},   {"local_id", "gl_LocalInvocationID"},
    {"group_id", "GROUP_ID"},     {"local_size", "gl_WorkGroupSize"},
    {"num_groups", "NUM_GROUPS"}, {"global_offset", "GLOBAL_OFFSET"},
    {"work_dim", "WORK_DIM"},
};

static const char *args_text(struct writer *w, LLVMValueRef call, unsigned first)
{
    struct text text = {0};
    for (unsigned i = first; i < LLVMGetNumArgOperands(call); i++)
        append(w->c, &text, "%s%s", i > first ? ", " : "", operand_text(w, call, i));
    return text_of(&text);
}

// GLSL's barrier orders shared memory only.
static void write_fence(struct writer *w, LLVMValueRef call, bool is_barrier)
{
    const bool is_known = LLVMGetNumOperands(call) && LLVMIsAConstantInt(LLVMGetOperand(call, 0));
    const bool is_global = !is_known || constant_operand(call, 0) & GLOBAL_FENCE;
    w->uses |= is_global ? KERNEL_FENCES : 0;
    if (is_barrier)
        write_line(w, "%sbarrier();", is_global ? "groupMemoryBarrier(); " : "");
    else
        write_line(w, "%s();", is_global ? "memoryBarrier" : "memoryBarrierShared");
}

static unsigned image_arg(struct writer *w, LLVMValueRef call)
{
    const struct kernel *kernel = w->kernel;
    for (unsigned i = 0; kernel && LLVMGetNumArgOperands(call) && i < kernel->code->arg_count; i++)
        if (LLVMGetParam(kernel->function, i) == LLVMGetOperand(call, 0) &&
            kernel->code->args[i].image_type)
            return i;
    fail(w->c, call, "cannot tell which of the kernel's images this uses");
}

static void write_image_call(struct writer *w, LLVMValueRef call, const char *name)
{
    const unsigned arg = image_arg(w, call);
    if (strcmp(name, "image_size") == 0) {
        define(w, call, format(w->c, "uniforms[%u].xyz", shader_slot(w->kernel->code, arg)));
    } else if (starts_with(name, "channel_") || strcmp(name, "samples") == 0) {
        define(w, call, format(w->c, "arg%u_%s", arg, name));
    } else if (strcmp(name, "fetch") == 0) {
        w->kernel->code->args[arg].uses |= USES_TEXELS;
        define(w, call, format(w->c, "arg%u_fetch(%s)", arg, args_text(w, call, 1)));
    } else if (strcmp(name, "store") == 0) {
        w->kernel->code->args[arg].uses |= USES_TEXELS | USES_STORES;
        write_line(w, "arg%u_store(%s);", arg, args_text(w, call, 1));
    } else {
        fail(w->c, call, "the function '__clgl_%s' is not defined", name);
    }
}

static void write_print(struct writer *w, LLVMValueRef call, const char *name)
{
    w->uses |= KERNEL_PRINTS;
    if (strcmp(name, "print_room") == 0)
        define(w, call, format(w->c, "print_room(%s)", args_text(w, call, 0)));
    else
        write_line(w, "%s(%s);", name, args_text(w, call, 0));
}

bool write_primitive(struct writer *w, LLVMValueRef instruction)
{
    if (LLVMIsAFenceInst(instruction)) {
        write_fence(w, instruction, false);
        return true;
    }
    const char *name = callee_of(instruction) ? source_name(w->c, callee_of(instruction)) : "";
    if (starts_with(name, "__glsl_")) {
        name += strlen("__glsl_");
        define(w, instruction, format(w->c, "%s(%s)", name, args_text(w, instruction, 0)));
        return true;
    }
    if (!starts_with(name, "__clgl_"))
        return false;
    name += strlen("__clgl_");
    for (size_t i = 0; i < COUNT(work_item_values); i++)
        if (strcmp(name, work_item_values[i].name) == 0) {
            define(w, instruction, work_item_values[i].value);
            return true;
        }
    if (strcmp(name, "barrier") == 0 || strcmp(name, "fence") == 0)
        write_fence(w, instruction, strcmp(name, "barrier") == 0);
    else if (starts_with(name, "print_"))
        write_print(w, instruction, name);
    else
        write_image_call(w, instruction, name);
    return true;
}
