// A step that computes a value of any type: takes its operands apart into lanes, and applies its
// operation to each lane, or along the lanes.
#include "ir/core/call.h"
#include "ir/interp/numbers/integer.h"
#include "ir/interp/values/compute.h"

// The function's attributes are held against an original only: an optimizer may turn a plain copy
// into a select, and does not mean that one to reject a NaN.
static unsigned flags_in_force(const InterpRun *run) {
    return run->optimized ? run->step->inst->flags : run->step->flags;
}

// A scalar or an aggregate is its own lane.
static Lanes lanes_of(InterpRun *run, const Type *type, const Scalar *words) {
    return (Lanes){.words = words,
                   .type = type_lane(type),
                   .count = type_lane_count(type, type->scalable ? use_vscale(run) : 1),
                   .stride = type->kind == TYPE_VECTOR ? type_word_count(type->element) : 0};
}

// Of `count` operands, from the first.
static Operation operation_on(const ValueStep *step, Opcode op, size_t count) {
    return (Operation){.op = op,
                       .predicate = step->inst->predicate,
                       .flags = step->flags,
                       .rounding = ROUND_TO_NEAREST,
                       .count = (unsigned)count,
                       .from = step->operands[0].type,
                       .to = step->lane,
                       .last = step->operands[count - 1].type};
}

// Whether evaluate_operation has the answer if the operands are numbers.
static bool is_plain(const Operation *operation) {
    return opcode_is_evaluable(operation->op) && type_is_basic(operation->from) &&
           type_is_basic(operation->to) && !(operation->flags & FAST_MATH_FLAGS) &&
           operation->rounding == ROUND_TO_NEAREST;
}

static inline bool apply(InterpRun *run, const Operation *operation, bool plain,
                         const Scalar *const x[3], Scalar *result) {
    if (plain && scalar_is_number(x[0]) && scalar_is_number(x[1]) && scalar_is_number(x[2])) {
        Evaluation value =
            evaluate_operation(operation, (uint64_t[]){x[0]->bits, x[1]->bits, x[2]->bits});
        *result = (Scalar){.bits = value.bits};
        if (!value.undefined && !value.poison && !(value.broken_flags & operation->flags) &&
            !(operation->to->kind == TYPE_FLOAT && bits_are_nan(value.bits, operation->to->bits)))
            return true;
    }
    unsigned broken_flags;
    return compute_lane(run, operation, x, result, &broken_flags);
}

// Applies the operation to the lanes from `first` up to `end`.
static bool apply_to_lanes(InterpRun *run, const ValueStep *step, const Operation *operation,
                           size_t first, size_t end) {
    const Lanes *a = step->operands, *b = a + (operation->count > 1);
    const Lanes *c = a + (operation->count > 2 ? 2 : 0);
    bool plain = is_plain(operation);
    for (size_t i = first; i < end; i++)
        if (!apply(run, operation, plain,
                   (const Scalar *[]){lane_at(a, i), lane_at(b, i), lane_at(c, i)},
                   result_lane(step, i)))
            return false;
    return true;
}

static bool compute_lanewise(InterpRun *run, const ValueStep *step, Opcode op) {
    Operation operation = operation_on(step, op, step->operand_count);
    return apply_to_lanes(run, step, &operation, 0, step->lane_count);
}

// The wrapped results, then the bits that tell of overflow.
static bool compute_with_overflow(InterpRun *run, const ValueStep *step) {
    ValueStep part = *step;
    part.lane = step->operands[0].type;
    part.lane_count = step->operands[0].count;
    part.lane_words = type_word_count(part.lane);
    if (!compute_lanewise(run, &part, overflow_base(step->inst->op)))
        return false;
    part.result = result_lane(&part, part.lane_count);
    part.lane = type_int(1);
    part.lane_words = 1;
    return compute_lanewise(run, &part, step->inst->op);
}

