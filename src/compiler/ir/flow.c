#include "compiler/ir/flow.h"

#include "compiler/ir/map.h"

// Puts the block, and what it leads to, before *first.
static struct block *visit(struct compiler *c, struct map *seen, LLVMBasicBlockRef ref,
                           struct block ***first)
{
    struct block *block = map_get(seen, ref);
    if (block)
        return block;
    block = allocate(c, 1, sizeof *block);
    map_put(c, seen, ref, block);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(ref);
    block->ref = ref;
    block->successor_count = LLVMGetNumSuccessors(end);
    block->successors = allocate(c, block->successor_count, sizeof *block->successors);
    for (unsigned i = block->successor_count; i-- > 0;) {
        block->successors[i] = visit(c, seen, LLVMGetSuccessor(end, i), first);
        block->successors[i]->predecessor_count++;
    }
    *--*first = block;
    return block;
}

static void find_predecessors(struct compiler *c, struct flow flow)
{
    for (unsigned i = 0; i < flow.count; i++) {
        struct block *block = flow.blocks[i];
        block->index = i;
        block->predecessors = allocate(c, block->predecessor_count, sizeof *block->predecessors);
        block->predecessor_count = 0;
    }
    for (unsigned i = 0; i < flow.count; i++)
        for (unsigned s = 0; s < flow.blocks[i]->successor_count; s++) {
            struct block *next = flow.blocks[i]->successors[s];
            next->predecessors[next->predecessor_count++] = flow.blocks[i];
        }
}

static struct block *common_dominator(struct block *a, struct block *b)
{
    while (a != b)
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    return a;
}

// In a reducible graph the back edges change no dominator, so one round is enough.
static void find_dominator(struct block *block)
{
    for (unsigned i = 0; i < block->predecessor_count; i++) {
        struct block *from = block->predecessors[i];
        if (from->index < block->index)
            block->dominator = block->dominator ? common_dominator(block->dominator, from) : from;
    }
}

static void add_to_loop(struct block *header, struct block *block)
{
    if (block->loop == header)
        return;
    block->loop = header;
    for (unsigned i = 0; i < block->predecessor_count; i++)
        add_to_loop(header, block->predecessors[i]);
}

// Outer loops come first, so an inner one then takes its blocks from them.
static void find_loop(struct compiler *c, struct block *header)
{
    for (unsigned i = 0; i < header->predecessor_count; i++) {
        struct block *latch = header->predecessors[i];
        if (latch->index < header->index)
            continue;
        if (common_dominator(header, latch) != header)
            fail(c, LLVMGetBasicBlockTerminator(latch->ref),
                 "irreducible control flow: a jump enters this loop in its middle");
        if (header->loop != header) {
            header->outer = header->loop;
            header->loop = header;
        }
        add_to_loop(header, latch);
    }
}

static struct flow order_blocks(struct compiler *c, LLVMValueRef function)
{
    const unsigned most = LLVMCountBasicBlocks(function);
    struct block **end = (struct block **)allocate(c, most, sizeof *end) + most;
    struct flow flow = {.blocks = end};
    struct map seen = {0};
    visit(c, &seen, LLVMGetEntryBasicBlock(function), &flow.blocks);
    flow.count = (unsigned)(end - flow.blocks);
    find_predecessors(c, flow);
    return flow;
}

unsigned count_loops(struct compiler *c, LLVMValueRef function)
{
    const struct flow flow = order_blocks(c, function);
    unsigned count = 0;
    // A block's predecessors are in order, so the last tells whether any comes after it.
    for (unsigned i = 1; i < flow.count; i++)
        count += flow.blocks[i]->predecessors[flow.blocks[i]->predecessor_count - 1]->index >= i;
    return count;
}

struct flow find_flow(struct compiler *c, LLVMValueRef function)
{
    const struct flow flow = order_blocks(c, function);
    for (unsigned i = 0; i < flow.count; i++)
        find_dominator(flow.blocks[i]);
    for (unsigned i = 0; i < flow.count; i++)
        find_loop(c, flow.blocks[i]);
    return flow;
}

bool loop_holds(const struct block *loop, const struct block *block)
{
    const struct block *inner = block->loop;
    while (inner && inner != loop)
        inner = inner->outer;
    return inner == loop;
}
