// The flow graph, dominators and loops of an IR function. A block's node is its id.
#ifndef IR_ANALYSIS_CFG_H
#define IR_ANALYSIS_CFG_H

#include "ir/analysis/loops.h"
#include "ir/core/ir.h"

// A snapshot, which stays right while instructions change but edges do not.
typedef struct Cfg {
    Block **blocks; // by id
    const FlowGraph *graph;
    const DomTree *dominators;
    const LoopForest *forest; // NULL unless asked for
} Cfg;

// `function` is a definition, and each of its blocks has a terminator.
Cfg *cfg_new(Arena *arena, const Function *function);
Cfg *cfg_with_loops(Arena *arena, const Function *function);

// The block at `index` in a list of nodes.
static inline Block *cfg_block(const Cfg *cfg, const NodeList *list, size_t index) {
    return cfg->blocks[list->items[index]];
}

static inline bool block_dominates(const Cfg *cfg, const Block *above, const Block *below) {
    return dom_dominates(cfg->dominators, above->id, below->id);
}

static inline Loop *block_loop(const Cfg *cfg, const Block *block) {
    return cfg->forest->innermost[block->id];
}

static inline bool loop_has_block(const Cfg *cfg, const Loop *loop, const Block *block) {
    return loop_has_node(cfg->forest, loop, block->id);
}

static inline bool loop_defines(const Cfg *cfg, const Loop *loop, const Value *value) {
    return as_inst(value) && loop_has_block(cfg, loop, as_inst(value)->block);
}

// NULL if the loop has none.
static inline Block *loop_preheader(const Cfg *cfg, const Loop *loop) {
    uint32_t node = loop_preheader_node(cfg->forest, loop);
    return node == NO_NODE ? NULL : cfg->blocks[node];
}

// Where a use needs its value: a phi reads it at the end of the predecessor.
static inline Block *use_block(const Use *use) {
    return use->user->op == OP_PHI ? use->user->blocks[use_index(use)] : use->user->block;
}

#endif
