//     clgl.load.4(a local array, i)      ->    local4[v1]
//     clgl.load.16(a buffer, i)          ->    arg0_load16(v1)
//     clgl.store.1(a local array, i, x)  ->    STORE1(local4, v1, v2);
//
// Every array holds words. program/shader.c has the macros for the other widths; for a buffer it
// makes them reach a second view, where the driver has a block to spare.
#include "compiler/glsl/arrays.h"

#include "compiler/ir/values.h"
#include "program/shader.h"

#include <stdlib.h>
#include <string.h>

enum {
    OBJECT,
    INDEX,
    CHOSEN,
    VALUES
}; // the operands

// What follows the name's last dot: the bytes of a piece, or an atomic operation.
static const char *suffix_of(LLVMValueRef call)
{
    return strrchr(name_of(callee_of(call)), '.') + 1;
}

static unsigned bytes_of(LLVMValueRef call)
{
    if (calls(call, "clgl.atomic."))
        return calls(call, "clgl.atomic.long.") ? 8 : 4;
    return (unsigned)strtoul(suffix_of(call), NULL, 10);
}

void find_uses(struct compiler *c, struct kernel *kernel)
{
    for (LLVMValueRef *i = instructions(c, kernel->function); *i; i++) {
        if (!calls(*i, "clgl."))
            continue;
        if (!LLVMIsAConstantInt(LLVMGetOperand(*i, OBJECT)))
            fail(c, *i, "a fault in the compiler: an access has lost its array");
        uint32_t *uses = &kernel->objects[constant_operand(*i, OBJECT)].uses;
        if (calls(*i, "clgl.load."))
            *uses |= bytes_of(*i) | USES_LOAD_MACROS;
        else if (calls(*i, "clgl.store."))
            *uses |= bytes_of(*i) | USES_STORES;
        else if (calls(*i, "clgl.atomic."))
            *uses |= bytes_of(*i) | USES_STORES | USES_ATOMICS |
                     (bytes_of(*i) == 8 ? USES_INT64_ATOMICS : 0);
        else
            *uses |= USES_ADDRESS;
    }
}

// A buffer has a view for those atomics, but any other array must hold nothing else.
static bool holds_longs(const struct object *object)
{
    return object->uses & USES_INT64_ATOMICS && object->kind != OBJECT_BUFFER;
}

// A local array has no second view, so it holds vectors only if all its accesses are that wide.
static unsigned element_bytes(const struct object *object)
{
    const uint32_t widths = object->uses & USES_WIDTHS;
    const bool is_local = object->kind == OBJECT_LOCAL || object->kind == OBJECT_LOCAL_ARG;
    return is_local && (widths == USES_8 || widths == USES_16) ? widths : 4;
}

static const char *array_name(struct compiler *c, const struct kernel *kernel, unsigned index)
{
    switch (kernel->objects[index].kind) {
    case OBJECT_CONSTANTS:
        return "constants";
    case OBJECT_LOCAL:
        return format(c, "local%u", index);
    case OBJECT_PRIVATE:
        return format(c, "private%u", index);
    default:
        return format(c, "arg%u", kernel->objects[index].arg);
    }
}

static const char *array_length(struct compiler *c, const struct object *object)
{
    const unsigned each = element_bytes(object);
    if (object->kind == OBJECT_LOCAL_ARG)
        return format(c, "(arg%u_bytes / %uu)", object->arg, each);
    return format(c, "%zuu", max_size(1, divide_up(object->bytes, each)));
}

const char *declare_arrays(struct compiler *c, const struct kernel *kernel)
{
    struct text text = {0};
    for (unsigned i = 0; i < kernel->object_count; i++) {
        const struct object *object = &kernel->objects[i];
        const bool is_local = object->kind == OBJECT_LOCAL || object->kind == OBJECT_LOCAL_ARG;
        if (!(object->uses & USES_WIDTHS) || (!is_local && object->kind != OBJECT_PRIVATE))
            continue;
        const unsigned each = element_bytes(object);
        append(c, &text, "%s%s %s[%s];\n", is_local ? "shared " : "",
               holds_longs(object) ? "int64_t"
               : each == 4         ? "uint"
                                   : format(c, "uvec%u", each / 4),
               array_name(c, kernel, i), array_length(c, object));
    }
    return text_of(&text);
}

