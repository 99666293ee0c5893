// Mutations of single instructions and attributes.
#include "gen/mutate/mutation.h"

#include "gen/loops/flow.h"

void change_flags(Mutator *mutator, Inst *site) {
    FunctionGen *g = &mutator->generator;
    // !invariant.load speaks of all executions, so one run cannot vouch for it.
    unsigned flags = opcode_table[site->op].allowed_flags & ~FLAG_INVARIANT & below(g, 1 << 16);
    if (flags & FLAG_VOLATILE) {
        forget_effects(g->function->module);
        site->flags &= ~FLAG_INVARIANT;
    }
    site->flags ^= flags;
    if (chance(g, 20))
        site->tag = NULL;
}

static bool is_free_operand(const Inst *inst, size_t index) {
    switch (inst->op) {
    case OP_GEP:
        return index < 2; // later indices may name fields
    case OP_SWITCH:
        return index == 0;
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        return false;
    case OP_CALL:
        return !is_runtime_function(inst->callee->name);
    default:
        return true;
    }
}

void change_operand(Mutator *mutator, Inst *site) {
    FunctionGen *g = &mutator->generator;
    size_t index = site->operand_count ? below(g, site->operand_count) : 0;
    if (!site->operand_count || !is_free_operand(site, index))
        return;
    const Value *old = inst_operand(site, index);
    Value *value = chance(g, 60) ? pick_value_before(mutator, site, old->type) : NULL;
    if (old->type == type_ptr()) {
        forget_effects(g->function->module);
    } else if (!value) {
        const Constant *constant = as_constant(old);
        uint64_t bits = constant && chance(g, 60)
                            ? constant->bits + (chance(g, 50) ? 1 : UINT64_MAX)
                            : random_bits(g->rng, old->type);
        value = constant_new(g->function->module, old->type, bits);
    }
    if (value)
        inst_set_operand(site, index, value);
}

void change_operation(Mutator *mutator, Inst *site) {
    FunctionGen *g = &mutator->generator;
    if (site->op == OP_ICMP)
        site->predicate = (Predicate)between(g, ICMP_EQ, ICMP_SLE);
    else if (site->op == OP_FCMP)
        site->predicate = (Predicate)between(g, FCMP_FALSE, FCMP_TRUE);
    else if (opcode_has(site->op, TRAIT_INT_BINARY))
        site->op = (Opcode)between(g, OP_ADD, OP_UMAX);
    else if (site->op >= OP_FADD && site->op <= OP_FDIV)
        site->op = (Opcode)between(g, OP_FADD, OP_FDIV);
    else if (site->op == OP_SEXT || site->op == OP_ZEXT)
        site->op = site->op == OP_SEXT ? OP_ZEXT : OP_SEXT;
    site->flags &= opcode_table[site->op].allowed_flags;
}

static void change_declaration(FunctionGen *g, Function *function) {
    forget_effects(function->module);
    function->attributes &= ~ATTR_SPECULATABLE;
    function->attributes ^= below(g, 4) & (ATTR_WILLRETURN | ATTR_NOUNWIND);
    Access access = (Access)below(g, 4);
    function->memory = chance(g, 50) ? (MemoryEffects){access, access, access}
                                     : (MemoryEffects){.argument = access};
}

void change_attributes(Mutator *mutator, Inst *site) {
    (void)site;
    FunctionGen *g = &mutator->generator;
    const Module *module = g->function->module;
    Function *other = module->functions.items[below(g, module->functions.count)];
    if (!other->first && !is_runtime_function(other->name)) {
        change_declaration(g, other);
        return;
    }
    for (size_t i = 0; i < g->function->param_count; i++) {
        Param *param = &g->function->params[i];
        if (param->value.type != type_ptr())
            continue;
        param->noalias = chance(g, 50);
        if (chance(g, 50))
            param->dereferenceable = chance(g, 70) ? UINT64_C(1) << below(g, 5) : 0;
    }
}

void change_weights(Mutator *mutator, Inst *site) {
    (void)site;
    FunctionGen *g = &mutator->generator;
    g->function->entry_count = between(g, 1, 5000);
    FOR_EACH_BLOCK (block, g->function)
        if (block->last->block_count > 1 && chance(g, 70))
            add_random_weights(g, block->last);
}

// Does again, at the site, a load, store or call that came before it.
void repeat_access(Mutator *mutator, Inst *site) {
    FunctionGen *g = &mutator->generator;
    Inst *access = pick_access_before(mutator, site);
    if (!access)
        return;
    forget_effects(g->function->module);
    Inst *copy = inst_clone(g->function, access);
    if (access->op == OP_STORE) {
        Value *other = pick_value_before(mutator, site, access_type(access));
        if (other)
            inst_set_operand(copy, 0, other);
    }
    inst_insert_before(copy, site);
    for (size_t i = 0; i < site->operand_count; i++)
        if (inst_operand(site, i)->type == copy->value.type && is_free_operand(site, i)) {
            inst_set_operand(site, i, &copy->value);
            return;
        }
}
