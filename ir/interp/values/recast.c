// The same bits in lanes of another width, as bitcast and memory give them.
#include "ir/interp/values/compute.h"

// Some lanes of one width, without gaps.
typedef struct Packing {
    unsigned width;
    size_t count;
} Packing;

static Packing packing_of(const InterpRun *run, const Type *type) {
    return (Packing){type_lane(type)->bits, type_lane_count(type, run->values.vscale)};
}

static Packing bytes_of(Packing packing) {
    return (Packing){8, (packing.count * packing.width + 7) / 8};
}

// Bits beyond the last lane are unknown.
static Scalar extract_bits(const InterpRun *run, Packing from, const Scalar *words, uint64_t first,
                           unsigned width) {
    const Type *lane = type_int(from.width);
    uint64_t bits = 0, unknown = 0;
    bool poison = false, any_undef = false, all_undef = true;
    unsigned done = 0;
    while (done < width && (first + done) / from.width < from.count) {
        uint64_t index = (first + done) / from.width, place = (first + done) % from.width;
        const Scalar *word = &words[index * type_word_count(lane) + place / WORD_BITS];
        unsigned skipped = place % WORD_BITS, left = word_width(lane, place / WORD_BITS) - skipped;
        if (left == WORD_BITS && width == WORD_BITS && !done)
            return *word;
        unsigned taken = left < width - done ? left : width - done;
        Scalar number = address_decay(run, word);
        bits |= (number.bits >> skipped & bits_mask(taken)) << done;
        unknown |= (number.unknown >> skipped & bits_mask(taken)) << done;
        poison |= word->definedness == POISON;
        any_undef |= word->definedness == UNDEF;
        all_undef &= word->definedness == UNDEF;
        done += taken;
    }
    if (poison)
        return scalar_poison(width);
    Scalar result = scalar_partly_known(bits, unknown | ~bits_mask(done), width);
    if (run->optimized ? all_undef : result.unknown && (any_undef || done < width))
        result.definedness = UNDEF;
    return result;
}

static void repack(const InterpRun *run, Packing from, const Scalar *words, Packing to,
                   Scalar *result) {
    const Type *lane = type_int(to.width);
    for (size_t i = 0; i < to.count; i++, result += type_word_count(lane)) {
        bool poison = false;
        for (size_t k = 0; k < type_word_count(lane); k++) {
            result[k] =
                extract_bits(run, from, words, i * to.width + k * WORD_BITS, word_width(lane, k));
            poison |= result[k].definedness == POISON;
        }
        if (poison)
            lane_forget(lane, POISON, result);
    }
}

void words_recast(const InterpRun *run, const Type *from, const Scalar *words, const Type *to,
                  Scalar *result) {
    repack(run, packing_of(run, from), words, packing_of(run, to), result);
}

void words_to_bytes(const InterpRun *run, const Type *type, const Scalar *words, Scalar *bytes) {
    repack(run, packing_of(run, type), words, bytes_of(packing_of(run, type)), bytes);
}

void words_from_bytes(const InterpRun *run, const Type *type, const Scalar *bytes, Scalar *words) {
    repack(run, bytes_of(packing_of(run, type)), bytes, packing_of(run, type), words);
}
