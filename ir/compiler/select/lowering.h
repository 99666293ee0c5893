// Instruction selection is written once for both targets. The shared selector reduces the IR, with
// its odd widths, address arithmetic, calls and switches, to the few operations of a Lowering,
// which work on 32 or 64 bits. This header is what a target sees of it.
#ifndef IR_COMPILER_SELECT_LOWERING_H
#define IR_COMPILER_SELECT_LOWERING_H

#include "ir/compiler/machine/edit.h"
#include "ir/compiler/target/convention.h"

typedef struct Selector Selector;

// The 64 bits of a register, or a constant. A narrower value lies in the low bits and the rest is
// arbitrary, except for what the two counts say. They hold even if the value is poison.
typedef struct RegOrImm {
    Reg reg;               // NO_REG for a constant
    uint8_t signed_bits;   // the word equals the sign extension of this many low bits
    uint8_t unsigned_bits; // and the zero extension of this many
    int64_t number;        // the constant
} RegOrImm;

// A comparison of two operands of `bits` bits, 32 or 64. Never FCMP_FALSE or FCMP_TRUE.
typedef struct Comparison {
    Predicate predicate;
    unsigned bits;
    RegOrImm left, right;
} Comparison;

// base + index * scale + offset, in a form that the target's loads and stores accept.
typedef struct AddressMode {
    MOperand base; // a register, a frame object or a global
    Reg index;     // may be NO_REG
    int64_t scale;
    int64_t offset;
} AddressMode;

// What one load or store moves.
typedef struct MemoryType {
    RegClass class;
    unsigned size; // 1, 2, 4 or 8 bytes
    bool sign_extends;
} MemoryType;

// Each function appends to the selector's current block. A Reg that it returns is virtual.
typedef struct Lowering {
    const CallingConvention *convention;
    // What a 32-bit operation leaves in the upper half of its result.
    Extension narrow_result;
    bool narrow_logic;         // and, or, xor and comparisons have 32-bit forms
    bool complex_addresses;    // an access may have a scaled index, or a global as its base
    bool ordered_memory;       // only a store followed by a load needs a fence
    bool unsigned_conversions; // `convert` takes fptoui and uitofp
    unsigned offset_bits;      // of the signed offset in an address
    Reg zero;                  // a register that always reads 0, or NO_REG
    unsigned call_op, indirect_call_op, fence_op, trap_op;

    Reg (*constant)(Selector *selector, int64_t number);
    Reg (*float_constant)(Selector *selector, unsigned bits, uint64_t pattern);
    // The address as a value. The offset from a global or frame object may exceed `offset_bits`.
    Reg (*address)(Selector *selector, AddressMode address);
    // Loads the address of a global or a function from the GOT.
    MInst *(*got_load)(Selector *selector, MOperand symbol);
    // From add to xor in opcodes.def. A constant shift amount is below `bits`.
    Reg (*binary)(Selector *selector, Opcode op, unsigned bits, RegOrImm left, RegOrImm right);
    // Extends the low `bits` to 64 with one instruction, or returns NO_REG.
    Reg (*extend)(Selector *selector, Reg reg, unsigned bits, Extension extension);
    // An opcode with TRAIT_FLOAT_MATH. `right` is NO_REG if it has one operand.
    Reg (*float_math)(Selector *selector, Opcode op, unsigned bits, Reg left, Reg right);
    // A cast with floating point of `bits` bits on one side and a 64-bit integer on the other; or
    // fpext or fptrunc to `bits`.
    Reg (*convert)(Selector *selector, Opcode op, unsigned bits, Reg reg);
    // Moves the low `bits` of a register into one of the other class.
    Reg (*move_to)(Selector *selector, RegClass class, unsigned bits, Reg reg);
    MInst *(*load)(Selector *selector, MemoryType transfer, AddressMode address);
    MInst *(*store)(Selector *selector, MemoryType transfer, AddressMode address, RegOrImm value);
    // These two are sequentially consistent, work on 32 or 64 bits, and return the old value. The
    // operation is RMW_XCHG or RMW_ADD.
    Reg (*atomic_update)(Selector *selector, RmwOperation operation, unsigned bits, Reg address,
                         Reg operand);
    Reg (*compare_and_swap)(Selector *selector, unsigned bits, Reg address, RegOrImm expected,
                            Reg replacement);
    // The truth of the condition, in the lowest bit.
    RegOrImm (*test)(Selector *selector, Comparison condition);
    void (*branch)(Selector *selector, Comparison condition, MOperand target);
    // A conditional move between integers. If NULL, the selector branches.
    Reg (*choose)(Selector *selector, Comparison condition, Reg if_true, Reg if_false);
} Lowering;

