// Comparisons, and choosing between two values.
#include "ir/compiler/select/selector.h"

// A compare that only decides branches and selects in its own block needs no register.
Folding compare_folding(const Inst *compare) {
    FOR_EACH_USE (use, &compare->value) {
        const Inst *user = use->user;
        bool decides = user->op == OP_BRANCH || (user->op == OP_SELECT && use_index(use) == 0);
        if (!decides || user->block != compare->block)
            return FOLD_NEVER;
    }
    return FOLD_IN_BLOCK;
}

Comparison condition_swapped(Comparison condition) {
    return (Comparison){predicate_swapped(condition.predicate), condition.bits, condition.right,
                        condition.left};
}

static unsigned extension_cost(RegOrImm word, unsigned bits, Extension extension) {
    return !word_is_constant(word) && !word_is_extended(word, bits, extension);
}

// Sign extension keeps the unsigned order too, so only a signed comparison has no choice.
static Extension cheapest_extension(Predicate predicate, unsigned bits, RegOrImm left,
                                    RegOrImm right) {
    unsigned sign =
        extension_cost(left, bits, EXTEND_SIGN) + extension_cost(right, bits, EXTEND_SIGN);
    unsigned zero =
        extension_cost(left, bits, EXTEND_ZERO) + extension_cost(right, bits, EXTEND_ZERO);
    if (predicate_is_signed(predicate) || sign < zero || (sign == zero && bits == 32))
        return EXTEND_SIGN;
    return EXTEND_ZERO;
}

Comparison compare_words(Selector *selector, Predicate predicate, unsigned bits, RegOrImm left,
                         RegOrImm right) {
    unsigned width = selector->lowering->narrow_logic ? operation_bits(bits) : 64;
    if (bits < width) {
        Extension extension = cheapest_extension(predicate, bits, left, right);
        left = word_extend(selector, left, bits, extension);
        right = word_extend(selector, right, bits, extension);
    }
    return (Comparison){predicate, width, left, right};
}

// Puts a constant on the right, and makes it 0 if a neighbouring predicate allows.
static Comparison simplify_constant(Comparison condition) {
    if (word_is_constant(condition.left))
        condition = condition_swapped(condition);
    if (condition.predicate == ICMP_SLT && word_equals(condition.right, 1))
        return (Comparison){ICMP_SLE, condition.bits, condition.left, word_constant(0)};
    if (condition.predicate == ICMP_SGT && word_equals(condition.right, -1))
        return (Comparison){ICMP_SGE, condition.bits, condition.left, word_constant(0)};
    return condition;
}

Comparison condition_of_bit(Selector *selector, RegOrImm word) {
    return compare_words(selector, ICMP_NE, 1, word, word_constant(0));
}

Comparison compare_condition(Selector *selector, const Inst *compare) {
    Predicate predicate = compare->predicate;
    if (predicate == FCMP_FALSE || predicate == FCMP_TRUE)
        return condition_of_bit(selector, word_constant(predicate == FCMP_TRUE));
    unsigned bits = inst_operand(compare, 0)->type->bits;
    RegOrImm left = operand_word(selector, compare, 0);
    RegOrImm right = operand_word(selector, compare, 1);
    if (compare->op == OP_FCMP)
        return (Comparison){predicate, bits, left, right};
    return simplify_constant(compare_words(selector, predicate, bits, left, right));
}

Comparison value_condition(Selector *selector, const Value *value) {
    if (is_folded(selector, as_inst(value)))
        return compare_condition(selector, as_inst(value));
    return condition_of_bit(selector, value_word(selector, value));
}

static Reg choose_by_branch(Selector *selector, Comparison condition, RegClass class, Reg if_true,
                            Reg if_false) {
    MBlock *head = selector->block;
    MBlock *join = selector_new_block(selector);
    MBlock *false_block = selector_new_block(selector);
    selector->lowering->branch(selector, condition, mo_block(join, 1));
    EMIT(selector, MOP_JUMP, mo_block(false_block, 1));
    selector->block = false_block;
    EMIT(selector, MOP_JUMP, mo_block(join, 1));
    selector->block = join;
    MInst *phi = EMIT(selector, MOP_PHI, mo_def(vreg_new(selector->function, class)));
    mphi_add(selector->function, phi, if_true, head);
    mphi_add(selector->function, phi, if_false, false_block);
    return minst_result(phi);
}

RegOrImm choose_word(Selector *selector, Comparison condition, RegClass class, RegOrImm if_true,
                     RegOrImm if_false) {
    const Lowering *lowering = selector->lowering;
    Reg true_reg = word_reg(selector, if_true);
    Reg false_reg = word_reg(selector, if_false);
    Reg chosen = class == REG_CLASS_INT && lowering->choose
                     ? lowering->choose(selector, condition, true_reg, false_reg)
                     : choose_by_branch(selector, condition, class, true_reg, false_reg);
    return word_either(chosen, if_true, if_false);
}

static RegOrImm truth_word(Selector *selector, const Value *value) {
    if (is_folded(selector, as_inst(value)))
        return selector->lowering->test(selector, compare_condition(selector, as_inst(value)));
    return value_word(selector, value);
}

RegOrImm select_select(Selector *selector, const Inst *inst) {
    const Value *condition = inst_operand(inst, 0);
    RegOrImm if_true = operand_word(selector, inst, 1);
    RegOrImm if_false = operand_word(selector, inst, 2);
    // This is how && and || look in the IR.
    if (inst->value.type->bits == 1 && word_equals(if_false, 0))
        return word_binary(selector, OP_AND, 32, truth_word(selector, condition), if_true);
    if (inst->value.type->bits == 1 && word_equals(if_true, 1))
        return word_binary(selector, OP_OR, 32, truth_word(selector, condition), if_false);
    return choose_word(selector, value_condition(selector, condition), type_class(inst->value.type),
                       if_true, if_false);
}
