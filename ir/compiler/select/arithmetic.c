// Integer arithmetic and casts at every width. An operand is extended only for an operation whose
// low result bits depend on its upper bits.
#include "ir/compiler/select/selector.h"

#include "support/bits.h"

#include <assert.h>

// The hardware reads this many bits of a shift amount, at most.
enum { SHIFT_AMOUNT_BITS = 6 };

// Makes the bits between `bits` and the operation's width right.
static RegOrImm widen(Selector *selector, RegOrImm word, unsigned bits, Extension extension) {
    return bits == operation_bits(bits) ? word : word_extend(selector, word, bits, extension);
}

static RegOrImm binary(Selector *selector, Opcode op, unsigned bits, RegOrImm left,
                       RegOrImm right) {
    if (opcode_has(op, TRAIT_DIVIDES)) {
        Extension extension = op == OP_SDIV || op == OP_SREM ? EXTEND_SIGN : EXTEND_ZERO;
        left = widen(selector, left, bits, extension);
        right = widen(selector, right, bits, extension);
    } else if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR) {
        if (op != OP_SHL)
            left = widen(selector, left, bits, op == OP_ASHR ? EXTEND_SIGN : EXTEND_ZERO);
        if (bits < SHIFT_AMOUNT_BITS)
            right = word_extend(selector, right, bits, EXTEND_ZERO);
    }
    return word_binary(selector, op, operation_bits(bits), left, right);
}

static RegOrImm extreme(Selector *selector, Predicate predicate, unsigned bits, RegOrImm left,
                        RegOrImm right) {
    Comparison left_wins = compare_words(selector, predicate, bits, left, right);
    return choose_word(selector, left_wins, REG_CLASS_INT, left_wins.left, left_wins.right);
}

static RegOrImm absolute(Selector *selector, unsigned bits, RegOrImm word) {
    word = widen(selector, word, bits, EXTEND_SIGN);
    RegOrImm sign = binary(selector, OP_ASHR, bits, word, word_constant(bits - 1));
    return binary(selector, OP_SUB, bits, binary(selector, OP_XOR, bits, word, sign), sign);
}

static RegOrImm funnel_shift(Selector *selector, const Inst *inst) {
    unsigned bits = inst->value.type->bits;
    bool leftwards = inst->op == OP_FSHL;
    Opcode along = leftwards ? OP_SHL : OP_LSHR;
    Opcode against = leftwards ? OP_LSHR : OP_SHL;
    RegOrImm shifted = operand_word(selector, inst, leftwards ? 0 : 1);
    RegOrImm filler = operand_word(selector, inst, leftwards ? 1 : 0);
    RegOrImm amount = operand_word(selector, inst, 2);
    if (word_is_constant(amount) || bits == 1) {
        int64_t count = (int64_t)((amount.number & bits_mask(bits)) % bits);
        if (count == 0)
            return shifted;
        amount = word_constant(count);
        filler = binary(selector, against, bits, filler, word_constant(bits - count));
    } else {
        amount = binary(selector, OP_UREM, bits, amount, word_constant(bits));
        // Two steps, because an amount of 0 shifts the filler out entirely.
        filler = binary(selector, against, bits, filler, word_constant(1));
        RegOrImm rest = binary(selector, is_power_of_two(bits) ? OP_XOR : OP_SUB, bits,
                               word_constant(bits - 1), amount);
        filler = binary(selector, against, bits, filler, rest);
    }
    return binary(selector, OP_OR, bits, binary(selector, along, bits, shifted, amount), filler);
}

RegOrImm select_integer_math(Selector *selector, const Inst *inst) {
    unsigned bits = inst->value.type->bits;
    if (inst->op == OP_FSHL || inst->op == OP_FSHR)
        return funnel_shift(selector, inst);
    RegOrImm left = operand_word(selector, inst, 0);
    if (inst->op == OP_ABS)
        return absolute(selector, bits, left);
    assert(opcode_has(inst->op, TRAIT_INT_BINARY));
    RegOrImm right = operand_word(selector, inst, 1);
    switch (inst->op) {
    case OP_SMIN:
        return extreme(selector, ICMP_SLT, bits, left, right);
    case OP_SMAX:
        return extreme(selector, ICMP_SGT, bits, left, right);
    case OP_UMIN:
        return extreme(selector, ICMP_ULT, bits, left, right);
    case OP_UMAX:
        return extreme(selector, ICMP_UGT, bits, left, right);
    default:
        return binary(selector, inst->op, bits, left, right);
    }
}

