// The ways in which a run ends without coming back: exits, traps, failed guards, volatile stores,
// and calls that hang.
#include "ir/case/primitives.h"
#include "ir/interp/control/control.h"

// LLVM takes a function that must progress and writes nothing to return, though LangRef lets it
// hang in a callee.
static bool is_taken_to_return(const Function *function) {
    MemoryEffects effects = function_memory(function);
    return function_has(function, ATTR_MUSTPROGRESS) &&
           !((effects.argument | effects.inaccessible | effects.other) & ACCESS_WRITE);
}

bool stop_without_return(InterpRun *run, Ending ending, const char *reason) {
    run->control.needs_interpreter |= ending != ENDED_EXIT && ending != ENDED_ABORT;
    for (size_t i = 0; i < run->frames.count; i++) {
        const Frame *frame = &run->frames.items[i];
        if (!frame_has(frame, ATTR_WILLRETURN))
            continue;
        if (run->optimized && is_taken_to_return(frame->routine->function))
            return stop(run, ENDED_INDETERMINATE, "a function that must progress does not return");
        return undefined(run, ending == ENDED_NEVER
                                  ? "a willreturn function never returns"
                                  : "the program ends inside a willreturn function");
    }
    return stop(run, ending, reason);
}

bool hang(InterpRun *run, const char *reason) {
    const Frame *innermost = &VEC_LAST(&run->frames);
    MemoryEffects effects = function_memory(innermost->routine->function);
    bool may_interact = innermost->routine->is_model && effects.inaccessible & ACCESS_WRITE;
    // See is_taken_to_return: the optimizer may drop such a call.
    for (size_t i = 1; i < run->frames.count && !run->optimized && !may_interact; i++)
        if (frame_has(&run->frames.items[i], ATTR_MUSTPROGRESS))
            return undefined(run, "a mustprogress function makes no progress");
    return stop_without_return(run, ENDED_NEVER, reason);
}

bool volatile_stored(InterpRun *run) {
    unsigned last = choice_stopping_store(run->values.choices);
    if (run->step->op != OP_STORE || VEC_LAST(&run->frames).routine->is_model ||
        ++run->control.volatile_stores != last)
        return true;
    return stop_without_return(run, ENDED_HALT, "a volatile store stops the program");
}

// No guard fails without cause here, and each widenable condition is true.
bool execute_guard(InterpRun *run) {
    ControlState *control = &run->control;
    control->needs_interpreter = true;
    control->guards += run->step->op != OP_DEOPTIMIZE;
    if (run->step->op == OP_WIDENABLE_CONDITION) {
        control->met_widenable = true;
        *step_result(run) = (Scalar){.bits = 1};
        return true;
    }
    if (run->step->op == OP_GUARD) {
        const Scalar *condition = step_operand(run, 0);
        if (!scalar_is_number(condition))
            return stop_at_unknown(run, condition, "a guard tests poison or an unknown value");
        if (condition->bits)
            return true;
    }
    control->failed_guard = true;
    return stop(run, ENDED_HALT, "deoptimization");
}
