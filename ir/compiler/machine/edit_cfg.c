// Blocks and edges. Whatever changes an edge drops the function's cached analysis.
#include "ir/compiler/machine/edit.h"

#include <assert.h>

static void link_after(MBlock *block, MBlock *prev) {
    MFunction *function = block->function;
    block->prev = prev;
    block->next = prev ? prev->next : NULL;
    *(block->prev ? &block->prev->next : &function->first) = block;
    *(block->next ? &block->next->prev : &function->last) = block;
}

MBlock *mblock_new(MFunction *function, const char *name) {
    MBlock *block = NEW(function->arena, MBlock);
    block->name = name;
    block->id = function->block_id_limit++;
    block->function = function;
    link_after(block, function->last);
    function->cfg = NULL;
    return block;
}

// Takes the block out of the function's list, and changes nothing else.
static void mblock_unlink(MBlock *block) {
    MFunction *function = block->function;
    *(block->prev ? &block->prev->next : &function->first) = block->next;
    *(block->next ? &block->next->prev : &function->last) = block->prev;
    block->prev = block->next = NULL;
}

void mblock_move_after(MBlock *block, MBlock *position) {
    mblock_unlink(block);
    link_after(block, position);
}

static void add_edge(MBlock *from, MBlock *to, uint64_t weight) {
    Arena *arena = from->function->arena;
    if (!to->preds.count || VEC_LAST(&to->preds) != from) {
        VEC_PUSH(arena, &to->preds, from);
        VEC_PUSH(arena, &from->succs, (MEdge){.to = to});
    }
    MEdge *edge = &VEC_LAST(&from->succs);
    while (edge->to != to)
        edge--;
    weight += edge->weight;
    edge->weight = weight > UINT32_MAX ? UINT32_MAX : (uint32_t)weight;
}

void mir_update_cfg(MFunction *function) {
    assert(function->form != MIR_LAID_OUT);
    function->cfg = NULL;
    FOR_EACH_MBLOCK (block, function)
        block->succs.count = block->preds.count = 0;
    FOR_EACH_MBLOCK (block, function)
        for (MInst *inst = mblock_first_terminator(block); inst; inst = inst->next)
            FOR_EACH_OPERAND (operand, inst)
                if (operand->kind == OPERAND_BLOCK)
                    add_edge(block, operand->block, (uint64_t)operand->value);
}

// Erases the blocks that the entry does not reach. Says whether there were any.
static bool erase_unreachable(MFunction *function) {
    bool *reached = NEW_ARRAY(function->arena, bool, function->block_id_limit);
    MBlock **stack = NEW_ARRAY(function->arena, MBlock *, function->block_id_limit);
    size_t depth = 0;
    stack[depth++] = function->first;
    reached[function->first->id] = true;
    while (depth) {
        const MBlock *block = stack[--depth];
        for (size_t i = 0; i < block->succs.count; i++) {
            MBlock *succ = block->succs.items[i].to;
            if (!reached[succ->id])
                stack[depth++] = succ;
            reached[succ->id] = true;
        }
    }
    bool erased = false;
    for (MBlock *block = function->first, *next; block; block = next) {
        next = block->next;
        if (reached[block->id])
            continue;
        while (block->first)
            minst_erase(block->first);
        mblock_unlink(block);
        erased = true;
    }
    return erased;
}

static void move_entry(MInst *phi, size_t to, size_t from) {
    phi->operands[1 + 2 * to] = phi->operands[1 + 2 * from];
    phi->operands[2 + 2 * to] = phi->operands[2 + 2 * from];
}