static RegOrImm convert(Selector *selector, Opcode op, unsigned float_bits, RegOrImm word) {
    return word_in(selector->lowering->convert(selector, op, float_bits, word_reg(selector, word)));
}

// From 2^63 on, the signed conversion gives 2^63, to which the excess is added.
static RegOrImm float_to_u64(Selector *selector, unsigned bits, RegOrImm number) {
    const Lowering *lowering = selector->lowering;
    uint64_t limit = bits == 32 ? bits_of_float(0x1p63F) : bits_of_double(0x1p63);
    Reg excess = lowering->float_math(selector, OP_FSUB, bits, number.reg,
                                      lowering->float_constant(selector, bits, limit));
    RegOrImm low = convert(selector, OP_FPTOSI, bits, number);
    RegOrImm high = convert(selector, OP_FPTOSI, bits, word_in(excess));
    RegOrImm overflowed = word_binary(selector, OP_ASHR, 64, low, word_constant(63));
    return word_binary(selector, OP_OR, 64, low,
                       word_binary(selector, OP_AND, 64, high, overflowed));
}

// From 2^63 on, converts half of the number and doubles that. Keeping the lowest bit in the half
// makes it round as the whole would.
static RegOrImm u64_to_float(Selector *selector, unsigned bits, RegOrImm number) {
    RegOrImm one = word_constant(1);
    RegOrImm halved = word_binary(selector, OP_LSHR, 64, number, one);
    halved =
        word_binary(selector, OP_OR, 64, halved, word_binary(selector, OP_AND, 64, number, one));
    Comparison large = compare_words(selector, ICMP_SLT, 64, number, word_constant(0));
    RegOrImm converted = convert(selector, OP_SITOFP, bits,
                                 choose_word(selector, large, REG_CLASS_INT, halved, number));
    Reg doubled =
        selector->lowering->float_math(selector, OP_FADD, bits, converted.reg, converted.reg);
    return choose_word(selector, large, REG_CLASS_FLOAT, word_in(doubled), converted);
}

static RegOrImm select_unsigned_to_float(Selector *selector, unsigned bits, RegOrImm number) {
    if (number.unsigned_bits < 64)
        return convert(selector, OP_SITOFP, bits, number);
    if (selector->lowering->unsigned_conversions)
        return convert(selector, OP_UITOFP, bits, number);
    return u64_to_float(selector, bits, number);
}

RegOrImm select_cast(Selector *selector, const Inst *inst) {
    const Lowering *lowering = selector->lowering;
    const Type *from = inst_operand(inst, 0)->type;
    const Type *to = inst->value.type;
    RegOrImm word = operand_word(selector, inst, 0);
    switch (inst->op) {
    case OP_ZEXT:
    case OP_INTTOPTR:
        if (inst->flags & FLAG_NNEG && word_is_extended(word, from->bits, EXTEND_SIGN))
            return word;
        return word_extend(selector, word, from->bits, EXTEND_ZERO);
    case OP_SEXT:
        return word_extend(selector, word, from->bits, EXTEND_SIGN);
    case OP_FPTRUNC:
    case OP_FPEXT:
        return convert(selector, inst->op, to->bits, word);
    case OP_FPTOSI:
    case OP_FPTOUI:
        if (inst->op == OP_FPTOSI || to->bits < 64)
            return convert(selector, OP_FPTOSI, from->bits, word);
        if (lowering->unsigned_conversions)
            return convert(selector, OP_FPTOUI, from->bits, word);
        return float_to_u64(selector, from->bits, word);
    case OP_SITOFP:
        return convert(selector, OP_SITOFP, to->bits,
                       word_extend(selector, word, from->bits, EXTEND_SIGN));
    case OP_UITOFP:
        return select_unsigned_to_float(selector, to->bits,
                                        word_extend(selector, word, from->bits, EXTEND_ZERO));
    default:
        if (type_class(from) == type_class(to))
            return word;
        return word_in(
            lowering->move_to(selector, type_class(to), to->bits, word_reg(selector, word)));
    }
}
