// The dominator tree of a flow graph, and iterated dominance frontiers.
#ifndef IR_ANALYSIS_DOMINATORS_H
#define IR_ANALYSIS_DOMINATORS_H

#include "ir/analysis/flow_graph.h"

typedef struct DomNode {
    uint32_t parent; // the immediate dominator; NO_NODE for the entry and unreachable nodes
    uint32_t depth;
    // The node and all that it dominates are preorder.items[position] and the size - 1 after it.
    uint32_t position;
    uint32_t size; // 0 if unreachable
} DomNode;

typedef struct DomTree {
    const FlowGraph *graph;
    DomNode *nodes;
    NodeList preorder; // the reachable nodes, parents first, siblings in reverse postorder
} DomTree;

DomTree *dom_tree_new(Arena *arena, const FlowGraph *graph);

// A reachable node dominates itself. False if either node is unreachable.
static inline bool dom_dominates(const DomTree *tree, uint32_t above, uint32_t below) {
    return tree->nodes[below].position - tree->nodes[above].position < tree->nodes[above].size &&
           tree->nodes[below].size;
}

// The deepest node that dominates two reachable nodes.
uint32_t dom_common(const DomTree *tree, uint32_t a, uint32_t b);

// Dominance frontiers, for any number of queries.
typedef struct Frontiers Frontiers;

Frontiers *frontiers_new(Arena *arena, const DomTree *tree);
// The nodes where definitions made in `nodes`, which may repeat, meet others: those that need a
// phi. The list lasts until the next query.
NodeList frontiers_iterate(Frontiers *frontiers, const uint32_t *nodes, size_t count);

#endif