static const char *address_or_size(struct writer *w, unsigned index, bool wants_size)
{
    const struct object *object = &w->kernel->objects[index];
    switch (object->kind) {
    case OBJECT_BUFFER:
        return format(w->c, "uniforms[%u].%c", shader_slot(w->kernel->code, object->arg),
                      wants_size ? 'y' : 'x');
    case OBJECT_SAMPLER:
        return format(w->c, "arg%u_bits", object->arg);
    case OBJECT_CONSTANTS:
        return format(w->c, "0x%xu",
                      wants_size ? FIRST_BUFFER_ADDRESS - ADDRESS_STEP : ADDRESS_STEP);
    default:
        return format(w->c, "0x%xu", wants_size ? ADDRESS_STEP : (index + 1) * ADDRESS_STEP);
    }
}

// GLSL refuses a constant index past an array's end, even in code that never runs.
static const char *index_text(struct writer *w, LLVMValueRef call, const struct object *object)
{
    const char *index = operand_text(w, call, INDEX);
    if (!LLVMIsAConstantInt(LLVMGetOperand(call, INDEX)))
        return index;
    const uint64_t start = (uint64_t)constant_operand(call, INDEX) * bytes_of(call);
    if (object->kind == OBJECT_LOCAL_ARG && start)
        return format(w->c, "min(%s, arg%u_bytes / %uu - 1u)", index, object->arg, bytes_of(call));
    uint64_t end = INT32_MAX;
    if (object->kind == OBJECT_LOCAL || object->kind == OBJECT_PRIVATE)
        end = round_up(object->bytes, 4);
    else if (object->kind == OBJECT_UNIFORMS)
        end = 16 * shader_slot(w->kernel->code, MAX_ARGS);
    return start + bytes_of(call) <= end ? index : "0u";
}

static const char *load_uniform(struct writer *w, LLVMValueRef call, const char *index)
{
    const unsigned bytes = bytes_of(call);
    if (bytes == 16)
        return format(w->c, "uniforms[%s]", index);
    if (LLVMIsAConstantInt(LLVMGetOperand(call, INDEX))) {
        const unsigned long first = strtoul(index, NULL, 0) * bytes / 4;
        return format(w->c, "uniforms[%lu].%.*s", first / 4, (int)bytes / 4, &"xyzw"[first % 4]);
    }
    if (bytes == 8)
        return format(w->c, "(%s %% 2u == 0u ? uniforms[%s / 2u].xy : uniforms[%s / 2u].zw)", index,
                      index, index);
    return format(w->c, "uniforms[%s / 4u][%s %% 4u]", index, index);
}

static const char *load(struct writer *w, LLVMValueRef call, const struct object *object,
                        const char *array, const char *index)
{
    const unsigned bytes = bytes_of(call);
    if (object->kind == OBJECT_UNIFORMS)
        return load_uniform(w, call, index);
    if (holds_longs(object))
        return format(w->c, "uvec2(unpackInt2x32(%s[%s]))", array, index);
    if (object->kind == OBJECT_BUFFER)
        return format(w->c, "%s_load%u(%s)", array, bytes, index);
    if (bytes == element_bytes(object))
        return format(w->c, "%s[%s]", array, index);
    return format(w->c, "LOAD%u(%s, %s)", bytes, array, index);
}

static const char *values_text(struct writer *w, LLVMValueRef call)
{
    struct text text = {0};
    for (unsigned i = VALUES; i < LLVMGetNumArgOperands(call); i++)
        append(w->c, &text, "%s%s", i > VALUES ? ", " : "", operand_text(w, call, i));
    return text_of(&text);
}

