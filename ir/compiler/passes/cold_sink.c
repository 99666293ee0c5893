// The IR half of cycle-sink: it puts back what licm has taken out of a loop for no gain. A select
// or a division must go before selection, which turns it into branches or ties it to physical
// registers. Loads, and values that need several copies, are left to the machine half.
#include "ir/compiler/analysis/frequency.h"
#include "ir/compiler/passes/pass.h"
#include "ir/core/edit/edit.h"

static bool has_several_results(const Inst *inst) {
    return inst->op == OP_FREEZE || inst->op == OP_FMULADD || (inst->flags & FAST_MATH_FLAGS);
}

// In a loop, an instruction with several possible results could choose another on each trip.
static bool may_be_repeated(const Inst *inst) {
    return !opcode_has(inst->op, TRAIT_PINNED | TRAIT_READS | TRAIT_WRITES) &&
           !has_several_results(inst);
}

// The deepest block that dominates all uses; NULL if there is none.
static Block *block_above_uses(const Cfg *cfg, const Inst *inst) {
    uint32_t node = NO_NODE;
    FOR_EACH_USE (use, &inst->value) {
        uint32_t user = use_block(use)->id;
        node = node == NO_NODE ? user : dom_common(cfg->dominators, node, user);
        if (node == inst->block->id)
            break;
    }
    return node == NO_NODE ? NULL : cfg->blocks[node];
}

// Comparing costs a branch or a select no more than testing the outcome does.
static bool is_free_at_its_user(const Inst *inst) {
    const Use *use = inst->value.uses;
    return inst->op == OP_ICMP && !use->next && use == use->user->operands &&
           (use->user->op == OP_BRANCH || use->user->op == OP_SELECT);
}

static void try_sinking(PassContext *context, const Cfg *cfg, const double *frequencies,
                        Inst *inst) {
    Block *block = block_above_uses(cfg, inst);
    const Loop *loop = block ? block_loop(cfg, block) : NULL;
    if (!loop || loop_has_block(cfg, loop, inst->block))
        return;
    uint32_t home = inst->block->id;
    if (is_free_at_its_user(inst)) {
        if (transforms(context, RULE_SINK_COMPARISON, inst))
            inst_insert_before(inst, inst->value.uses->user);
    } else if (wary_frequency(cfg->forest, frequencies, block->id, home) < frequencies[home] &&
               transforms(context, RULE_SINK_TO_COLD_BLOCK, inst)) {
        inst_insert_before(inst, block_insertion_point(block));
    }
}

// Uses are met before their definitions, so a whole chain follows its last link.
void run_cold_sink(PassContext *context, Function *function) {
    const Cfg *cfg = cfg_with_loops(context->scratch, function);
    const NodeList *order = &cfg->graph->order;
    size_t blocks = 0;
    FOR_EACH_BLOCK (block, function)
        blocks++;
    // Without clean-up there may be unreachable users, which have no place in the dominator tree.
    if (!cfg->forest->loop_count || order->count != blocks)
        return;
    const double *frequencies = estimate_frequencies(context->scratch, cfg->forest);
    for (size_t i = order->count; i-- > 0;)
        for (Inst *inst = cfg_block(cfg, order, i)->last, *prev; inst; inst = prev) {
            prev = inst->prev;
            if (may_be_repeated(inst))
                try_sinking(context, cfg, frequencies, inst);
        }
}
