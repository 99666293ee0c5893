// Must-execute analysis: once a loop is entered, does its first trip come to an instruction? It
// does if every forward path from the header leads through its block, and nothing earlier may leave
// the loop, unwind, stop the program or go round a cycle.
//
// The facts come from a walk over the loop's blocks in the order of `loop->nodes`, so that a pass
// can move instructions on the way:
//
//     for each block: must_execute_enter
//         for each instruction: read the facts; then must_execute_pass, unless it left the loop
#ifndef IR_COMPILER_ANALYSIS_MUST_EXECUTE_H
#define IR_COMPILER_ANALYSIS_MUST_EXECUTE_H

#include "ir/analysis/cfg.h"

typedef struct MustExecute {
    // The facts, for the next instruction.
    const Block *block;
    bool on_every_path; // no forward edge leads past the block
    bool may_have_exited;
    bool may_have_unwound;
    bool may_have_stopped; // in a call that need not return, say
    bool may_have_cycled;  // by a back edge, an inner loop that may not end or an irreducible cycle
    bool may_have_acted;   // something with side effects may have run

    const Cfg *cfg;
    const Loop *loop;
    bool reached;        // the first trip can come to this block
    uint32_t open_edges; // from walked blocks to the others
    uint32_t *arrivals;  // by block id: the open edges that lead there
    uint8_t *counted;    // by loop index: what loop_is_counted said
} MustExecute;

// Serves any number of walks.
MustExecute must_execute_new(Arena *arena, const Cfg *cfg);
void must_execute_begin(MustExecute *walk, const Loop *loop);
void must_execute_enter(MustExecute *walk, const Block *block);
void must_execute_pass(MustExecute *walk, const Inst *inst);

#endif
