// Integer operations on values that may not be wholly known. Each rule may call a bit unknown that
// is in fact fixed, and never the other way round.
#include "ir/interp/numbers/bigint.h"
#include "ir/interp/numbers/integer.h"
#include "ir/interp/values/compute.h"

// The operands' known bits that are set, and their unknown bits.
typedef struct KnownBits {
    LaneBits ones[3], unknown[3];
    bool partial[3]; // there are some of those
    size_t word_count;
} KnownBits;

static void split_operands(const Operation *operation, const Scalar *const x[3], KnownBits *known) {
    known->word_count = type_word_count(operation->from);
    for (size_t i = 0; i < 3; i++) {
        size_t count = i + 1 == operation->count ? type_word_count(operation->last) : MAX_WORDS;
        known->partial[i] = false;
        for (size_t k = 0; k < known->word_count; k++) {
            known->ones[i].words[k] = k < count ? x[i][k].bits : 0;
            known->unknown[i].words[k] = k < count ? x[i][k].unknown : 0;
            known->partial[i] |= known->unknown[i].words[k] != 0;
        }
    }
}

static Evaluation evaluate_on(const Operation *operation, const LaneBits *a, const LaneBits *b,
                              const LaneBits *c, LaneBits *result) {
    return evaluate_integer(operation, (const LaneBits *[]){a, b, c}, result);
}

// The least or the greatest value that an operand may have.
static LaneBits bound_of(const Operation *operation, const KnownBits *known, size_t operand,
                         bool is_signed, bool greatest) {
    LaneBits bound = {0};
    for (size_t k = 0; k < known->word_count; k++) {
        bool has_sign = is_signed && k + 1 == known->word_count;
        uint64_t sign = (uint64_t)has_sign << (word_width(operation->from, k) - 1);
        bound.words[k] = known->ones[operand].words[k] |
                         (known->unknown[operand].words[k] & (greatest ? ~sign : sign));
    }
    return bound;
}

// An order is decided if it has one answer at both far ends of its operands' ranges.
static bool comparison_is_decided(const Operation *operation, const KnownBits *known) {
    if (operation->predicate == ICMP_EQ || operation->predicate == ICMP_NE) {
        uint64_t differing = 0;
        for (size_t k = 0; k < known->word_count; k++)
            differing |= (known->ones[0].words[k] ^ known->ones[1].words[k]) &
                         ~(known->unknown[0].words[k] | known->unknown[1].words[k]);
        return differing;
    }
    bool is_signed = predicate_is_signed(operation->predicate);
    LaneBits answers[2];
    for (int rising = 0; rising < 2; rising++) {
        LaneBits a = bound_of(operation, known, 0, is_signed, !rising);
        LaneBits b = bound_of(operation, known, 1, is_signed, rising);
        evaluate_on(operation, &a, &b, &a, &answers[rising]);
    }
    return answers[0].words[0] == answers[1].words[0];
}

static unsigned lowest_bit(const Operation *operation, const LaneBits *bits) {
    unsigned width = operation->from->bits;
    BigInt number = bigint_load(bits->words, width, false, bigint_count_for(width));
    return bigint_trailing_zeros(&number);
}

// The lowest bit of a sum or a product that the unknown bits of one operand reach.
static unsigned lowest_reached(const Operation *operation, const KnownBits *known, size_t operand) {
    LaneBits other = bound_of(operation, known, !operand, false, true);
    return lowest_bit(operation, &known->unknown[operand]) +
           (operation->op == OP_MUL ? lowest_bit(operation, &other) : 0);
}

static void find_carried_bits(const Operation *operation, const KnownBits *known, LaneBits *mask) {
    unsigned first = lowest_reached(operation, known, 0);
    unsigned second = lowest_reached(operation, known, 1);
    BigInt ones = bigint_of(-1, known->word_count);
    BigInt reached = bigint_shift(&ones, (int)(first < second ? first : second));
    bigint_store(&reached, operation->to->bits, mask->words);
}

static void find_logical_bits(Opcode op, const KnownBits *known, LaneBits *mask) {
    for (size_t k = 0; k < known->word_count; k++) {
        uint64_t a = known->ones[0].words[k], b = known->ones[1].words[k];
        uint64_t open_a = known->unknown[0].words[k], open_b = known->unknown[1].words[k];
        uint64_t passed = op == OP_AND  ? (a | open_a) & (b | open_b)
                          : op == OP_OR ? ~a & ~b
                                        : UINT64_MAX;
        mask->words[k] = (open_a | open_b) & passed;
    }
}

