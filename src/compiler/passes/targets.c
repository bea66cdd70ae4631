//     p = a + i;         // into a, an offset, in steps of 4
//     q = c ? p : b;     // into a or b, so an address
//     r = *table;        // into anything whose address was ever taken as a number
//
// What is known of a pointer only grows, so going round until nothing changes ends.
#include "compiler/passes/targets.h"

#include "compiler/ir/values.h"
#include "program/shader.h"

struct search {
    struct compiler *c;
    struct kernel *kernel;
    struct map pointers;
    bool *escaped; // by object
    bool changed;
};

int first_target(const struct kernel *kernel, const struct pointer *pointer)
{
    for (unsigned i = 0; i < kernel->object_count; i++)
        if (pointer->targets[i])
            return (int)i;
    return -1;
}

// A variable or an argument: where pointers start from.
struct root {
    LLVMValueRef value;
    unsigned object;
    uint32_t start;
    struct root *next;
};

static unsigned add_object(struct search *s, LLVMValueRef at, struct object object)
{
    if (s->kernel->object_count == MAX_OBJECTS)
        fail(s->c, at, "the kernel has over %d arrays", MAX_OBJECTS);
    s->kernel->objects[s->kernel->object_count] = object;
    return s->kernel->object_count++;
}

static unsigned add_variable(struct search *s, LLVMValueRef at, enum object_kind kind,
                             uint64_t bytes)
{
    if (bytes >= ADDRESS_STEP)
        fail(s->c, at, "a %s variable takes %llu bytes, and must take under %d",
             kind == OBJECT_LOCAL ? "local" : "private", (unsigned long long)bytes, ADDRESS_STEP);
    return add_object(s, at, (struct object){.kind = kind, .bytes = (uint32_t)bytes});
}

static struct root arg_root(struct search *s, unsigned index)
{
    const struct kernel_code *code = s->kernel->code;
    const uint32_t kind = code->args[index].kind;
    if (kind == ARG_VALUE)
        return (struct root){.object = UNIFORMS_OBJECT, .start = 16 * shader_slot(code, index)};
    const struct object object = {.kind = kind == ARG_LOCAL     ? OBJECT_LOCAL_ARG
                                          : kind == ARG_SAMPLER ? OBJECT_SAMPLER
                                                                : OBJECT_BUFFER,
                                  .arg = index};
    return (struct root){.object = add_object(s, s->kernel->function, object)};
}

static struct root variable_root(struct search *s, const struct map *constants, LLVMValueRef value,
                                 LLVMValueRef user)
{
    LLVMTargetDataRef layout = s->c->layout;
    if (LLVMIsAAllocaInst(value)) {
        const uint64_t each = LLVMABISizeOfType(layout, LLVMGetAllocatedType(value));
        return (struct root){
            .object = add_variable(s, user, OBJECT_PRIVATE, each * constant_operand(value, 0))};
    }
    const uint32_t *offset = map_get(constants, value);
    if (offset)
        return (struct root){.object = CONSTANTS_OBJECT, .start = *offset};
    if (LLVMIsDeclaration(value))
        fail(s->c, user, "the variable '%s' is not defined", name_of(value));
    if (space_of(value) != SPACE_LOCAL)
        fail(s->c, user, "'%s' is at program scope, so it must be constant", name_of(value));
    const uint64_t bytes = LLVMABISizeOfType(layout, LLVMGlobalGetValueType(value));
    return (struct root){.object = add_variable(s, user, OBJECT_LOCAL, bytes)};
}

static struct root *find_roots(struct search *s, const struct map *constants, LLVMValueRef *all)
{
    struct root *roots = NULL;
    struct map seen = {0};
    const struct kernel_code *code = s->kernel->code;
    for (unsigned i = 0; i < code->arg_count; i++) {
        LLVMValueRef param = LLVMGetParam(s->kernel->function, i);
        if (!is_pointer(param) || code->args[i].image_type)
            continue;
        struct root *root = allocate(s->c, 1, sizeof *root);
        *root = arg_root(s, i);
        root->value = param;
        root->next = roots;
        roots = root;
    }
    for (; *all; all++)
        for (int i = 0; i < LLVMGetNumOperands(*all); i++) {
            LLVMValueRef value = LLVMGetOperand(*all, (unsigned)i);
            if ((!LLVMIsAAllocaInst(value) && !LLVMIsAGlobalVariable(value)) ||
                map_get(&seen, value))
                continue;
            struct root *root = allocate(s->c, 1, sizeof *root);
            *root = variable_root(s, constants, value, *all);
            root->value = value;
            root->next = roots;
            roots = root;
            map_put(s->c, &seen, value, root);
        }
    return roots;
}

