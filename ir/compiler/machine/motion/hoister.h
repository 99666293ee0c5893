// What the parts of machine LICM share: licm.c walks the loops and decides what is legal, profit.c
// what is worth it, and cse.c finds instructions that are already computed.
//
// Moves are only recorded during the walk and made at its end, so that one analysis of the CFG
// serves throughout, and a preheader is made only for a loop that needs it.
#ifndef IR_COMPILER_MACHINE_MOTION_HOISTER_H
#define IR_COMPILER_MACHINE_MOTION_HOISTER_H

#include "ir/compiler/machine/motion/legality.h"
#include "ir/compiler/machine/motion/pressure.h"

typedef struct HoistLoop {
    MInstVec hoisted;
    bool stores; // or has an ordered access; at any depth
    bool calls;
    bool must_execute_known;
} HoistLoop;

typedef struct Hoister {
    PassContext *context;
    MFunction *function;
    const MCfg *cfg;
    Uses uses;
    Pressure *pressure; // NULL until something may move
    HoistLoop *loops;   // by index
    const Loop **left;  // by virtual register: the loop that its definition has left, or NULL
    // By block id: bit `depth - 1` says that the first trip of that enclosing loop comes here.
    uint64_t *guaranteed;
    Map duplicates;
} Hoister;

// An instruction and a loop that it may leave.
typedef struct Hoist {
    MInst *inst;     // in no block, if it is a load that would be split off
    const MInst *at; // where it stands: itself, or the instruction that it would be split off
    const Loop *loop;
    const MInst *duplicate; // may be NULL
} Hoist;

// Whether the register is defined outside the loop, or will be.
static inline bool is_invariant(const Hoister *hoister, const Loop *loop, Reg reg) {
    const Loop *left = hoister->left[vreg_index(reg)];
    const MBlock *block = vreg_info(hoister->function, reg)->def->block;
    return !loop_encloses(loop, left ? left->parent : mblock_loop(hoister->cfg, block));
}

// The rule, for or against, that decides a legal hoist.
Rule judge_profit(const Hoister *hoister, const Hoist *hoist);
// Records what the hoist does to register pressure.
void account_for(const Hoister *hoister, const Hoist *hoist);

// Makes an instruction that is, or will be, in the loop's preheader available for CSE.
void cse_insert(Hoister *hoister, const Loop *loop, const MInst *inst);
// An instruction with the same result as `inst` in the loop's preheader, or in one that dominates
// it; or NULL.
const MInst *cse_lookup(const Hoister *hoister, const Loop *loop, const MInst *inst);

#endif