static const char *store(struct writer *w, LLVMValueRef call, const struct object *object,
                         const char *array, const char *index)
{
    const unsigned bytes = bytes_of(call);
    const char *value = values_text(w, call);
    if (bytes > 4)
        value = format(w->c, "uvec%u(%s)", bytes / 4, value);
    if (holds_longs(object))
        value = format(w->c, "packInt2x32(ivec2(%s))", value);
    if (bytes == element_bytes(object))
        return format(w->c, "%s[%s] = %s", array, index, value);
    if (object->kind == OBJECT_BUFFER)
        return format(w->c, "%s_store%u(%s, %s)", array, bytes, index, value);
    const bool has_no_race = object->kind == OBJECT_PRIVATE && bytes < 4;
    return format(w->c, "%s%u(%s, %s, %s)", has_no_race ? "INSERT" : "STORE", bytes, array, index,
                  value);
}

// The arrays are unsigned, so a signed minimum or maximum must swap until it holds.
static void write_signed_atomic(struct writer *w, LLVMValueRef call, const char *element,
                                const char *chosen)
{
    const char *value = operand_text(w, call, VALUES), *old = value_text(w, call);
    const char relation = strcmp(suffix_of(call), "SignedMin") == 0 ? '<' : '>';
    w->uses |= KERNEL_LOOPS;
    define(w, call, format(w->c, "%s ? atomicOr(%s, 0u) : %s", chosen, element, value));
    write_line(w, "while (int(%s) %c int(%s)) {", value, relation, old);
    write_line(w, "    uint seen = atomicCompSwap(%s, %s, %s);", element, old, value);
    write_line(w, "    if (seen == %s) break;", old);
    write_line(w, "    %s = seen;", old);
    write_line(w, "}");
}

// Only int64_t has every operation.
static void write_long_atomic(struct writer *w, LLVMValueRef call, const char *element,
                              const char *chosen)
{
    struct text values = {0};
    for (unsigned i = VALUES; i < LLVMGetNumArgOperands(call); i++)
        append(w->c, &values, ", int64_t(%s)", operand_text(w, call, i));
    w->uses |= KERNEL_INT64_ATOMICS;
    define(w, call,
           format(w->c, "%s ? uint64_t(atomic%s(%s%s)) : 0ul", chosen, suffix_of(call), element,
                  text_of(&values)));
}

void write_access(struct writer *w, LLVMValueRef call)
{
    struct compiler *c = w->c;
    const unsigned number = constant_operand(call, OBJECT);
    if (calls(call, "clgl.address") || calls(call, "clgl.size")) {
        define(w, call, address_or_size(w, number, calls(call, "clgl.size")));
        return;
    }
    const struct object *object = &w->kernel->objects[number];
    const bool is_load = calls(call, "clgl.load.");
    if (!is_load && (number == CONSTANTS_OBJECT || number == UNIFORMS_OBJECT))
        fail(c, call, "this may write to constant memory");
    const char *array = array_name(c, w->kernel, number), *index = index_text(w, call, object);
    if (holds_longs(object) && (bytes_of(call) != 8 || object->kind == OBJECT_PRIVATE))
        fail(c, call, "a local array with atomics of 64 bits may hold only long and ulong");
    const char *chosen = operand_text(w, call, CHOSEN);
    const bool is_certain = strcmp(chosen, "true") == 0;
    // A driver may load both sides of a `?:`, and the index means nothing in an array not chosen.
    if (is_load && !is_certain && object->kind != OBJECT_UNIFORMS)
        index = format(c, "(%s ? %s : 0u)", chosen, index);
    if (calls(call, "clgl.store.")) {
        write_line(w, "%s%s;", is_certain ? "" : format(c, "if (%s) ", chosen),
                   store(w, call, object, array, index));
    } else if (calls(call, "clgl.atomic.long.")) {
        write_long_atomic(w, call,
                          format(c, "%s%s[%s]", array, holds_longs(object) ? "" : "_longs", index),
                          chosen);
    } else if (calls(call, "clgl.atomic.Signed")) {
        write_signed_atomic(w, call, format(c, "%s[%s]", array, index), chosen);
    } else {
        const char *value = is_load ? load(w, call, object, array, index)
                                    : format(c, "atomic%s(%s[%s], %s)", suffix_of(call), array,
                                             index, values_text(w, call));
        const char *zero = value_text(w, LLVMConstNull(LLVMTypeOf(call)));
        define(w, call, is_certain ? value : format(c, "%s ? %s : %s", chosen, value, zero));
    }
}
