// The steps of cleanup. Each needs every block to be reachable.
#ifndef IR_PASSES_CLEANUP_H
#define IR_PASSES_CLEANUP_H

#include "ir/passes/pass.h"

// Folds instructions, and replaces each by a twin that dominates it.
void simplify_values(PassContext *context, const Cfg *cfg);
void delete_dead_code(PassContext *context, Function *function);
// Folds branches, and merges and bypasses blocks. Says whether a branch was folded, which may give
// the other steps more to do.
bool simplify_control(PassContext *context, Function *function);

#endif