static bool divides_by_power_of_two(const Operation *operation, const KnownBits *known) {
    return !type_is_wide(operation->from) && !known->partial[1] &&
           is_power_of_two(known->ones[1].words[0]);
}

// The bits of the result that unknown operand bits reach.
static void find_unknown_bits(const Operation *operation, const KnownBits *known, LaneBits *mask) {
    const LaneBits *unknown = known->unknown;
    memset(mask, 0xff, sizeof *mask);
    switch (operation->op) {
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        find_logical_bits(operation->op, known, mask);
        break;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
        find_carried_bits(operation, known, mask);
        break;
    case OP_ICMP:
        mask->words[0] = !comparison_is_decided(operation, known);
        break;
    // These move bits, so they move the mask likewise.
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        if (!known->partial[1])
            evaluate_on(operation, &unknown[0], &known->ones[1], &unknown[0], mask);
        break;
    case OP_UDIV:
    case OP_UREM:
        if (divides_by_power_of_two(operation, known))
            evaluate_on(operation, &unknown[0], &known->ones[1], &unknown[0], mask);
        break;
    case OP_FSHL:
    case OP_FSHR:
        if (!known->partial[2])
            evaluate_on(operation, &unknown[0], &unknown[1], &known->ones[2], mask);
        break;
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_BSWAP:
    case OP_BITREVERSE:
        evaluate_on(operation, &unknown[0], &unknown[0], &unknown[0], mask);
        break;
    default:
        break;
    }
}

// `least` is the evaluation with every unknown bit 0.
static bool may_be_poison(const Operation *operation, const KnownBits *known,
                          const Evaluation *least) {
    if (least->poison || operation->flags & POISON_FLAGS)
        return true;
    LaneBits amount = bound_of(operation, known, 1, false, true), ignored;
    return opcode_shifts(operation->op) &&
           evaluate_on(operation, &known->ones[0], &amount, &amount, &ignored).poison;
}

void compute_integer(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                     Scalar *result) {
    KnownBits known;
    LaneBits bits = {0}, mask = {0};
    split_operands(operation, x, &known);
    Evaluation value =
        evaluate_on(operation, &known.ones[0], &known.ones[1], &known.ones[2], &bits);
    bool poison = value.poison || value.broken_flags & operation->flags;
    if (known.partial[0] || known.partial[1] || known.partial[2]) {
        poison = run->optimized ? value.poison && opcode_shifts(operation->op)
                                : may_be_poison(operation, &known, &value);
        find_unknown_bits(operation, &known, &mask);
    }
    for (size_t k = 0; k < type_word_count(operation->to); k++) {
        unsigned width = word_width(operation->to, k);
        result[k] = poison ? scalar_poison(width)
                           : scalar_partly_known(bits.words[k], mask.words[k], width);
    }
}

// The first word of a lane that is not wholly known, or NULL.
static const Scalar *unknown_word(const Type *lane, const Scalar *words) {
    for (size_t k = 0; k < type_word_count(lane); k++)
        if (words[k].unknown)
            return &words[k];
    return NULL;
}

bool check_division(InterpRun *run, const Operation *operation, const Scalar *const x[3]) {
    const Type *lane = operation->from;
    bool may_be_zero = true, may_overflow = operation->op == OP_SDIV || operation->op == OP_SREM;
    for (size_t k = 0; k < type_word_count(lane); k++) {
        unsigned width = word_width(lane, k);
        uint64_t most_negative = (uint64_t)(k + 1 == type_word_count(lane)) << (width - 1);
        may_be_zero &= !x[1][k].bits;
        may_overflow &= (x[1][k].bits | x[1][k].unknown) == bits_mask(width) &&
                        x[0][k].bits == (most_negative & ~x[0][k].unknown);
    }
    if (!may_be_zero && !may_overflow)
        return true;
    const Scalar *unknown = unknown_word(lane, x[1]);
    if (may_be_zero)
        return unknown ? stop_at_unknown(run, unknown, "the divisor may be zero")
                       : invalid(run, VIOLATION_DIVISION, "division by zero");
    unknown = unknown ? unknown : unknown_word(lane, x[0]);
    if (!unknown)
        return invalid(run, VIOLATION_DIVISION, "the division overflows");
    stop_at_unknown(run, unknown, "the division may overflow");
    run->violation = VIOLATION_DIVISION;
    return false;
}