static bool compute_predicated(InterpRun *run, const ValueStep *step) {
    size_t count = step->operand_count - 2, length;
    Operation operation = operation_on(step, opcode_table[step->inst->op].base, count);
    if (!explicit_length(run, step, count + 1, step->lane_count, &length))
        return false;
    for (size_t i = 0; i < step->lane_count; i++) {
        const Scalar *enabled = lane_at(&step->operands[count], i);
        if (i >= length || !(enabled->bits | enabled->unknown))
            lane_forget(step->lane, POISON, result_lane(step, i));
        else if (enabled->unknown && opcode_has(operation.op, TRAIT_DIVIDES))
            return stop(run, ENDED_INDETERMINATE, "the mask of a division is not known");
        else if (enabled->unknown)
            lane_forget(step->lane, in_doubt_after(run, enabled), result_lane(step, i));
        else if (!apply_to_lanes(run, step, &operation, i, i + 1))
            return false;
    }
    return true;
}

// The lanes are taken in order. Under reassoc, the reverse is another of the allowed orders.
static bool compute_reduction(InterpRun *run, const ValueStep *step) {
    bool predicated = opcode_has(step->inst->op, TRAIT_PREDICATED);
    bool has_start = step->operand_count > 1;
    const Lanes *vector = &step->operands[has_start];
    size_t length = vector->count;
    if (predicated && !explicit_length(run, step, 3, vector->count, &length))
        return false;
    Operation operation = operation_on(step, opcode_table[step->inst->op].base, 1);
    operation.count = 2;
    bool plain = is_plain(&operation);
    set_lane(step, 0, step->operands[0].words);
    bool reversed = has_start && step->flags & FLAG_REASSOC && takes_rewrites(run);
    for (size_t done = !has_start; done < length; done++) {
        size_t i = reversed ? length - 1 - done : done;
        const Scalar *enabled = predicated ? lane_at(&step->operands[2], i) : &(Scalar){.bits = 1};
        Scalar so_far[MAX_WORDS];
        memcpy(so_far, step->result, step->lane_words * sizeof(Scalar));
        if (enabled->unknown)
            lane_forget(step->lane, in_doubt_after(run, enabled), step->result);
        else if (enabled->bits)
            apply(run, &operation, plain, (const Scalar *[]){so_far, lane_at(vector, i), so_far},
                  step->result);
    }
    fast_math_apply(run, step->flags, step->lane, step->result);
    return true;
}

static bool compute_constrained(InterpRun *run, const ValueStep *step) {
    const OpcodeInfo *info = &opcode_table[step->inst->op];
    Operation operation = operation_on(step, info->base, step->operand_count);
    RoundingMode assumed = strchr(info->signature, 'r') ? step->inst->rounding : ROUND_DYNAMIC;
    operation.rounding = assumed == ROUND_DYNAMIC ? run->values.rounding : assumed;
    // The inliner gives ordinary operations the default mode, whatever the caller's is.
    if (operation.rounding != run->values.rounding && !run->optimized)
        return undefined(run, "the rounding mode is not the one that the operation names");
    return apply_to_lanes(run, step, &operation, 0, step->lane_count);
}

static bool set_rounding(InterpRun *run, const Scalar *mode) {
    if (!scalar_is_number(mode))
        return stop_at_unknown(run, mode, "the rounding mode is not known");
    if (mode->bits >= ROUND_DYNAMIC)
        return unsupported(run, "unsupported: a target's own rounding mode");
    run->values.rounding = (RoundingMode)mode->bits;
    run->values.used_rounding = true;
    return true;
}

// A freeze, or a select with one condition, of any type. Returns the number of words.
static size_t compute_members(InterpRun *run, const ValueStep *step, const Type *type, size_t at) {
    const Lanes *x = step->operands;
    if (type_is_scalar(type) && step->inst->op == OP_FREEZE) {
        compute_freeze(run, type, x[0].words + at, step->result + at);
    } else if (type_is_scalar(type)) {
        Operation operation = {.op = OP_SELECT, .flags = step->flags, .to = type};
        apply(run, &operation, false,
              (const Scalar *[]){x[0].words, x[1].words + at, x[2].words + at}, step->result + at);
    }
    size_t done = type_word_count(type);
    for (uint64_t i = 0; i < member_count(type, run->values.vscale); i++)
        done += compute_members(run, step, member_type(type, i), at + done);
    return done;
}

