// A function's control flow: the order of its blocks, their dominators, and its loops.
#ifndef CLGL_COMPILER_IR_FLOW_H
#define CLGL_COMPILER_IR_FLOW_H

#include "compiler/ir/compiler.h"

struct block {
    LLVMBasicBlockRef ref;
    unsigned index; // in reverse postorder, so only an edge to a loop's header goes back
    struct block **successors, **predecessors;
    unsigned successor_count, predecessor_count;
    struct block *dominator; // the nearest; NULL for the entry
    // A loop is known by its header, which lies in it.
    struct block *loop;  // the innermost that holds this block, or NULL
    struct block *outer; // of a header: the loop round its own, or NULL
};

struct flow {
    struct block **blocks; // those that can be reached, by index
    unsigned count;
};

// Fails if a loop has more than one entry.
struct flow find_flow(struct compiler *c, LLVMValueRef function);

// Unlike find_flow, it takes any function.
unsigned count_loops(struct compiler *c, LLVMValueRef function);

// NULL stands for the whole function.
bool loop_holds(const struct block *loop, const struct block *block);

#endif
