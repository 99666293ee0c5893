// The steps of cleanup. Each needs every block to be reachable.
#ifndef IR_COMPILER_PASSES_CLEANUP_H
#define IR_COMPILER_PASSES_CLEANUP_H

#include "ir/compiler/passes/pass.h"

static inline uint64_t hash_mix(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static inline uint64_t hash_value(const Value *value) {
    uint64_t identity = as_constant(value) ? as_constant(value)->bits : value->id;
    return hash_mix(hash_mix(value->kind + 1, value->type->bits), identity);
}

// Folds instructions, and replaces each by a duplicate that dominates it.
void simplify_values(PassContext *context, const Cfg *cfg);
void merge_duplicate_phis(PassContext *context, const Cfg *cfg, const Function *function);
// Folds branches, and merges and bypasses blocks. Says whether a branch was folded, which may give
// the other steps more to do.
bool simplify_control(PassContext *context, Function *function);

#endif
