// Simplifies the flow graph: a branch with one outcome becomes a jump, a block joins its only
// predecessor, and an empty block is bypassed.
#include "ir/compiler/passes/cleanup.h"

// The one place that a branch or switch can go to; NULL if there are several.
static Block *only_outcome(const Inst *terminator) {
    if (terminator->op != OP_BRANCH && terminator->op != OP_SWITCH)
        return NULL;
    const Constant *selector = as_constant(inst_operand(terminator, 0));
    if (selector && terminator->op == OP_BRANCH)
        return terminator->blocks[!selector->bits];
    for (size_t i = 1; i < terminator->block_count; i++) {
        if (!selector && terminator->blocks[i] != terminator->blocks[0])
            return NULL;
        if (selector && value_same(inst_operand(terminator, i), &selector->value))
            return terminator->blocks[i];
    }
    return terminator->blocks[0];
}

static bool fold_branch(PassContext *context, Block *block) {
    Inst *terminator = block->last;
    Block *target = only_outcome(terminator);
    if (!target || !transforms(context, RULE_FOLD_BRANCH, terminator))
        return false;
    for (size_t i = 0; i < terminator->block_count; i++)
        if (terminator->blocks[i] != target)
            block_forget_pred(terminator->blocks[i], block);
    inst_erase(terminator);
    Builder at = builder_at_end(block);
    build_jump(&at, target);
    return true;
}

static bool absorb_successor(PassContext *context, Block *block) {
    Inst *jump = block->last;
    if (jump->op != OP_JUMP || jump->blocks[0]->preds.count != 1 ||
        !transforms(context, RULE_MERGE_BLOCKS, jump))
        return false;
    Block *next = jump->blocks[0];
    inst_erase(jump);
    FOR_EACH_INST_SAFE (inst, next) {
        if (inst->op == OP_PHI)
            inst_replace(inst, inst_operand(inst, 0));
        else
            inst_append(inst, block);
    }
    for (size_t i = 0; i < block->last->block_count; i++)
        block_rename_pred(block->last->blocks[i], next, block);
    block_erase(next);
    return true;
}

// A phi has one entry for each predecessor, so it cannot tell two edges from one block apart.
static bool phis_survive_bypass(const Block *empty, const Block *target) {
    for (size_t i = 0; i < empty->preds.count; i++) {
        FOR_EACH_PHI (phi, target) {
            const Value *direct = phi_value_from(phi, empty->preds.items[i]);
            if (!direct)
                break;
            if (!value_same(direct, phi_value_from(phi, empty)))
                return false;
        }
    }
    return true;
}

static void bypass_if_empty(PassContext *context, Block *block) {
    if (block->first->op != OP_JUMP || !block->preds.count)
        return;
    Block *target = block->first->blocks[0];
    bool survive =
        phis_survive_bypass(block, target) || fault_on(context, FAULT_BYPASS_MERGES_EDGES);
    if (target == block || !survive || !transforms(context, RULE_BYPASS_BLOCK, block->first))
        return;
    block_bypass(block);
}

bool simplify_control(PassContext *context, Function *function) {
    bool folded = false;
    FOR_EACH_BLOCK (block, function)
        folded |= fold_branch(context, block);
    if (folded)
        function_erase_unreachable(function);
    FOR_EACH_BLOCK (block, function)
        while (absorb_successor(context, block))
            continue;
    for (Block *block = function->first, *next; block; block = next) {
        next = block->next;
        bypass_if_empty(context, block);
    }
    // Bypassing both arms leaves a branch with one target.
    FOR_EACH_BLOCK (block, function)
        folded |= fold_branch(context, block);
    return folded;
}
