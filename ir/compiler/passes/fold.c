// Folds by the interpreter's own evaluation, and by a table of identities.
#include "ir/compiler/passes/fold.h"

#include "ir/compiler/passes/pass.h"
#include "ir/core/opcodes/eval.h"
#include "support/bits.h"

typedef enum Special { NOTHING, ZERO, ONE, ALL_ONES } Special;

typedef struct Identities {
    Special neutral;   // x op neutral is x
    Special absorbing; // x op absorbing is absorbing
    bool idempotent;   // x op x is x
    bool cancels;      // x op x is 0
} Identities;

static const Identities identities[OPCODE_COUNT] = {
    [OP_ADD] = {.neutral = ZERO},
    [OP_SUB] = {.neutral = ZERO, .cancels = true},
    [OP_MUL] = {.neutral = ONE, .absorbing = ZERO},
    [OP_UDIV] = {.neutral = ONE},
    [OP_SDIV] = {.neutral = ONE},
    [OP_SHL] = {.neutral = ZERO},
    [OP_LSHR] = {.neutral = ZERO},
    [OP_ASHR] = {.neutral = ZERO},
    [OP_AND] = {.neutral = ALL_ONES, .absorbing = ZERO, .idempotent = true},
    [OP_OR] = {.neutral = ZERO, .absorbing = ALL_ONES, .idempotent = true},
    [OP_XOR] = {.neutral = ZERO, .cancels = true},
    [OP_SMIN] = {.idempotent = true},
    [OP_SMAX] = {.idempotent = true},
    [OP_UMIN] = {.neutral = ALL_ONES, .absorbing = ZERO, .idempotent = true},
    [OP_UMAX] = {.neutral = ZERO, .absorbing = ALL_ONES, .idempotent = true},
};

static bool is_special(const Value *value, Special special) {
    const Constant *constant = as_constant(value);
    if (!constant || special == NOTHING || type_is_wide(value->type))
        return false;
    return constant->bits == (special == ALL_ONES ? bits_mask(value->type->bits) : special == ONE);
}

static Value *result_constant(const Inst *inst, uint64_t bits) {
    return constant_new(inst->block->function->module, inst->value.type, bits);
}

// An operation that has undefined behaviour or gives poison stays, for the interpreter to see.
static Value *fold_constants(const Inst *inst) {
    uint64_t operands[3];
    for (size_t i = 0; i < inst_argument_count(inst); i++) {
        const Constant *constant = as_constant(inst_operand(inst, i));
        if (!constant || !type_is_basic(constant->value.type))
            return NULL;
        operands[i] = constant->bits;
    }
    Evaluation result = evaluate(inst, operands);
    if (result.undefined || result.poison || (result.broken_flags & inst->flags))
        return NULL;
    return result_constant(inst, result.bits);
}

static Value *fold_binary(const Inst *inst) {
    const Identities *laws = &identities[inst->op];
    size_t right_side =
        opcode_has(inst->op, TRAIT_COMMUTATIVE) && as_constant(inst_operand(inst, 0)) ? 0 : 1;
    Value *left = inst_operand(inst, 1 - right_side), *right = inst_operand(inst, right_side);
    if (is_special(right, laws->neutral) || (laws->idempotent && left == right))
        return left;
    if (is_special(right, laws->absorbing))
        return right;
    return laws->cancels && left == right ? result_constant(inst, 0) : NULL;
}

// What a value of `type` was before it was widened to `value`.
static Value *before_extension(const Value *value, const Type *type) {
    const Inst *cast = as_inst(value);
    bool widens = cast && (cast->op == OP_ZEXT || cast->op == OP_SEXT);
    return widens && inst_operand(cast, 0)->type == type ? inst_operand(cast, 0) : NULL;
}

static Value *fold_select(const Inst *select) {
    const Constant *condition = as_constant(inst_operand(select, 0));
    if (condition)
        return inst_operand(select, condition->bits ? 1 : 2);
    Value *if_true = inst_operand(select, 1);
    return value_same(if_true, inst_operand(select, 2)) ? if_true : NULL;
}

static Value *fold_gep(const Inst *gep) {
    for (size_t i = 1; i < gep->operand_count; i++)
        if (!is_special(inst_operand(gep, i), ZERO))
            return NULL;
    return inst_operand(gep, 0);
}

Value *fold_inst(const Inst *inst) {
    bool evaluable = opcode_is_evaluable(inst->op) && type_is_basic(inst->value.type);
    Value *constant = evaluable ? fold_constants(inst) : NULL;
    if (constant)
        return constant;
    switch (inst->op) {
    case OP_PHI:
        return phi_only_value(inst);
    case OP_SELECT:
        return fold_select(inst);
    case OP_GEP:
        return fold_gep(inst);
    case OP_FREEZE:
        return as_constant(inst_operand(inst, 0)) ? inst_operand(inst, 0) : NULL;
    case OP_TRUNC:
        return before_extension(inst_operand(inst, 0), inst->value.type);
    case OP_ICMP: // how C tests a truth value
        if (inst->predicate != ICMP_NE || !is_special(inst_operand(inst, 1), ZERO))
            return NULL;
        return before_extension(inst_operand(inst, 0), inst->value.type);
    default:
        return opcode_has(inst->op, TRAIT_INT_BINARY) ? fold_binary(inst) : NULL;
    }
}
