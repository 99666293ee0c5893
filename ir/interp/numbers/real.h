// The floating-point opcodes and intrinsics on operands that are wholly known.
#ifndef IR_INTERP_NUMBERS_REAL_H
#define IR_INTERP_NUMBERS_REAL_H

#include "ir/interp/numbers/ieee.h"
#include "ir/interp/numbers/integer.h"

// How far from the C library's result that of another C library, or of a constant folder, may be.
enum { LIBRARY_ERROR_ULPS = 4 };

// Whether IEEE leaves the last digits of the result to the C library, as for sin.
bool opcode_is_approximate(Opcode op);
// Whether, while the other operands and its sign stay as they are, the result moves one way with
// the magnitude of each operand.
bool opcode_is_monotonic(Opcode op);

// An operation whose result is floating point. An exponent is passed as a double too. fmuladd is
// not fused, and minnum takes -0 to be less than 0.
double evaluate_real(Opcode op, RoundingContext *rounding, const double x[3]);
// fptosi, lrint and their kin. Returns false if the result is out of range and does not saturate.
bool evaluate_real_to_integer(const Operation *operation, double number, LaneBits *result);

#endif
