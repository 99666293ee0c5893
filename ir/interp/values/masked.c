// Masked and predicated loads and stores. Each enabled lane is a scalar access, from the first lane
// to the last.
#include "ir/core/call.h"
#include "ir/interp/values/compute.h"

typedef enum Addressing {
    ADDRESSING_NONE,
    ADDRESSING_CONTIGUOUS,
    ADDRESSING_PACKED, // the enabled lanes are contiguous
    ADDRESSING_STRIDED,
    ADDRESSING_SCATTERED,
    ADDRESSING_HISTOGRAM, // scattered, and each lane is loaded, changed and stored
} Addressing;

// The operands are a store's value, the pointer or pointers, any stride and the mask. Then comes
// the length if there is one, or else the value of a load's disabled lanes.
typedef struct MaskedForm {
    Addressing addressing;
    bool has_length;
} MaskedForm;

static const MaskedForm forms[OPCODE_COUNT] = {
    [OP_MASKED_LOAD] = {.addressing = ADDRESSING_CONTIGUOUS},
    [OP_MASKED_STORE] = {.addressing = ADDRESSING_CONTIGUOUS},
    [OP_MASKED_EXPANDLOAD] = {.addressing = ADDRESSING_PACKED},
    [OP_MASKED_COMPRESSSTORE] = {.addressing = ADDRESSING_PACKED},
    [OP_MASKED_GATHER] = {.addressing = ADDRESSING_SCATTERED},
    [OP_MASKED_SCATTER] = {.addressing = ADDRESSING_SCATTERED},
    [OP_VP_LOAD] = {.addressing = ADDRESSING_CONTIGUOUS, .has_length = true},
    [OP_VP_STORE] = {.addressing = ADDRESSING_CONTIGUOUS, .has_length = true},
    [OP_VP_STRIDED_LOAD] = {.addressing = ADDRESSING_STRIDED, .has_length = true},
    [OP_VP_STRIDED_STORE] = {.addressing = ADDRESSING_STRIDED, .has_length = true},
    [OP_VP_GATHER] = {.addressing = ADDRESSING_SCATTERED, .has_length = true},
    [OP_VP_SCATTER] = {.addressing = ADDRESSING_SCATTERED, .has_length = true},
    [OP_HISTOGRAM_ADD] = {.addressing = ADDRESSING_HISTOGRAM},
    [OP_HISTOGRAM_UADD_SAT] = {.addressing = ADDRESSING_HISTOGRAM},
    [OP_HISTOGRAM_UMAX] = {.addressing = ADDRESSING_HISTOGRAM},
    [OP_HISTOGRAM_UMIN] = {.addressing = ADDRESSING_HISTOGRAM},
};

typedef struct MaskedAccess {
    MaskedForm form;
    bool stores;
    const Type *lane;
    const Lanes *pointers, *mask;
    size_t length;
    uint64_t align;
    Scalar stride;
} MaskedAccess;

bool opcode_is_masked_access(Opcode op) {
    return forms[op].addressing != ADDRESSING_NONE;
}

// Without an attribute, vp.load promises the alignment of the whole vector. LLVM's own passes write
// it where they know only that of a lane, and its back ends ask for no more.
static uint64_t alignment_of(const InterpRun *run, const ValueStep *step,
                             const MaskedAccess *access) {
    uint64_t given = call_argument_attributes(step->inst, access->stores)->align;
    if (given || !access->form.has_length)
        return given ? given : 1;
    const Value *vector = access->stores ? inst_operand(step->inst, 0) : &step->inst->value;
    return access->form.addressing == ADDRESSING_CONTIGUOUS && !run->optimized
               ? vector->type->align
               : access->lane->align;
}

