// The steps that move lanes and members about, and those that count lanes.
#include "ir/interp/values/compute.h"

static void forget_lanes(const ValueStep *step, size_t first, Definedness definedness) {
    for (size_t i = first; i < step->lane_count; i++)
        lane_forget(step->lane, definedness, result_lane(step, i));
}

static void set_number(const ValueStep *step, size_t index, uint64_t number) {
    Scalar words[MAX_WORDS] = {{.bits = number & bits_mask(step->lane->bits)}};
    set_lane(step, index, words);
}

// The result is poison if its type is too narrow.
static void set_count(const ValueStep *step, uint64_t number) {
    if (number > bits_mask(step->lane->bits))
        forget_lanes(step, 0, POISON);
    else
        set_number(step, 0, number);
}

// If the operand is not known, neither is the result, and this returns false.
static bool known_operand(const InterpRun *run, const ValueStep *step, size_t index,
                          uint64_t *number) {
    const Lanes *operand = &step->operands[index];
    if (lane_number(operand->type, operand->words, number))
        return true;
    forget_lanes(step, 0, in_doubt_after(run, operand->words));
    return false;
}

bool explicit_length(InterpRun *run, const ValueStep *step, size_t index, size_t lane_count,
                     size_t *length) {
    const Scalar *operand = step->operands[index].words;
    *length = operand->bits;
    if (!scalar_is_number(operand))
        return stop_at_unknown(run, operand, "the vector length is not known");
    return *length <= lane_count || undefined(run, "the vector length is more than the lanes");
}

// Lane `index` of the first operand's first `length` lanes, followed by those of the second.
static const Scalar *joined_lane(const ValueStep *step, size_t length, size_t index) {
    return index < length ? lane_at(&step->operands[0], index)
                          : lane_at(&step->operands[1], index - length);
}

static void shuffle(const ValueStep *step) {
    for (size_t i = 0; i < step->lane_count; i++) {
        int32_t source = step->inst->indices[i < step->inst->index_count ? i : 0];
        if (source == POISON_LANE)
            lane_forget(step->lane, POISON, result_lane(step, i));
        else
            set_lane(step, i, joined_lane(step, step->operands[0].count, (size_t)source));
    }
}

// The lanes of one operand from an index on: extractelement and vector.extract.
static void extract_lanes(InterpRun *run, const ValueStep *step) {
    const Lanes *whole = &step->operands[0];
    uint64_t first;
    if (!known_operand(run, step, 1, &first))
        return;
    first *= step->inst->value.type->scalable ? run->values.vscale : 1;
    if (first >= whole->count || step->lane_count > whole->count - first) {
        forget_lanes(step, 0, POISON);
        return;
    }
    for (size_t i = 0; i < step->lane_count; i++)
        set_lane(step, i, lane_at(whole, first + i));
}

static void insert_lanes(InterpRun *run, const ValueStep *step) {
    const Lanes *part = &step->operands[1];
    uint64_t first;
    if (!known_operand(run, step, 2, &first))
        return;
    first *= inst_operand(step->inst, 1)->type->scalable ? run->values.vscale : 1;
    if (first >= step->lane_count || part->count > step->lane_count - first) {
        forget_lanes(step, 0, POISON);
        return;
    }
    for (size_t i = 0; i < step->lane_count; i++)
        set_lane(step, i,
                 i - first < part->count ? lane_at(part, i - first) : lane_at(step->operands, i));
}

// extractvalue and insertvalue.
static void move_member(const InterpRun *run, const ValueStep *step) {
    const Inst *inst = step->inst;
    const Type *whole = inst_operand(inst, 0)->type, *member = whole;
    unsigned vscale = run->values.vscale;
    size_t first = 0;
    for (size_t i = 0; i < inst->index_count; i++) {
        first += member_first_word(member, (uint32_t)inst->indices[i], vscale);
        member = member_type(member, (uint32_t)inst->indices[i]);
    }
    size_t size = word_count(member, vscale) * sizeof(Scalar);
    if (inst->op == OP_EXTRACTVALUE) {
        memcpy(step->result, step->operands[0].words + first, size);
    } else {
        memcpy(step->result, step->operands[0].words, word_count(whole, vscale) * sizeof(Scalar));
        memcpy(step->result + first, step->operands[1].words, size);
    }
}

static void interleave(const ValueStep *step) {
    for (size_t i = 0; i < step->lane_count; i++)
        set_lane(step, i,
                 lane_at(&step->operands[i % step->operand_count], i / step->operand_count));
}

