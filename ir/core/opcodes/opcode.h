// The opcode table and the small enumerations that instructions carry. All have LLVM's meaning.
#ifndef IR_CORE_OPCODES_OPCODE_H
#define IR_CORE_OPCODES_OPCODE_H

#include <stdbool.h>

typedef enum Opcode {
#define OPCODE(id, name, operands, traits, flags) OP_##id,
#include "ir/core/opcodes/opcodes.def"
#undef OPCODE
#define INTRINSIC(id, name, signature, traits, flags, base) OP_##id,
#include "ir/core/opcodes/intrinsics.def"
#undef INTRINSIC
    OPCODE_COUNT,
    OP_NONE = OPCODE_COUNT
} Opcode;

// What holds for every instruction with an opcode.
enum {
    TRAIT_INT_BINARY = 1 << 0, // two integers of the result's type
    TRAIT_FLOAT_MATH = 1 << 1, // floating-point operands of the result's type
    TRAIT_CAST = 1 << 2,
    TRAIT_RESIZE = 1 << 3, // a cast between integers
    TRAIT_COMMUTATIVE = 1 << 4,
    TRAIT_DIVIDES = 1 << 5, // undefined behaviour for some divisors
    TRAIT_READS = 1 << 6,
    TRAIT_WRITES = 1 << 7,
    TRAIT_PINNED = 1 << 8, // means something only where it stands
    TRAIT_TERMINATOR = 1 << 9,
    TRAIT_INTRINSIC = 1 << 10, // LLVM spells it as a call
    TRAIT_CALL = 1 << 11,      // call and invoke
    TRAIT_MAY_STOP = 1 << 12,  // the next instruction may never run
    // The families of intrinsics.
    TRAIT_LANEWISE = 1 << 13,    // a lane of the result depends on that lane of the operands alone
    TRAIT_REDUCTION = 1 << 14,   // folds the lanes with `base`
    TRAIT_PREDICATED = 1 << 15,  // `base`, on the lanes that the last two operands enable
    TRAIT_CONSTRAINED = 1 << 16, // `base`, in the floating-point environment of the run
    TRAIT_HINT = 1 << 17,        // no run can tell it from its first operand, or from nothing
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
    FLAG_NUSW = 1 << 9,      // FLAG_INBOUNDS implies it without this bit
    FLAG_NNAN = 1 << 10,
    FLAG_NINF = 1 << 11,
    FLAG_NSZ = 1 << 12,
    FLAG_ARCP = 1 << 13,
    FLAG_CONTRACT = 1 << 14,
    FLAG_AFN = 1 << 15,
    FLAG_REASSOC = 1 << 16,
    FLAG_INVARIANT_GROUP = 1 << 17, // !invariant.group
    FLAG_SINGLE_THREAD = 1 << 18,   // syncscope("singlethread")
    FLAG_WEAK = 1 << 19,            // a cmpxchg may fail for no reason
    FLAG_CLEANUP = 1 << 20,         // a landingpad takes every exception
    FLAG_MUST_PROGRESS = 1 << 21,   // the latch of a loop with llvm.loop.mustprogress
    // Only where the result is floating point, and on fcmp.
    FAST_MATH_FLAGS =
        FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_REASSOC,
    // Breaking one of these gives poison.
    POISON_FLAGS = FLAG_NSW | FLAG_NUW | FLAG_EXACT | FLAG_INBOUNDS | FLAG_DISJOINT | FLAG_NNEG |
                   FLAG_SAMESIGN | FLAG_NUSW | FLAG_NNAN | FLAG_NINF,
    // Those that the generator makes and the back ends know.
    BASIC_FLAGS = FLAG_NSW | FLAG_NUW | FLAG_EXACT | FLAG_INBOUNDS | FLAG_DISJOINT | FLAG_NNEG |
                  FLAG_SAMESIGN | FLAG_VOLATILE | FLAG_INVARIANT,
};

enum { ANY_COUNT = -1 };

typedef struct OpcodeInfo {
    const char *name;
    int operand_count; // ANY_COUNT for an intrinsic, whose signature decides
    unsigned traits;
    unsigned allowed_flags;
    // Of an intrinsic: see intrinsics.def.
    Opcode base;
    const char *signature;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[OPCODE_COUNT];

static inline bool opcode_has(Opcode op, unsigned any_of_traits) {
    return opcode_table[op].traits & any_of_traits;
}

// The operands that the opcode takes, without bundles; for a variadic intrinsic, at least.
int opcode_operand_count(Opcode op);
// Whether this letter of a signature is an operand.
bool signature_is_operand(char letter);

static inline bool signature_is_overloaded(char letter) {
    return letter >= 'A' && letter <= 'Z';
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

// What an atomicrmw stores.
typedef enum RmwOperation {
    RMW_XCHG,
    RMW_ADD,
    RMW_SUB,
    RMW_AND,
    RMW_NAND,
    RMW_OR,
    RMW_XOR,
    RMW_MAX,
    RMW_MIN,
    RMW_UMAX,
    RMW_UMIN,
    RMW_FADD,
    RMW_FSUB,
    RMW_FMAX,
    RMW_FMIN,
    RMW_UINC_WRAP,
    RMW_UDEC_WRAP,
    RMW_USUB_COND,
    RMW_USUB_SAT,
    RMW_FMAXIMUM,
    RMW_FMINIMUM,
    RMW_COUNT
} RmwOperation;

// What a constrained intrinsic may assume of the mode. The first five are llvm.get.rounding's
// numbers.
typedef enum RoundingMode {
    ROUND_TOWARD_ZERO,
    ROUND_TO_NEAREST,
    ROUND_UPWARD,
    ROUND_DOWNWARD,
    ROUND_TO_NEAREST_AWAY,
    ROUND_DYNAMIC,
    ROUND_COUNT
} RoundingMode;

typedef enum ExceptionMode {
    EXCEPT_IGNORE,
    EXCEPT_MAY_TRAP,
    EXCEPT_STRICT,
    EXCEPT_COUNT
} ExceptionMode;

// LLVM's spellings.
extern const char *const rmw_names[RMW_COUNT];
extern const char *const rounding_names[ROUND_COUNT];
extern const char *const exception_names[EXCEPT_COUNT];

#endif
