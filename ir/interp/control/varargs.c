// Variable arguments. A va_list holds the address of the next one, in an object with eight bytes
// for each. Code that takes a target's own va_list apart finds unknown bits there.
#include "ir/interp/control/control.h"

static bool load_list(InterpRun *run, const Scalar *list, Scalar *next) {
    return memory_load_lane(run, list, type_ptr(), 1, next);
}

static bool store_list(InterpRun *run, const Scalar *list, const Scalar *next) {
    return memory_store_lane(run, list, type_ptr(), 1, next);
}

bool execute_va_start(InterpRun *run) {
    const Frame *frame = &VEC_LAST(&run->frames);
    const DecodedInst *call = frame->call;
    size_t fixed = frame->routine->function->param_count;
    // The input's function is given one, which is 0.
    size_t count = call ? inst_argument_count(call->inst) - fixed : 1;
    run->control.needs_interpreter = true;
    Scalar first;
    if (!object_allocate_heap(run, count * POINTER_SIZE, POINTER_SIZE, !call, &first))
        return false;
    for (size_t i = 0; call && i < count; i++) {
        const Type *type = inst_operand(call->inst, fixed + i)->type;
        if (!type_is_basic(type) || call_argument_has(call->inst, fixed + i, ATTR_BYVAL))
            return unsupported(run, "unsupported: a variable argument of several words");
        const Scalar *registers = run->registers + frame[-1].first_register;
        Scalar address = {.bits = i * POINTER_SIZE, .from = first.from};
        if (!memory_store_lane(run, &address, type, 1,
                               operand_value(run, registers, call->all_operands[fixed + i])))
            return false;
    }
    return store_list(run, step_operand(run, 0), &first);
}

bool execute_va_arg(InterpRun *run) {
    const Type *type = run->step->inst->value.type;
    if (!type_is_basic(type))
        return unsupported(run, "unsupported: a variable argument of several words");
    run->control.needs_interpreter = true;
    Scalar next;
    if (!load_list(run, step_operand(run, 0), &next) ||
        !memory_load_lane(run, &next, type, 1, step_result(run)))
        return false;
    next.bits += POINTER_SIZE;
    return store_list(run, step_operand(run, 0), &next);
}

bool execute_va_copy(InterpRun *run) {
    Scalar next;
    run->control.needs_interpreter = true;
    return load_list(run, step_operand(run, 1), &next) &&
           store_list(run, step_operand(run, 0), &next);
}
