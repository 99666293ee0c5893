// Machine code as text, whichever compiler made it, through libLLVM.
#ifndef IR_LLVM_DISASSEMBLE_H
#define IR_LLVM_DISASSEMBLE_H

#include "support/vec.h"

typedef struct Disassembled {
    uint32_t offset, size;
    // "fld fa4, 8(a2)", or in Intel's syntax "movsd xmm0, qword ptr [rip + 64]". A branch shows its
    // displacement as encoded. "?" for bytes that are no instruction.
    const char *text;
} Disassembled;

typedef VEC(Disassembled) DisassembledVec;

typedef struct Disassembler Disassembler;

// NULL if libLLVM lacks the target.
Disassembler *disassembler_open(const char *triple, const char *features, bool intel_syntax);
// Accepts NULL.
void disassembler_close(Disassembler *disassembler);
DisassembledVec disassemble(Disassembler *disassembler, Arena *arena, const uint8_t *bytes,
                            size_t size);

#endif
