// Every operation from integers to an integer, at any width, on operands that are wholly known.
#ifndef IR_INTERP_NUMBERS_INTEGER_H
#define IR_INTERP_NUMBERS_INTEGER_H

#include "ir/core/opcodes/eval.h"

// The bits of one lane, lowest word first.
typedef struct LaneBits {
    uint64_t words[MAX_WORDS];
} LaneBits;

// Whether the second operand is an amount that must be less than the width.
bool opcode_shifts(Opcode op);
// The arithmetic of an intrinsic that reports overflow. OP_NONE for any other opcode.
Opcode overflow_base(Opcode op);

// Unless the evaluation is poison or undefined, `result` gets its words; its `bits` are not used.
// For an intrinsic that reports overflow, the result is that one bit.
Evaluation evaluate_integer(const Operation *operation, const LaneBits *const x[3],
                            LaneBits *result);

#endif
