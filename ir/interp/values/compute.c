// Arithmetic on values that are not wholly known. Each rule may call a bit unknown that is in fact
// fixed, and never the other way round.
#include "ir/interp/values/compute.h"
#include "ir/core/eval.h"

static uint64_t quiet_nan(unsigned width) {
    return exponent_mask(width) | exponent_mask(width) >> 1;
}

static bool is_quiet_nan(const Scalar *value, unsigned width) {
    return (value->bits & quiet_nan(width)) == quiet_nan(width);
}

static unsigned operand_width(const Inst *inst) {
    return inst_operand(inst, 0)->type->bits;
}

// An operation that reads floating-point numbers. A NaN that it makes has any sign and payload,
// and a signalling operand may pass through unchanged.
static Scalar compute_real(const InterpRun *run, const Scalar *x) {
    const DecodedInst *step = run->step;
    unsigned width = operand_width(step->inst);
    bool to_integer = step->op == OP_FPTOSI || step->op == OP_FPTOUI;
    for (size_t i = 0; i < step->inst->operand_count; i++) {
        if (is_quiet_nan(&x[i], width))
            continue;
        if (x[i].unknown && to_integer)
            return doubtful(run, step->width);
        if (x[i].unknown || (step->is_real && bits_are_nan(x[i].bits, width)))
            return scalar_unknown(step->width);
    }
    if (to_integer)
        return scalar_poison(step->width);
    if (step->op == OP_FCMP)
        return (Scalar){.bits = evaluate(step->inst, (uint64_t[]){x[0].bits, x[1].bits}).bits};
    return scalar_partly_known(quiet_nan(step->width), ~quiet_nan(step->width), step->width);
}

// A comparison is decided if it has one answer at both far ends of its operands' ranges.
static Scalar compare_ranges(const Inst *inst, const Scalar *a, const Scalar *b) {
    if (inst->predicate == ICMP_EQ || inst->predicate == ICMP_NE) {
        if ((a->bits ^ b->bits) & ~(a->unknown | b->unknown))
            return (Scalar){.bits = inst->predicate == ICMP_NE};
        if (a->definedness == UNDEF || b->definedness == UNDEF)
            return scalar_undef(1);
        return scalar_unknown(1);
    }
    uint64_t sign = (uint64_t)predicate_is_signed(inst->predicate) << (operand_width(inst) - 1);
    uint64_t rising[] = {a->bits | (a->unknown & sign), b->bits | (b->unknown & ~sign)};
    uint64_t falling[] = {a->bits | (a->unknown & ~sign), b->bits | (b->unknown & sign)};
    uint64_t answer = evaluate(inst, rising).bits;
    return answer == evaluate(inst, falling).bits ? (Scalar){.bits = answer} : scalar_unknown(1);
}

// The bits of an integer result, or a moved floating-point one, that unknown operand bits reach.
static uint64_t unknown_result_bits(const Inst *inst, const Scalar *x) {
    uint64_t either = x[0].unknown | x[1].unknown;
    switch (inst->op) {
    case OP_AND:
        return either & (x[0].bits | x[0].unknown) & (x[1].bits | x[1].unknown);
    case OP_OR:
        return either & ~x[0].bits & ~x[1].bits;
    case OP_XOR:
    case OP_FNEG:
        return either;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
        return either | -either;
    // These move bits, so they move the mask likewise.
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return evaluate(inst, (uint64_t[]){x[0].unknown, x[1].bits}).bits;
    case OP_FSHL:
    case OP_FSHR:
        if (x[2].unknown)
            return UINT64_MAX;
        return evaluate(inst, (uint64_t[]){x[0].unknown, x[1].unknown, x[2].bits}).bits;
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_BITCAST:
    case OP_FABS:
        return evaluate(inst, &x[0].unknown).bits;
    default:
        return UINT64_MAX;
    }
}

