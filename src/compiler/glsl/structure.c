//     A: if (a) goto C;          A; bool go_C = false;
//     B: if (b) goto D;    ->    if (a) { go_C = true; } else { B; if (!b) go_C = true; }
//     C: ...                     if (go_C) { C; }
//     D: ...                     D;
//
// As in Ramsey's "Beyond Relooper", a block that several branches lead to follows its dominator.
// A jump forward just runs off the end of its `if`, and the followers on its way test their flags.
// A loop's exits follow the loop. So each block is written once, and work-items that part meet
// again as early as they can, which a barrier needs.
#include "compiler/glsl/structure.h"

// GLSL compilers take minutes over deep nests. Below this many ifs, blocks are written in a row.
enum {
    MAX_DEPTH = 8
};

static bool is_header(const struct block *block)
{
    return block->loop == block;
}

// The loop that a jump forward to the block ends in.
static const struct block *region_of(const struct block *block)
{
    return is_header(block) ? block->outer : block->loop;
}

struct node *node_entered(const struct structure *s, const struct block *block)
{
    return &(is_header(block) ? s->loops : s->blocks)[block->index];
}

// The block itself, or the inner loop that holds it.
static struct node *node_within(const struct structure *s, const struct block *region,
                                const struct block *block)
{
    if (block->loop == region)
        return &s->blocks[block->index];
    const struct block *loop = block->loop;
    while (loop->outer != region)
        loop = loop->outer;
    return &s->loops[loop->index];
}

bool leaves_loop(const struct block *from, const struct block *to)
{
    return !loop_holds(from->loop, to);
}

static void find_parent(const struct structure *s, const struct block *block)
{
    unsigned entries = 0;
    for (unsigned i = 0; i < block->predecessor_count; i++)
        entries += block->predecessors[i]->index < block->index;
    struct node *node = node_entered(s, block);
    node->parent = node_within(s, region_of(block), block->dominator);
    node->follows = node->parent->is_loop || entries > 1;
}

// Guards the followers between a node's end and the target, which is NULL for the region's end.
static void pass_over(const struct node *node, const struct node *target)
{
    for (struct node *follower = node->followers;; node = node->parent) {
        for (; follower; follower = follower->next) {
            if (follower == target)
                return;
            follower->is_guarded = follower->has_flag = true;
        }
        if (!node->parent)
            return;
        follower = node->follows ? node->next : node->parent->followers;
    }
}

static void find_guards(const struct structure *s, const struct block *from)
{
    if (!from->successor_count)
        pass_over(&s->blocks[from->index], NULL);
    for (unsigned i = 0; i < from->successor_count; i++) {
        const struct block *to = from->successors[i];
        struct node *target = node_entered(s, to);
        if (to->index <= from->index)
            pass_over(&s->blocks[from->index], NULL);
        else if (target->follows)
            pass_over(node_within(s, region_of(to), from), target);
        if (from->loop && !loop_holds(from->loop->outer, to)) // it must break more than once
            target->has_flag = true;
    }
}

static void arrange_followers(const struct structure *s)
{
    for (unsigned i = 0; i < s->flow.count; i++) {
        s->blocks[i].followers = s->loops[i].followers = NULL;
        struct node *node = node_entered(s, s->flow.blocks[i]);
        node->is_guarded = node->has_flag = false;
    }
    for (unsigned i = s->flow.count; i-- > 0;) {
        struct node *node = node_entered(s, s->flow.blocks[i]);
        if (node->follows) {
            node->next = node->parent->followers;
            node->parent->followers = node;
        }
    }
    for (unsigned i = 0; i < s->flow.count; i++)
        find_guards(s, s->flow.blocks[i]);
}

// `if (c) break;` needs no else.
static bool is_inside_if(const struct node *node)
{
    if (node->follows)
        return node->is_guarded;
    const struct block *from = node->parent->block;
    return from->successor_count == 2 && !leaves_loop(from, from->successors[0]) &&
           !leaves_loop(from, from->successors[1]);
}

static bool is_leaf(const struct node *node)
{
    const struct block *block = node->block;
    for (unsigned i = 0; i < block->successor_count; i++)
        if (block->successors[i]->dominator == block)
            return false;
    return !node->is_loop && !node->follows && !node->followers;
}

// What lies under a node at the greatest depth comes to follow that node, except for the leaves.
static void flatten(struct compiler *c, const struct structure *s)
{
    struct level {
        unsigned depth;
        struct node *deepest;
    } *levels = allocate(c, s->flow.count, sizeof *levels);
    for (unsigned i = 1; i < s->flow.count; i++) {
        struct node *node = node_entered(s, s->flow.blocks[i]);
        if (node->parent->parent) // each loop's body starts anew
            levels[i] = levels[node->parent->block->index];
        if (!levels[i].deepest) {
            levels[i].depth += is_inside_if(node);
            levels[i].deepest = levels[i].depth == MAX_DEPTH ? node : NULL;
        } else if (!is_leaf(node)) {
            node->parent = levels[i].deepest;
            node->follows = true;
        }
    }
}

struct structure find_structure(struct compiler *c, LLVMValueRef function)
{
    struct structure s = {.flow = find_flow(c, function)};
    s.blocks = allocate(c, s.flow.count, sizeof *s.blocks);
    s.loops = allocate(c, s.flow.count, sizeof *s.loops);
    for (unsigned i = 0; i < s.flow.count; i++) {
        const struct block *block = s.flow.blocks[i];
        s.blocks[i].block = s.loops[i].block = block;
        s.loops[i].is_loop = true;
        if (i)
            find_parent(&s, block);
        for (unsigned n = 0; n < block->successor_count; n++)
            if (n > 1 || (block->successors[n]->index <= i && block->successors[n] != block->loop))
                fail(c, LLVMGetBasicBlockTerminator(block->ref), "this jump is not supported");
    }
    arrange_followers(&s);
    flatten(c, &s);
    arrange_followers(&s);
    return s;
}
