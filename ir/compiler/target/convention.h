// A psABI's rules for scalar arguments and the stack, and the frame layout that follows from them.
//
// The stack pointer is fixed between prologue and epilogue, and there is no frame pointer. Upwards
// from it lie outgoing arguments, spill slots and saved registers, allocas, the return address if
// a call pushes it, and incoming arguments.
#ifndef IR_COMPILER_TARGET_CONVENTION_H
#define IR_COMPILER_TARGET_CONVENTION_H

#include "ir/compiler/target/target.h"

enum { STACK_ALIGN = 16, STACK_SLOT_SIZE = 8, MAX_RESULT_REGS = 3 };

typedef struct ArgumentRegs {
    const uint8_t *regs;
    size_t count;
} ArgumentRegs;

typedef struct CallingConvention {
    ArgumentRegs arguments[REG_CLASS_COUNT];
    Reg results[REG_CLASS_COUNT][MAX_RESULT_REGS]; // as many as the AggregateAbi fills
    // A floating-point argument that is variadic, or finds no register, is passed as an integer.
    bool floats_as_integers;
    // signext and zeroext reach all 64 bits. Otherwise they reach 32, and nothing relies on them.
    bool extends_fully;
    Reg float_count; // tells a variadic callee how many floating-point registers it got; or NO_REG
    Reg callee;      // holds the target of an indirect call
    Reg stack_pointer;
    Reg link;                  // holds the return address; NO_REG if a call pushes it
    uint64_t red_zone;         // bytes below the stack pointer that a leaf may use
    unsigned add_immediate_op; // definition, register, immediate
    unsigned return_op;
} CallingConvention;

// Gives each frame object its offset from the stack pointer, and adds the prologue and epilogues.
void frame_lower(MFunction *function, const CallingConvention *convention);

// The offset from the stack pointer of a frame operand, after frame_lower.
static inline int64_t frame_offset(const MFunction *function, const MOperand *operand) {
    return function->frame.items[operand->index].offset + operand->value;
}

#endif
