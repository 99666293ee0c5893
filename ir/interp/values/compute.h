// What the files that compute values share. A lane is passed as a pointer to its words. An
// operation always gets three operands: the first is repeated if it has fewer.
#ifndef IR_INTERP_COMPUTE_H
#define IR_INTERP_COMPUTE_H

#include "ir/core/opcodes/eval.h"
#include "ir/interp/run.h"

// A step's value, and the poison flags that it is not certain to keep.
typedef struct StepResult {
    Scalar value;
    unsigned broken_flags;
} StepResult;

// The words of a value, lane by lane. A scalar stands for as many lanes as are asked for.
typedef struct Lanes {
    const Scalar *words;
    const Type *type; // of a lane
    size_t count;
    size_t stride;
} Lanes;

static inline const Scalar *lane_at(const Lanes *lanes, size_t index) {
    return lanes->words + index * lanes->stride;
}

enum { STEP_MAX_OPERANDS = 8 };

// The current step, a STEP_VALUE, with the attributes of its arguments applied.
typedef struct ValueStep {
    const Inst *inst;
    unsigned flags;
    Lanes operands[STEP_MAX_OPERANDS];
    size_t operand_count;
    Scalar *result;
    const Type *lane; // of the result, like the two below
    size_t lane_count;
    size_t lane_words;
} ValueStep;

static inline Scalar *result_lane(const ValueStep *step, size_t index) {
    return step->result + index * step->lane_words;
}

static inline void set_lane(const ValueStep *step, size_t index, const Scalar *words) {
    for (size_t i = 0; i < step->lane_words; i++)
        result_lane(step, index)[i] = words[i];
}

static inline unsigned use_vscale(InterpRun *run) {
    run->values.used_vscale = true;
    return run->values.vscale;
}

// Whether this run does what reassoc and arcp allow, so that a flag which was wrongly added shows.
static inline bool takes_rewrites(const InterpRun *run) {
    return run->optimized && run->values.rewrites;
}

// Makes a scalar poison, undef, or with DEFINED unknown.
static inline void lane_forget(const Type *lane, Definedness definedness, Scalar *words) {
    words_forget(lane, 1, definedness, words);
}

// What a result counts as if it may or may not be poison.
static inline Definedness in_doubt(const InterpRun *run) {
    return run->optimized ? DEFINED : POISON;
}

// What a result counts as if it depends on `cause`, which is not known and may make it poison.
static inline Definedness in_doubt_after(const InterpRun *run, const Scalar *cause) {
    return cause->definedness == POISON ? POISON : in_doubt(run);
}

// step.c
bool compute_step(InterpRun *run);
// The current step, a STEP_ARITHMETIC, if an operand is not a number or the result is NaN.
bool compute_uncertain(InterpRun *run, const Scalar *const x[3], unsigned *broken_flags);
// In an original, makes the unknown bits of the current step's result undef if an operand is.
void inherit_undef(InterpRun *run);

// compute.c: one lane
// `broken_flags` gets the poison flags that the result is not certain to keep.
bool compute_lane(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                  Scalar *result, unsigned *broken_flags);
void compute_select(InterpRun *run, const Type *lane, const Scalar *const x[3], Scalar *result);
// An unsigned integer, cut down to UINT64_MAX. False if it is not known.
bool lane_number(const Type *lane, const Scalar *words, uint64_t *number);

// These two take operands that are neither poison nor addresses.
// integers.c
void compute_integer(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                     Scalar *result);
// Ends the run unless the division is certain to be defined. The operands may be poison.
bool check_division(InterpRun *run, const Operation *operation, const Scalar *const x[3]);
// floats.c
void compute_float(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                   Scalar *result);

// fast_math.c
// Whether nnan or ninf rules the value out; in an original, whether it may.
bool fast_math_rejects(const InterpRun *run, unsigned flags, const Type *type, const Scalar *value);
// What nsz allows of an operand in an original, and of a result.
void fast_math_free_zero(InterpRun *run, unsigned flags, const Type *type, Scalar *value);
// Whether every rewrite that the flags allow gives this result too. RoundingContext has not changed
// it.
bool fast_math_is_stable(InterpRun *run, const Operation *operation, const double x[3]);

// layout.c: for optimized code
// False if it has no answer.
bool compute_in_layout(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                       Scalar *result);

// Gives an address that arithmetic across objects has led into another object to that one.
void settle_in_layout(const InterpRun *run, Scalar *value);

// choices.c
// One lane of a freeze.
void compute_freeze(InterpRun *run, const Type *lane, const Scalar *operand, Scalar *result);
// Gives the unknown bits of a lane one of the values that they may have.
void choose_bits(InterpRun *run, const Type *lane, Scalar *words);

// paths.c
// Takes one of `count` ways, all of which will be tried. False if they cannot be.
bool decide(InterpRun *run, unsigned count, unsigned *taken);

// vectors.c: what moves lanes and members, or makes them of nothing
bool compute_vector(InterpRun *run, const ValueStep *step);
// The lanes that a predicated intrinsic's length, its operand `index`, enables.
bool explicit_length(InterpRun *run, const ValueStep *step, size_t index, size_t lane_count,
                     size_t *length);

// masked.c
bool opcode_is_masked_access(Opcode op);
bool compute_masked_access(InterpRun *run, const ValueStep *step);

// address.c
// An add, sub or icmp of addresses, if the layout of memory does not matter to it.
bool address_arithmetic(const InterpRun *run, const Operation *operation, const Scalar *a,
                        const Scalar *b, StepResult *outcome);
Scalar address_cast(const InterpRun *run, const Scalar *operand, unsigned width);
// One lane of the current step, a getelementptr. Returns the flags that it is not certain to keep.
unsigned address_index(InterpRun *run, const Scalar *base, size_t lane, Scalar *result);

#endif
