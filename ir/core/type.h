// Types, laid out as on both targets: LP64, little-endian, with an i128 at a multiple of 16.
//
// Types are immutable and interned. Those made without a TypeTable are the same object in every
// module; the others are the same object within one table, and each module has one. So the types of
// one module compare with ==, and those of two modules with type_equal.
#ifndef IR_CORE_TYPE_H
#define IR_CORE_TYPE_H

#include "support/map.h"
#include "support/vec.h"

typedef enum TypeKind {
    TYPE_VOID,
    TYPE_INT,
    TYPE_FLOAT, // half, bfloat, float or double
    TYPE_PTR,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_VECTOR,   // of scalars, its lanes
    TYPE_FUNCTION, // no value has this type
    TYPE_TOKEN,
} TypeKind;

enum { TYPE_MAX_INT_BITS = 1024, WORD_BITS = 64, MAX_WORDS = TYPE_MAX_INT_BITS / WORD_BITS };

typedef struct Type Type;
struct Type {
    TypeKind kind;
    unsigned bits;          // of a scalar; 0 for any other type
    unsigned fraction_bits; // of a floating-point type: 10, 7, 23 or 52
    bool packed;
    bool scalable; // a vector whose `count` and `size` are multiplied by vscale, or what holds one
    bool variadic;
    uint64_t size; // with padding: the distance between array elements
    uint64_t align;
    uint64_t count;            // elements, lanes, fields or parameters
    const Type *element;       // also a function's result
    const Type *const *fields; // also a function's parameters
    const uint64_t *offsets;
    const char *name; // a struct's name without the %, or NULL
};

// Start one as `TypeTable types = {{.arena = arena}}`.
typedef struct TypeTable {
    Map by_hash;
} TypeTable;

const Type *type_void(void);
const Type *type_int(unsigned bits); // 1 to TYPE_MAX_INT_BITS
const Type *type_half(void);
const Type *type_bfloat(void);
const Type *type_float(void);
const Type *type_double(void);
const Type *type_ptr(void);
const Type *type_token(void);
// These copy names and arrays.
const Type *type_array(TypeTable *table, const Type *element, uint64_t count);
const Type *type_struct(TypeTable *table, const char *name, const Type *const *fields, size_t count,
                        bool packed);
const Type *type_vector(TypeTable *table, const Type *lane, uint64_t count, bool scalable);
const Type *type_function(TypeTable *table, const Type *result, const Type *const *params,
                          size_t count, bool variadic);
// `lane`, or a vector of it that is as long as the vector `shape`.
const Type *type_with_lane(TypeTable *table, const Type *shape, const Type *lane);
// The equal of a type from another table. NULL stays NULL.
const Type *type_intern(TypeTable *table, const Type *type);

// Structs of one name are taken to be equal.
bool type_equal(const Type *a, const Type *b);

static inline bool type_is_scalar(const Type *type) {
    return type->kind == TYPE_INT || type->kind == TYPE_FLOAT || type->kind == TYPE_PTR;
}

static inline bool type_is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

// An integer of more than one word.
static inline bool type_is_wide(const Type *type) {
    return type->bits > WORD_BITS;
}

// What a register of the targets holds: i1 to i64, float, double or ptr.
static inline bool type_is_basic(const Type *type) {
    return type_is_scalar(type) && !type_is_wide(type) &&
           (type->kind != TYPE_FLOAT || type->bits >= 32);
}

// The type of a vector's lanes. Any other type is its own lane.
static inline const Type *type_lane(const Type *type) {
    return type->kind == TYPE_VECTOR ? type->element : type;
}

static inline uint64_t type_lane_count(const Type *type, unsigned vscale) {
    return type->kind == TYPE_VECTOR ? type->count * (type->scalable ? vscale : 1) : 1;
}

// Whether neither is a vector, or both are and have the same length.
static inline bool type_same_shape(const Type *a, const Type *b) {
    if (a->kind != TYPE_VECTOR || b->kind != TYPE_VECTOR)
        return a->kind != TYPE_VECTOR && b->kind != TYPE_VECTOR;
    return a->count == b->count && a->scalable == b->scalable;
}

static inline unsigned type_word_count(const Type *scalar) {
    return (scalar->bits + WORD_BITS - 1) / WORD_BITS;
}

// The bytes that a load or store touches if vscale is 1: 3 for i24, whose size is 4. In memory a
// vector is its lanes' bits without gaps, the first lane lowest.
static inline unsigned type_store_size(const Type *type) {
    if (type->kind == TYPE_VECTOR)
        return (unsigned)((type->count * type->element->bits + 7) / 8);
    return type_is_aggregate(type) ? (unsigned)type->size : (type->bits + 7) / 8;
}

// An element of an array, a lane of a vector, or a field of a struct.
static inline const Type *member_type(const Type *type, uint64_t index) {
    return type->kind == TYPE_STRUCT ? type->fields[index] : type->element;
}

// Of a vector only if its lanes have no padding: not for lanes of i1 or i24.
static inline uint64_t member_offset(const Type *type, uint64_t index) {
    return type->kind == TYPE_STRUCT ? type->offsets[index] : index * type->element->size;
}

// A scalar or vector inside an aggregate.
typedef struct TypeLeaf {
    const Type *type;
    uint64_t offset;
} TypeLeaf;

typedef VEC(TypeLeaf) TypeLeafVec;

// By rising offset. A scalar or vector is its own only leaf, and void has none.
TypeLeafVec type_leaves(Arena *arena, const Type *type);
uint64_t type_leaf_count(const Type *type);

#endif