// The result is a struct of vectors.
static void deinterleave(const ValueStep *step) {
    const Lanes *whole = &step->operands[0];
    size_t parts = step->lane->count, length = whole->count / parts;
    for (size_t i = 0; i < whole->count; i++)
        memcpy(step->result + (i % parts * length + i / parts) * whole->stride, lane_at(whole, i),
               whole->stride * sizeof(Scalar));
}

static void splice(const ValueStep *step) {
    uint64_t amount = step->operands[2].words->bits, count = step->lane_count;
    size_t first = step->inst->op == OP_VECTOR_SPLICE_LEFT ? amount : count - amount;
    if (amount > count)
        forget_lanes(step, 0, POISON);
    for (size_t i = 0; i < count && amount <= count; i++)
        set_lane(step, i, joined_lane(step, count, first + i));
}

// Makes poison of the lanes that the mask, operand `index`, or the length disables.
static void disable_lanes(const InterpRun *run, const ValueStep *step, size_t index,
                          size_t length) {
    for (size_t i = 0; i < length; i++) {
        const Scalar *enabled = lane_at(&step->operands[index], i);
        if (!enabled->bits)
            lane_forget(step->lane, enabled->unknown ? in_doubt_after(run, enabled) : POISON,
                        result_lane(step, i));
    }
    forget_lanes(step, length, POISON);
}

static bool reverse(InterpRun *run, const ValueStep *step) {
    bool predicated = step->inst->op == OP_VP_REVERSE;
    size_t length = step->lane_count;
    if (predicated && !explicit_length(run, step, 2, step->lane_count, &length))
        return false;
    for (size_t i = 0; i < length; i++)
        set_lane(step, i, lane_at(step->operands, length - 1 - i));
    if (predicated)
        disable_lanes(run, step, 1, length);
    return true;
}

static bool splice_predicated(InterpRun *run, const ValueStep *step) {
    size_t first_length, length;
    if (!explicit_length(run, step, 4, step->lane_count, &first_length) ||
        !explicit_length(run, step, 5, step->lane_count, &length))
        return false;
    int64_t offset = bits_signed(step->operands[2].words->bits, 32);
    size_t first = offset < 0 ? first_length + (size_t)offset : (size_t)offset;
    if (first >= first_length)
        return undefined(run, "the splice starts outside its first vector");
    for (size_t i = 0; i < length; i++)
        set_lane(step, i, joined_lane(step, first_length, first + i));
    disable_lanes(run, step, 3, length);
    return true;
}

// vp.select and vp.merge, which differ in the lanes from the length on.
static bool select_predicated(InterpRun *run, const ValueStep *step) {
    const Lanes *x = step->operands;
    size_t length;
    if (!explicit_length(run, step, 3, step->lane_count, &length))
        return false;
    for (size_t i = 0; i < step->lane_count; i++) {
        const Scalar *condition = i < length ? lane_at(&x[0], i) : &(Scalar){0};
        compute_select(run, step->lane,
                       (const Scalar *[]){condition, lane_at(&x[1], i), lane_at(&x[2], i)},
                       result_lane(step, i));
    }
    if (step->inst->op == OP_VP_SELECT)
        forget_lanes(step, length, POISON);
    fast_math_apply(run, step->flags, step->inst->value.type, step->result);
    return true;
}

// vector.compress and extract.last.active: the enabled lanes, over the third operand.
static void take_enabled(const InterpRun *run, const ValueStep *step) {
    const Lanes *x = step->operands;
    for (size_t i = 0; i < step->lane_count; i++)
        set_lane(step, i, lane_at(&x[2], i));
    for (size_t i = 0, next = 0; i < x[0].count; i++) {
        const Scalar *enabled = lane_at(&x[1], i);
        if (enabled->unknown) {
            forget_lanes(step, 0, in_doubt_after(run, enabled));
            return;
        }
        if (enabled->bits)
            set_lane(step, step->inst->op == OP_VECTOR_COMPRESS ? next++ : 0, lane_at(&x[0], i));
    }
}

