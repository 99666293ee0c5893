// The one kind of attribute set, which functions, parameters, results, call sites and loads carry,
// and the table that describes its members: attributes.def. All have LLVM's meaning. On a load they
// stand for the metadata of the same names.
#ifndef IR_CORE_ATTRIBUTES_H
#define IR_CORE_ATTRIBUTES_H

#include "ir/core/type.h"

// An index into attribute_table.
typedef enum AttributeId {
#define ATTRIBUTE(id, name, argument, breach, traits, version) ATTRIBUTE_##id,
#include "ir/core/attributes.def"
    ATTRIBUTE_COUNT
} AttributeId;

// A bit of Attributes.flags, such as ATTR_NOUNDEF.
enum {
#define ATTRIBUTE(id, name, argument, breach, traits, version) \
    ATTR_##id = UINT64_C(1) << ATTRIBUTE_##id,
#include "ir/core/attributes.def"
};

// Which fields of Attributes hold an attribute's argument.
typedef enum AttributeArgument {
    ARGUMENT_NONE,
    ARGUMENT_TRUE, // none, but it is spelt ="true"
    ARGUMENT_TYPE,
    ARGUMENT_ALIGN,
    ARGUMENT_BYTES,
    ARGUMENT_BYTES_OR_NULL,
    ARGUMENT_RANGE,
    ARGUMENT_OFFSETS,
    ARGUMENT_CLASSES,
    ARGUMENT_CAPTURES,
    ARGUMENT_MEMORY,
    ARGUMENT_ALLOC_KIND,
    ARGUMENT_ALLOC_SIZE,
    ARGUMENT_VSCALE,
    ARGUMENT_TEXT,
} AttributeArgument;

// What a run gets if the attribute does not hold. One that promises nothing gives BREACH_NOTHING.
typedef enum Breach { BREACH_NOTHING, BREACH_POISON, BREACH_UNDEFINED } Breach;

enum {
    // On a call or load it may hold only where that stands, and breaking it is worse than a poison
    // result. Whoever runs the instruction where it would not have run must drop it.
    DROP_TO_SPECULATE = 1 << 0,
    IS_ABI = 1 << 1,    // the caller and the callee must agree on it, so it is never dropped
    IS_HINT = 1 << 2,   // no run can tell
    IS_STRING = 1 << 3, // LLVM spells it in quotes
    ON_LOADS = 1 << 4,  // a load may have it
};

typedef struct AttributeInfo {
    const char *name;
    AttributeArgument argument;
    Breach breach;
    unsigned traits;
    unsigned version; // the first LLVM that reads it, where that is later than 16
} AttributeInfo;

extern const AttributeInfo attribute_table[ATTRIBUTE_COUNT];

// The flags of the attributes that have any of these traits.
uint64_t attributes_with_trait(unsigned traits);

typedef enum Extension { EXTEND_NONE, EXTEND_SIGN, EXTEND_ZERO } Extension;

typedef enum Access { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_READ_WRITE } Access;

// The argument of memory(...). LLVM's target_mem locations do not exist on our targets.
typedef struct MemoryEffects {
    Access argument;     // through pointers based on the arguments
    Access inaccessible; // state that the module cannot name
    Access other;
    Access error_number; // errno
} MemoryEffects;

static inline MemoryEffects memory_everywhere(Access access) {
    return (MemoryEffects){access, access, access, access};
}

// From `low` up to but not including `high`, which may wrap round. Both are zero-extended.
typedef struct Interval {
    unsigned __int128 low, high;
} Interval;

typedef struct IntervalList {
    const Interval *items;
    size_t count;
} IntervalList;

