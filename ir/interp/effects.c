// The steps that make, fill or constrain memory.
#include "ir/interp/memory/memory.h"

// An upper or lower bound, of which an optimizer may pick any. The loosest is one of them.
static Scalar object_size(const InterpRun *run) {
    unsigned width = run->step->width;
    bool least = step_operand(run, 1)->bits, null_is_unknown = step_operand(run, 2)->bits;
    if (is_null(step_operand(run, 0)) && !null_is_unknown)
        return (Scalar){0};
    if (run->optimized)
        return (Scalar){.bits = least ? 0 : bits_mask(width)};
    return step_operand(run, 0)->definedness == POISON ? scalar_poison(width)
                                                       : scalar_unknown(width);
}

static bool execute_operation(InterpRun *run) {
    const DecodedInst *step = run->step;
    switch (step->op) {
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
        return memory_fill(
            run, step->op,
            (const Scalar *[]){step_operand(run, 0), step_operand(run, 1), step_operand(run, 2)});
    case OP_ALLOCA:
    case OP_DYNAMIC_ALLOCA:
        return execute_alloca(run);
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        execute_lifetime(run);
        return true;
    case OP_STACKSAVE:
        return execute_stacksave(run);
    case OP_STACKRESTORE:
        return execute_stackrestore(run);
    case OP_ASSUME:
        return execute_assume(run);
    case OP_SCOPE_DECL:
        if (step->inst->metadata)
            declare_alias_scopes(run, &step->inst->metadata->scopes);
        return true;
    case OP_INVARIANT_START:
    case OP_INVARIANT_END:
        return execute_invariant_marker(run);
    case OP_LAUNDER_GROUP:
    case OP_STRIP_GROUP:
    case OP_THREADLOCAL_ADDRESS:
        if (!step->width)
            return unsupported(run, "unsupported: this intrinsic on a vector");
        *step_result(run) = *step_operand(run, 0);
        return step->op != OP_LAUNDER_GROUP || address_launder(run, step_result(run));
    case OP_OBJECTSIZE:
        if (!step->width)
            return unsupported(run, "unsupported: objectsize of this type");
        *step_result(run) = object_size(run);
        return true;
    default:
        return execute_control(run);
    }
}

// A copy checks `align` itself. No other attribute makes poison that would matter to these.
static bool check_arguments(InterpRun *run) {
    const Inst *inst = run->step->inst;
    for (size_t i = 0; i < inst->site->argument_count; i++) {
        const Type *type = inst_operand(inst, i)->type;
        Scalar word = *step_operand(run, i);
        if (word_count(type, run->values.vscale) == 1 &&
            !attributes_apply(run, &inst->site->arguments[i], type, &word))
            return false;
    }
    return true;
}

bool execute_effect(InterpRun *run) {
    const Inst *inst = run->step->inst;
    if (!(inst->site || inst->attributes) || !opcode_has(inst->op, TRAIT_INTRINSIC))
        return execute_operation(run);
    return (!inst->site || check_arguments(run)) && execute_operation(run) &&
           (!inst->attributes ||
            attributes_apply(run, inst->attributes, inst->value.type, step_result(run)));
}
