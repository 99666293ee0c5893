#include "gen/inputs/numbers.h"

#include "support/bits.h"

#include <math.h>

// The fields of a floating-point format, each as a mask.
typedef struct RealFields {
    uint64_t sign, exponent, fraction, quiet;
} RealFields;

static RealFields fields_of(const Type *type) {
    uint64_t sign = UINT64_C(1) << (type->bits - 1), fraction = bits_mask(type->fraction_bits);
    return (RealFields){sign, sign - 1 - fraction, fraction, fraction / 2 + 1};
}

static unsigned class_of_real(const Type *type, uint64_t bits) {
    RealFields fields = fields_of(type);
    uint64_t exponent = bits & fields.exponent;
    bool negative = bits & fields.sign;
    if (exponent == fields.exponent && bits & fields.fraction)
        return bits & fields.quiet ? FPCLASS_QUIET_NAN : FPCLASS_SIGNALLING_NAN;
    if (exponent == fields.exponent)
        return negative ? FPCLASS_NEGATIVE_INFINITY : FPCLASS_INFINITY;
    if (exponent)
        return negative ? FPCLASS_NEGATIVE_NORMAL : FPCLASS_NORMAL;
    if (bits & fields.fraction)
        return negative ? FPCLASS_NEGATIVE_SUBNORMAL : FPCLASS_SUBNORMAL;
    return negative ? FPCLASS_NEGATIVE_ZERO : FPCLASS_ZERO;
}

// A number of the type near this one, which is not a NaN.
static uint64_t bits_near(const Type *type, double number) {
    if (type->bits > 16)
        return type->bits == 32 ? bits_of_float((float)number) : bits_of_double(number);
    RealFields fields = fields_of(type);
    uint64_t sign = signbit(number) ? fields.sign : 0;
    int most = (int)(fields.exponent >> type->fraction_bits), exponent;
    double fraction = frexp(fabs(number), &exponent);
    exponent += most / 2 - 1;
    if (isinf(number) || exponent >= most)
        return sign | fields.exponent;
    if (number == 0 || exponent <= 0)
        return sign;
    return sign | (uint64_t)exponent << type->fraction_bits |
           ((uint64_t)ldexp(fraction, (int)type->fraction_bits + 1) & fields.fraction);
}

// One of every class, and the ends of each.
static uint64_t draw_special_real(Rng *rng, const Type *type) {
    RealFields fields = fields_of(type);
    uint64_t infinity = fields.exponent, nan = infinity | fields.quiet;
    const uint64_t specials[] = {0,
                                 0,
                                 0,
                                 infinity,
                                 infinity,
                                 nan,
                                 nan,
                                 nan | 1,
                                 infinity | 1,
                                 infinity - 1,
                                 1,
                                 fields.fraction,
                                 fields.fraction + 1};
    return RNG_PICK(rng, specials) | (rng_percent(rng, 45) ? fields.sign : 0);
}

static const Constant *draw_constant(Rng *rng, const ConstantVec *constants) {
    return constants->items[rng_below(rng, constants->count)];
}

// Where rounding and conversions change, or one of the function's own.
static uint64_t draw_notable_real(Rng *rng, const FunctionSummary *summary, const Type *type) {
    static const double notable[] = {1,   1,    2,      0.5,    1.5,    2.5,    0.1,    128,
                                     256, 1e30, 0x1p24, 0x1p31, 0x1p32, 0x1p53, 0x1p63, 0x1p64};
    static const int nudges[] = {0, 0, 0, 0, 1, -1};
    uint64_t bits = bits_near(type, RNG_PICK(rng, notable));
    const Constant *own =
        summary->reals.count && rng_percent(rng, 50) ? draw_constant(rng, &summary->reals) : NULL;
    if (own && own->value.type == type)
        bits = own->bits;
    else if (own && own->value.type->bits > 16 && type->bits > 16)
        bits = bits_near(type, own->value.type->bits == 32 ? (double)float_of_bits(own->bits)
                                                           : double_of_bits(own->bits));
    return (bits + (uint64_t)RNG_PICK(rng, nudges)) ^
           (rng_percent(rng, 30) ? fields_of(type).sign : 0);
}