// LangRef does not say what poison after the first set lane does, and vectorized loops do make it.
static bool count_trailing_zero_lanes(InterpRun *run, const ValueStep *step) {
    const Lanes *vector = &step->operands[0];
    bool predicated = step->inst->op == OP_VP_CTTZ_ELTS;
    size_t length = vector->count;
    if (predicated && !explicit_length(run, step, 3, vector->count, &length))
        return false;
    size_t first = length;
    for (size_t i = 0; i < length && (first == length || !run->optimized); i++) {
        const Scalar *enabled = predicated ? lane_at(&step->operands[2], i) : &(Scalar){.bits = 1};
        const Scalar *lane = enabled->bits ? lane_at(vector, i) : enabled;
        uint64_t number;
        if (!lane_number(enabled->bits ? vector->type : type_int(1), lane, &number)) {
            forget_lanes(step, 0, in_doubt_after(run, lane));
            return true;
        }
        first = number && first == length ? i : first;
    }
    if (first == length && step->operands[1].words->bits)
        forget_lanes(step, 0, POISON);
    else
        set_count(step, first);
    return true;
}

static bool mask_active_lanes(const InterpRun *run, const ValueStep *step) {
    uint64_t base, end;
    if (!known_operand(run, step, 0, &base) || !known_operand(run, step, 1, &end))
        return true;
    for (size_t i = 0; i < step->lane_count; i++)
        set_number(step, i, base < end && i < end - base);
    return base < UINT64_MAX || !type_is_wide(step->operands[0].type);
}

// A target may fill every iteration but the last, or spread the work evenly over them.
static void choose_vector_length(InterpRun *run, const ValueStep *step) {
    uint64_t left, most = step->operands[1].words->bits;
    most *= step->operands[2].words->bits ? use_vscale(run) : 1;
    if (!known_operand(run, step, 0, &left))
        return;
    uint64_t longest = left < most ? left : most;
    uint64_t shortest = longest ? (left - 1) / ((left - 1) / most + 1) + 1 : 0;
    run->values.path->had_free_length |= shortest != longest;
    set_count(step, run->values.balances_lengths ? shortest : longest);
}

// Only the sum of the result's lanes is specified, so an original knows it if there is one lane.
static void reduce_partly(InterpRun *run, const ValueStep *step) {
    const Lanes *terms = &step->operands[1];
    bool poison = false;
    for (size_t i = 0; i < terms->count; i++) {
        Scalar *sum = result_lane(step, i % step->lane_count), so_far[MAX_WORDS];
        memcpy(so_far, i < step->lane_count ? lane_at(step->operands, i) : sum,
               step->lane_words * sizeof(Scalar));
        compute_binary(run, OP_ADD, ICMP_EQ, step->lane, so_far, lane_at(terms, i), sum);
        poison |= sum->definedness == POISON;
    }
    if (!run->optimized && step->lane_count > 1)
        forget_lanes(step, 0, poison ? POISON : DEFINED);
}

bool compute_vector(InterpRun *run, const ValueStep *step) {
    switch (step->inst->op) {
    case OP_SHUFFLEVECTOR:
        shuffle(step);
        break;
    case OP_EXTRACTELEMENT:
    case OP_VECTOR_EXTRACT:
        extract_lanes(run, step);
        break;
    case OP_INSERTELEMENT:
    case OP_VECTOR_INSERT:
        insert_lanes(run, step);
        break;
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
        move_member(run, step);
        break;
    case OP_VECTOR_SPLICE_LEFT:
    case OP_VECTOR_SPLICE_RIGHT:
        splice(step);
        break;
    case OP_VECTOR_REVERSE:
    case OP_VP_REVERSE:
        return reverse(run, step);
    case OP_VP_SPLICE:
        return splice_predicated(run, step);
    case OP_VP_SELECT:
    case OP_VP_MERGE:
        return select_predicated(run, step);
    case OP_VECTOR_COMPRESS:
    case OP_EXTRACT_LAST_ACTIVE:
        take_enabled(run, step);
        break;
    case OP_CTTZ_ELTS:
    case OP_VP_CTTZ_ELTS:
        return count_trailing_zero_lanes(run, step);
    case OP_ACTIVE_LANE_MASK:
        return mask_active_lanes(run, step) || unsupported(run, "unsupported: a lane over 2^64");
    case OP_GET_VECTOR_LENGTH:
        choose_vector_length(run, step);
        break;
    case OP_PARTIAL_REDUCE_ADD:
        reduce_partly(run, step);
        break;
    case OP_VSCALE:
        set_count(step, use_vscale(run));
        break;
    case OP_STEPVECTOR:
        for (size_t i = 0; i < step->lane_count; i++)
            set_number(step, i, i);
        break;
    default:
        if (step->inst->op < OP_INTERLEAVE2 || step->inst->op > OP_DEINTERLEAVE8)
            return unsupported(run, "unsupported: operation");
        (step->operand_count > 1 ? interleave : deinterleave)(step);
    }
    return true;
}
