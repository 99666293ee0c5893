// The steps that call, leave a function, or may stop the run.
#include "ir/interp/control/control.h"

bool execute_control(InterpRun *run) {
    switch (run->step->op) {
    case OP_CALL:
    case OP_INVOKE:
        return execute_call(run);
    case OP_RET:
        return execute_return(run);
    case OP_UNREACHABLE:
        return VEC_LAST(&run->frames).routine->is_model
                   ? undefined(run, "the declared function is undefined for these arguments")
                   : invalid(run, VIOLATION_OPERATION, "unreachable is reached");
    case OP_RESUME:
        return unwind(run);
    case OP_LANDINGPAD:
        return execute_landingpad(run);
    case OP_TYPEID_FOR:
        *step_result(run) = exception_selector(run, step_operand(run, 0));
        return true;
    case OP_TRAP:
    case OP_UBSANTRAP:
        return stop_without_return(run, ENDED_HALT, "a trap");
    case OP_DEBUGTRAP:
        return stop(run, ENDED_INDETERMINATE, "a debugger decides whether the program goes on");
    case OP_GUARD:
    case OP_DEOPTIMIZE:
    case OP_WIDENABLE_CONDITION:
        return execute_guard(run);
    case OP_VA_START:
        return execute_va_start(run);
    case OP_VA_ARG:
        return execute_va_arg(run);
    case OP_VA_COPY:
        return execute_va_copy(run);
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMICRMW:
    case OP_CMPXCHG:
    case OP_FENCE:
        return execute_atomic(run);
    case OP_SIDEEFFECT:
        run->control.progressed = true;
        return true;
    case OP_VA_END:
        return true;
    default:
        return unsupported(run, "unsupported: operation");
    }
}
