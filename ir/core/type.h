// Types, laid out as on both targets (LP64, little-endian), and the TBAA tags of memory accesses.
// Values have scalar types only; arrays and structs describe memory.
#ifndef IR_CORE_TYPE_H
#define IR_CORE_TYPE_H

#include "support/arena.h"

typedef enum TypeKind {
    TYPE_VOID,
    TYPE_INT,
    TYPE_FLOAT, // `float` or `double`, by `bits`
    TYPE_PTR,
    TYPE_ARRAY,
    TYPE_STRUCT,
} TypeKind;

// Immutable. There is one Type for each scalar type, so scalars compare with ==.
typedef struct Type Type;
struct Type {
    TypeKind kind;
    unsigned bits; // scalars
    uint64_t size; // with padding: the distance between array elements
    uint64_t align;
    uint64_t count; // elements or fields
    const Type *element;
    const Type *const *fields;
    const uint64_t *offsets;
    bool packed;
    const char *name; // a struct's name without the %, or NULL
};

const Type *type_void(void);
const Type *type_int(unsigned bits); // 1 to 64
const Type *type_float(void);
const Type *type_double(void);
const Type *type_ptr(void);
const Type *type_array(Arena *arena, const Type *element, uint64_t count);
// Copies `name` and `fields`.
const Type *type_struct(Arena *arena, const char *name, const Type *const *fields, size_t count,
                        bool packed);

bool type_equal(const Type *a, const Type *b);

static inline bool type_is_scalar(const Type *type) {
    return type->kind == TYPE_INT || type->kind == TYPE_FLOAT || type->kind == TYPE_PTR;
}

// The bytes that a load or store of a scalar touches: 3 for i24, whose size is 4.
static inline unsigned type_store_size(const Type *type) {
    return (type->bits + 7) / 8;
}

// A node of LLVM's struct-path TBAA graph. The root has no members, a scalar type has its parent
// as its only member, at offset 0, and a struct has its fields, by rising offset. Nodes of one
// module compare with ==.
typedef struct TbaaType TbaaType;

typedef struct TagMember {
    const TbaaType *type;
    uint64_t offset;
} TagMember;

struct TbaaType {
    const char *name;
    const TagMember *members;
    size_t member_count;
};

// An access to the scalar `access`, which lies `offset` bytes into a `base`.
typedef struct TbaaTag {
    const TbaaType *base;
    const TbaaType *access;
    uint64_t offset;
} TbaaTag;

// Whether accesses with these tags may touch the same bytes. NULL aliases everything.
bool tbaa_may_alias(const TbaaTag *a, const TbaaTag *b);

#endif
