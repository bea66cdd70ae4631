// Arranges a function's blocks as a tree of ifs and loops, as GLSL has no goto.
#ifndef CLGL_COMPILER_GLSL_STRUCTURE_H
#define CLGL_COMPILER_GLSL_STRUCTURE_H

#include "compiler/ir/flow.h"

// A block, or a whole loop. It is written either inside the one branch that leads to it, or as a
// follower: after all the rest of its parent.
struct node {
    const struct block *block; // of a loop: its header
    bool is_loop;
    struct node *parent; // NULL for the function's entry, and for a header within its loop
    bool follows;
    struct node *followers, *next; // in their order
    bool is_guarded;               // some paths pass over it, so it is written under its flag
    bool has_flag;                 // the jumps to it set one
};

struct structure {
    struct flow flow;
    struct node *blocks, *loops; // by the index of the block
};

// The function must have no switch, and its loops the form that loop-simplify gives.
struct structure find_structure(struct compiler *c, LLVMValueRef function);

// What a jump forward to the block arrives at.
struct node *node_entered(const struct structure *s, const struct block *block);

bool leaves_loop(const struct block *from, const struct block *to);

#endif
