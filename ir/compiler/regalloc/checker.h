// The allocation checker. It proves that on every path each instruction of an allocated function
// reads the values that it read in SSA form. It shares no logic with the allocator and is told
// nothing by it, so it covers coalescing, spilling, call clobbers and rematerialization alike.
#ifndef IR_COMPILER_REGALLOC_CHECKER_H
#define IR_COMPILER_REGALLOC_CHECKER_H

#include "ir/compiler/machine/mir.h"
#include "support/error.h"

typedef struct RegallocChecker RegallocChecker;

// Records a function in SSA form. An allocator may then rename registers; erase phis, copies and
// instructions without effects; split edges; and insert copies, spills, reloads and repetitions of
// earlier instructions.
RegallocChecker *checker_new(Arena *arena, MFunction *function);
// Fails with ERROR_INVALID_IR.
bool checker_check(RegallocChecker *checker, Error *error);

#endif
