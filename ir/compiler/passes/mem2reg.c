// mem2reg turns each local that is only loaded and stored into SSA values.
#include "ir/compiler/analysis/effects.h"
#include "ir/compiler/passes/ssa.h"

static bool is_plain_whole_access(const Use *use, const Inst *local) {
    const Inst *user = use->user;
    bool is_address = user->op == OP_LOAD || (user->op == OP_STORE && use_index(use) == 1);
    return is_address && access_type(user) == local->memory_type && !inst_is_ordered(user);
}

static bool fits_a_register(PassContext *context, const Inst *local) {
    FOR_EACH_USE (use, &local->value) {
        if (use->user->op == OP_CALL && fault_on(context, FAULT_MEM2REG_PASSED_LOCAL))
            continue;
        if (!is_plain_whole_access(use, local) && !is_lifetime_marker(use->user))
            return refuses(context, RULE_LOCAL_NEEDS_MEMORY, local);
    }
    return true;
}

// For each local, by its id, the loads and stores that name it, in order.
static InstVec *find_accesses(Arena *scratch, const Function *function) {
    InstVec *accesses = NEW_ARRAY(scratch, InstVec, function->value_id_limit);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if ((inst->op == OP_LOAD || inst->op == OP_STORE) &&
                as_op(access_address(inst), OP_ALLOCA))
                VEC_PUSH(scratch, &accesses[access_address(inst)->id], inst);
    return accesses;
}

static void promote_local(Ssa *ssa, Inst *local, const InstVec *accesses) {
    ssa_begin(ssa, local->memory_type, local->value.name);
    ssa_forward_stores(ssa, accesses);
    ssa_finish(ssa);
    for (Use *use = local->value.uses, *next; use; use = next) {
        next = use->next;
        if (use->user->op == OP_STORE || is_lifetime_marker(use->user))
            inst_erase(use->user);
    }
    if (!local->value.uses)
        inst_erase(local);
}

void run_mem2reg(PassContext *context, Function *function) {
    function_erase_unreachable(function);
    // Chosen first: promoting a pointer can give another local accesses that were not listed.
    InstVec locals = {0};
    FOR_EACH_INST (inst, function->first)
        if (inst->op == OP_ALLOCA && fits_a_register(context, inst))
            VEC_PUSH(context->scratch, &locals, inst);
    if (!locals.count)
        return;

    InstVec *accesses = find_accesses(context->scratch, function);
    Ssa *ssa = ssa_new(context, cfg_new(context->scratch, function));
    for (size_t i = 0; i < locals.count; i++)
        if (transforms(context, RULE_LOCAL_TO_REGISTER, locals.items[i]))
            promote_local(ssa, locals.items[i], &accesses[locals.items[i]->value.id]);
}