static bool compute_operation(InterpRun *run, const ValueStep *step) {
    const Inst *inst = step->inst;
    Opcode op = inst->op;
    if (op == OP_FREEZE || (op == OP_SELECT && !step->operands[0].stride)) {
        compute_members(run, step, inst->value.type, 0);
        return true;
    }
    switch (op) {
    case OP_GEP:
        for (size_t i = 0; i < step->lane_count; i++)
            address_index(run, lane_at(&step->operands[0], i), i, result_lane(step, i));
        return true;
    case OP_BITCAST:
        words_recast(run, inst_operand(inst, 0)->type, step->operands[0].words, inst->value.type,
                     step->result);
        return true;
    case OP_GET_ROUNDING:
        *step->result = (Scalar){.bits = run->values.rounding};
        return true;
    case OP_SET_ROUNDING:
        return set_rounding(run, step->operands[0].words);
    // Either answer may come of optimizing, and without it the answer is no.
    case OP_IS_CONSTANT:
        *step->result = run->optimized ? (Scalar){0} : scalar_unknown(1);
        return true;
    default:
        break;
    }
    if (opcode_has(op, TRAIT_HINT)) {
        for (size_t i = 0; i < word_count(inst->value.type, run->values.vscale); i++)
            step->result[i] = step->operands[0].words[i];
        return true;
    }
    if (opcode_has(op, TRAIT_REDUCTION))
        return compute_reduction(run, step);
    if (opcode_has(op, TRAIT_PREDICATED))
        return compute_predicated(run, step);
    if (opcode_has(op, TRAIT_CONSTRAINED))
        return compute_constrained(run, step);
    if (overflow_base(op) != OP_NONE)
        return compute_with_overflow(run, step);
    if (opcode_has(op, TRAIT_INT_BINARY | TRAIT_FLOAT_MATH | TRAIT_CAST | TRAIT_LANEWISE) ||
        op == OP_ICMP || op == OP_FCMP || op == OP_SELECT)
        return compute_lanewise(run, step, op);
    return opcode_is_masked_access(op) ? compute_masked_access(run, step)
                                       : compute_vector(run, step);
}

// An attribute may turn an argument into poison, so it is applied to a copy.
static bool gather_operands(InterpRun *run, ValueStep *step) {
    const Inst *inst = step->inst;
    Scalar *copy = run->transfer;
    for (size_t i = 0; i < step->operand_count; i++) {
        const Type *type = inst_operand(inst, i)->type;
        step->operands[i] = lanes_of(run, type, step_operand(run, i));
        const Attributes *set = inst->site ? call_argument_attributes(inst, i) : &no_attributes;
        // Alignment matters only to the lanes that are accessed.
        if (!(set->flags & ~(opcode_is_masked_access(inst->op) ? ATTR_ALIGN : 0)))
            continue;
        size_t count = word_count(type, run->values.vscale);
        step->operands[i].words = memcpy(copy, step_operand(run, i), count * sizeof *copy);
        if (!attributes_apply(run, set, type, copy))
            return false;
        copy += count;
    }
    return true;
}

// So that fuel bounds a run's time. Dividing takes time in the cube of the width. Optimized code is
// spared: its fuel follows from the original's, which may have done without the idle lanes.
static void spend_fuel_on_lanes(InterpRun *run, const ValueStep *step) {
    if (run->optimized || !step->operand_count)
        return;
    const Lanes *first = step->operands;
    size_t words = type_word_count(first->type);
    words *= opcode_has(step->inst->op, TRAIT_DIVIDES) ? words * words : 1;
    spend_fuel_on_bytes(run, (first->count * words + step->lane_count * step->lane_words) *
                                 sizeof(Scalar));
}

