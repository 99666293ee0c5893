// What the files that compute values share.
#ifndef IR_INTERP_COMPUTE_H
#define IR_INTERP_COMPUTE_H

#include "ir/core/eval.h"
#include "ir/interp/run.h"

// A step's value, and the poison flags that it is not certain to keep.
typedef struct StepResult {
    Scalar value;
    unsigned broken_flags;
} StepResult;

static inline unsigned use_vscale(InterpRun *run) {
    run->values.used_vscale = true;
    return run->values.vscale;
}

bool compute_step(InterpRun *run);

// compute.c: the current step, an evaluable one, if an operand is not a number or the result is NaN
bool compute_uncertain(InterpRun *run, const Scalar *const given[3], StepResult *outcome);
Scalar compute_select(const InterpRun *run, const Scalar *const operands[3]);
Scalar compute_freeze(const InterpRun *run, const Scalar *operand);

// address.c
// An add, sub or icmp of addresses, if the layout of memory does not matter to it.
bool address_arithmetic(const InterpRun *run, const Operation *operation, const Scalar *a,
                        const Scalar *b, StepResult *outcome);
Scalar address_cast(const InterpRun *run, const Scalar *operand, unsigned width);
// One lane of the current step, a getelementptr. Returns the flags that it is not certain to keep.
unsigned address_index(InterpRun *run, const Scalar *base, size_t lane, Scalar *result);

#endif
