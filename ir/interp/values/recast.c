// The same bits in lanes of another width, as bitcast gives them.
#include "ir/interp/values/compute.h"

static Scalar extract_bits(const InterpRun *run, const Type *lane, const Scalar *words,
                           uint64_t first, unsigned width) {
    uint64_t bits = 0, unknown = 0;
    bool poison = false, any_undef = false, all_undef = true;
    for (unsigned done = 0; done < width;) {
        uint64_t index = (first + done) / lane->bits, place = (first + done) % lane->bits;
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
    Scalar result = scalar_partly_known(bits, unknown, width);
    if (run->optimized ? all_undef : result.unknown && any_undef)
        result.definedness = UNDEF;
    return result;
}

void words_recast(const InterpRun *run, const Type *from, const Scalar *words, const Type *to,
                  Scalar *result) {
    const Type *lane = type_lane(to);
    size_t count = type_word_count(lane);
    for (size_t i = 0; i < type_lane_count(to, run->values.vscale); i++, result += count) {
        bool poison = false;
        for (size_t k = 0; k < count; k++) {
            result[k] = extract_bits(run, type_lane(from), words, i * lane->bits + k * WORD_BITS,
                                     word_width(lane, k));
            poison |= result[k].definedness == POISON;
        }
        if (poison)
            lane_forget(lane, POISON, result);
    }
}
