// What the C and C++ libraries and LLVM's intrinsics promise about their results. A program's
// output is evidence only if it rests on nothing else.
#ifndef ORACLE_CONFIRM_LIBRARY_H
#define ORACLE_CONFIRM_LIBRARY_H

#include "ir/llvm/survey.h"

typedef enum Guarantee {
    GUARANTEE_NONE,    // the clock, the environment, and all that is not listed
    GUARANTEE_EXACT,   // every correct build gets the same result
    GUARANTEE_SIGN,    // a comparison or a test: the same sign, or zero
    GUARANTEE_INEXACT, // a compiler may fold or rewrite the call, and round otherwise than libm
    GUARANTEE_CHOICE,  // an intrinsic with two right results, which has a form with only one
} Guarantee;

Guarantee library_guarantee(const ExternalSymbol *external);
// It sets or reads the rounding mode, which is exact if no code assumes the default one.
bool controls_rounding(const ExternalSymbol *external);

// Whether the word is in a list that has a space on both sides of each entry.
bool word_is_listed(const char *list, const char *name, size_t length);

#endif
