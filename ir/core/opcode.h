// The opcode table and the small enumerations that instructions carry. All have LLVM's meaning.
#ifndef IR_CORE_OPCODE_H
#define IR_CORE_OPCODE_H

#include <stdbool.h>

typedef enum Opcode {
#define OPCODE(id, name, operands, traits, flags) OP_##id,
#include "ir/core/opcodes.def"
#undef OPCODE
    OPCODE_COUNT
} Opcode;

// What holds for every instruction with an opcode.
enum {
    TRAIT_INT_BINARY = 1 << 0, // two integers of the result's type
    TRAIT_FLOAT_MATH = 1 << 1, // floating-point operands of the result's type
    TRAIT_CAST = 1 << 2,
    TRAIT_COMMUTATIVE = 1 << 3,
    TRAIT_DIVIDES = 1 << 4, // undefined behaviour for some divisors
    TRAIT_READS = 1 << 5,
    TRAIT_WRITES = 1 << 6,
    TRAIT_PINNED = 1 << 7, // means something only where it stands
    TRAIT_TERMINATOR = 1 << 8,
    TRAIT_INTRINSIC = 1 << 9, // LLVM spells it as a call
};

// An instruction's poison flags, and its other modifiers.
enum {
    FLAG_NSW = 1 << 0,
    FLAG_NUW = 1 << 1,
    FLAG_EXACT = 1 << 2,
    FLAG_INBOUNDS = 1 << 3,
    FLAG_DISJOINT = 1 << 4,
    FLAG_NNEG = 1 << 5,
    FLAG_SAMESIGN = 1 << 6,
    FLAG_VOLATILE = 1 << 7,
    FLAG_INVARIANT = 1 << 8, // !invariant.load
    // Breaking one of these gives poison.
    POISON_FLAGS = FLAG_NSW | FLAG_NUW | FLAG_EXACT | FLAG_INBOUNDS | FLAG_DISJOINT | FLAG_NNEG |
                   FLAG_SAMESIGN,
};

enum { ANY_COUNT = -1 };

typedef struct OpcodeInfo {
    const char *name;
    int operand_count;
    unsigned traits;
    unsigned allowed_flags;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[OPCODE_COUNT];

static inline bool opcode_has(Opcode op, unsigned any_of_traits) {
    return opcode_table[op].traits & any_of_traits;
}

// An fcmp predicate is the set of relations for which it holds.
enum { RELATION_EQUAL = 1, RELATION_GREATER = 2, RELATION_LESS = 4, RELATION_UNORDERED = 8 };

typedef enum Predicate {
    FCMP_FALSE,
    FCMP_OEQ,
    FCMP_OGT,
    FCMP_OGE,
    FCMP_OLT,
    FCMP_OLE,
    FCMP_ONE,
    FCMP_ORD,
    FCMP_UNO,
    FCMP_UEQ,
    FCMP_UGT,
    FCMP_UGE,
    FCMP_ULT,
    FCMP_ULE,
    FCMP_UNE,
    FCMP_TRUE,
    ICMP_EQ,
    ICMP_NE,
    ICMP_UGT,
    ICMP_UGE,
    ICMP_ULT,
    ICMP_ULE,
    ICMP_SGT,
    ICMP_SGE,
    ICMP_SLT,
    ICMP_SLE,
    PREDICATE_COUNT
} Predicate;

const char *predicate_name(Predicate predicate);
// Holds exactly when `predicate` does not.
Predicate predicate_inverse(Predicate predicate);
// Gives the same answer with the operands exchanged.
Predicate predicate_swapped(Predicate predicate);

static inline bool predicate_is_signed(Predicate predicate) {
    return predicate >= ICMP_SGT;
}

typedef enum Ordering {
    ORDER_NOT_ATOMIC,
    ORDER_UNORDERED,
    ORDER_MONOTONIC,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQ_REL,
    ORDER_SEQ_CST,
} Ordering;

#endif
