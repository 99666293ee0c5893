// Flags such as -ffp-contract and -ffast-math license a compiler to change floating-point results.
// A run that gives it no chance to do so has one right result all the same. This module watches a
// run and tells whether it is such a one. Where in doubt, it says that it is not.
#ifndef IR_INTERP_LICENCE_H
#define IR_INTERP_LICENCE_H

#include "ir/case/case.h"

// Each includes those before it.
typedef enum FloatLicence {
    LICENCE_NONE,
    LICENCE_CONTRACT, // a product that is added need not be rounded
    // Arithmetic may be regrouped, distributed and inverted; zeros may lose their sign; NaNs,
    // infinities and subnormal numbers need not work.
    LICENCE_FAST_MATH,
} FloatLicence;

typedef enum DependenceKind {
    DEPENDS_ON_NOTHING,
    DEPENDS_ON_FUSING,    // the instruction's result is a rounded product, which is then added
    DEPENDS_ON_ROUNDING,  // with that operand, some regrouping of the instruction is inexact
    DEPENDS_ON_INVERSE,   // that operand is a divisor and no power of two
    DEPENDS_ON_ZERO_SIGN, // that operand is a zero, whose bits become visible
    DEPENDS_OTHERWISE,    // on a special number, or on an operation that is not understood here
} DependenceKind;

typedef struct LicenceDependence {
    DependenceKind kind;
    const Inst *inst; // may be NULL for DEPENDS_OTHERWISE
    size_t operand;
} LicenceDependence;

// Interprets one input, and returns the first place at which its run depends on the licence.
LicenceDependence licence_dependence(const Case *test, const Input *input, uint64_t fuel,
                                     FloatLicence licence);
// Whether the module has anything that the licence lets a compiler change.
bool licence_may_matter(const Module *module, FloatLicence licence);

#endif
