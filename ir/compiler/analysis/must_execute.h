// "Guaranteed to execute": once a loop is entered, its first trip comes to the instruction. An
// earlier exit or back edge spoils that, and so do a call that may not return, an inner loop that
// may not end and an irreducible cycle.
//
// The answer comes from a walk over the loop's blocks in the order of `loop->nodes`, so that a pass
// can move instructions on the way:
//
//     for each block: must_execute_enter
//         for each instruction: read `guaranteed`; then must_execute_pass, unless it left the loop
#ifndef IR_COMPILER_ANALYSIS_MUST_EXECUTE_H
#define IR_COMPILER_ANALYSIS_MUST_EXECUTE_H

#include "ir/analysis/cfg.h"
#include "ir/compiler/context.h"

typedef struct MustExecute {
    bool guaranteed; // the answer for the next instruction

    const PassContext *context;
    const Cfg *cfg;
    const Loop *loop;
    bool spoiled;        // the trip may have ended, or got stuck, in what was walked
    bool reached;        // the first trip can come to this block
    uint32_t open_edges; // from walked blocks to the others
    uint32_t *arrivals;  // by block id: the open edges that lead there
    uint8_t *counted;    // by loop index: what loop_is_counted said
} MustExecute;

// Serves any number of walks, in the context's scratch arena.
MustExecute must_execute_new(const PassContext *context, const Cfg *cfg);
void must_execute_begin(MustExecute *walk, const Loop *loop);
void must_execute_enter(MustExecute *walk, const Block *block);
void must_execute_pass(MustExecute *walk, const Inst *inst);

#endif
