// A small target with every awkward feature, so that a test can state machine IR exactly.
//
//   registers  r0-r3 (arguments, caller-saved), r4 and r5 (callee-saved), f0-f3, sp, flags
//   opcodes    see the table in toy.c
#ifndef TESTS_MACHINE_TOY_H
#define TESTS_MACHINE_TOY_H

#include "ir/compiler/machine/edit.h"
#include "ir/compiler/target/target.h"
#include "tests/common/test.h"

enum { TOY_R0 = 0, TOY_R4 = 4, TOY_F0 = 6, TOY_SP = 10, TOY_FLAGS };

enum {
    TOY_LI = FIRST_TARGET_MOP,
    TOY_LONG_LI,
    TOY_ZERO,
    TOY_ADDI,
    TOY_ADD,
    TOY_MUL,
    TOY_DIV,
    TOY_EARLY_MUL,
    TOY_LOAD,
    TOY_CONSTANT_LOAD,
    TOY_POOL_LOAD,
    TOY_STORE,
    TOY_CMP,
    TOY_CMOV,
    TOY_BEQ,
    TOY_BNE,
    TOY_CALL,
    TOY_RET,
    TOY_OPCODE_COUNT
};

MFunction *toy_function(Arena *arena);
// Gives a new instruction the cost and the memory description that its opcode implies.
MInst *toy_describe(MInst *inst);

// Labels and instructions, each ended by a semicolon or a colon, much as they are printed:
//
//   entry: %0 = copy $r0; cmp %0; beq left/9; jump right/1; left: ...
//
// Flags operands are implied. `%N` counts from 0 and is an integer register, `/N` is a weight, and
// `frame` is a new frame object.
MFunction *toy_parse(Arena *arena, const char *text);
// The instruction at `index` in the block called `label`.
MInst *toy_inst(const MFunction *function, const char *label, size_t index);
// The opcodes of the block called `label`, separated by spaces.
const char *toy_opcodes(const MFunction *function, const char *label);

// With the default options changed by `words`, which are separated by spaces.
PassContext *toy_context(Arena *arena, const char *words);

#endif
