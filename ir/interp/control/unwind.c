// Exceptions. A run throws one object, whose type the input's `choices` decide: with 0 it matches
// every type info, and otherwise about half of them.
#include "ir/interp/control/control.h"

enum { EXCEPTION_SIZE = 64, EXCEPTION_ALIGN = 16 };

// The same in all builds; 0 for null, which stands for any type.
static uint64_t hash_type_info(const Value *type_info) {
    bool named = type_info && type_info->name && !value_is_local(type_info);
    return named ? XXH3_64bits(type_info->name, strlen(type_info->name)) | 1 : 0;
}

static int32_t selector_of(const Value *type_info) {
    return (int32_t)(hash_type_info(type_info) >> 40) + 1;
}

Scalar exception_selector(const InterpRun *run, const Scalar *type_info) {
    const MemoryObject *object = object_of(run, type_info);
    return (Scalar){.bits = (uint32_t)selector_of(object ? object->value : NULL)};
}

static bool thrown_type_matches(const InterpRun *run, const Value *type_info) {
    uint64_t hash = hash_type_info(type_info);
    return !hash || !run->values.choices || hash_combine(hash, run->values.choices) & 1;
}

static bool filter_lets_pass(const InterpRun *run, const Value *filter) {
    const Compound *list = as_compound(filter);
    for (size_t i = 0; list && i < list->count; i++)
        if (thrown_type_matches(run, list->members[i]))
            return true;
    return filter->type->count && !(list && list->count);
}

// Positive for a catch, negative for a filter, and 0 if no clause applies.
static int32_t match_clauses(const InterpRun *run, const Inst *pad) {
    for (size_t i = 0; i < pad->operand_count; i++) {
        const Value *clause = inst_operand(pad, i);
        if (clause->type->kind == TYPE_ARRAY && !filter_lets_pass(run, clause))
            return -1;
        if (clause->type->kind != TYPE_ARRAY && thrown_type_matches(run, clause))
            return selector_of(clause);
    }
    return 0;
}

bool unwind(InterpRun *run) {
    run->control.needs_interpreter = true;
    for (;;) {
        const Frame *frame = &VEC_LAST(&run->frames);
        if (frame_has(frame, ATTR_NOUNWIND))
            return undefined(run, "an exception leaves a nounwind function");
        const DecodedInst *call = frame->call;
        run->control.unwinding = true;
        call_leave(run);
        run->control.unwinding = false;
        if (!call)
            return stop(run, ENDED_UNWIND, NULL);
        if (call->op != OP_INVOKE)
            continue;
        const Inst *pad = block_first_non_phi(call->edges[1].block);
        run->control.selector = match_clauses(run, pad);
        if (run->control.selector || pad->flags & FLAG_CLEANUP) {
            follow_edge(run, &call->edges[1]);
            return true;
        }
        // Inlining gives a landing pad the clauses of its callers as well.
        if (run->frames.count > 1 && !run->optimized)
            return stop(run, ENDED_INDETERMINATE, "an exception passes a callee's landing pad");
    }
}

bool execute_landingpad(InterpRun *run) {
    ControlState *control = &run->control;
    if (!control->exception.from.slot &&
        !object_allocate_heap(run, EXCEPTION_SIZE, EXCEPTION_ALIGN, true, &control->exception))
        return false;
    const Type *type = run->step->inst->value.type;
    Scalar *words = step_result(run);
    words_forget(type, run->values.vscale, DEFINED, words);
    if (type->kind == TYPE_STRUCT && type->count == 2 && type->fields[0] == type_ptr() &&
        type->fields[1] == type_int(32)) {
        words[0] = control->exception;
        words[1] = control->selector < 0 ? scalar_partly_known(UINT32_MAX, INT32_MAX, 32)
                                         : (Scalar){.bits = (uint32_t)control->selector};
    }
    return true;
}
