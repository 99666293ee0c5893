// One walk down the dominator tree folds each instruction or looks up its duplicate in a hash
// table. An entry that does not dominate the current block dominates no later one, so it is
// overwritten.
#include "ir/compiler/analysis/effects.h"
#include "ir/compiler/passes/cleanup.h"
#include "ir/compiler/passes/fold.h"
#include "ir/core/call.h"
#include "support/map.h"

#include <string.h>

static bool depends_only_on_operands(const Inst *inst) {
    return !opcode_has(inst->op, TRAIT_PINNED) && inst_memory_access(inst) == ACCESS_NONE &&
           !inst_has_side_effects(inst) && !inst_is_convergent(inst);
}

static uint64_t hash_inst(const Inst *inst) {
    uint64_t operands = 0;
    for (size_t i = 0; i < inst->operand_count; i++) {
        uint64_t position = opcode_has(inst->op, TRAIT_COMMUTATIVE) ? 0 : i;
        operands += hash_mix(hash_value(inst_operand(inst, i)), position);
    }
    uint64_t detail = inst->op == OP_GEP ? inst->memory_type->size : inst->predicate;
    for (size_t i = 0; i < inst->index_count; i++)
        detail = hash_mix(detail, (uint32_t)inst->indices[i]);
    return hash_mix(hash_mix(hash_mix(operands, inst->op), inst->value.type->bits), detail);
}

static bool have_same_operands(const Inst *a, const Inst *b) {
    if (opcode_has(a->op, TRAIT_COMMUTATIVE) && !a->site &&
        value_same(inst_operand(a, 0), inst_operand(b, 1)) &&
        value_same(inst_operand(a, 1), inst_operand(b, 0)))
        return true;
    for (size_t i = 0; i < a->operand_count; i++)
        if (!value_same(inst_operand(a, i), inst_operand(b, i)))
            return false;
    return true;
}

static bool have_same_indices(const Inst *a, const Inst *b) {
    return a->index_count == b->index_count &&
           (!a->index_count ||
            !memcmp(a->indices, b->indices, a->index_count * sizeof *a->indices));
}

static bool have_same_call_site(const Inst *a, const Inst *b) {
    if (!a->site || !b->site)
        return a->site == b->site;
    for (size_t i = 0; i < inst_argument_count(a); i++)
        if (!attributes_equal(call_argument_attributes(a, i), call_argument_attributes(b, i)))
            return false;
    return a->site->signature == b->site->signature && a->site->convention == b->site->convention &&
           !a->site->bundle_count && !b->site->bundle_count &&
           attributes_equal(&a->site->attributes, &b->site->attributes);
}

static bool have_same_attributes(const Inst *a, const Inst *b) {
    return a->attributes == b->attributes ||
           attributes_equal(inst_attributes(a), inst_attributes(b));
}

// Duplicates give the same result, unless a poison flag that only one of them has is broken.
static bool are_duplicates(const Inst *a, const Inst *b) {
    return a->op == b->op && a->value.type == b->value.type && a->predicate == b->predicate &&
           a->operand_count == b->operand_count &&
           (a->op != OP_GEP || type_equal(a->memory_type, b->memory_type)) &&
           have_same_operands(a, b) && have_same_indices(a, b) && have_same_call_site(a, b) &&
           have_same_attributes(a, b);
}

// Code after a loop does not reuse a value computed inside it, because that would undo sinking.
static bool is_at_hand(const Cfg *cfg, const Inst *duplicate, const Block *block) {
    const Loop *loop = block_loop(cfg, duplicate->block);
    return block_dominates(cfg, duplicate->block, block) &&
           (!loop || loop_has_block(cfg, loop, block));
}

static void reuse_duplicate(PassContext *context, const Cfg *cfg, Map *table, Inst *inst) {
    uint64_t hash = hash_inst(inst);
    Inst *duplicate = map_get(table, hash);
    if (!duplicate || !is_at_hand(cfg, duplicate, inst->block) ||
        !are_duplicates(duplicate, inst)) {
        map_set(table, hash, inst);
    } else if (transforms(context, RULE_REUSE_TWIN, inst)) {
        if (!fault_on(context, FAULT_CSE_KEEPS_FLAGS))
            duplicate->flags &= inst->flags;
        inst_replace(inst, &duplicate->value);
    }
}

static bool fold(PassContext *context, Inst *inst) {
    Value *value = fold_inst(inst);
    if (!value ||
        !transforms(context, as_constant(value) ? RULE_FOLD_CONSTANT : RULE_FOLD_IDENTITY, inst))
        return false;
    inst_replace(inst, value);
    return true;
}

void simplify_values(PassContext *context, const Cfg *cfg) {
    const NodeList *order = &cfg->dominators->preorder;
    Map table = {.arena = context->scratch};
    for (uint32_t i = 0; i < order->count; i++)
        FOR_EACH_INST_SAFE (inst, cfg_block(cfg, order, i))
            if (!fold(context, inst) && depends_only_on_operands(inst))
                reuse_duplicate(context, cfg, &table, inst);

    // What comes around a back edge was not yet folded when its phi was visited.
    for (uint32_t i = cfg->forest->loop_count; i-- > 0;) {
        FOR_EACH_INST_SAFE (phi, cfg->blocks[cfg->forest->loops[i]->header]) {
            if (phi->op != OP_PHI)
                break;
            fold(context, phi);
        }
    }
}
