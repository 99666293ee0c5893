// Rematerialization: where a value would be reloaded, its definition is repeated instead. In SSA
// form an input that is still live has the value that the definition read.
#include "ir/compiler/machine/edit.h"
#include "ir/compiler/machine/print.h"
#include "ir/compiler/regalloc/allocator.h"

// Beyond this many instructions, one reload is better.
enum { MAX_COST = 2 };

static bool reads_constant_memory(const Allocator *a, const MInst *load) {
    return load->memory.invariant ||
           (fault_on(a->context, FAULT_REMAT_MUTABLE_LOAD) && load->memory.dereferenceable);
}

// Whether running it again, on the same virtual registers, gives the same result and changes
// nothing else but the flags.
static bool is_repeatable(const Allocator *a, const MInst *def) {
    if (def->op == MOP_PHI || def->op == MOP_COPY ||
        minst_has(def, MTRAIT_STORE | MTRAIT_ORDERED | MTRAIT_TIED) ||
        (minst_has(def, MTRAIT_LOAD) && !reads_constant_memory(a, def)))
        return false;
    RegSet reserved = a->target->reserved;
    return !(minst_reads(def) & ~reserved) &&
           !(minst_writes(a->target, def) & ~(reserved | target_flags(a->target)));
}

// RULE_COUNT if it is none of the kinds that are worth repeating.
static Rule kind_of(const MInst *def) {
    if (minst_has(def, MTRAIT_LOAD))
        return RULE_REMAT_LOAD;
    if (!minst_has(def, MTRAIT_REMAT))
        return minst_has(def, MTRAIT_CHEAP) ? RULE_REMAT_CHEAP : RULE_COUNT;
    FOR_EACH_OPERAND (operand, def)
        if (operand->kind == OPERAND_GLOBAL || operand->kind == OPERAND_FRAME)
            return RULE_REMAT_ADDRESS;
    return RULE_REMAT_CONSTANT;
}

// The register that holds an input of `def` all through the gap, or NO_REG.
static Reg input_register(const Allocator *a, const MInst *def, Reg input, Gap gap) {
    // On a back edge, a phi is live on both sides but has a new value after it.
    if (!value_is_live(a, input, gap.before) || !value_is_live(a, input, gap.after) ||
        live_value(a, input)->defined_at == gap.after) {
        if (fault_on(a->context, FAULT_REMAT_DEAD_INPUT))
            return value_register(a, input,
                                  step_start(live_value(a, minst_result(def))->defined_at));
        return NO_REG;
    }
    Reg reg = value_register(a, input, gap.before);
    return reg == value_register(a, input, gap.after) ? reg : NO_REG;
}

static bool may_repeat_at(const Allocator *a, const MInst *def, Gap gap, bool may_read) {
    PassContext *context = a->context;
    if (def->cost > MAX_COST)
        return pass_refuses(context, RULE_REMAT_COSTLY, minst_subject(def));
    FOR_EACH_OPERAND (operand, def)
        if (operand_is_virtual(operand) && !operand->def &&
            (!may_read || input_register(a, def, operand->reg, gap) == NO_REG))
            return pass_refuses(context, RULE_REMAT_INPUT_GONE, minst_subject(def));
    bool flags_live = a->fixed[gap.after] & target_flags(a->target);
    if (minst_has(def, MTRAIT_SETS_FLAGS) && flags_live &&
        !fault_on(context, FAULT_REMAT_CLOBBERS_FLAGS))
        return pass_refuses(context, RULE_REMAT_FLAGS_LIVE, minst_subject(def));
    return true;
}

MInst *rematerialize(Allocator *a, Reg value, Gap gap, bool may_read) {
    const MInst *def = vreg_info(a->function, value)->def;
    Rule rule = kind_of(def);
    if (!pass_enabled(a->context, PASS_REMAT) || rule == RULE_COUNT || !is_repeatable(a, def))
        return NULL;
    a->context->pass = PASS_REMAT;
    bool repeats = may_repeat_at(a, def, gap, may_read) &&
                   pass_transforms(a->context, rule, minst_subject(def));
    a->context->pass = PASS_REGALLOC;
    if (!repeats)
        return NULL;
    MInst *copy = minst_clone(a->function, def);
    FOR_EACH_OPERAND (operand, copy)
        if (operand_is_virtual(operand) && !operand->def)
            operand->reg = input_register(a, def, operand->reg, gap);
    live_value(a, value)->recomputed = true;
    return copy;
}
