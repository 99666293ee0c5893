// Machine sinking: an instruction moves past a branch into the one successor under which all its
// users lie. Blocks are visited in reverse postorder, so it goes on from there if it can.
#include "ir/compiler/machine/edit.h"
#include "ir/compiler/machine/motion/legality.h"
#include "ir/compiler/machine/motion/motion.h"
#include "ir/compiler/machine/motion/uses.h"
#include "ir/compiler/machine/print.h"

typedef struct Sinker {
    PassContext *context;
    const MCfg *cfg;
    Uses uses;
    Memory memory;
    MInstVec later; // the writers after the instruction at hand, in its block
} Sinker;

static bool dominates_uses(const Sinker *s, const MBlock *block, const MUse *use) {
    bool ignores_edges = fault_on(s->context, FAULT_SINK_TO_PHI_BLOCK);
    for (; use; use = use->next)
        if (!mblock_dominates(s->cfg, block, ignores_edges ? use->user->block : muse_block(use)))
            return false;
    return true;
}

// A successor that only this block leads to, which rules out loop headers; or NULL.
static MBlock *successor_with_uses(const Sinker *s, const MInst *inst) {
    const MBlock *block = inst->block;
    const MUse *first = uses_of(&s->uses, minst_result(inst)).first;
    for (size_t i = 0; first && i < block->succs.count; i++) {
        MBlock *succ = block->succs.items[i].to;
        bool is_join = succ->preds.count > 1 && !fault_on(s->context, FAULT_SINK_TO_PHI_BLOCK);
        if (!is_join && dominates_uses(s, succ, first))
            return succ;
    }
    return NULL;
}

static bool is_used_in_own_block(const Sinker *s, const MInst *inst) {
    for (const MUse *use = uses_of(&s->uses, minst_result(inst)).first; use; use = use->next)
        if (use->user->block == inst->block)
            return true;
    return false;
}

static void try_sinking(Sinker *s, MInst *inst) {
    if (is_used_in_own_block(s, inst))
        return;
    MBlock *succ = successor_with_uses(s, inst);
    Rule rule = succ ? objection_to_moving(inst) : RULE_USED_ON_SEVERAL_PATHS;
    if (rule == NO_OBJECTION && may_be_overwritten(&s->memory, inst, &s->later) &&
        !fault_on(s->context, FAULT_MACHINE_SINK_PAST_STORE))
        rule = RULE_SINK_READ_CLOBBERED;
    if (rule != NO_OBJECTION) {
        pass_refuses(s->context, rule, minst_subject(inst));
        return;
    }
    rule = minst_has(inst, MTRAIT_LOAD) ? RULE_MACHINE_SINK_LOAD : RULE_MACHINE_SINK;
    // No physical register is live at the top of a block, so the flags may be clobbered there.
    if (pass_transforms(s->context, rule, minst_subject(inst)))
        minst_insert_before(inst, mblock_first_non_phi(succ));
}

void machine_sink(PassContext *context, MFunction *function) {
    const MCfg *cfg = mir_cfg(function);
    if (cfg->graph->order.count == 1)
        return;
    Sinker sinker = {.context = context,
                     .cfg = cfg,
                     .uses = uses_new(context->scratch, function),
                     .memory = {.context = context}};
    for (size_t i = 0; i < cfg->graph->order.count; i++) {
        const MBlock *block = mcfg_block(cfg, &cfg->graph->order, i);
        sinker.later.count = 0;
        for (MInst *inst = block->succs.count > 1 ? block->last : NULL, *prev; inst; inst = prev) {
            prev = inst->prev;
            if (is_candidate(inst) && minst_result(inst) != NO_REG)
                try_sinking(&sinker, inst);
            if (may_write_memory(inst))
                VEC_PUSH(context->scratch, &sinker.later, inst);
        }
    }
}
