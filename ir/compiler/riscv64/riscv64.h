// RV64IMAFD with the LP64D convention: its registers and instructions.
#ifndef IR_COMPILER_RISCV64_RISCV64_H
#define IR_COMPILER_RISCV64_RISCV64_H

#include "ir/compiler/riscv64/target.h"
#include "ir/compiler/select/lowering.h"
#include "ir/compiler/target/emit.h"

// x0 to x31 are 0 to 31, and f0 to f31 follow.
enum {
    RV_ZERO = 0,
    RV_RA = 1,
    RV_SP = 2,
    RV_GP = 3,
    RV_TP = 4,
    RV_T1 = 6,
    RV_A0 = 10,
    RV_SCRATCH = 31, // t6: for far offsets and jumps, pool addresses and the status of sc
    RV_F0 = 32,
    RV_FA0 = RV_F0 + 10,
};

enum { RV_IMMEDIATE_BITS = 12 };

typedef enum RiscvOp {
    RV_NONE, // a gap in a table
    RV_BEFORE_FIRST = FIRST_TARGET_MOP - 1,
#define INSTRUCTION(id, ...) RV_##id,
#include "ir/compiler/riscv64/instructions.def"
#undef INSTRUCTION
    RV_OP_COUNT
} RiscvOp;

// The operands of a machine instruction. A base is a register or a frame object; the encoder
// reaches any 32-bit offset from it, and so it does for addi.
typedef enum RiscvFormat {
    RV_FORMAT_BINARY,    // definition, register, register
    RV_FORMAT_UNARY,     // definition, register
    RV_FORMAT_TRUNCATE,  // the same, rounding towards zero
    RV_FORMAT_IMMEDIATE, // definition, base, immediate
    RV_FORMAT_SHIFT,     // definition, register, amount
    RV_FORMAT_UPPER,     // definition, 20 bits
    RV_FORMAT_LOAD,      // definition, base, offset
    RV_FORMAT_STORE,     // register, base, offset
    RV_FORMAT_RESERVE,   // definition, address
    RV_FORMAT_ATOMIC,    // definition, address, register
    RV_FORMAT_SWAP_LOOP, // early definition, address, expected value, replacement: lr and sc
    RV_FORMAT_BRANCH,    // register, register, block
    RV_FORMAT_BARE,      // nothing that is encoded
    RV_FORMAT_CALL,      // symbol, then the arguments and the result
    RV_FORMAT_CONSTANT,  // definition, a number that has a ConstantPlan
    RV_FORMAT_SYMBOL,    // definition, symbol or pool entry: an auipc and one more
} RiscvFormat;

typedef struct RiscvEncoding {
    RiscvFormat format;
    uint32_t bits;
} RiscvEncoding;

extern const RiscvEncoding riscv_encodings[RV_OP_COUNT];
extern const CallingConvention riscv_convention;
extern const Lowering riscv_lowering;
extern const Assembler riscv_assembler;

RiscvOp riscv_inverse_branch(RiscvOp op);

enum { MAX_CONSTANT_STEPS = 3 };

// Builds a number in a register: each step applies an immediate to the result of the one before
// it, and the first to zero.
typedef struct ConstantPlan {
    struct {
        RiscvOp op;
        int64_t immediate;
    } steps[MAX_CONSTANT_STEPS];
    uint8_t count; // 0 if the number is better loaded from the pool
} ConstantPlan;

ConstantPlan riscv_plan_constant(int64_t number);

#endif