static uint64_t draw_real(Rng *rng, const FunctionSummary *summary, const Type *type,
                          NumberStyle style) {
    if (style == NUMBERS_TINY)
        return bits_near(type, (double)rng_below(rng, 4));
    // Sevenths are inexact, so the order of operations shows.
    if (style == NUMBERS_TAME)
        return bits_near(type, (double)rng_between(rng, 1, 50) / 7);
    uint64_t choice = rng_below(rng, 100);
    if (style == NUMBERS_VARIED || choice < 30)
        return bits_near(type, (double)rng_between(rng, -300, 1000) / 7);
    if (choice < 65)
        return draw_special_real(rng, type);
    return choice < 93 ? draw_notable_real(rng, summary, type) : rng_next(rng);
}

static uint64_t draw_boundary(Rng *rng, unsigned width) {
    uint64_t lowest = UINT64_C(1) << (width - 1), power = UINT64_C(1) << rng_below(rng, width);
    const uint64_t boundaries[] = {0,          0,          0,      1,          UINT64_MAX,
                                   UINT64_MAX, lowest,     lowest, lowest - 1, lowest - 1,
                                   lowest + 1, lowest - 2, width,  width - 1,  power,
                                   power - 1,  -power};
    return RNG_PICK(rng, boundaries);
}

static uint64_t draw_own_integer(Rng *rng, const FunctionSummary *summary) {
    const Constant *constant = draw_constant(rng, &summary->integers);
    const Type *type = constant->value.type;
    return type_is_wide(type) ? constant->bits : (uint64_t)bits_signed(constant->bits, type->bits);
}

// A constant, or a number that an operation with it takes to a boundary or to another constant.
static uint64_t draw_near_constant(Rng *rng, const FunctionSummary *summary, unsigned width) {
    static const int nudges[] = {0, 0, 0, 1, -1};
    uint64_t own = draw_own_integer(rng, summary);
    if (rng_percent(rng, 40)) {
        uint64_t goal =
            rng_percent(rng, 50) ? draw_own_integer(rng, summary) : draw_boundary(rng, width);
        const uint64_t derived[] = {goal - own,
                                    goal + own,
                                    goal ^ own,
                                    (goal & bits_mask(width)) / (own ? own : 1),
                                    goal << own % width,
                                    UINT64_C(1) << own % width,
                                    -own};
        own = RNG_PICK(rng, derived);
    }
    return own + (uint64_t)RNG_PICK(rng, nudges);
}

static uint64_t draw_integer(Rng *rng, const FunctionSummary *summary, unsigned width,
                             NumberStyle style) {
    if (width == 1)
        return rng_below(rng, 2);
    if (style == NUMBERS_TAME)
        return (uint64_t)rng_between(rng, 1, 7);
    if (style == NUMBERS_TINY)
        return rng_below(rng, 4);
    if (style == NUMBERS_VARIED)
        return (uint64_t)rng_between(rng, -20, 100);
    uint64_t choice = rng_below(rng, 100);
    if (choice < 25 && summary->integers.count)
        return draw_near_constant(rng, summary, width);
    if (choice < 60)
        return draw_boundary(rng, width);
    return choice < 88 ? (uint64_t)rng_between(rng, -3, 12) : rng_next(rng);
}

static Number cut_to(const Type *type, Number number) {
    unsigned last = type_word_count(type) - 1;
    number.words[last] &= bits_mask(type->bits - last * WORD_BITS);
    return number;
}

