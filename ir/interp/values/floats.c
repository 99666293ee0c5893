// Floating-point operations, whose operands may not be wholly known and whose results may be free.
//
// An operand with unknown bits lies between two magnitudes, with one sign or both. Most operations
// are monotonic, so they are evaluated at the corners of that box, and the bits that all results
// between the extremes share are known. Where several results are allowed, as for fmuladd, an
// original takes in all of them in the same way, and optimized code takes one.
#include "ir/interp/numbers/real.h"
#include "ir/interp/values/compute.h"

#include <math.h>

#define REWRITE_FLAGS (FLAG_REASSOC | FLAG_ARCP | FLAG_AFN)

// The values at which the operands are tried.
typedef struct Corners {
    double values[3][4];
    unsigned counts[3];
    bool spread;     // some operand has more than one magnitude
    bool signalling; // some operand may be a signalling NaN
} Corners;

// The results that an operation may have.
typedef struct RealSpan {
    uint64_t least, greatest; // magnitudes, as bits
    bool signs[2];            // positive, negative
    bool nan;
    bool unpredictable;
} RealSpan;

unsigned real_classes(const Scalar *value, const Type *type) {
    uint64_t unknown = value->from.slot ? UINT64_MAX : value->unknown, sign = ieee_sign(type);
    uint64_t least = value->bits & ~unknown & (sign - 1);
    uint64_t greatest = (value->bits | unknown) & (sign - 1), infinity = ieee_infinity(type);
    // The first magnitude of each class, from zero up.
    const uint64_t starts[] = {
        0,   1, UINT64_C(1) << type->fraction_bits, infinity, infinity + 1, ieee_quiet_nan(type),
        sign};
    static const unsigned classes[][2] = {{FPCLASS_ZERO, FPCLASS_NEGATIVE_ZERO},
                                          {FPCLASS_SUBNORMAL, FPCLASS_NEGATIVE_SUBNORMAL},
                                          {FPCLASS_NORMAL, FPCLASS_NEGATIVE_NORMAL},
                                          {FPCLASS_INFINITY, FPCLASS_NEGATIVE_INFINITY},
                                          {FPCLASS_SIGNALLING_NAN, FPCLASS_SIGNALLING_NAN},
                                          {FPCLASS_QUIET_NAN, FPCLASS_QUIET_NAN}};
    unsigned found = 0;
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (least < starts[i + 1] && greatest >= starts[i])
            found |= ((~value->bits | unknown) & sign ? classes[i][0] : 0) |
                     ((value->bits | unknown) & sign ? classes[i][1] : 0);
    return found;
}

// False if the operand may or may not be a NaN.
static bool add_real_corners(Corners *corners, size_t index, const Type *type, const Scalar *x) {
    uint64_t sign = ieee_sign(type), magnitude = x->unknown & ~sign;
    uint64_t least = x->bits & ~sign;
    double *values = corners->values[index];
    values[0] = ieee_decode(type, x->bits);
    if (isnan(values[0])) {
        corners->signalling |= least < ieee_quiet_nan(type);
        return true;
    }
    unsigned count = 1;
    if (magnitude)
        values[count++] = ieee_decode(type, x->bits | magnitude);
    for (unsigned i = 0, positive = count; i < positive && x->unknown & sign; i++)
        values[count++] = -values[i];
    corners->counts[index] = count;
    corners->spread |= magnitude != 0;
    return (least | magnitude) <= ieee_infinity(type);
}

// False if it is not known.
static bool load_integer(const Type *type, const Scalar *words, bool is_signed, BigInt *number) {
    LaneBits bits;
    for (size_t k = 0; k < type_word_count(type); k++) {
        if (words[k].unknown)
            return false;
        bits.words[k] = words[k].bits;
    }
    *number = bigint_load(bits.words, type->bits, is_signed, bigint_count_for(type->bits));
    return true;
}

static bool find_corners(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                         Corners *corners) {
    *corners = (Corners){.counts = {1, 1, 1}};
    for (size_t i = 0; i < operation->count; i++) {
        if (i + 1 == operation->count && operation->last->kind == TYPE_INT) {
            BigInt exponent;
            if (!load_integer(operation->last, x[i], true, &exponent))
                return false;
            corners->values[i][0] =
                ieee_from_integer(&(RoundingContext){.type = type_double()}, &exponent);
            continue;
        }
        Scalar operand = *x[i];
        if (!run->optimized)
            fast_math_free_zero(run, operation->flags, operation->from, &operand);
        if (!add_real_corners(corners, i, operation->from, &operand))
            return false;
    }
    return true;
}

// False after the last.
static bool corner_at(const Corners *corners, unsigned index, double x[3]) {
    for (size_t i = 0; i < 3; i++) {
        x[i] = corners->values[i][index % corners->counts[i]];
        index /= corners->counts[i];
    }
    return !index;
}

