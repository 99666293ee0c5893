// What the steps of licm and lnicm share: one loop, its memory accesses, and the rules that apply
// to more than one kind of move. A rule that fails leaves a remark.
#ifndef IR_COMPILER_PASSES_LICM_LICM_H
#define IR_COMPILER_PASSES_LICM_LICM_H

#include "ir/analysis/alias.h"
#include "ir/compiler/analysis/effects.h"
#include "ir/compiler/analysis/must_execute.h"
#include "ir/compiler/passes/ssa.h"

typedef struct LoopAccess {
    Inst *inst; // may have left the loop since; ask access_remains
    Footprint footprint;
} LoopAccess;

typedef struct Licm {
    PassContext *context;
    Function *function;
    const Cfg *cfg;
    AliasAnalysis *alias;
    Ssa *ssa;
    MustExecute walk;
    bool nest; // lnicm: the loop is outermost, and the code of its inner loops moves too

    const Loop *loop;
    Block *preheader;
    VEC(LoopAccess) accesses; // in the order of the loop's nodes
    VEC(size_t) writes;       // the indices of those that may write
} Licm;

// The steps, in order.
void sink_to_exits(Licm *licm);
void hoist_invariants(Licm *licm);
void promote_cells(Licm *licm);

// Fills `accesses` and `writes`.
void collect_accesses(Licm *licm);
Footprint licm_footprint(const Licm *licm, const Inst *inst);

static inline bool is_in_loop(const Licm *licm, const Inst *inst) {
    return inst->block && loop_has_block(licm->cfg, licm->loop, inst->block);
}

static inline bool access_remains(const Licm *licm, const LoopAccess *access) {
    return is_in_loop(licm, access->inst);
}

static inline bool is_invariant(const Licm *licm, const Value *value) {
    return !loop_defines(licm->cfg, licm->loop, value);
}

// licm has dealt with the blocks of inner loops before.
static inline bool moves_code_of(const Licm *licm, const Block *block) {
    return licm->nest || block_loop(licm->cfg, block) == licm->loop;
}

// Whether the loop's first trip must come to the instruction at which `licm->walk` stands.
bool is_guaranteed_to_execute(const Licm *licm);
// It is not convergent, volatile or ordered, and cannot unwind.
bool may_change_place(const Licm *licm, const Inst *inst);
bool nothing_writes_what_it_reads(const Licm *licm, const Inst *reader);
bool is_within_access_cap(const Licm *licm, const Inst *write);

#endif
