// The readers of each virtual register, for a pass that moves instructions in SSA form.
#ifndef IR_COMPILER_MACHINE_MOTION_USES_H
#define IR_COMPILER_MACHINE_MOTION_USES_H

#include "ir/compiler/machine/cfg.h"

typedef struct MUse MUse;
struct MUse {
    MInst *user;
    MOperand *operand;
    MUse *next;
};

typedef struct MUseList {
    MUse *first;
    uint32_t count;
} MUseList;

// Stays right while instructions move, but not when a phi gains or loses an entry.
typedef struct Uses {
    Arena *arena;
    VEC(MUseList) lists; // by virtual register
} Uses;

Uses uses_new(Arena *arena, const MFunction *function);
// For an instruction that is new, and one that is about to be erased.
void uses_add(Uses *uses, MInst *user);
void uses_remove(Uses *uses, const MInst *user);
// Takes all uses of `reg` off its list and returns them. Give each to uses_attach.
MUse *uses_detach(Uses *uses, Reg reg);
// Makes the operand read `reg`. Overwrites `use->next`.
void uses_attach(Uses *uses, MUse *use, Reg reg);

static inline MUseList uses_of(const Uses *uses, Reg reg) {
    return vreg_index(reg) < uses->lists.count ? uses->lists.items[vreg_index(reg)] : (MUseList){0};
}

// Where a use needs its value: a phi reads it at the end of the predecessor.
static inline MBlock *muse_block(const MUse *use) {
    return use->user->op == MOP_PHI ? use->operand[1].block : use->user->block;
}

// Whether the loop reads the register. One with very many uses is taken to be read everywhere.
bool is_used_in(const Uses *uses, const MCfg *cfg, const Loop *loop, Reg reg);

#endif