static void span_include(RealSpan *span, const Type *type, double number, uint64_t ulps) {
    if (isnan(number)) {
        span->nan = true;
        return;
    }
    uint64_t magnitude = ieee_encode(type, fabs(number)), infinity = ieee_infinity(type);
    uint64_t least = magnitude > ulps ? magnitude - ulps : 0;
    uint64_t greatest = magnitude + ulps < infinity ? magnitude + ulps : infinity;
    span->least = least < span->least ? least : span->least;
    span->greatest = greatest > span->greatest ? greatest : span->greatest;
    span->signs[signbit(number) != 0] = true;
}

// Optimizers take pow(2^n, y) for exp2(n * y), whose product is rounded.
static void span_power_of_two(const Type *type, const double x[3], RealSpan *span) {
    if (!isnormal(x[0]) || x[0] == 1 || x[0] != ldexp(1, ilogb(x[0])))
        return;
    RoundingContext rounding = {.type = type, .mode = ROUND_TO_NEAREST};
    double product[3] = {ieee_multiply(&rounding, ilogb(x[0]), x[1])};
    if (rounding.inexact)
        span_include(span, type, evaluate_real(OP_EXP2, &rounding, product), LIBRARY_ERROR_ULPS);
}

// Every result that a correct build may get from these operands.
static void span_all_results(InterpRun *run, const Operation *operation, const double x[3],
                             RealSpan *span) {
    Opcode op = operation->op;
    const Type *type = operation->to;
    RoundingContext rounding = {.type = type, .mode = operation->rounding};
    double number = evaluate_real(op, &rounding, x);
    bool approximate = rounding.inexact && opcode_is_approximate(op);
    span_include(span, type, number, approximate ? LIBRARY_ERROR_ULPS : 0);
    if (op == OP_POW)
        span_power_of_two(type, x, span);
    if (operation->flags & REWRITE_FLAGS)
        span->unpredictable |= rounding.inexact || !fast_math_is_stable(run, operation, x);
    // x86 and the C libraries return either zero.
    if ((op == OP_MINNUM || op == OP_MAXNUM) && x[0] == 0 && x[1] == 0) {
        span_include(span, type, x[0], 0);
        span_include(span, type, x[1], 0);
    }
    if (!rounding.inexact)
        return;
    span->unpredictable |= op == OP_POWI;
    if (op == OP_FMULADD)
        span_include(span, type, evaluate_real(OP_FMA, &rounding, x), 0);
    // A contracted user sees the exact result, which lies between these two.
    for (RoundingMode mode = ROUND_UPWARD;
         operation->flags & FLAG_CONTRACT && mode <= ROUND_DOWNWARD; mode++)
        span_include(span, type,
                     evaluate_real(op, &(RoundingContext){.type = type, .mode = mode}, x), 0);
}

// A NaN that an operation makes has any sign and payload, and is quiet unless a signalling operand
// passes through unchanged.
static Scalar value_of_span(const RealSpan *span, const Corners *corners, const Type *type) {
    bool has_number = span->signs[0] || span->signs[1], both = span->signs[0] && span->signs[1];
    if (span->unpredictable || (has_number && (span->nan || corners->signalling)))
        return scalar_unknown(type->bits);
    if (span->nan) {
        uint64_t known = corners->signalling ? ieee_infinity(type) : ieee_quiet_nan(type);
        return scalar_partly_known(known, ~known, type->bits);
    }
    uint64_t differing = span->greatest ^ (both && corners->spread ? 0 : span->least);
    uint64_t unknown = differing ? UINT64_MAX >> __builtin_clzll(differing) : 0;
    return scalar_partly_known(span->greatest | (span->signs[1] ? ieee_sign(type) : 0),
                               unknown | (both ? ieee_sign(type) : 0), type->bits);
}

static Scalar compute_rounded(InterpRun *run, const Operation *operation, const Corners *corners) {
    RealSpan span = {.least = UINT64_MAX};
    Opcode op = operation->op;
    span.unpredictable = corners->spread && (!opcode_is_monotonic(op) ||
                                             (!run->optimized && operation->flags & REWRITE_FLAGS));
    if (op == OP_FMULADD && run->values.fuses)
        op = OP_FMA;
    bool by_reciprocal = op == OP_FDIV && operation->flags & FLAG_ARCP && takes_rewrites(run);
    double x[3];
    for (unsigned i = 0; !span.unpredictable && corner_at(corners, i, x); i++) {
        RoundingContext rounding = {.type = operation->to, .mode = operation->rounding};
        if (by_reciprocal)
            span_include(&span, operation->to,
                         ieee_multiply(&rounding, x[0], ieee_divide(&rounding, 1, x[1])), 0);
        else if (run->optimized)
            span_include(&span, operation->to, evaluate_real(op, &rounding, x), 0);
        else
            span_all_results(run, operation, x, &span);
    }
    return value_of_span(&span, corners, operation->to);
}

