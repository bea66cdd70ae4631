//     13 loops, each in the last    ->    k.cl:20: error: 'k' is too deeply nested for a GLSL ...
//
// The time of a GLSL compiler grows faster than the shader. NVIDIA's and Mesa 22's double with
// each loop in a nest.
#include "compiler/passes/limits.h"

#include "compiler/ir/flow.h"
#include "compiler/ir/values.h"

static void check_count(struct compiler *c, LLVMValueRef function, size_t count, size_t most,
                        const char *things)
{
    if (count > most)
        fail(c, function,
             "'%s' is too large for a GLSL compiler: with its calls inlined it has %zu %s, and the "
             "limit is %zu; split it into several kernels",
             source_name(c, function), count, things, most);
}

static void check_size(struct compiler *c, LLVMValueRef function, size_t slack)
{
    size_t count = 0, accesses = 0, branches = 0;
    for (LLVMValueRef *i = instructions(c, function); *i; i++) {
        count++;
        accesses += calls(*i, "clgl.");
        branches += LLVMIsABranchInst(*i) && LLVMIsConditional(*i);
    }
    check_count(c, function, count, slack * MAX_INSTRUCTIONS, "instructions");
    check_count(c, function, count_loops(c, function), slack * MAX_LOOPS, "loops");
    check_count(c, function, accesses, slack * MAX_ACCESSES, "accesses to memory");
    check_count(c, function, branches, slack * MAX_BRANCHES, "branches");
}

// The optimiser may yet halve it.
void check_before_optimizing(struct compiler *c, LLVMValueRef function)
{
    check_size(c, function, 2);
}

void check_before_writing(struct compiler *c, LLVMValueRef function)
{
    check_size(c, function, 1);
    const struct flow flow = find_flow(c, function);
    size_t weight = 0;
    for (unsigned i = 0; i < flow.count; i++) {
        LLVMValueRef first = LLVMGetFirstInstruction(flow.blocks[i]->ref);
        unsigned depth = 0;
        for (const struct block *loop = flow.blocks[i]->loop; loop; loop = loop->outer)
            depth++;
        if (depth > MAX_LOOP_DEPTH)
            fail(c, first,
                 "'%s' is too deeply nested for a GLSL compiler: it has over %d loops inside each "
                 "other",
                 source_name(c, function), MAX_LOOP_DEPTH);
        for (LLVMValueRef each = first; each; each = LLVMGetNextInstruction(each))
            weight += (size_t)1 << depth;
        if (weight > MAX_WEIGHT)
            fail(c, first,
                 "'%s' is too deeply nested for a GLSL compiler: it has too much code for %u loops "
                 "inside each other",
                 source_name(c, function), depth);
    }
}
