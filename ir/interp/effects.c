// The steps that touch memory, call, or leave a function.
#include "ir/core/call.h"
#include "ir/interp/run.h"

void continue_at(InterpRun *run, const DecodedInst *next) {
    const Frame *frame = &VEC_LAST(&run->frames);
    run->next = next;
    run->frame_registers = run->registers + frame->first_register;
    run->reporting = run->options->on_execute && !frame->routine->is_model;
}

static bool call(InterpRun *run) {
    const DecodedInst *step = run->step;
    const Routine *callee = step->effect.callee;
    if (!callee)
        return unsupported(run, "unsupported: indirect call");
    for (size_t i = 0; i < inst_argument_count(step->inst); i++)
        run->transfer[i] = *step_operand(run, i);
    if (callee->code.steps || callee->code.unsupported) {
        if (!call_enter(run, callee))
            return false;
        continue_at(run, callee->code.steps);
        return true;
    }
    if (!callee->runtime)
        return stop(run, ENDED_INDETERMINATE, "call to a function that has no model");
    if (!callee->runtime(run, run->transfer, step_result(run)))
        return false;
    report_step(run);
    return true;
}

static bool return_from_call(InterpRun *run, Scalar value) {
    report_step(run);
    const Frame *frame = &VEC_LAST(&run->frames);
    const DecodedInst *caller = frame->call;
    unsigned width = frame->routine->function->return_type->bits;
    call_leave(run);
    if (!caller) {
        run->result = value;
        run->result_width = width;
        return stop(run, ENDED_RETURN, NULL);
    }
    run->step = caller;
    continue_at(run, caller + 1);
    *step_result(run) = value;
    report_step(run);
    return true;
}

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
    case OP_CALL:
        return call(run);
    case OP_RET:
        return return_from_call(run,
                                step->inst->operand_count ? *step_operand(run, 0) : (Scalar){0});
    case OP_UNREACHABLE:
        return VEC_LAST(&run->frames).routine->is_model
                   ? undefined(run, "the declared function is undefined for these arguments")
                   : invalid(run, VIOLATION_OPERATION, "unreachable is reached");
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
    case OP_FENCE:
        return true;
    case OP_ASSUME:
        return assume(run, step_operand(run, 0));
    default:
        return unsupported(run, "unsupported: operation");
    }
}
