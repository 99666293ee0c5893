// Where to mutate, and what may be used there.
#include "gen/mutate/mutation.h"

enum { NEAREST = 40, LOOP_WEIGHT = 5 };

Inst *first_site(Block *block) {
    Inst *site = block_first_non_phi(block);
    FOR_EACH_INST (inst, block)
        if (inst->op == OP_ALLOCA || inst->op == OP_LANDINGPAD)
            site = inst->next;
    return site;
}

Inst *pick_site(Mutator *mutator) {
    FunctionGen *g = &mutator->generator;
    mutator->cfg = cfg_with_loops(g->arena, g->function);
    InstVec sites = {0};
    VEC(unsigned) weights = {0};
    FOR_EACH_BLOCK (block, g->function) {
        Inst *site = first_site(block);
        // What is added to the entry block comes first, and all later additions may use it.
        if (block == g->function->first && mutator->total)
            site = block->last->prev->op == OP_DEOPTIMIZE ? block->last->prev : block->last;
        for (; site; site = site->next) {
            // A return must follow it at once.
            if (site->prev && site->prev->op == OP_DEOPTIMIZE)
                continue;
            VEC_PUSH(g->arena, &sites, site);
            VEC_PUSH(g->arena, &weights, block_loop(mutator->cfg, block) ? LOOP_WEIGHT : 1);
        }
    }
    return sites.items[rng_weighted(g->rng, weights.items, weights.count)];
}

// The instruction that immediately dominates this one, or NULL.
static Inst *inst_above(const Cfg *cfg, const Inst *inst) {
    if (inst->prev)
        return inst->prev;
    uint32_t parent = cfg->dominators->nodes[inst->block->id].parent;
    return parent == NO_NODE ? NULL : cfg->blocks[parent]->last;
}

// Whether the instruction has a value in `block`, which it immediately dominates or lies in.
static bool is_usable(const Inst *inst, const Block *block) {
    if (inst->op == OP_INVOKE && (inst->blocks[0] != block || block->preds.count > 1))
        return false;
    return inst->value.type != type_void() && inst->value.type != type_token();
}

ValueVec values_before(Mutator *mutator, const Inst *site) {
    FunctionGen *g = &mutator->generator;
    Value *nearest[NEAREST];
    size_t count = 0;
    const Inst *below = site;
    for (Inst *inst = inst_above(mutator->cfg, site); inst && count < NEAREST;
         below = inst, inst = inst_above(mutator->cfg, inst))
        if (is_usable(inst, below->block) && &inst->value != mutator->total)
            nearest[count++] = &inst->value;
    ValueVec values = {0};
    for (size_t i = 0; i < g->function->param_count; i++)
        VEC_PUSH(g->arena, &values, &g->function->params[i].value);
    while (count)
        VEC_PUSH(g->arena, &values, nearest[--count]);
    return values;
}

Inst *pick_access_before(Mutator *mutator, const Inst *site) {
    Inst *nearest[NEAREST];
    size_t count = 0;
    for (Inst *inst = inst_above(mutator->cfg, site); inst && count < NEAREST;
         inst = inst_above(mutator->cfg, inst)) {
        // The secrets are read with volatile loads, and must keep their values.
        bool is_plain = (inst->op == OP_LOAD || inst->op == OP_STORE) &&
                        !(inst->flags & FLAG_VOLATILE) && access_address(inst) != mutator->total;
        if (is_plain || inst->op == OP_CALL)
            nearest[count++] = inst;
    }
    return count ? nearest[below(&mutator->generator, count)] : NULL;
}

Value *pick_value_before(Mutator *mutator, const Inst *site, const Type *type) {
    ValueVec values = values_before(mutator, site);
    size_t count = 0;
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i]->type == type)
            values.items[count++] = values.items[i];
    return count ? values.items[below(&mutator->generator, count)] : NULL;
}

void forget_effects(Module *module) {
    for (size_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        if (!function->first)
            continue;
        function->attributes.flags &=
            ~(ATTR_WILLRETURN | ATTR_NOUNWIND | ATTR_SPECULATABLE | ATTR_NORETURN | ATTR_NOSYNC);
        attributes_set_memory(&function->attributes, memory_everywhere(ACCESS_READ_WRITE));
    }
}
