// The interpreter: the reference meaning of a case. It tracks poison, provenance, bounds,
// initialization, effective types and every promise, and stops at undefined behaviour.
#ifndef IR_INTERP_INTERP_H
#define IR_INTERP_INTERP_H

#include "ir/case/observation.h"

// What an instruction of the tested module did in one execution.
typedef struct Execution {
    const Inst *inst;
    uint64_t bits; // the result; for a pointer, the offset into its object
    bool poison;
    unsigned broken_flags; // poison flags that did not hold, whether or not `inst` has them
} Execution;

typedef struct InterpOptions {
    uint64_t fuel; // instructions
    // The module is an optimizer's output, where a read that breaks noalias or a type tag gives
    // poison and is not undefined behaviour.
    bool optimized;
    void (*on_execute)(void *context, const Execution *execution); // may be NULL
    void *context;
} InterpOptions;

typedef struct Interpreter Interpreter;

// Prepares to run inputs on `module`. Neither module may change while the interpreter is in use;
// `models` may be NULL. The interpreter and its observations live in `arena`.
Interpreter *interpreter_new(Arena *arena, const Module *module, const Module *models);
Observation *interpret(Interpreter *interpreter, const Input *input, const InterpOptions *options);

#endif
