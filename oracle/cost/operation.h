// What a disassembled instruction does with registers and control. Where that is not certain, it is
// taken to read and write more, which can only hide a missed hoist.
#ifndef ORACLE_COST_OPERATION_H
#define ORACLE_COST_OPERATION_H

#include "ir/llvm/disassemble.h"
#include "runners/platform/arch.h"

// Bit N is integer register N, and bit FIRST_FLOAT_REGISTER + N is floating-point register N.
typedef uint64_t RegisterMask;
enum { FIRST_FLOAT_REGISTER = 32 };
#define FLOAT_REGISTERS (~(RegisterMask)0 << FIRST_FLOAT_REGISTER)

typedef struct RegisterRoles {
    RegisterMask allocatable, arguments, results, callee_saved;
} RegisterRoles;

const RegisterRoles *register_roles(Arch arch);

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

typedef struct Operation {
    Disassembled code;
    bool unknown; // the disassembler could not read it
    Control control;
    int64_t target; // an offset from the start of the function, which may lie outside it
    Product product;
    RegisterMask reads, writes; // without those of the calling convention
} Operation;

Operation operation_decode(Arch arch, const Disassembled *code);

#endif
