// Each operation is done exactly, and then cut to its type. Flags, overflow and saturation all ask
// whether the exact result fits.
#include "ir/interp/numbers/integer.h"

#include "ir/interp/numbers/bigint.h"

// The first two operands, read as unsigned and as signed.
typedef struct IntegerOperands {
    BigInt a[2], b[2];
    unsigned width;
} IntegerOperands;

typedef enum OnOverflow { OVERFLOW_NONE, OVERFLOW_REPORTS, OVERFLOW_SATURATES } OnOverflow;

typedef struct CheckedOperation {
    OnOverflow on_overflow;
    Opcode base;
    bool is_signed;
} CheckedOperation;

static const CheckedOperation checked_operations[OPCODE_COUNT] = {
    [OP_UADD_OVERFLOW] = {OVERFLOW_REPORTS, OP_ADD, .is_signed = false},
    [OP_USUB_OVERFLOW] = {OVERFLOW_REPORTS, OP_SUB, .is_signed = false},
    [OP_UMUL_OVERFLOW] = {OVERFLOW_REPORTS, OP_MUL, .is_signed = false},
    [OP_SADD_OVERFLOW] = {OVERFLOW_REPORTS, OP_ADD, .is_signed = true},
    [OP_SSUB_OVERFLOW] = {OVERFLOW_REPORTS, OP_SUB, .is_signed = true},
    [OP_SMUL_OVERFLOW] = {OVERFLOW_REPORTS, OP_MUL, .is_signed = true},
    [OP_UADD_SAT] = {OVERFLOW_SATURATES, OP_ADD, .is_signed = false},
    [OP_USUB_SAT] = {OVERFLOW_SATURATES, OP_SUB, .is_signed = false},
    [OP_USHL_SAT] = {OVERFLOW_SATURATES, OP_SHL, .is_signed = false},
    [OP_SADD_SAT] = {OVERFLOW_SATURATES, OP_ADD, .is_signed = true},
    [OP_SSUB_SAT] = {OVERFLOW_SATURATES, OP_SUB, .is_signed = true},
    [OP_SSHL_SAT] = {OVERFLOW_SATURATES, OP_SHL, .is_signed = true},
};

Opcode overflow_base(Opcode op) {
    return checked_operations[op].on_overflow == OVERFLOW_REPORTS ? checked_operations[op].base
                                                                  : OP_NONE;
}

static BigInt exact_result(Opcode op, const IntegerOperands *x, bool is_signed) {
    const BigInt *a = &x->a[is_signed], *b = &x->b[is_signed];
    switch (op) {
    case OP_ADD:
        return bigint_add(a, b);
    case OP_SUB:
        return bigint_subtract(a, b);
    case OP_MUL:
        return bigint_multiply(a, b);
    case OP_SHL:
        return bigint_shift(a, (int)x->b[0].words[0]);
    default:
        return *a;
    }
}

static Evaluation wrap(Opcode op, const IntegerOperands *x, unsigned width, BigInt *result) {
    BigInt as_signed = exact_result(op, x, true);
    *result = exact_result(op, x, false);
    return (Evaluation){.broken_flags = (bigint_fits(result, width, false) ? 0 : FLAG_NUW) |
                                        (bigint_fits(&as_signed, width, true) ? 0 : FLAG_NSW)};
}

static BigInt check_overflow(const CheckedOperation *checked, const IntegerOperands *x) {
    BigInt exact = exact_result(checked->base, x, checked->is_signed);
    bool fits = bigint_fits(&exact, x->width, checked->is_signed);
    if (checked->on_overflow == OVERFLOW_REPORTS)
        return bigint_of(!fits, exact.count);
    return fits ? exact
                : bigint_limit(x->width, checked->is_signed, !bigint_is_negative(&exact),
                               exact.count);
}

static Evaluation divide(Opcode op, const IntegerOperands *x, BigInt *result) {
    bool is_signed = op == OP_SDIV || op == OP_SREM;
    if (!bigint_length(&x->b[0]))
        return (Evaluation){.undefined = true};
    BigInt remainder, quotient = bigint_divide(&x->a[is_signed], &x->b[is_signed], &remainder);
    *result = op == OP_UREM || op == OP_SREM ? remainder : quotient;
    return (Evaluation){.undefined = !bigint_fits(&quotient, x->width, is_signed),
                        .broken_flags = bigint_length(&remainder) ? FLAG_EXACT : 0};
}

static Evaluation combine_bits(Opcode op, const IntegerOperands *x, BigInt *result) {
    uint64_t common = 0;
    for (size_t i = 0; i < result->count; i++) {
        uint64_t a = x->a[0].words[i], b = x->b[0].words[i];
        result->words[i] = op == OP_AND ? a & b : op == OP_OR ? a | b : a ^ b;
        common |= a & b;
    }
    return (Evaluation){.broken_flags = common ? FLAG_DISJOINT : 0};
}

static BigInt funnel_shift(Opcode op, const IntegerOperands *x, const LaneBits *third) {
    size_t count = x->a[0].count;
    BigInt amount = bigint_load(third->words, x->width, false, count),
           width = bigint_of(x->width, count);
    BigInt reduced, high = bigint_shift(&x->a[0], (int)x->width),
                    joined = bigint_add(&high, &x->b[0]);
    bigint_divide(&amount, &width, &reduced);
    int places = (int)reduced.words[0];
    return bigint_shift(&joined, op == OP_FSHL ? places - (int)x->width : -places);
}

