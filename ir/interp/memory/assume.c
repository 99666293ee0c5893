// llvm.assume and its operand bundles.
#include "ir/interp/memory/memory.h"

static bool require(InterpRun *run, Certainty holds) {
    if (holds == CERTAINLY || (holds == PERHAPS && run->optimized))
        return true;
    return invalid(run, VIOLATION_OPERATION,
                   holds == PERHAPS ? "the assumption may not hold"
                                    : "the assumption does not hold");
}

// The pointer less the offset is a multiple of the alignment, or null if that is no power of two.
static Certainty is_aligned(const InterpRun *run, size_t first, size_t count) {
    Scalar address = *step_operand(run, first);
    const Scalar *align = step_operand(run, first + 1);
    const Scalar *offset = count > 2 ? step_operand(run, first + 2) : &(Scalar){0};
    if (!scalar_is_number(align) || !scalar_is_number(offset) || (address.unknown && offset->bits))
        return PERHAPS;
    if (!is_power_of_two(align->bits))
        return CERTAINLY - address_is_nonnull(&address);
    if (count > 2)
        address.bits -= (uint64_t)bits_signed(
            offset->bits, word_width(inst_operand(run->step->inst, first + 2)->type, 0));
    return address_is_aligned(run, &address, align->bits);
}

static Certainty are_separate(const Scalar *a, const Scalar *b) {
    if (a->unknown || b->unknown)
        return PERHAPS;
    return a->from.slot && a->from.slot == b->from.slot && a->from.serial == b->from.serial
               ? CERTAINLY_NOT
               : CERTAINLY;
}

static bool assume_dereferenceable(InterpRun *run, const Scalar *address, const Scalar *size) {
    if (!scalar_is_number(size))
        return require(run, PERHAPS);
    return !size->bits || check_dereferenceable(run, address, size->bits, 0);
}

static bool assume_bundle(InterpRun *run, const Bundle *bundle, size_t first) {
    if (bundle->kind == BUNDLE_COLD || bundle->kind == BUNDLE_IGNORE || !bundle->operand_count)
        return true;
    const Scalar *value = step_operand(run, first);
    const Type *type = inst_operand(run->step->inst, first)->type;
    // LangRef does not say that poison breaks the others.
    for (size_t i = 0; i < word_count(type, run->values.vscale); i++)
        if (value[i].definedness != DEFINED)
            return require(run, bundle->kind == BUNDLE_NOUNDEF ? CERTAINLY_NOT : PERHAPS);
    if (bundle->kind == BUNDLE_NOUNDEF)
        return true;
    if (type->kind != TYPE_PTR || (bundle->kind != BUNDLE_NONNULL && bundle->operand_count < 2))
        return unsupported(run, "unsupported: this form of an assume bundle");
    switch (bundle->kind) {
    case BUNDLE_NONNULL:
        return require(run, address_is_nonnull(value));
    case BUNDLE_ALIGN:
        return require(run, is_aligned(run, first, bundle->operand_count));
    case BUNDLE_SEPARATE_STORAGE:
        return require(run, are_separate(value, step_operand(run, first + 1)));
    case BUNDLE_DEREFERENCEABLE_OR_NULL:
        return is_null(value) || assume_dereferenceable(run, value, step_operand(run, first + 1));
    case BUNDLE_DEREFERENCEABLE:
        return assume_dereferenceable(run, value, step_operand(run, first + 1));
    default:
        return unsupported(run, "unsupported: this bundle on an assume");
    }
}

static bool assume_condition(InterpRun *run, const Scalar *condition) {
    if (condition->unknown && run->optimized && condition->definedness != POISON)
        return true;
    if (condition->unknown) {
        stop_at_unknown(run, condition, "the assumption may not hold");
        run->violation = VIOLATION_OPERATION;
        return false;
    }
    return require(run, condition->bits ? CERTAINLY : CERTAINLY_NOT);
}

bool execute_assume(InterpRun *run) {
    const Inst *inst = run->step->inst;
    for (size_t i = 0; inst->site && i < inst->site->bundle_count; i++)
        if (!assume_bundle(run, &inst->site->bundles[i], call_bundle_start(inst, i)))
            return false;
    return assume_condition(run, step_operand(run, 0));
}
