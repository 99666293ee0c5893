// What one step of an optimizer moved into or out of loops, read from the IR on both sides of it.
// Values need no names, so this serves any compiler whose IR can be had.
#ifndef ORACLE_BLAME_CAUSE_MOVES_H
#define ORACLE_BLAME_CAUSE_MOVES_H

#include "ir/analysis/cfg.h"

typedef enum Motion {
    MOTION_HOIST,
    MOTION_PROMOTE,
    MOTION_SINK,
    MOTION_COUNT,
} Motion;

typedef struct LoopMove {
    Motion motion;
    const Inst *inst; // where it was
    const Loop *loop; // the outermost that it left; NULL if it went into one
} LoopMove;

typedef VEC(LoopMove) LoopMoveVec;

// The moves of instructions that touch memory or may not run everywhere. There are none if the
// step changed the loops themselves. `cfg` is that of `before`, with its loops.
LoopMoveVec find_moves(Arena *arena, const Cfg *cfg, const Function *before, const Function *after);

// Whether both are plain loads or stores of the same bytes, by the look of their addresses.
bool is_same_cell(const Inst *a, const Inst *b);

#endif