// Mostly a number of one word, sign-extended, so that `number` stays what its style says.
static void widen(Rng *rng, const FunctionSummary *summary, const Type *type, NumberStyle style,
                  Number *number) {
    uint64_t choice = style == NUMBERS_MIXED ? rng_below(rng, 100) : 100;
    const Constant *own = summary->integers.count ? draw_constant(rng, &summary->integers) : NULL;
    if (choice < 20 && own && own->value.type == type) {
        memcpy(number->words, own->words, type_word_count(type) * sizeof *own->words);
    } else if (choice < 40) {
        *number = boundary_number(type, (unsigned)rng_below(rng, BOUNDARY_COUNT));
    } else {
        for (unsigned i = 1; i < type_word_count(type); i++)
            number->words[i] = choice < 70 ? draw_integer(rng, summary, WORD_BITS, style)
                                           : -(number->words[0] >> (WORD_BITS - 1));
    }
}

Number draw_number(Rng *rng, const FunctionSummary *summary, const Type *type, NumberStyle style) {
    unsigned width = type_is_wide(type) ? WORD_BITS : type->bits;
    Number number = {{type->kind == TYPE_FLOAT ? draw_real(rng, summary, type, style)
                                               : draw_integer(rng, summary, width, style)}};
    if (type_is_wide(type))
        widen(rng, summary, type, style, &number);
    return cut_to(type, number);
}

// For integers 0, -1, the least and the greatest.
Number boundary_number(const Type *type, unsigned index) {
    if (type->kind == TYPE_FLOAT) {
        RealFields fields = fields_of(type);
        const uint64_t reals[BOUNDARY_COUNT] = {0, fields.sign, fields.exponent,
                                                fields.exponent | fields.quiet};
        return (Number){{reals[index]}};
    }
    Number number;
    memset(&number, index % 2 ? 0xff : 0, sizeof number);
    if (index >= 2)
        number.words[(type->bits - 1) / WORD_BITS] ^= UINT64_C(1) << (type->bits - 1) % WORD_BITS;
    return cut_to(type, number);
}

static Number fit_integer(Rng *rng, const Type *type, IntervalList range, Number number) {
    unsigned __int128 value = number.words[0];
    if (type_is_wide(type))
        value |= (unsigned __int128)number.words[1] << WORD_BITS;
    if (!range.count || intervals_contain(range, value) || range.items->low == range.items->high)
        return number;
    unsigned __int128 size = range.items->high - range.items->low;
    if (type->bits < 2 * WORD_BITS)
        size &= ((unsigned __int128)1 << type->bits) - 1;
    const unsigned __int128 offsets[] = {0, size - 1, value % size};
    value = range.items->low + RNG_PICK(rng, offsets);
    return cut_to(type, (Number){{(uint64_t)value, (uint64_t)(value >> WORD_BITS)}});
}

Number fit_number(Rng *rng, const Type *type, const Attributes *attributes, Number number) {
    enum { TRIES = 64 }; // the attribute may exclude every class
    if (type->kind == TYPE_INT)
        return fit_integer(rng, type, attributes->range, number);
    for (unsigned i = 0;
         i < TRIES && class_of_real(type, number.words[0]) & attributes->excluded_classes; i++)
        number.words[0] = draw_special_real(rng, type);
    return number;
}

unsigned classify_number(uint64_t bits, const Type *type) {
    if (type->kind == TYPE_FLOAT)
        return class_of_real(type, bits);
    uint64_t lowest = UINT64_C(1) << (type->bits - 1);
    int64_t number = bits_signed(bits, type->bits);
    const bool classes[] = {number == 0,
                            number == 1,
                            number == -1,
                            bits == lowest,
                            bits == lowest - 1,
                            number < 0,
                            number >= (int64_t)type->bits};
    for (unsigned i = 0; i < COUNT_OF(classes); i++)
        if (classes[i])
            return i + 1;
    return 0;
}

bool is_long_fraction(uint64_t bits, const Type *type) {
    uint64_t size = bits & (fields_of(type).sign - 1);
    return size > bits_near(type, 0x1p-4) && size < bits_near(type, 0x1p10) && bits % 8;
}
