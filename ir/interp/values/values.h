// The part of a run that computes values and follows branches, as the other parts see it. A
// function that returns bool returns false when it has ended the run.
#ifndef IR_INTERP_VALUES_H
#define IR_INTERP_VALUES_H

#include "ir/case/case.h"
#include "ir/interp/code.h"

// Bounds on all that an original has summed under reassoc.
typedef struct ExactSums {
    int unit;              // every term is a multiple of 2^unit
    double cancelled;      // by how much the terms' magnitudes have exceeded those of their sums
    double most_cancelled; // in one addition
} ExactSums;

enum { PATH_MAX_DECISIONS = 8 };

// Which of an original's behaviours a run takes, and what it finds open. See paths.c.
typedef struct PathChoices {
    bool exploring;
    unsigned taken[PATH_MAX_DECISIONS], counts[PATH_MAX_DECISIONS]; // of the ways at each decision
    size_t length;                                                  // decisions so far
    bool other_lengths; // get.vector.length goes against the input's choice
    bool met_decision;
    bool had_free_length;
} PathChoices;

typedef struct ComputeState {
    PathChoices *path;
    unsigned vscale;
    uint64_t choices;      // the input's
    uint64_t choice_count; // made so far
    bool fuses;            // fmuladd, in optimized code
    bool rewrites;         // under reassoc and arcp, in optimized code
    bool balances_lengths; // get.vector.length spreads the work evenly
    RoundingMode rounding;
    bool used_vscale;   // a result depends on it
    bool used_rounding; // the run has set the mode
    bool used_layout;   // optimized code has computed across objects
    bool froze;         // an original has frozen poison or undef
    ExactSums sums;
} ComputeState;

// `entry` is the input's function, if the module has it.
ComputeState values_start(const CodePool *code, const Function *entry, const Input *input,
                          PathChoices *path);

// Executes from `run->next` until the run ends. Returns true if the fuel is used up instead; the
// caller may then add fuel and call again.
bool run_steps(InterpRun *run);
// Sets the phis of the edge's block, and continues there.
void follow_edge(InterpRun *run, const Edge *edge);
// Tells `on_execute` of the current step, if `run->reporting`. run_steps does so after every step
// other than a call, an invoke or a terminator.
void report_step(const InterpRun *run);

// The next of the run's free choices. They are all 0 if the input's `choices` is.
uint64_t next_choice(InterpRun *run);
// `op` on two values of `type`, without flags, as for atomicrmw. With OP_ICMP it tests `predicate`.
// `op` does not divide.
void compute_binary(InterpRun *run, Opcode op, Predicate predicate, const Type *type,
                    const Scalar *a, const Scalar *b, Scalar *result);
// The same bits as another scalar or vector type of the same size, as bitcast gives them.
void words_recast(const InterpRun *run, const Type *from, const Scalar *words, const Type *to,
                  Scalar *result);
// The current step, a call, as the floating-point `op` with the call's fast-math flags. Each
// argument is one word, and the result has the type of the first.
void compute_call(InterpRun *run, Opcode op, const Scalar *arguments, Scalar *result);
// Holds a result to nnan and ninf, and lets nsz change its zeros.
void fast_math_apply(InterpRun *run, unsigned flags, const Type *type, Scalar *words);
// The FPCLASS bits of the classes that a floating-point value may be in.
unsigned real_classes(const Scalar *value, const Type *type);
// An address as the number whose low bits its object's alignment gives. A number stays as it is.
Scalar address_decay(const InterpRun *run, const Scalar *value);

#endif