void mir_prune_cfg(MFunction *function) {
    mir_update_cfg(function);
    if (erase_unreachable(function))
        mir_update_cfg(function);
    const MBlock **leads_to = NEW_ARRAY(function->arena, const MBlock *, function->block_id_limit);
    FOR_EACH_MBLOCK (block, function) {
        for (size_t i = 0; i < block->preds.count; i++)
            leads_to[block->preds.items[i]->id] = block;
        FOR_EACH_MPHI (phi, block) {
            uint32_t kept = 0;
            for (size_t i = 0; i < mphi_count(phi); i++)
                if (leads_to[mphi_pred(phi, i)->id] == block)
                    move_entry(phi, kept++, i);
            phi->operand_count = 1 + 2 * kept;
        }
    }
}

// An empty block that jumps to `to`, and is not yet among its predecessors.
static MBlock *new_forwarder(MBlock *to, const char *name) {
    MFunction *function = to->function;
    MBlock *block = mblock_new(function, name);
    block->live_in = to->live_in;
    minst_append(MINST(function, MOP_JUMP, mo_block(to, 0)), block);
    VEC_PUSH(function->arena, &block->succs, (MEdge){.to = to});
    return block;
}

// Leaves the predecessors of `old_target` to the caller.
static void redirect(MBlock *from, const MBlock *old_target, MBlock *new_target) {
    for (MInst *inst = mblock_first_terminator(from); inst; inst = inst->next)
        FOR_EACH_OPERAND (operand, inst)
            if (operand->kind == OPERAND_BLOCK && operand->block == old_target)
                operand->block = new_target;
    for (size_t i = 0; i < from->succs.count; i++)
        if (from->succs.items[i].to == old_target)
            from->succs.items[i].to = new_target;
    VEC_PUSH(from->function->arena, &new_target->preds, from);
}

MBlock *medge_split(MBlock *from, MBlock *to) {
    MBlock *middle = new_forwarder(to, "edge");
    mblock_move_after(middle, from);
    redirect(from, to, middle);
    for (size_t i = 0; i < to->preds.count; i++)
        if (to->preds.items[i] == from)
            to->preds.items[i] = middle;
    FOR_EACH_MPHI (phi, to)
        mphi_value_from(phi, from)[1].block = middle;
    return middle;
}

static bool leads_to(const MBlock *from, const MBlock *to) {
    for (size_t i = 0; i < from->succs.count; i++)
        if (from->succs.items[i].to == to)
            return true;
    return false;
}

// Replaces the entries for the blocks that now lead to `middle` by one entry for `middle`.
static void split_phi(MInst *phi, MBlock *middle) {
    MFunction *function = middle->function;
    MInst *merge = MINST(function, MOP_PHI, mo_def(NO_REG));
    uint32_t kept = 0;
    bool same = true;
    for (size_t i = 0; i < mphi_count(phi); i++) {
        if (!leads_to(mphi_pred(phi, i), middle)) {
            move_entry(phi, kept++, i);
            continue;
        }
        mphi_add(function, merge, mphi_value(phi, i)->reg, mphi_pred(phi, i));
        same &= mphi_value(phi, i)->reg == mphi_value(merge, 0)->reg;
    }
    phi->operand_count = 1 + 2 * kept;
    Reg value = mphi_value(merge, 0)->reg;
    if (!same) {
        value = vreg_new(function, vreg_info(function, value)->class);
        merge->operands[0].reg = value;
        minst_insert_before(merge, middle->last);
    }
    mphi_add(function, phi, value, middle);
}

MBlock *mblock_split_preds(MBlock *block, MBlock *const *preds, size_t count) {
    MBlock *middle = new_forwarder(block, "preheader");
    mblock_move_after(middle, block->prev);
    for (size_t i = 0; i < count; i++)
        redirect(preds[i], block, middle);
    size_t kept = 0;
    for (size_t i = 0; i < block->preds.count; i++)
        if (leads_to(block->preds.items[i], block))
            block->preds.items[kept++] = block->preds.items[i];
    block->preds.count = kept;
    VEC_PUSH(block->function->arena, &block->preds, middle);
    FOR_EACH_MPHI (phi, block)
        split_phi(phi, middle);
    return middle;
}
