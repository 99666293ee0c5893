#include "ir/core/attributes.h"

#include <string.h>

_Static_assert(ATTRIBUTE_COUNT <= 64, "each attribute is a bit of Attributes.flags");

const AttributeInfo attribute_table[ATTRIBUTE_COUNT] = {
#define ATTRIBUTE(id, name, argument, breach, traits, version) \
    {name, ARGUMENT_##argument, BREACH_##breach, traits, version},
#include "ir/core/attributes.def"
};

const Attributes no_attributes = {0};

uint64_t attributes_with_trait(unsigned traits) {
    uint64_t flags = 0;
    for (AttributeId id = 0; id < ATTRIBUTE_COUNT; id++)
        if (attribute_table[id].traits & traits)
            flags |= UINT64_C(1) << id;
    return flags;
}

typedef struct ArgumentPlace {
    size_t offset, size;
} ArgumentPlace;

#define FIELDS(first, last)                                                                  \
    {offsetof(Attributes, first), offsetof(Attributes, last) - offsetof(Attributes, first) + \
                                      sizeof(__typeof__(no_attributes.last))}

static const ArgumentPlace argument_places[] = {
    [ARGUMENT_TYPE] = FIELDS(type, type),
    [ARGUMENT_ALIGN] = FIELDS(align, align),
    [ARGUMENT_BYTES] = FIELDS(dereferenceable, dereferenceable),
    [ARGUMENT_BYTES_OR_NULL] = FIELDS(dereferenceable_or_null, dereferenceable_or_null),
    [ARGUMENT_RANGE] = FIELDS(range, range),
    [ARGUMENT_OFFSETS] = FIELDS(initializes, initializes),
    [ARGUMENT_CLASSES] = FIELDS(excluded_classes, excluded_classes),
    [ARGUMENT_CAPTURES] = FIELDS(captured, captured_by_ret),
    [ARGUMENT_MEMORY] = FIELDS(memory, memory),
    [ARGUMENT_ALLOC_KIND] = FIELDS(alloc_kind, alloc_kind),
    [ARGUMENT_ALLOC_SIZE] = FIELDS(size_param, count_param),
    [ARGUMENT_VSCALE] = FIELDS(vscale_min, vscale_max),
    [ARGUMENT_TEXT] = FIELDS(alloc_family, alloc_family),
};

static void copy_arguments(Attributes *to, const Attributes *from, uint64_t flags) {
    for (; flags; flags &= flags - 1) {
        ArgumentPlace place = argument_places[attribute_table[__builtin_ctzll(flags)].argument];
        memmove((char *)to + place.offset, (const char *)from + place.offset, place.size);
    }
}

void attributes_remove(Attributes *set, uint64_t flags) {
    copy_arguments(set, &no_attributes, set->flags & flags);
    set->flags &= ~flags;
}

void attributes_take(Attributes *set, const Attributes *from, uint64_t flags) {
    copy_arguments(set, from, from->flags & flags);
    set->flags |= from->flags & flags;
}

static bool intervals_equal(IntervalList a, IntervalList b) {
    return a.count == b.count &&
           (!a.count || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

static bool arguments_equal(const Attributes *a, const Attributes *b, AttributeArgument argument) {
    ArgumentPlace place = argument_places[argument];
    switch (argument) {
    case ARGUMENT_TYPE:
        return type_equal(a->type, b->type);
    case ARGUMENT_RANGE:
        return intervals_equal(a->range, b->range);
    case ARGUMENT_OFFSETS:
        return intervals_equal(a->initializes, b->initializes);
    case ARGUMENT_TEXT:
        return strcmp(a->alloc_family, b->alloc_family) == 0;
    default:
        return !memcmp((const char *)a + place.offset, (const char *)b + place.offset, place.size);
    }
}

bool attributes_equal(const Attributes *a, const Attributes *b) {
    bool equal = a->flags == b->flags;
    for (uint64_t flags = a->flags; equal && flags; flags &= flags - 1)
        equal = arguments_equal(a, b, attribute_table[__builtin_ctzll(flags)].argument);
    return equal;
}

void attributes_set_align(Attributes *set, uint32_t align) {
    attributes_set(set, ATTR_ALIGN, align);
    set->align = align;
}

void attributes_set_dereferenceable(Attributes *set, uint64_t bytes) {
    attributes_set(set, ATTR_DEREFERENCEABLE, bytes);
    set->dereferenceable = bytes;
}

void attributes_set_extension(Attributes *set, Extension extension) {
    attributes_set(set, ATTR_SIGNEXT, extension == EXTEND_SIGN);
    attributes_set(set, ATTR_ZEROEXT, extension == EXTEND_ZERO);
}

void attributes_set_memory(Attributes *set, MemoryEffects memory) {
    bool limits = (memory.argument & memory.inaccessible & memory.other & memory.error_number) !=
                  ACCESS_READ_WRITE;
    attributes_set(set, ATTR_MEMORY, limits);
    set->memory = limits ? memory : no_attributes.memory;
}

bool intervals_contain(IntervalList list, unsigned __int128 number) {
    for (size_t i = 0; i < list.count; i++)
        if (number - list.items[i].low < list.items[i].high - list.items[i].low)
            return true;
    return false;
}
