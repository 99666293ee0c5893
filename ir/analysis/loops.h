// The natural loops of a flow graph. A loop is a header, which dominates it, with all that reaches
// an edge back to the header. A cycle with several entries is irreducible, and is not a loop.
#ifndef IR_ANALYSIS_LOOPS_H
#define IR_ANALYSIS_LOOPS_H

#include "ir/analysis/dominators.h"

typedef struct Loop Loop;
struct Loop {
    uint32_t header;
    Loop *parent;   // NULL for an outermost loop
    uint32_t depth; // 1 for an outermost loop
    // This loop and all inside it are the forest's loops[index] and the size - 1 after it.
    uint32_t index;
    uint32_t size;
    NodeList nodes;   // in reverse postorder, so the header is first; inner loops included
    NodeList latches; // nodes with an edge to the header
    NodeList exiting; // nodes with an edge out of the loop
    NodeList exits;   // the nodes that those edges lead to. No list has a node twice
    bool irreducible; // an irreducible cycle lies inside, at any depth
};

typedef struct LoopForest {
    const FlowGraph *graph;
    const DomTree *dominators;
    Loop **loops; // each loop before those inside it; siblings in reverse postorder
    uint32_t loop_count;
    Loop **innermost; // for each node; NULL outside all loops
    bool irreducible; // the graph has an irreducible cycle
} LoopForest;

LoopForest *loop_forest_new(Arena *arena, const DomTree *dominators);

// A loop encloses itself. `inner` may be NULL.
static inline bool loop_encloses(const Loop *outer, const Loop *inner) {
    return inner && inner->index - outer->index < outer->size;
}

static inline bool loop_has_node(const LoopForest *forest, const Loop *loop, uint32_t node) {
    return loop_encloses(loop, forest->innermost[node]);
}

// Whether an edge between reachable nodes closes a cycle that is not a loop.
static inline bool edge_is_irreducible(const DomTree *dominators, uint32_t from, uint32_t to) {
    return flow_edge_retreats(dominators->graph, from, to) && !dom_dominates(dominators, to, from);
}

// The header's only predecessor outside the loop, if it leads nowhere else; otherwise NO_NODE.
uint32_t loop_preheader_node(const LoopForest *forest, const Loop *loop);

#endif
