// The steps that make, fill or constrain memory.
#include "ir/interp/run.h"

static bool assume(InterpRun *run, const Scalar *condition) {
    if (condition->unknown && run->optimized && condition->definedness != POISON)
        return true;
    if (condition->unknown) {
        stop_at_unknown(run, condition, "the assumption may not hold");
        run->violation = VIOLATION_OPERATION;
        return false;
    }
    return condition->bits || invalid(run, VIOLATION_OPERATION, "the assumption does not hold");
}

bool execute_effect(InterpRun *run) {
    const DecodedInst *step = run->step;
    switch (step->op) {
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
        return memory_fill(
            run, step->op,
            (const Scalar *[]){step_operand(run, 0), step_operand(run, 1), step_operand(run, 2)});
    case OP_ALLOCA:
        return object_allocate_local(run, step_result(run));
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        object_mark_lifetime(run, step_operand(run, 0), step->op == OP_LIFETIME_START);
        return true;
    case OP_ASSUME:
        return assume(run, step_operand(run, 0));
    default:
        return execute_control(run);
    }
}
