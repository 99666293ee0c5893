// Turns finished machine functions into an object and into assembly text that gives the same code.
// The emitter owns symbols, constant pools and branch relaxation; an Assembler knows instructions.
#ifndef IR_COMPILER_TARGET_EMIT_H
#define IR_COMPILER_TARGET_EMIT_H

#include "ir/compiler/target/target.h"

typedef struct Emitter Emitter;

enum { MAX_BRANCH_SIZE = 12 };

// A branch is an instruction with a block operand. Distances are from its first byte.
typedef struct Assembler {
    ElfMachine elf;
    const char *preamble;
    uint64_t function_align;
    // Encodes anything but a branch.
    void (*encode)(Emitter *emitter, const MInst *inst);
    // The size of the shortest form that reaches.
    unsigned (*branch_size)(const MInst *branch, int64_t distance);
    void (*encode_branch)(uint8_t *out, const MInst *branch, unsigned size, int64_t distance);
    // Prints whole lines. `branch_size` is 0 for other instructions.
    void (*print)(StrBuf *out, const MInst *inst, unsigned branch_size);
} Assembler;

// Makes the object and the assembly text, where wanted, of the module's globals and of `functions`,
// which are its definitions in order.
void emit_module(Arena *arena, Arena *scratch, const Assembler *assembler, const Module *module,
                 MFunction *const *functions, size_t count, const CodegenOutputs *outputs);

// Appends the low `size` bytes of `bits`, little-endian.
void emit_bytes(Emitter *emitter, uint64_t bits, unsigned size);
// Relocates the bytes that are emitted next against a global, a function or a pool entry.
void emit_relocation(Emitter *emitter, uint32_t type, const MOperand *target, int64_t addend);
// The same against a label `distance` bytes earlier in the same instruction.
void emit_label_relocation(Emitter *emitter, uint32_t type, unsigned distance);

// Prints a global, a function, a pool entry or a block of `function`.
void print_reference(StrBuf *out, const MFunction *function, const MOperand *target,
                     int64_t addend);
// NULL if it is not a branch.
const MOperand *branch_target(const MInst *inst);

#endif