// The bits of nofpclass and of llvm.is.fpclass.
enum {
    FPCLASS_SIGNALLING_NAN = 1 << 0,
    FPCLASS_QUIET_NAN = 1 << 1,
    FPCLASS_NEGATIVE_INFINITY = 1 << 2,
    FPCLASS_NEGATIVE_NORMAL = 1 << 3,
    FPCLASS_NEGATIVE_SUBNORMAL = 1 << 4,
    FPCLASS_NEGATIVE_ZERO = 1 << 5,
    FPCLASS_ZERO = 1 << 6,
    FPCLASS_SUBNORMAL = 1 << 7,
    FPCLASS_NORMAL = 1 << 8,
    FPCLASS_INFINITY = 1 << 9,
};

// What of a pointer may outlive a call. The second of each pair includes the first.
enum {
    CAPTURE_NULLNESS = 1,
    CAPTURE_ADDRESS = 3,
    CAPTURE_READ_PROVENANCE = 4,
    CAPTURE_PROVENANCE = 12,
    CAPTURE_ALL = CAPTURE_ADDRESS | CAPTURE_PROVENANCE,
};

enum {
    ALLOC_ALLOC = 1 << 0,
    ALLOC_REALLOC = 1 << 1,
    ALLOC_FREE = 1 << 2,
    ALLOC_UNINITIALIZED = 1 << 3,
    ALLOC_ZEROED = 1 << 4,
    ALLOC_ALIGNED = 1 << 5,
};

enum { NO_PARAM = -1 };

// A plain value; zeroed, it is empty. An argument is zero unless its flag is set, so change
// attributes that have arguments through the functions below.
typedef struct Attributes {
    uint64_t flags;
    uint64_t dereferenceable, dereferenceable_or_null; // bytes
    uint32_t align;
    uint16_t excluded_classes;         // nofpclass
    uint8_t captured, captured_by_ret; // captures: in other ways, and through the result
    const Type *type;                  // byval, sret
    IntervalList range;       // of each lane. Only a load has several; low == high holds nothing
    IntervalList initializes; // signed offsets of 64 bits
    MemoryEffects memory;
    unsigned alloc_kind;
    int size_param, count_param;     // allocsize; the second may be NO_PARAM
    unsigned vscale_min, vscale_max; // the second is 0 if there is no bound
    const char *alloc_family;
} Attributes;

extern const Attributes no_attributes;

static inline bool attributes_have(const Attributes *set, uint64_t any_of_flags) {
    return set->flags & any_of_flags;
}

// Removes these attributes, with their arguments.
void attributes_remove(Attributes *set, uint64_t flags);
// Gives `set` those of `flags` that `from` has, in place of its own of the same names.
void attributes_take(Attributes *set, const Attributes *from, uint64_t flags);
bool attributes_equal(const Attributes *a, const Attributes *b);

// Adds or removes attributes that have no argument.
static inline void attributes_set(Attributes *set, uint64_t flags, bool present) {
    set->flags = present ? set->flags | flags : set->flags & ~flags;
}

// In these four, 0, EXTEND_NONE or all accesses remove the attribute.
void attributes_set_align(Attributes *set, uint32_t align);
void attributes_set_dereferenceable(Attributes *set, uint64_t bytes);
void attributes_set_extension(Attributes *set, Extension extension);
void attributes_set_memory(Attributes *set, MemoryEffects memory);

static inline Extension attributes_extension(const Attributes *set) {
    return set->flags & ATTR_SIGNEXT   ? EXTEND_SIGN
           : set->flags & ATTR_ZEROEXT ? EXTEND_ZERO
                                       : EXTEND_NONE;
}

// Anything, without the attribute.
static inline MemoryEffects attributes_memory(const Attributes *set) {
    return set->flags & ATTR_MEMORY ? set->memory : memory_everywhere(ACCESS_READ_WRITE);
}

// What readonly, writeonly and readnone rule out.
static inline Access attributes_denied(const Attributes *set) {
    return (set->flags & (ATTR_READNONE | ATTR_WRITEONLY) ? ACCESS_READ : 0) |
           (set->flags & (ATTR_READNONE | ATTR_READONLY) ? ACCESS_WRITE : 0);
}

bool intervals_contain(IntervalList list, unsigned __int128 number);

#endif
