#include "ir/interp/values/words.h"

size_t compound_word_count(const Type *type, unsigned vscale) {
    size_t count = 0, too_many = (size_t)VALUE_MAX_WORDS * vscale + 1;
    if (type->kind == TYPE_VECTOR) {
        count = type_lane_count(type, vscale) * type_word_count(type->element);
    } else if (type->kind == TYPE_ARRAY) {
        count = type->count < too_many ? type->count * word_count(type->element, vscale) : too_many;
    } else if (type->kind == TYPE_STRUCT) {
        count = member_first_word(type, type->count, vscale);
    }
    return count < too_many ? count : too_many;
}

size_t member_first_word(const Type *type, uint64_t index, unsigned vscale) {
    if (type->kind != TYPE_STRUCT)
        return index * word_count(type->element, vscale);
    size_t count = 0;
    for (uint64_t i = 0; i < index; i++)
        count += word_count(type->fields[i], vscale);
    return count;
}

static size_t place_from(const Type *type, unsigned vscale, uint64_t first_bit, WordPlace *places) {
    size_t count = 0;
    for (; count < type_word_count(type); count++)
        places[count] = (WordPlace){first_bit + count * WORD_BITS, word_width(type, count), type};
    for (uint64_t i = 0; i < member_count(type, vscale); i++) {
        uint64_t distance = type->kind == TYPE_VECTOR
                                ? i * type->element->bits
                                : 8 * member_offset(type, i) * (type->scalable ? vscale : 1);
        count += place_from(member_type(type, i), vscale, first_bit + distance, places + count);
    }
    return count;
}

size_t word_places(const Type *type, unsigned vscale, WordPlace *places) {
    return place_from(type, vscale, 0, places);
}

size_t words_forget(const Type *type, unsigned vscale, Definedness definedness, Scalar *words) {
    size_t count = 0;
    for (; count < type_word_count(type); count++)
        words[count] =
            (Scalar){.unknown = bits_mask(word_width(type, count)), .definedness = definedness};
    for (uint64_t i = 0; i < member_count(type, vscale); i++)
        count += words_forget(member_type(type, i), vscale, definedness, words + count);
    return count;
}