// Reverses the order of groups of `size` bits.
static BigInt reverse_groups(const BigInt *a, unsigned width, unsigned size) {
    BigInt result = {.count = a->count};
    for (unsigned i = 0; i < width; i++)
        result.words[i / WORD_BITS] |=
            (uint64_t)bigint_bit(a, width - size - (i - i % size) + i % size) << i % WORD_BITS;
    return result;
}

static unsigned count_bits(Opcode op, const BigInt *a, unsigned width) {
    unsigned ones = 0;
    for (size_t i = 0; i < a->count; i++)
        ones += (unsigned)__builtin_popcountll(a->words[i]);
    if (op == OP_CTPOP)
        return ones;
    return op == OP_CTLZ || !ones ? width - bigint_length(a) : bigint_trailing_zeros(a);
}

// The operands compare as two small numbers in the same order do.
static Evaluation compare(const Operation *operation, const IntegerOperands *x, BigInt *result) {
    bool is_signed = predicate_is_signed(operation->predicate);
    int order = bigint_compare(&x->a[is_signed], &x->b[is_signed]);
    Operation narrow = *operation;
    narrow.from = type_int(8);
    result->words[0] = evaluate_operation(&narrow, (uint64_t[]){(uint64_t)(1 + order), 1}).bits;
    bool signs_differ = bigint_is_negative(&x->a[1]) != bigint_is_negative(&x->b[1]);
    return (Evaluation){.broken_flags = signs_differ ? FLAG_SAMESIGN : 0};
}

static BigInt choose_extreme(Opcode op, const IntegerOperands *x) {
    bool is_signed = op == OP_SMIN || op == OP_SMAX;
    bool less = bigint_compare(&x->a[is_signed], &x->b[is_signed]) < 0;
    return less == (op == OP_SMIN || op == OP_UMIN) ? x->a[0] : x->b[0];
}

static Evaluation evaluate_wide(const Operation *operation, const IntegerOperands *x,
                                const LaneBits *third, BigInt *result) {
    Opcode op = operation->op;
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_TRUNC:
        return wrap(op, x, operation->to->bits, result);
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
        return divide(op, x, result);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return combine_bits(op, x, result);
    case OP_ICMP:
        return compare(operation, x, result);
    case OP_LSHR:
    case OP_ASHR:
        *result = bigint_shift(&x->a[op == OP_ASHR], -(int)x->b[0].words[0]);
        return (Evaluation){
            .broken_flags = bigint_trailing_zeros(&x->a[0]) < x->b[0].words[0] ? FLAG_EXACT : 0};
    case OP_ZEXT:
    case OP_SEXT:
        *result = x->a[op == OP_SEXT];
        return (Evaluation){.broken_flags = bigint_is_negative(&x->a[1]) ? FLAG_NNEG : 0};
    case OP_ABS:
        *result = bigint_magnitude(&x->a[1]);
        return (Evaluation){.broken_flags = bigint_fits(result, x->width, true) ? 0 : FLAG_NSW};
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ:
        result->words[0] = count_bits(op, &x->a[0], x->width);
        return (Evaluation){.poison =
                                op != OP_CTPOP && x->b[0].words[0] && !bigint_length(&x->a[0])};
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
        *result = choose_extreme(op, x);
        break;
    case OP_UCMP:
    case OP_SCMP:
        *result =
            bigint_of(bigint_compare(&x->a[op == OP_SCMP], &x->b[op == OP_SCMP]), result->count);
        break;
    case OP_FSHL:
    case OP_FSHR:
        *result = funnel_shift(op, x, third);
        break;
    case OP_BSWAP:
    case OP_BITREVERSE:
        *result = reverse_groups(&x->a[0], x->width, op == OP_BSWAP ? 8 : 1);
        break;
    default:
        *result = check_overflow(&checked_operations[op], x);
    }
    return (Evaluation){0};
}

bool opcode_shifts(Opcode op) {
    return op == OP_SHL || op == OP_LSHR || op == OP_ASHR || op == OP_USHL_SAT || op == OP_SSHL_SAT;
}

Evaluation evaluate_integer(const Operation *operation, const LaneBits *const x[3],
                            LaneBits *result) {
    unsigned from = operation->from->bits, to = operation->to->bits;
    if (from <= WORD_BITS && to <= WORD_BITS && opcode_is_evaluable(operation->op)) {
        Evaluation value = evaluate_operation(
            operation, (uint64_t[]){x[0]->words[0], x[1]->words[0], x[2]->words[0]});
        result->words[0] = value.bits;
        return value;
    }
    size_t count = bigint_count_for(from > to ? from : to);
    IntegerOperands operands;
    operands.width = from;
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        operands.a[is_signed] = bigint_load(x[0]->words, from, is_signed, count);
        operands.b[is_signed] = bigint_load(x[1]->words, from, is_signed, count);
    }
    BigInt width = bigint_of(from, count), exact = {.count = count};
    if (opcode_shifts(operation->op) && bigint_compare(&operands.b[0], &width) >= 0)
        return (Evaluation){.poison = true};
    Evaluation value = evaluate_wide(operation, &operands, x[2], &exact);
    bigint_store(&exact, to, result->words);
    return value;
}