static bool describe_access(InterpRun *run, const ValueStep *step, MaskedAccess *access) {
    MaskedForm form = forms[step->inst->op];
    bool stores = opcode_has(step->inst->op, TRAIT_WRITES);
    size_t mask = stores + 1U + (form.addressing == ADDRESSING_STRIDED);
    *access = (MaskedAccess){.form = form,
                             .stores = stores,
                             .lane = stores ? step->operands[0].type : step->lane,
                             .pointers = &step->operands[stores],
                             .mask = &step->operands[mask],
                             .length = step->operands[mask].count};
    access->align = alignment_of(run, step, access);
    if (form.addressing == ADDRESSING_STRIDED) {
        const Lanes *stride = &step->operands[mask - 1];
        access->stride = *stride->words;
        access->stride.bits =
            (uint64_t)bits_signed(stride->words->bits, word_width(stride->type, 0));
    } else if (form.addressing != ADDRESSING_SCATTERED) {
        if (access->lane->bits != 8 * access->lane->size)
            return unsupported(run, "unsupported: a masked access to lanes with padding");
        access->stride.bits = access->lane->size;
    }
    return !form.has_length ||
           explicit_length(run, step, mask + 1, access->length, &access->length);
}

// Lane `index`, which is at `position` among those in memory.
static bool access_lane(InterpRun *run, const ValueStep *step, const MaskedAccess *access,
                        size_t index, size_t position) {
    if (!scalar_is_number(&access->stride))
        return stop_at_unknown(run, &access->stride, "the stride is not known");
    Scalar address = *lane_at(access->pointers, index);
    uint64_t offset = position * access->stride.bits, align = access->align;
    address.bits += address.unknown ? 0 : offset;
    // Only a gather promises its alignment of every lane.
    if (offset && (offset & -offset) < align)
        align = offset & -offset;
    if (access->stores)
        return memory_store_lane(run, &address, access->lane, align,
                                 lane_at(step->operands, index));
    return memory_load_lane(run, &address, access->lane, align, result_lane(step, index));
}

static bool stop_at_mask(InterpRun *run, const Scalar *enabled) {
    return stop_at_unknown(run, enabled, "the mask of an access is not known");
}

// The operands are the pointers, the amount and the mask.
static bool update_histogram(InterpRun *run, const ValueStep *step) {
    const Lanes *amount = &step->operands[1], *mask = &step->operands[2];
    for (size_t i = 0; i < mask->count; i++) {
        const Scalar *enabled = lane_at(mask, i), *address = lane_at(step->operands, i);
        Scalar before[MAX_WORDS], after[MAX_WORDS];
        if (enabled->unknown)
            return stop_at_mask(run, enabled);
        if (!enabled->bits)
            continue;
        if (!memory_load_lane(run, address, amount->type, 1, before))
            return false;
        compute_binary(run, opcode_table[step->inst->op].base, ICMP_EQ, amount->type, before,
                       amount->words, after);
        if (!memory_store_lane(run, address, amount->type, 1, after))
            return false;
    }
    return true;
}

bool compute_masked_access(InterpRun *run, const ValueStep *step) {
    if (forms[step->inst->op].addressing == ADDRESSING_HISTOGRAM)
        return update_histogram(run, step);
    MaskedAccess access;
    if (!describe_access(run, step, &access))
        return false;
    bool packed = access.form.addressing == ADDRESSING_PACKED;
    for (size_t i = 0, done = 0; i < access.mask->count; i++) {
        const Scalar *enabled = i < access.length ? lane_at(access.mask, i) : &(Scalar){0};
        if (enabled->unknown && (access.stores || packed || !run->optimized))
            return stop_at_mask(run, enabled);
        if (enabled->bits && !access_lane(run, step, &access, i, packed ? done++ : i))
            return false;
        if (enabled->bits || access.stores)
            continue;
        if (enabled->unknown)
            lane_forget(step->lane, in_doubt_after(run, enabled), result_lane(step, i));
        else if (access.form.has_length)
            lane_forget(step->lane, POISON, result_lane(step, i));
        else
            set_lane(step, i, lane_at(access.mask + 1, i));
    }
    if (!access.stores)
        fast_math_apply(run, step->flags, step->inst->value.type, step->result);
    return true;
}
