// The numbers worth trying as an argument or in memory, of every scalar type but pointers.
#ifndef GEN_INPUTS_NUMBERS_H
#define GEN_INPUTS_NUMBERS_H

#include "gen/inputs/summary.h"
#include "support/rng.h"

typedef enum NumberStyle {
    NUMBERS_TAME,   // small and positive: short loops that do run
    NUMBERS_TINY,   // 0 to 3
    NUMBERS_VARIED, // rarely equal, and far from overflow
    NUMBERS_MIXED,  // small numbers, boundaries, the function's own constants and noise
} NumberStyle;

// The bits of an integer or floating-point number, lowest word first.
typedef struct Number {
    uint64_t words[MAX_WORDS];
} Number;

Number draw_number(Rng *rng, const FunctionSummary *summary, const Type *type, NumberStyle style);

// The few numbers that are most likely to make an instruction go wrong.
enum { BOUNDARY_COUNT = 4 };
Number boundary_number(const Type *type, unsigned index);

// The number itself if `range` and `nofpclass` allow it, or else one that they do.
Number fit_number(Rng *rng, const Type *type, const Attributes *attributes, Number number);

// A small number for each kind of value that could make a skipped instruction go wrong. The type
// has one word.
unsigned classify_number(uint64_t bits, const Type *type);
// Whether the floating-point number is of a moderate size and uses its last bits, so that sums and
// products with it round.
bool is_long_fraction(uint64_t bits, const Type *type);

#endif
