// What the search knows about a function before it runs it: the shape of its arguments, and the
// constants, globals and kinds of operation that it has. A function's own constants are the numbers
// most likely to take its branches.
#ifndef GEN_INPUTS_SUMMARY_H
#define GEN_INPUTS_SUMMARY_H

#include "ir/case/case.h"
#include "ir/interp/interp.h"

typedef VEC(const Constant *) ConstantVec;

// A parameter, or one lane or field of it.
typedef struct ArgumentScalar {
    const Type *type;
    const Param *param;
    size_t word; // the first of its words among the input's arguments
} ArgumentScalar;

// Covers the function and all that it may call, models included.
typedef struct FunctionSummary {
    const Function *function;
    unsigned vscale; // as in Input
    TypeVec words;   // of the arguments
    VEC(ArgumentScalar) scalars;
    ConstantVec integers, reals;
    ReachedGlobals reached;      // all that they mention
    VEC(const Global *) globals; // those that an input may set or point into
    // Those that control the models; each is NULL if no model reads it.
    const Global *behaviour, *countdown, *redirect;
    VEC(const Function *) callees; // what an input's pointer may point to
    Map indirect_calls;            // by the parameter or load that their target comes from
    const Type *usual_element;     // of memory that no plain load reads
    // The kinds of operation.
    bool scales, chooses, synchronizes, stores_volatile, has_weak_symbol, copies_memory, frees;
} FunctionSummary;

// `rival`, if not NULL, is another version of the module, whose function of that name counts too.
// The summary has no arguments yet.
FunctionSummary summarize_function(Arena *arena, const Case *test, const Function *function,
                                   const Module *rival);
// Sets `vscale`, `words` and `scalars`. False if there are more than INPUT_MAX_WORDS.
bool summarize_arguments(Arena *arena, FunctionSummary *summary, unsigned vscale);

#endif
