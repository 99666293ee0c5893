#include "ir/core/type.h"

#include "support/bits.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

#define INT_ALIGN(n) ((n) <= 8 ? 1 : (n) <= 16 ? 2 : (n) <= 32 ? 4 : (n) <= 64 ? 8 : 16)
#define INT_SIZE(n) ((n) <= 64 ? INT_ALIGN(n) : ((n) + 127) / 128 * 16)
#define INT(n) {.kind = TYPE_INT, .bits = (n), .size = INT_SIZE(n), .align = INT_ALIGN(n)}
#define INTS_4(n) INT(n), INT((n) + 1), INT((n) + 2), INT((n) + 3)
#define INTS_16(n) INTS_4(n), INTS_4((n) + 4), INTS_4((n) + 8), INTS_4((n) + 12)
#define INTS_64(n) INTS_16(n), INTS_16((n) + 16), INTS_16((n) + 32), INTS_16((n) + 48)
#define INTS_256(n) INTS_64(n), INTS_64((n) + 64), INTS_64((n) + 128), INTS_64((n) + 192)
#define REAL(n, fraction)         \
    {.kind = TYPE_FLOAT,          \
     .bits = (n),                 \
     .fraction_bits = (fraction), \
     .size = (n) / 8,             \
     .align = (n) / 8}

static const Type ints[TYPE_MAX_INT_BITS] = {INTS_256(1), INTS_256(257), INTS_256(513),
                                             INTS_256(769)};
static const Type void_type = {.kind = TYPE_VOID, .align = 1};
static const Type token_type = {.kind = TYPE_TOKEN, .align = 1};
static const Type half_type = REAL(16, 10);
static const Type bfloat_type = REAL(16, 7);
static const Type float_type = REAL(32, 23);
static const Type double_type = REAL(64, 52);
static const Type ptr_type = {.kind = TYPE_PTR, .bits = 64, .size = 8, .align = 8};

const Type *type_void(void) {
    return &void_type;
}

const Type *type_int(unsigned bits) {
    assert(bits >= 1 && bits <= TYPE_MAX_INT_BITS);
    return &ints[bits - 1];
}

const Type *type_half(void) {
    return &half_type;
}