static struct pointer *pointer_of(struct search *s, LLVMValueRef value)
{
    struct pointer *pointer = map_get(&s->pointers, value);
    if (!pointer) {
        pointer = allocate(s->c, 1, sizeof *pointer);
        pointer->targets = allocate(s->c, s->kernel->object_count, sizeof *pointer->targets);
        pointer->is_address = LLVMIsAConstantPointerNull(value);
        pointer->unit = 16;
        map_put(s->c, &s->pointers, value, pointer);
    }
    return pointer;
}

static void set_flag(struct search *s, bool *flag, bool value)
{
    s->changed |= value && !*flag;
    *flag |= value;
}

static void limit_unit(struct search *s, struct pointer *pointer, uint32_t step)
{
    const unsigned unit = alignment_of(step, pointer->unit);
    s->changed |= unit != pointer->unit;
    pointer->unit = unit;
}

static void inherit(struct search *s, struct pointer *to, LLVMValueRef value)
{
    const struct pointer *from = pointer_of(s, value);
    unsigned count = 0;
    for (unsigned i = 0; i < s->kernel->object_count; i++) {
        set_flag(s, &to->targets[i], from->targets[i]);
        count += to->targets[i];
    }
    set_flag(s, &to->is_address, from->is_address || count > 1);
    limit_unit(s, to, from->unit);
}

// A buffer may hold addresses that an earlier kernel stored, so buffers need not escape here.
static bool may_hold(const struct search *s, unsigned object, unsigned space)
{
    switch (s->kernel->objects[object].kind) {
    case OBJECT_BUFFER:
        return space != SPACE_PRIVATE && space != SPACE_LOCAL &&
               (space != SPACE_GLOBAL ||
                s->kernel->code->args[s->kernel->objects[object].arg].kind == ARG_GLOBAL);
    case OBJECT_LOCAL_ARG:
    case OBJECT_LOCAL:
        return space == SPACE_LOCAL && s->escaped[object];
    case OBJECT_PRIVATE:
        return space == SPACE_PRIVATE && s->escaped[object];
    case OBJECT_CONSTANTS:
        return space != SPACE_PRIVATE && space != SPACE_LOCAL && space != SPACE_GLOBAL &&
               s->escaped[object];
    default:
        return false;
    }
}

static void follow(struct search *s, LLVMValueRef instruction)
{
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        if (!is_pointer(operand))
            continue;
        const struct pointer *from = pointer_of(s, operand);
        for (unsigned o = 0; opcode == LLVMPtrToInt && o < s->kernel->object_count; o++)
            set_flag(s, &s->escaped[o], from->targets[o]);
        if (is_pointer(instruction))
            inherit(s, pointer_of(s, instruction), operand);
    }
    if (opcode == LLVMGetElementPtr && is_pointer(instruction)) {
        const struct steps sum = steps_of(s->c, instruction);
        limit_unit(s, pointer_of(s, instruction), sum.constant);
        for (unsigned i = 0; i < sum.count; i++)
            limit_unit(s, pointer_of(s, instruction), sum.steps[i].stride);
    } else if (opcode == LLVMIntToPtr && is_pointer(instruction)) {
        struct pointer *pointer = pointer_of(s, instruction);
        set_flag(s, &pointer->is_address, true);
        limit_unit(s, pointer, 1);
        for (unsigned o = 0; o < s->kernel->object_count; o++)
            set_flag(s, &pointer->targets[o], may_hold(s, o, space_of(instruction)));
    }
}

struct map find_targets(struct compiler *c, struct kernel *kernel, const struct map *constants)
{
    struct search s = {.c = c, .kernel = kernel};
    kernel->objects = allocate(c, MAX_OBJECTS, sizeof *kernel->objects);
    add_object(&s, NULL, (struct object){.kind = OBJECT_CONSTANTS});
    add_object(&s, NULL, (struct object){.kind = OBJECT_UNIFORMS});
    LLVMValueRef *all = instructions(c, kernel->function);
    for (const struct root *root = find_roots(&s, constants, all); root; root = root->next) {
        struct pointer *pointer = pointer_of(&s, root->value);
        pointer->targets[root->object] = true;
        pointer->start = root->start;
        if (kernel->objects[root->object].kind == OBJECT_SAMPLER)
            pointer->unit = 1;
    }
    s.escaped = allocate(c, kernel->object_count, sizeof *s.escaped);
    s.escaped[CONSTANTS_OBJECT] = constants->count > 0; // one may point to another
    do {
        s.changed = false;
        for (LLVMValueRef *i = all; *i; i++)
            follow(&s, *i);
    } while (s.changed);
    return s.pointers;
}