static Scalar compute_partly_known(const InterpRun *run, const Scalar *x) {
    const DecodedInst *step = run->step;
    switch (step->op) {
    case OP_FADD:
    case OP_FSUB:
    case OP_FMUL:
    case OP_FDIV:
    case OP_FCMP:
    case OP_FPEXT:
    case OP_FPTRUNC:
    case OP_FPTOSI:
    case OP_FPTOUI:
        return compute_real(run, x);
    case OP_ICMP:
        return compare_ranges(step->inst, &x[0], &x[1]);
    case OP_TRUNC:
    case OP_BITCAST:
        if (x[0].definedness == UNDEF)
            return scalar_undef(step->width);
        break;
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        if (x[1].bits >= step->width)
            return scalar_poison(step->width);
        if ((x[1].bits | x[1].unknown) >= step->width)
            return doubtful(run, step->width);
        if (x[1].unknown)
            return scalar_unknown(step->width);
        break;
    default:
        break;
    }
    uint64_t bits = evaluate(step->inst, (uint64_t[]){x[0].bits, x[1].bits, x[2].bits}).bits;
    return scalar_partly_known(bits, unknown_result_bits(step->inst, x), step->width);
}

static bool check_division(InterpRun *run, const Scalar *dividend, const Scalar *divisor) {
    const DecodedInst *step = run->step;
    if (scalar_is_number(divisor) && !divisor->bits)
        return invalid(run, VIOLATION_DIVISION, "division by zero");
    if (!divisor->bits)
        return stop_at_unknown(run, divisor, "the divisor may be zero");
    bool is_signed = step->op == OP_SDIV || step->op == OP_SREM;
    uint64_t most_negative = UINT64_C(1) << (step->width - 1);
    if (is_signed && (divisor->bits | divisor->unknown) == bits_mask(step->width) &&
        dividend->bits == (most_negative & ~dividend->unknown)) {
        stop_at_unknown(run, divisor->unknown ? divisor : dividend, "the division may overflow");
        run->violation = VIOLATION_DIVISION;
        return false;
    }
    return true;
}

bool compute_uncertain(InterpRun *run, const Scalar *const given[3], StepResult *outcome) {
    const DecodedInst *step = run->step;
    *outcome = (StepResult){0};
    Operation operation = operation_of(step->inst);
    if (address_arithmetic(run, &operation, given[0], given[1], outcome))
        return true;
    Scalar x[3];
    for (size_t i = 0; i < COUNT_OF(x); i++)
        x[i] = address_decay(run, given[i]);
    if (opcode_has(step->op, TRAIT_DIVIDES) && !check_division(run, &x[0], &x[1]))
        return false;
    if (x[0].definedness == POISON || x[1].definedness == POISON || x[2].definedness == POISON) {
        outcome->value = scalar_poison(step->width);
        return true;
    }
    outcome->value = compute_partly_known(run, x);
    outcome->broken_flags = opcode_table[step->op].allowed_flags & POISON_FLAGS & BASIC_FLAGS;
    if (step->flags & outcome->broken_flags && !run->optimized)
        outcome->value = scalar_poison(step->width);
    return true;
}

Scalar compute_select(const InterpRun *run, const Scalar *const operands[3]) {
    const Scalar *condition = operands[0];
    unsigned width = run->step->width;
    if (!condition->unknown)
        return *operands[condition->bits ? 1 : 2];
    if (condition->definedness == POISON)
        return scalar_poison(width);
    if (operands[1]->definedness == POISON || operands[2]->definedness == POISON)
        return doubtful(run, width);
    Scalar a = address_decay(run, operands[1]), b = address_decay(run, operands[2]);
    return scalar_partly_known(a.bits, a.unknown | b.unknown | (a.bits ^ b.bits), width);
}

Scalar compute_freeze(const InterpRun *run, const Scalar *operand) {
    if (operand->definedness == DEFINED)
        return *operand;
    // Optimized code must be right for every choice, so any one choice is a fair test.
    return run->optimized ? (Scalar){0} : scalar_unknown(run->step->width);
}

bool compute_step(InterpRun *run) {
    const DecodedInst *step = run->step;
    if (step->width && step->op == OP_FREEZE)
        *step_result(run) = compute_freeze(run, step_operand(run, 0));
    else if (step->width && (step->op == OP_PTRTOINT || step->op == OP_INTTOPTR) &&
             type_is_basic(inst_operand(step->inst, 0)->type))
        *step_result(run) = address_cast(run, step_operand(run, 0), step->width);
    else
        return unsupported(run, "unsupported: operation");
    return true;
}
