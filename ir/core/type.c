#include "ir/core/type.h"

#include "support/bits.h"

#include <assert.h>
#include <string.h>

#define INT_BYTES(n) ((n) <= 8 ? 1 : (n) <= 16 ? 2 : (n) <= 32 ? 4 : 8)
#define INT(n) {.kind = TYPE_INT, .bits = (n), .size = INT_BYTES(n), .align = INT_BYTES(n)}
#define INTS_4(n) INT(n), INT((n) + 1), INT((n) + 2), INT((n) + 3)
#define INTS_16(n) INTS_4(n), INTS_4((n) + 4), INTS_4((n) + 8), INTS_4((n) + 12)

static const Type ints[64] = {INTS_16(1), INTS_16(17), INTS_16(33), INTS_16(49)};
static const Type void_type = {.kind = TYPE_VOID, .align = 1};
static const Type float_type = {.kind = TYPE_FLOAT, .bits = 32, .size = 4, .align = 4};
static const Type double_type = {.kind = TYPE_FLOAT, .bits = 64, .size = 8, .align = 8};
static const Type ptr_type = {.kind = TYPE_PTR, .bits = 64, .size = 8, .align = 8};

const Type *type_void(void) {
    return &void_type;
}

const Type *type_int(unsigned bits) {
    assert(bits >= 1 && bits <= 64);
    return &ints[bits - 1];
}

const Type *type_float(void) {
    return &float_type;
}

const Type *type_double(void) {
    return &double_type;
}

const Type *type_ptr(void) {
    return &ptr_type;
}

const Type *type_array(Arena *arena, const Type *element, uint64_t count) {
    Type *type = NEW(arena, Type);
    *type = (Type){.kind = TYPE_ARRAY,
                   .size = element->size * count,
                   .align = element->align,
                   .count = count,
                   .element = element};
    return type;
}

const Type *type_struct(Arena *arena, const char *name, const Type *const *fields, size_t count,
                        bool packed) {
    uint64_t *offsets = NEW_ARRAY(arena, uint64_t, count);
    Type *type = NEW(arena, Type);
    *type = (Type){.kind = TYPE_STRUCT,
                   .align = 1,
                   .count = count,
                   .offsets = offsets,
                   .fields = arena_copy(arena, fields, count * sizeof *fields),
                   .packed = packed,
                   .name = arena_strdup(arena, name)};
    for (size_t i = 0; i < count; i++) {
        uint64_t align = packed ? 1 : fields[i]->align;
        offsets[i] = align_up(type->size, align);
        type->size = offsets[i] + fields[i]->size;
        if (align > type->align)
            type->align = align;
    }
    type->size = align_up(type->size, type->align);
    return type;
}

bool type_equal(const Type *a, const Type *b) {
    if (a == b)
        return true;
    if (a->kind != b->kind || a->count != b->count || a->packed != b->packed)
        return false;
    if (a->kind == TYPE_ARRAY)
        return type_equal(a->element, b->element);
    if (a->kind != TYPE_STRUCT)
        return false;
    if (a->name || b->name)
        return a->name && b->name && strcmp(a->name, b->name) == 0;
    for (size_t i = 0; i < a->count; i++)
        if (!type_equal(a->fields[i], b->fields[i]))
            return false;
    return true;
}

// The member that holds `*offset`, which becomes relative to it. NULL for the root.
static const TbaaType *step_inward(const TbaaType *type, uint64_t *offset) {
    size_t index = type->member_count;
    while (index > 0 && type->members[index - 1].offset > *offset)
        index--;
    if (index == 0)
        return NULL;
    *offset -= type->members[index - 1].offset;
    return type->members[index - 1].type;
}

// Whether the access path of `outer` passes through `type`, and at which offset into it.
static bool path_reaches(const TbaaTag *outer, const TbaaType *type, uint64_t *offset) {
    *offset = outer->offset;
    for (const TbaaType *at = outer->base; at; at = step_inward(at, offset))
        if (at == type)
            return true;
    return false;
}

static const TbaaType *root_of(const TbaaType *type) {
    while (type->member_count)
        type = type->members[0].type;
    return type;
}

bool tbaa_may_alias(const TbaaTag *a, const TbaaTag *b) {
    // Tags of unrelated type systems say nothing about each other.
    if (!a || !b || a == b || root_of(a->access) != root_of(b->access))
        return true;
    uint64_t offset;
    if (path_reaches(a, b->base, &offset))
        return offset == b->offset || b->base == b->access;
    return path_reaches(b, a->base, &offset) && (offset == a->offset || a->base == a->access);
}
