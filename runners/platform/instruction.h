// What a disassembled instruction does with registers and control. Where that is not certain, it is
// taken to read and write more, which can only hide a missed hoist.
#ifndef RUNNERS_PLATFORM_INSTRUCTION_H
#define RUNNERS_PLATFORM_INSTRUCTION_H

#include "ir/llvm/disassemble.h"

// Bit N is integer register N, and bit FIRST_FLOAT_REGISTER + N is floating-point register N.
typedef uint64_t RegisterMask;
enum { FIRST_FLOAT_REGISTER = 32 };
#define FLOAT_REGISTERS (~(RegisterMask)0 << FIRST_FLOAT_REGISTER)

typedef struct RegisterRoles {
    RegisterMask allocatable, arguments, results, callee_saved;
} RegisterRoles;

typedef enum Control {
    CONTROL_NEXT,
    CONTROL_BRANCH, // to `target` or the next instruction
    CONTROL_JUMP,   // to `target`
    CONTROL_INDIRECT,
    CONTROL_CALL,
    CONTROL_STOP, // a return or a trap
} Control;

typedef enum Product {
    PRODUCT_OTHER,
    PRODUCT_PURE, // its result depends only on the registers that it reads
    PRODUCT_WIDE, // the same, and it carries a 64-bit immediate
    PRODUCT_LOAD, // a plain load, which reads only the registers of its address
} Product;

typedef struct MachineOperation {
    Disassembled code;
    bool unknown; // the disassembler could not read it
    Control control;
    int64_t target; // an offset from the start of the function, which may lie outside it
    Product product;
    RegisterMask reads, writes; // without those of the calling convention
} MachineOperation;

typedef struct Token {
    const char *start;
    size_t length;
} Token;

// An instruction's text, taken apart. The destination comes first.
typedef struct Syntax {
    Token mnemonic;
    unsigned operands;
    RegisterMask first; // the first operand, if it is a register
    RegisterMask others;
    bool memory;
    int64_t number; // the last operand, if it is one
} Syntax;

// How to read one architecture's instructions.
typedef struct InstructionSet {
    const char *features; // that LLVM's disassembler is to know
    bool intel_syntax;
    bool two_address; // a register that is read and written is one operand
    // The frame pointer may be reserved without being used, so it does not count as allocatable.
    RegisterRoles roles;
    RegisterMask (*register_named)(Token token); // 0 if it is none
    void (*decode)(const Syntax *syntax, MachineOperation *operation);
} InstructionSet;

MachineOperation operation_decode(const InstructionSet *set, const Disassembled *code);

// The rest is for the architectures' files.

#define REGISTERS(first, last) (((RegisterMask)2 << (last)) - ((RegisterMask)1 << (first)))
#define REGISTER(number) REGISTERS(number, number)
#define FLOATS(mask) ((mask) << FIRST_FLOAT_REGISTER)

// The token's position in a list with spaces between its entries, or -1. An entry that ends in *
// matches any ending.
int token_position(Token token, const char *list);

static inline bool token_is(Token token, const char *list) {
    return token_position(token, list) >= 0;
}

#endif