// A Target's `select`.
void select_function(Arena *scratch, MFunction *function, const Lowering *lowering);

MFunction *selector_function(const Selector *selector);
MBlock *selector_block(const Selector *selector);

#define OPERAND_LIST(...) \
    (const MOperand[]){__VA_ARGS__}, sizeof((const MOperand[]){__VA_ARGS__}) / sizeof(MOperand)

// Appends an instruction with exactly these operands.
MInst *selector_emit(Selector *selector, unsigned op, const MOperand *operands, size_t count);
#define EMIT(selector, op, ...) selector_emit(selector, op, OPERAND_LIST(__VA_ARGS__))
// Appends an instruction with a new result, followed by these operands.
MInst *selector_define(Selector *selector, unsigned op, RegClass class, const MOperand *inputs,
                       size_t count);
#define DEFINE(selector, op, class, ...) \
    selector_define(selector, op, class, OPERAND_LIST(__VA_ARGS__))
// The same for a result that depends on the operands alone. An equal instruction earlier in the
// block may be returned in its place.
MInst *selector_compute(Selector *selector, unsigned op, RegClass class, const MOperand *inputs,
                        size_t count);
#define COMPUTE(selector, op, class, ...) \
    selector_compute(selector, op, class, OPERAND_LIST(__VA_ARGS__))
#define COMPUTE_INT(selector, op, ...) \
    minst_result(COMPUTE(selector, op, REG_CLASS_INT, __VA_ARGS__))
#define COMPUTE_FLOAT(selector, op, ...) \
    minst_result(COMPUTE(selector, op, REG_CLASS_FLOAT, __VA_ARGS__))

// Marks a load from the constant pool or the GOT, and returns its result.
Reg constant_load_result(MInst *load, MemoryKind kind);

RegOrImm word_constant(int64_t number);
// Nothing is known about its upper bits.
RegOrImm word_in(Reg reg);
// Counts above 64 are taken as 64.
RegOrImm word_bounded(Reg reg, unsigned signed_bits, unsigned unsigned_bits);

static inline bool word_is_constant(RegOrImm word) {
    return word.reg == NO_REG;
}

static inline bool word_equals(RegOrImm word, int64_t number) {
    return word_is_constant(word) && word.number == number;
}

// A virtual register that holds the word.
Reg word_reg(Selector *selector, RegOrImm word);
// An operand that reads the word, which may be the zero register.
MOperand word_use(Selector *selector, RegOrImm word);
// Applies an opcode from add to xor to the low `bits` bits, 32 or 64.
RegOrImm word_binary(Selector *selector, Opcode op, unsigned bits, RegOrImm left, RegOrImm right);
// Extends the low `bits` to 64, unless they already are.
RegOrImm word_extend(Selector *selector, RegOrImm word, unsigned bits, Extension extension);

// Holds if the lowest bit of `word` is set.
Comparison condition_of_bit(Selector *selector, RegOrImm word);
// The same condition with its operands exchanged.
Comparison condition_swapped(Comparison condition);

static inline bool condition_is_float(Comparison condition) {
    return condition.predicate <= FCMP_TRUE;
}

#endif
