// Operations on whole registers. Each result records how far it is known to be extended, which is
// what lets the selector leave out most extensions of narrow integers.
#include "ir/compiler/select/selector.h"

#include "support/bits.h"

static unsigned smaller(unsigned a, unsigned b) {
    return a < b ? a : b;
}

static unsigned larger(unsigned a, unsigned b) {
    return a > b ? a : b;
}

static unsigned significant_bits(uint64_t number) {
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

RegOrImm word_bounded(Reg reg, unsigned signed_bits, unsigned unsigned_bits) {
    return (RegOrImm){
        .reg = reg,
        .signed_bits = (uint8_t)smaller(smaller(signed_bits, unsigned_bits + 1), 64),
        .unsigned_bits = (uint8_t)smaller(unsigned_bits, 64),
    };
}

RegOrImm word_in(Reg reg) {
    return word_bounded(reg, 64, 64);
}

RegOrImm word_constant(int64_t number) {
    RegOrImm word = word_bounded(NO_REG, significant_bits(number < 0 ? ~number : number) + 1,
                                 significant_bits(number));
    word.number = number;
    return word;
}

RegOrImm word_either(Reg reg, RegOrImm a, RegOrImm b) {
    return word_bounded(reg, larger(a.signed_bits, b.signed_bits),
                        larger(a.unsigned_bits, b.unsigned_bits));
}

Reg word_reg(Selector *selector, RegOrImm word) {
    return word_is_constant(word) ? selector->lowering->constant(selector, word.number) : word.reg;
}

MOperand word_use(Selector *selector, RegOrImm word) {
    Reg zero = selector->lowering->zero;
    return mo_use(zero != NO_REG && word_equals(word, 0) ? zero : word_reg(selector, word));
}

// What holds for the result if the operation does not wrap. The caller cuts it to the width.
static RegOrImm result_bounds(Reg reg, Opcode op, RegOrImm left, RegOrImm right) {
    RegOrImm both = word_either(reg, left, right);
    unsigned shift = word_is_constant(right) ? (unsigned)right.number : 0;
    switch (op) {
    case OP_ADD:
        return word_bounded(reg, both.signed_bits + 1, both.unsigned_bits + 1);
    case OP_SUB:
        return word_bounded(reg, both.signed_bits + 1, 64);
    case OP_MUL:
        return word_bounded(reg, left.signed_bits + right.signed_bits,
                            left.unsigned_bits + right.unsigned_bits);
    case OP_UDIV:
    case OP_UREM:
        return word_bounded(reg, 64, op == OP_UDIV ? left.unsigned_bits : right.unsigned_bits);
    case OP_SDIV:
    case OP_SREM:
        return word_bounded(reg, op == OP_SDIV ? left.signed_bits + 1 : right.signed_bits, 64);
    case OP_SHL:
        return shift ? word_bounded(reg, left.signed_bits + shift, left.unsigned_bits + shift)
                     : word_in(reg);
    case OP_LSHR:
        return word_bounded(reg, 64, left.unsigned_bits - smaller(shift, left.unsigned_bits));
    case OP_ASHR:
        return word_bounded(reg, left.signed_bits - smaller(shift, left.signed_bits - 1), 64);
    case OP_AND:
        return word_bounded(reg, both.signed_bits,
                            smaller(left.unsigned_bits, right.unsigned_bits));
    default:
        return both;
    }
}

// The word as a 32-bit operation sees it; a count of 32 then says nothing.
static RegOrImm low_half(RegOrImm word) {
    if (word_is_constant(word))
        word = word_constant(bits_signed(word.number, 32));
    word.signed_bits = (uint8_t)smaller(word.signed_bits, 32);
    word.unsigned_bits = (uint8_t)smaller(word.unsigned_bits, 32);
    return word;
}

static RegOrImm widen_result(const Selector *selector, RegOrImm result) {
    RegOrImm half = low_half(result);
    if (selector->lowering->narrow_result == EXTEND_ZERO)
        return word_bounded(half.reg, 64, half.unsigned_bits);
    return word_bounded(half.reg, half.signed_bits,
                        half.unsigned_bits < 32 ? half.unsigned_bits : 64);
}

// Rewrites an operation with a constant right operand into a simpler one.
static Opcode reduce_strength(Opcode op, unsigned bits, int64_t *number) {
    uint64_t magnitude = (uint64_t)*number & bits_mask(bits);
    if (op == OP_SUB) {
        *number = (int64_t)-magnitude;
        return OP_ADD;
    }
    if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR)
        *number &= bits - 1;
    if (!is_power_of_two(magnitude) || (op != OP_MUL && op != OP_UDIV && op != OP_UREM))
        return op;
    *number = op == OP_UREM ? (int64_t)(magnitude - 1) : __builtin_ctzll(magnitude);
    if (op == OP_UREM)
        return OP_AND;
    return op == OP_MUL ? OP_SHL : OP_LSHR;
}

static bool zero_is_identity(Opcode op) {
    return op == OP_ADD || op == OP_OR || op == OP_XOR || op == OP_SHL || op == OP_LSHR ||
           op == OP_ASHR;
}

RegOrImm word_binary(Selector *selector, Opcode op, unsigned bits, RegOrImm left, RegOrImm right) {
    const Lowering *lowering = selector->lowering;
    if (word_is_constant(left) && opcode_has(op, TRAIT_COMMUTATIVE)) {
        RegOrImm constant = left;
        left = right;
        right = constant;
    }
    if (word_is_constant(right)) {
        op = reduce_strength(op, bits, &right.number);
        right = word_constant(bits_signed(right.number, bits));
    }
    if (word_equals(right, 0) && zero_is_identity(op))
        return left;
    if (!lowering->narrow_logic && (op == OP_AND || op == OP_OR || op == OP_XOR))
        bits = 64;
    Reg result = lowering->binary(selector, op, bits, left, right);
    if (bits == 64)
        return result_bounds(result, op, left, right);
    return widen_result(selector, result_bounds(result, op, low_half(left), low_half(right)));
}

bool word_is_extended(RegOrImm word, unsigned bits, Extension extension) {
    return extension == EXTEND_NONE ||
           (extension == EXTEND_SIGN ? word.signed_bits : word.unsigned_bits) <= bits;
}

RegOrImm word_extend(Selector *selector, RegOrImm word, unsigned bits, Extension extension) {
    bool sign = extension == EXTEND_SIGN;
    if (word_is_extended(word, bits, extension))
        return word;
    if (word_is_constant(word))
        return word_constant(sign ? bits_signed(word.number, bits)
                                  : (int64_t)(word.number & bits_mask(bits)));
    Reg extended = selector->lowering->extend(selector, word.reg, bits, extension);
    if (extended == NO_REG && bits == 1 && word.unsigned_bits == 1)
        extended = word_binary(selector, OP_SUB, 64, word_constant(0), word).reg;
    if (extended != NO_REG)
        return word_bounded(extended, sign ? bits : 64, sign ? 64 : bits);
    RegOrImm spare = word_constant(64 - bits);
    RegOrImm raised = word_binary(selector, OP_SHL, 64, word, spare);
    return word_binary(selector, sign ? OP_ASHR : OP_LSHR, 64, raised, spare);
}

// Without 32-bit comparisons it pays to keep i1 and i32 as instructions produce them.
Extension preferred_extension(const Selector *selector, const Type *type) {
    if (selector->lowering->narrow_logic || type->kind != TYPE_INT)
        return EXTEND_NONE;
    if (type->bits == 1)
        return EXTEND_ZERO;
    return type->bits == 32 ? selector->lowering->narrow_result : EXTEND_NONE;
}
