#include "oracle/blame/signature.h"

Symptom failure_symptom(const Failure *failure) {
    const Observation *seen = failure->actual;
    if (!seen)
        return SYMPTOM_NO_RUN;
    Violation violation = seen->ending == ENDED_UNDEFINED ? seen->violation : VIOLATION_OTHER;
    if (violation == VIOLATION_DIVISION)
        return SYMPTOM_INVALID_DIVISION;
    return violation == VIOLATION_OPERATION || seen->ending == ENDED_TRAP
               ? SYMPTOM_INVALID_OPERATION
               : SYMPTOM_WRONG_RESULT;
}

const char *failure_mark(const Failure *failure) {
    Symptom symptom = failure_symptom(failure);
    return symptom == SYMPTOM_NO_RUN         ? failure->cause
           : symptom == SYMPTOM_WRONG_RESULT ? "wrong result"
                                             : "invalid operation";
}

const char *failure_signature(Arena *arena, const Toolchain *toolchain, const Failure *failure,
                              const Blame *blame) {
    BugClass class = {blame->pass, failure_mark(failure)};
    if (blame->step.number && toolchain->ops->classify)
        toolchain->ops->classify(&blame->step, failure_symptom(failure), &class);
    return arena_printf(arena, "%s|%s|%s", finding_kind_name(failure->kind), class.pass,
                        class.mark);
}
