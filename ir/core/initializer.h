// Reading a global's bytes and pointers as a typed initializer, for both printers.
#ifndef IR_CORE_INITIALIZER_H
#define IR_CORE_INITIALIZER_H

#include "ir/core/ir.h"

// The global's own type, if that has a scalar for each pointer and for each byte that is not zero.
// Otherwise a packed struct of byte arrays and pointers.
const Type *initializer_type(Arena *arena, const Global *global);
// The first pointer that starts in the range, or NULL.
const GlobalPointer *initializer_pointer(const Global *global, uint64_t offset, uint64_t size);
uint64_t initializer_bits(const Global *global, uint64_t offset, const Type *scalar);
bool initializer_is_zero(const Global *global, uint64_t offset, uint64_t size);

// An element of an array, or a field of a struct.
static inline const Type *member_type(const Type *type, uint64_t index) {
    return type->kind == TYPE_ARRAY ? type->element : type->fields[index];
}

static inline uint64_t member_offset(const Type *type, uint64_t index) {
    return type->kind == TYPE_ARRAY ? index * type->element->size : type->offsets[index];
}

#endif
