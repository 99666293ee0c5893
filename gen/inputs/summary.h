// The constants and globals that a function mentions. Inputs draw on them, because a function's own
// constants are the numbers most likely to take its branches.
#ifndef GEN_INPUTS_SUMMARY_H
#define GEN_INPUTS_SUMMARY_H

#include "ir/case/case.h"
#include "ir/interp/interp.h"
#include "support/rng.h"

typedef VEC(const Constant *) ConstantVec;

// Covers the function and all that it may call, models included.
typedef struct FunctionSummary {
    const Function *function;
    ConstantVec integers, reals;
    ReachedGlobals reached;      // all that they mention
    VEC(const Global *) globals; // those that an input may set or point into
    const Global *countdown;     // NULL if no call may exit
    const Global *redirect;      // NULL if no call may redirect a pointer
} FunctionSummary;

FunctionSummary summarize_function(Arena *arena, const Case *test, const Function *function);

typedef enum NumberStyle {
    NUMBERS_TAME,   // small and positive: short loops that do run
    NUMBERS_TINY,   // 0 to 3
    NUMBERS_VARIED, // rarely equal, and far from overflow
    NUMBERS_MIXED,  // small numbers, boundaries, the function's own constants and noise
    NUMBER_STYLE_COUNT
} NumberStyle;

// The bits of an integer or floating-point number.
uint64_t draw_number(Rng *rng, const FunctionSummary *summary, const Type *type, NumberStyle style);

#endif