static Scalar compare_reals(Predicate predicate, const Corners *corners) {
    unsigned relations = corners ? 0 : FCMP_TRUE;
    double x[3];
    for (unsigned i = 0; corners && corner_at(corners, i, x); i++)
        relations |= x[0] == x[1]  ? RELATION_EQUAL
                     : x[0] < x[1] ? RELATION_LESS
                     : x[0] > x[1] ? RELATION_GREATER
                                   : RELATION_UNORDERED;
    if (corners && corners->spread && relations & RELATION_LESS && relations & RELATION_GREATER)
        relations |= RELATION_EQUAL;
    if (predicate & relations && ~predicate & relations)
        return scalar_unknown(1);
    return (Scalar){.bits = (predicate & relations) != 0};
}

static void convert_to_integer(const InterpRun *run, const Operation *operation,
                               const Corners *corners, Scalar *result) {
    size_t count = type_word_count(operation->to);
    LaneBits bits[4];
    bool fits = corners, varies = !corners;
    double x[3];
    for (unsigned i = 0; corners && corner_at(corners, i, x); i++) {
        fits &= evaluate_real_to_integer(operation, x[0], &bits[i]);
        varies |= memcmp(bits[i].words, bits[0].words, count * sizeof(uint64_t)) != 0;
    }
    if (!fits && (operation->op == OP_FPTOSI || operation->op == OP_FPTOUI))
        lane_forget(operation->to, corners && corners->counts[0] == 1 ? POISON : in_doubt(run),
                    result);
    else if (!fits || varies)
        lane_forget(operation->to, DEFINED, result);
    else
        for (size_t k = 0; k < count; k++)
            result[k] = (Scalar){.bits = bits[0].words[k]};
}

static Scalar convert_from_integer(const InterpRun *run, const Operation *operation,
                                   const Scalar *words) {
    const Type *from = operation->from, *to = operation->to;
    BigInt number;
    if (!load_integer(from, words, operation->op == OP_SITOFP, &number)) {
        // A short integer does not fill the fraction.
        unsigned spare = to->fraction_bits >= from->bits ? to->fraction_bits + 1 - from->bits : 0;
        return operation->flags & FLAG_NNEG && !run->optimized
                   ? scalar_poison(to->bits)
                   : scalar_partly_known(0, ~bits_mask(spare), to->bits);
    }
    if (operation->flags & FLAG_NNEG && bigint_bit(&number, from->bits - 1))
        return scalar_poison(to->bits);
    RoundingContext rounding = {.type = to, .mode = operation->rounding};
    return (Scalar){.bits = ieee_encode(to, ieee_from_integer(&rounding, &number))};
}

// fneg, fabs and copysign, which change nothing but the sign, even of a NaN.
static Scalar set_sign(InterpRun *run, const Operation *operation, const Scalar *const x[3]) {
    uint64_t sign = ieee_sign(operation->to);
    Scalar source = operation->op == OP_FABS ? (Scalar){0} : *x[operation->count - 1];
    if (operation->op == OP_COPYSIGN && !run->optimized)
        fast_math_free_zero(run, operation->flags, operation->to, &source);
    source.bits ^= operation->op == OP_FNEG ? sign : 0;
    return scalar_partly_known((x[0]->bits & ~sign) | (source.bits & sign),
                               (x[0]->unknown & ~sign) | (source.unknown & sign),
                               operation->to->bits);
}

static Scalar test_classes(const Type *type, const Scalar *value, uint64_t wanted) {
    unsigned classes = real_classes(value, type);
    return classes & wanted && classes & ~wanted ? scalar_unknown(1)
                                                 : (Scalar){.bits = (classes & wanted) != 0};
}

static void compute_without_checks(InterpRun *run, const Operation *operation,
                                   const Scalar *const x[3], Scalar *result) {
    Opcode op = operation->op;
    Corners found;
    if (op == OP_FNEG || op == OP_FABS || op == OP_COPYSIGN) {
        *result = set_sign(run, operation, x);
    } else if (op == OP_IS_FPCLASS) {
        *result = test_classes(operation->from, x[0], x[1]->bits);
    } else if (op == OP_SITOFP || op == OP_UITOFP) {
        *result = convert_from_integer(run, operation, x[0]);
    } else {
        const Corners *corners = find_corners(run, operation, x, &found) ? &found : NULL;
        if (op == OP_FCMP)
            *result = compare_reals(operation->predicate, corners);
        else if (operation->to->kind == TYPE_INT)
            convert_to_integer(run, operation, corners, result);
        else if (corners)
            *result = compute_rounded(run, operation, corners);
        else
            *result = scalar_unknown(operation->to->bits);
    }
}

void compute_float(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                   Scalar *result) {
    for (size_t i = 0; i < operation->count && operation->flags & FAST_MATH_FLAGS; i++) {
        const Type *type = i + 1 == operation->count ? operation->last : operation->from;
        if (fast_math_rejects(run, operation->flags, type, x[i])) {
            lane_forget(operation->to, POISON, result);
            return;
        }
    }
    compute_without_checks(run, operation, x, result);
    fast_math_apply(run, operation->flags, operation->to, result);
}
