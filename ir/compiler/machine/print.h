// Machine IR as text, for dumps, remarks and tests. Nothing reads it back.
#ifndef IR_COMPILER_MACHINE_PRINT_H
#define IR_COMPILER_MACHINE_PRINT_H

#include "ir/compiler/context.h"
#include "ir/compiler/machine/mir.h"

void mir_print_function(StrBuf *out, const MFunction *function);
// No newline follows these.
void mir_print_inst(StrBuf *out, const MFunction *function, const MInst *inst);
void mir_print_label(StrBuf *out, const MBlock *block);
void mir_print_reg(StrBuf *out, const MFunction *function, Reg reg);

// The instruction must be in a block.
Subject minst_subject(const MInst *inst);
Subject mblock_subject(const MBlock *block);

// Appends the function to the context's dumps, if they are wanted after the running pass. Says
// whether it did.
bool mir_dump(PassContext *context, const MFunction *function);

#endif
