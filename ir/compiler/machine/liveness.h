// Which registers are live where.
#ifndef IR_COMPILER_MACHINE_LIVENESS_H
#define IR_COMPILER_MACHINE_LIVENESS_H

#include "ir/compiler/machine/mir.h"

// Virtual registers, in rising order.
typedef VEC(Reg) RegVec;

// A snapshot for a function in SSA form, by block id. A phi's result is not live into its block;
// its inputs are live out of their predecessors. Time and memory follow the size of the answer.
typedef struct Liveness {
    RegVec *in;
    RegVec *out;
} Liveness;

Liveness liveness_compute(Arena *arena, MFunction *function);

// The physical registers that an instruction reads, and those that it writes or clobbers.
RegSet minst_reads(const MInst *inst);
RegSet minst_writes(const Target *target, const MInst *inst);
// The physical registers live out of a block: none before allocation.
RegSet mblock_live_out(const MBlock *block);

// Sets the dead mark of every physical definition, given the blocks' live-ins.
void mir_mark_dead_defs(MFunction *function);
// After allocation: recomputes the live-ins, the dead marks and `written`.
void mir_update_live_ins(Arena *scratch, MFunction *function);

#endif
