// Typed views of a global's contents.
#include "ir/core/initializer.h"
#include "support/bits.h"

const GlobalPointer *initializer_pointer(const Global *global, uint64_t offset, uint64_t size) {
    const GlobalPointer *pointers = global->pointers.items;
    size_t low = 0;
    for (size_t high = global->pointers.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (pointers[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < global->pointers.count && pointers[low].offset < offset + size ? &pointers[low]
                                                                                : NULL;
}

uint64_t initializer_bits(const Global *global, uint64_t offset, const Type *scalar) {
    uint64_t bits = 0;
    if (global->bytes)
        memcpy(&bits, global->bytes + offset,
               scalar->size < sizeof bits ? scalar->size : sizeof bits);
    return bits;
}

bool initializer_is_zero(const Global *global, uint64_t offset, uint64_t size) {
    for (uint64_t i = 0; global->bytes && i < size; i++)
        if (global->bytes[offset + i])
            return false;
    return !initializer_pointer(global, offset, size);
}

InitialByte initializer_state(const Global *global, uint64_t offset, uint64_t size) {
    if (!global->undefined || !size)
        return INITIAL_DEFINED;
    const uint8_t *states = global->undefined + offset;
    return memcmp(states, states + 1, size - 1) == 0 ? *states : INITIAL_DEFINED;
}

static bool fits_width(const Global *global, const Type *scalar, uint64_t offset) {
    unsigned whole = scalar->bits / 8, spare = scalar->bits % 8, stored = type_store_size(scalar);
    return initializer_is_zero(global, offset + stored, scalar->size - stored) &&
           (!spare || global->bytes[offset + whole] <= bits_mask(spare));
}

static bool expresses(const Global *global, const Type *type, uint64_t offset) {
    if (initializer_is_zero(global, offset, type->size))
        return true;
    if (type_is_scalar(type)) {
        const GlobalPointer *pointer = initializer_pointer(global, offset, type->size);
        return pointer ? pointer->offset == offset && type->bits == 64 && type->kind != TYPE_FLOAT
                       : fits_width(global, type, offset);
    }
    if (type->kind == TYPE_VECTOR && type->element->bits != 8 * type->element->size)
        return false;
    uint64_t end = offset;
    for (uint64_t i = 0; i < type->count; i++) {
        uint64_t start = offset + member_offset(type, i);
        if (!initializer_is_zero(global, end, start - end) ||
            !expresses(global, member_type(type, i), start))
            return false;
        end = start + member_type(type, i)->size;
    }
    return initializer_is_zero(global, end, offset + type->size - end);
}

const Type *initializer_type(TypeTable *types, const Global *global) {
    Arena *arena = types->by_hash.arena;
    if (expresses(global, global->memory_type, 0))
        return global->memory_type;
    VEC(const Type *) fields = {0};
    uint64_t offset = 0;
    for (size_t i = 0; i <= global->pointers.count; i++) {
        bool last = i == global->pointers.count;
        uint64_t end = last ? global->memory_type->size : global->pointers.items[i].offset;
        if (end > offset)
            VEC_PUSH(arena, &fields, type_array(types, type_int(8), end - offset));
        if (!last)
            VEC_PUSH(arena, &fields, type_ptr());
        offset = end + type_ptr()->size;
    }
    return type_struct(types, NULL, fields.items, fields.count, true);
}