const Type *type_bfloat(void) {
    return &bfloat_type;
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

const Type *type_token(void) {
    return &token_type;
}

static size_t fields_size(const Type *type) {
    return type->fields ? type->count * sizeof *type->fields : 0;
}

static bool same_outline(const Type *a, const Type *b) {
    return a->kind == b->kind && a->count == b->count && a->packed == b->packed &&
           a->scalable == b->scalable && a->variadic == b->variadic &&
           (a->name && b->name ? strcmp(a->name, b->name) == 0 : a->name == b->name);
}

static bool same_members(const Type *a, const Type *b) {
    return a->element == b->element &&
           (!fields_size(a) || memcmp(a->fields, b->fields, fields_size(a)) == 0);
}

static void lay_out_struct(Arena *arena, Type *type) {
    uint64_t *offsets = NEW_ARRAY(arena, uint64_t, type->count);
    for (size_t i = 0; i < type->count; i++) {
        uint64_t align = type->packed ? 1 : type->fields[i]->align;
        offsets[i] = align_up(type->size, align);
        type->size = offsets[i] + type->fields[i]->size;
        if (align > type->align)
            type->align = align;
    }
    type->size = align_up(type->size, type->align);
    type->offsets = offsets;
}

// Types whose hashes collide take the keys that follow.
static const Type *intern(TypeTable *table, Type wanted) {
    uint64_t outline[] = {wanted.kind, wanted.count, (uintptr_t)wanted.element,
                          wanted.name ? XXH3_64bits(wanted.name, strlen(wanted.name)) : 0};
    uint64_t key = XXH3_64bits_withSeed(wanted.fields, fields_size(&wanted),
                                        XXH3_64bits(outline, sizeof outline));
    for (const Type *known; (known = map_get(&table->by_hash, key)); key++)
        if (same_outline(known, &wanted) && same_members(known, &wanted))
            return known;

    Arena *arena = table->by_hash.arena;
    Type *type = arena_copy(arena, &wanted, sizeof wanted);
    type->name = arena_strdup(arena, wanted.name);
    if (wanted.fields)
        type->fields = arena_copy(arena, wanted.fields, fields_size(&wanted));
    if (type->kind == TYPE_STRUCT)
        lay_out_struct(arena, type);
    map_set(&table->by_hash, key, type);
    return type;
}

const Type *type_array(TypeTable *table, const Type *element, uint64_t count) {
    return intern(table, (Type){.kind = TYPE_ARRAY,
                                .scalable = element->scalable,
                                .size = element->size * count,
                                .align = element->align,
                                .count = count,
                                .element = element});
}

const Type *type_struct(TypeTable *table, const char *name, const Type *const *fields, size_t count,
                        bool packed) {
    Type type = {.kind = TYPE_STRUCT,
                 .packed = packed,
                 .align = 1,
                 .count = count,
                 .fields = fields,
                 .name = name};
    for (size_t i = 0; i < count; i++)
        type.scalable |= fields[i]->scalable;
    return intern(table, type);
}

const Type *type_vector(TypeTable *table, const Type *lane, uint64_t count, bool scalable) {
    assert(type_is_scalar(lane) && count);
    uint64_t size = 1;
    while (8 * size < count * lane->bits)
        size *= 2;
    return intern(table, (Type){.kind = TYPE_VECTOR,
                                .scalable = scalable,
                                .size = size,
                                .align = size,
                                .count = count,
                                .element = lane});
}

const Type *type_function(TypeTable *table, const Type *result, const Type *const *params,
                          size_t count, bool variadic) {
    return intern(table, (Type){.kind = TYPE_FUNCTION,
                                .variadic = variadic,
                                .align = 1,
                                .count = count,
                                .element = result,
                                .fields = params});
}

const Type *type_with_lane(TypeTable *table, const Type *shape, const Type *lane) {
    return shape->kind == TYPE_VECTOR ? type_vector(table, lane, shape->count, shape->scalable)
                                      : lane;
}

static bool needs_table(const Type *type) {
    return type_is_aggregate(type) || type->kind == TYPE_VECTOR || type->kind == TYPE_FUNCTION;
}

// `copies` keeps a type that repeats at every level from being walked each time.
static const Type *intern_tree(TypeTable *table, Map *copies, const Type *type) {
    if (!type || !needs_table(type))
        return type;
    const Type *known = map_get_pointer(copies, type);
    if (known)
        return known;
    Type copy = *type;
    copy.element = intern_tree(table, copies, type->element);
    if (type->fields) {
        const Type **fields = NEW_ARRAY(copies->arena, const Type *, type->count);
        for (size_t i = 0; i < type->count; i++)
            fields[i] = intern_tree(table, copies, type->fields[i]);
        copy.fields = fields;
    }
    if (type->kind == TYPE_STRUCT)
        copy.size = 0;
    known = intern(table, copy);
    map_set_pointer(copies, type, known);
    return known;
}

const Type *type_intern(TypeTable *table, const Type *type) {
    return intern_tree(table, &(Map){.arena = table->by_hash.arena}, type);
}

bool type_equal(const Type *a, const Type *b) {
    if (a == b)
        return true;
    if (!needs_table(a) || !same_outline(a, b))
        return false;
    if (a->name)
        return true;
    for (size_t i = 0; a->fields && i < a->count; i++)
        if (!type_equal(a->fields[i], b->fields[i]))
            return false;
    return !a->element || type_equal(a->element, b->element);
}

static void collect_leaves(Arena *arena, TypeLeaf place, TypeLeafVec *leaves) {
    const Type *type = place.type;
    if (!type_is_aggregate(type) && type->size)
        VEC_PUSH(arena, leaves, place);
    for (uint64_t i = 0; type_is_aggregate(type) && type->size && i < type->count; i++)
        collect_leaves(
            arena, (TypeLeaf){member_type(type, i), place.offset + member_offset(type, i)}, leaves);
}

TypeLeafVec type_leaves(Arena *arena, const Type *type) {
    TypeLeafVec leaves = {0};
    collect_leaves(arena, (TypeLeaf){type, 0}, &leaves);
    return leaves;
}

uint64_t type_leaf_count(const Type *type) {
    if (!type->size || !type_is_aggregate(type))
        return type->size != 0;
    if (type->kind == TYPE_ARRAY)
        return type->count * type_leaf_count(type->element);
    uint64_t count = 0;
    for (size_t i = 0; i < type->count; i++)
        count += type_leaf_count(type->fields[i]);
    return count;
}
