//     loop: %i = phi [0, %entry], [%n, %loop]        v0_next = 0u;
//           %n = add %i, 1                           while (FOREVER(1u)) {
//           br (%n == 9), %end, %loop          ->        uint v0 = v0_next, v1 = v0 + 1u;
//                                                        if (v1 == 9u) break;
//                                                        v0_next = v1;
//                                                    }
//
// A phi is assigned on each edge. One in a header has a second variable, as the old value may
// still be needed. Nothing returns early: the shader has work to do after the kernel.
#include "compiler/glsl/body.h"

#include "compiler/glsl/arithmetic.h"
#include "compiler/glsl/arrays.h"
#include "compiler/glsl/primitives.h"
#include "compiler/glsl/structure.h"
#include "compiler/ir/values.h"
#include "program/shader.h"

static void write_node(struct writer *w, const struct structure *s, const struct node *node);

static const char *phi_input(struct writer *w, const struct block *block, LLVMValueRef phi)
{
    return format(w->c, "%s%s", value_text(w, phi), block->loop == block ? "_next" : "");
}

static void write_instruction(struct writer *w, const struct block *block, LLVMValueRef instruction)
{
    w->at = instruction;
    if (LLVMIsAPHINode(instruction)) {
        declare(w, LLVMTypeOf(instruction), phi_input(w, block, instruction));
        if (block->loop == block)
            define(w, instruction, phi_input(w, block, instruction));
    } else if (w->kernel && calls(instruction, "clgl.")) {
        write_access(w, instruction);
    } else if (!write_primitive(w, instruction)) {
        write_arithmetic(w, instruction);
    }
}

static void write_edge(struct writer *w, const struct structure *s, const struct block *from,
                       const struct block *to)
{
    LLVMValueRef phi = LLVMGetFirstInstruction(to->ref);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        unsigned i = 0;
        while (LLVMGetIncomingBlock(phi, i) != from->ref)
            i++;
        write_line(w, "%s = %s;", phi_input(w, to, phi), operand_text(w, phi, i));
    }
    if (to->index <= from->index)
        return;
    const struct node *target = node_entered(s, to);
    if (!target->follows)
        write_node(w, s, target);
    if (target->has_flag)
        write_line(w, "go%u = true;", to->index);
    if (leaves_loop(from, to))
        write_line(w, "break;");
}

static bool is_empty_edge(const struct structure *s, const struct block *from,
                          const struct block *to)
{
    const struct node *target = node_entered(s, to);
    return !LLVMIsAPHINode(LLVMGetFirstInstruction(to->ref)) && !leaves_loop(from, to) &&
           (to->index <= from->index || (target->follows && !target->has_flag));
}

// NVIDIA takes !(a < b) for a >= b, which is wrong for NaN. It does so under `precise` too, and for
// an `if` that has only an `else`. It cannot through a choice of a uniform, which is never zero.
static const char *negation(struct writer *w, const char *condition)
{
    return LLVMIsAICmpInst(LLVMGetCondition(w->at))
               ? format(w->c, "!%s", condition)
               : format(w->c, "(%s ? 0u : WORK_DIM) != 0u", condition);
}

static void write_branch(struct writer *w, const struct structure *s, const struct block *block,
                         const char *condition)
{
    const struct block *yes = block->successors[0], *no = block->successors[1];
    const bool is_negated =
        !leaves_loop(block, yes) && (leaves_loop(block, no) || is_empty_edge(s, block, yes));
    const struct block *first = is_negated ? no : yes, *second = is_negated ? yes : no;
    const bool has_else = !leaves_loop(block, first) && !is_empty_edge(s, block, second);
    write_line(w, "if (%s) {", is_negated ? negation(w, condition) : condition);
    w->indent++;
    write_edge(w, s, block, first);
    if (has_else) {
        w->indent--;
        write_line(w, "} else {");
        w->indent++;
        write_edge(w, s, block, second);
    }
    w->indent--;
    write_line(w, "}");
    if (!has_else)
        write_edge(w, s, block, second);
}

static void write_block(struct writer *w, const struct structure *s, const struct block *block)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ref);
    for (LLVMValueRef i = LLVMGetFirstInstruction(block->ref); i != end;
         i = LLVMGetNextInstruction(i))
        write_instruction(w, block, i);
    w->at = end;
    if (block->successor_count == 2)
        write_branch(w, s, block, value_text(w, LLVMGetCondition(end)));
    else if (block->successor_count == 1)
        write_edge(w, s, block, block->successors[0]);
    else if (LLVMGetNumOperands(end))
        write_line(w, "result = %s;", operand_text(w, end, 0));
}

static bool is_entered_from(const struct block *block, const struct block *loop)
{
    for (unsigned i = 0; i < block->predecessor_count; i++)
        if (loop_holds(loop, block->predecessors[i]))
            return true;
    return false;
}

static void write_loop(struct writer *w, const struct structure *s, const struct block *header)
{
    w->uses |= KERNEL_LOOPS;
    write_line(w, "while (FOREVER(%uu)) {", header->index);
    w->indent++;
    write_node(w, s, &s->blocks[header->index]);
    w->indent--;
    write_line(w, "}");
    for (unsigned i = header->index; header->outer && i < s->flow.count; i++)
        if (!loop_holds(header->outer, s->flow.blocks[i]) &&
            is_entered_from(s->flow.blocks[i], header))
            write_line(w, "if (go%u) break;", i);
}

static void write_node(struct writer *w, const struct structure *s, const struct node *node)
{
    for (const struct node *follower = node->followers; follower; follower = follower->next)
        if (follower->has_flag)
            write_line(w, "bool go%u = false;", follower->block->index);
    if (node->is_loop)
        write_loop(w, s, node->block);
    else
        write_block(w, s, node->block);
    for (const struct node *follower = node->followers; follower; follower = follower->next) {
        if (follower->is_guarded)
            write_line(w, "if (go%u) {", follower->block->index);
        w->indent += follower->is_guarded;
        write_node(w, s, follower);
        w->indent -= follower->is_guarded;
        if (follower->is_guarded)
            write_line(w, "}");
    }
}

const char *write_body(struct writer *w, LLVMValueRef function)
{
    const struct structure s = find_structure(w->c, function);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    w->indent = 1;
    write_node(w, &s, &s.blocks[0]);
    if (LLVMGetTypeKind(result) != LLVMVoidTypeKind) {
        declare(w, result, "result");
        write_line(w, "return result;");
    }
    return format(w->c, "{\n%s%s}\n", text_of(&w->variables), text_of(&w->body));
}