bool compute_step(InterpRun *run) {
    const Inst *inst = run->step->inst;
    const Type *type = inst->value.type;
    size_t count = inst_argument_count(inst);
    ValueStep step;
    step.inst = inst;
    step.flags = flags_in_force(run);
    step.operand_count = count < STEP_MAX_OPERANDS ? count : STEP_MAX_OPERANDS;
    step.result = step_result(run);
    step.lane = type_lane(type);
    step.lane_count = lanes_of(run, type, NULL).count;
    step.lane_words = word_count(step.lane, run->values.vscale);
    if (!gather_operands(run, &step) || !compute_operation(run, &step))
        return false;
    spend_fuel_on_lanes(run, &step);
    if (inst->op != OP_FREEZE)
        inherit_undef(run);
    return !inst->attributes || attributes_apply(run, inst->attributes, type, step.result);
}

static bool any_operand_is_undef(const InterpRun *run) {
    const Inst *inst = run->step->inst;
    for (size_t i = 0; i < inst_argument_count(inst); i++)
        for (size_t k = word_count(inst_operand(inst, i)->type, run->values.vscale); k-- > 0;)
            if (step_operand(run, i)[k].definedness == UNDEF)
                return true;
    return false;
}

static void mark_undef(Scalar *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (words[i].unknown && words[i].definedness == DEFINED)
            words[i].definedness = UNDEF;
}

void inherit_undef(InterpRun *run) {
    if (!run->optimized && any_operand_is_undef(run))
        mark_undef(step_result(run), word_count(run->step->inst->value.type, run->values.vscale));
}

bool compute_uncertain(InterpRun *run, const Scalar *const x[3], unsigned *broken_flags) {
    Operation operation = operation_of(run->step->inst);
    Scalar *result = step_result(run);
    if (!compute_lane(run, &operation, x, result, broken_flags))
        return false;
    if (result->unknown)
        inherit_undef(run);
    return true;
}

void compute_call(InterpRun *run, Opcode op, const Scalar *arguments, Scalar *result) {
    const Inst *call = run->step->inst;
    unsigned count = (unsigned)inst_argument_count(call);
    bool strict = function_has(call->block->function, ATTR_STRICTFP);
    Operation operation = {.op = op,
                           .flags = flags_in_force(run),
                           .rounding = strict ? run->values.rounding : ROUND_TO_NEAREST,
                           .count = count,
                           .from = inst_operand(call, 0)->type,
                           .to = inst_operand(call, 0)->type,
                           .last = inst_operand(call, count - 1)->type};
    const Scalar *x[] = {arguments, arguments + (count > 1), arguments + (count > 2 ? 2 : 0)};
    apply(run, &operation, false, x, result);
    // It follows the mode or not, as its caller is or is not inlined into a strictfp function.
    if (operation.rounding != run->values.rounding && !run->optimized &&
        result->definedness != POISON)
        *result = scalar_unknown(operation.to->bits);
    for (size_t i = 0; i < count && !run->optimized; i++)
        mark_undef(result, arguments[i].definedness == UNDEF);
}

void compute_binary(InterpRun *run, Opcode op, Predicate predicate, const Type *type,
                    const Scalar *a, const Scalar *b, Scalar *result) {
    Lanes first = lanes_of(run, type, a), second = lanes_of(run, type, b);
    Operation operation = {.op = op,
                           .predicate = predicate,
                           .rounding = ROUND_TO_NEAREST,
                           .count = 2,
                           .from = first.type,
                           .to = op == OP_ICMP ? type_int(1) : first.type,
                           .last = first.type};
    size_t words = type_word_count(operation.to);
    for (size_t i = 0; i < first.count; i++) {
        const Scalar *x[] = {lane_at(&first, i), lane_at(&second, i), lane_at(&first, i)};
        apply(run, &operation, false, x, result + i * words);
        if (!run->optimized && (x[0]->definedness == UNDEF || x[1]->definedness == UNDEF))
            mark_undef(result + i * words, words);
    }
}
