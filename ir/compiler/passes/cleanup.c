// cleanup folds constants, merges common subexpressions, deletes dead code and simplifies the flow
// graph. This file has its rounds and the deletion of dead code.
#include "ir/compiler/passes/cleanup.h"

#include "ir/compiler/analysis/effects.h"
#include "support/bitset.h"

// Each folded branch can decide the next, so the rounds are bounded to keep the cost linear.
enum { MAX_ROUNDS = 4 };

static bool is_needed_for_itself(const PassContext *context, const Inst *inst) {
    if (fault_on(context, FAULT_DELETE_WRITE_ONLY_CALL) && inst->op == OP_CALL)
        return inst_has_side_effects(inst) && inst_memory_access(inst) != ACCESS_WRITE;
    return inst_has_side_effects(inst);
}

static BitSet find_needed(PassContext *context, const Function *function) {
    BitSet needed = bitset_new(context->scratch, function->value_id_limit);
    InstVec work = {0};
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            if (!is_needed_for_itself(context, inst))
                continue;
            bitset_add(&needed, inst->value.id);
            VEC_PUSH(context->scratch, &work, inst);
        }
    }
    while (work.count) {
        const Inst *user = VEC_POP(&work);
        for (size_t i = 0; i < user->operand_count; i++) {
            Inst *operand = as_inst(inst_operand(user, i));
            if (!operand || bitset_has(&needed, operand->value.id))
                continue;
            bitset_add(&needed, operand->value.id);
            VEC_PUSH(context->scratch, &work, operand);
        }
    }
    return needed;
}

// The users of a dead instruction are dead too, and go with it: they may form a cycle.
static void erase_with_users(Arena *scratch, Inst *dead, InstVec *work) {
    VEC_PUSH(scratch, work, dead);
    while (work->count) {
        Inst *inst = VEC_POP(work);
        inst_erase(inst);
        FOR_EACH_USE (use, &inst->value)
            VEC_PUSH(scratch, work, use->user);
    }
}

static void delete_dead_code(PassContext *context, Function *function) {
    BitSet needed = find_needed(context, function);
    InstVec dead = {0}, work = {0};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (!bitset_has(&needed, inst->value.id))
                VEC_PUSH(context->scratch, &dead, inst);
    while (dead.count) {
        Inst *inst = VEC_POP(&dead);
        if (inst->block && transforms(context, RULE_DELETE_DEAD, inst))
            erase_with_users(context->scratch, inst, &work);
    }
}

void run_cleanup(PassContext *context, Function *function) {
    bool again = true;
    for (int round = 0; again && round < MAX_ROUNDS; round++) {
        const Cfg *cfg = reachable_cfg(context, function);
        simplify_values(context, cfg);
        merge_duplicate_phis(context, cfg, function);
        delete_dead_code(context, function);
        again = simplify_control(context, function);
    }
}
