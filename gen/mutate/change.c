// Mutations of single instructions and attributes.
#include "gen/mutate/mutation.h"
#include "ir/core/call.h"

#include "gen/loops/flow.h"

void change_flags(Mutator *mutator, Inst *site) {
    FunctionGen *g = &mutator->generator;
    // !invariant.load speaks of all executions, so one run cannot vouch for it.
    unsigned flags =
        opcode_table[site->op].allowed_flags & BASIC_FLAGS & ~FLAG_INVARIANT & below(g, 1 << 16);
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
        return !is_runtime_function(call_callee(inst)->name);
    default:
        return true;
    }
}

void change_operand(Mutator *mutator, Inst *site) {
    FunctionGen *g = &mutator->generator;
    size_t count = inst_argument_count(site);
    size_t index = count ? below(g, count) : 0;
    if (!count || !is_free_operand(site, index))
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
    static const Opcode binary[] = {OP_ADD,  OP_SUB,  OP_MUL,  OP_UDIV, OP_SDIV, OP_UREM,
                                    OP_SREM, OP_SHL,  OP_LSHR, OP_ASHR, OP_AND,  OP_OR,
                                    OP_XOR,  OP_SMIN, OP_SMAX, OP_UMIN, OP_UMAX};
    FunctionGen *g = &mutator->generator;
    if (site->op == OP_ICMP)
        site->predicate = (Predicate)between(g, ICMP_EQ, ICMP_SLE);
    else if (site->op == OP_FCMP)
        site->predicate = (Predicate)between(g, FCMP_FALSE, FCMP_TRUE);
    else if (opcode_has(site->op, TRAIT_INT_BINARY))
        site->op = binary[between(g, 0, COUNT_OF(binary) - 1)];
    else if (site->op >= OP_FADD && site->op <= OP_FDIV)
        site->op = (Opcode)between(g, OP_FADD, OP_FDIV);
    else if (site->op == OP_SEXT || site->op == OP_ZEXT)
        site->op = site->op == OP_SEXT ? OP_ZEXT : OP_SEXT;
    site->flags &= opcode_table[site->op].allowed_flags;
}

static void change_declaration(FunctionGen *g, Function *function) {
    forget_effects(function->module);
    function->attributes.flags &= ~ATTR_SPECULATABLE;
    unsigned toggled = below(g, 4);
    function->attributes.flags ^=
        (toggled & 1 ? ATTR_WILLRETURN : 0) | (toggled & 2 ? ATTR_NOUNWIND : 0);
    Access access = (Access)below(g, 4);
    attributes_set_memory(&function->attributes, chance(g, 50)
                                                     ? memory_everywhere(access)
                                                     : (MemoryEffects){.argument = access});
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
        attributes_set(&param->attributes, ATTR_NOALIAS, chance(g, 50));
        if (chance(g, 50))
            attributes_set_dereferenceable(&param->attributes,
                                           chance(g, 70) ? UINT64_C(1) << below(g, 5) : 0);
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
    for (size_t i = 0; i < inst_argument_count(site); i++)
        if (inst_operand(site, i)->type == copy->value.type && is_free_operand(site, i)) {
            inst_set_operand(site, i, &copy->value);
            return;
        }
}
