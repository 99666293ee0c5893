// A flow graph of numbered nodes, on which dominators, loops and frequencies are computed for both
// the IR and the machine IR. It is a snapshot: build a new one after edges change.
#ifndef IR_ANALYSIS_FLOW_GRAPH_H
#define IR_ANALYSIS_FLOW_GRAPH_H

#include "support/vec.h"

#define NO_NODE UINT32_MAX

typedef struct NodeList {
    uint32_t *items;
    uint32_t count;
} NodeList;

typedef struct FlowEdge {
    uint32_t from, to;
    uint32_t weight; // from a profile; 0 on all edges of a node that has none
} FlowEdge;

typedef VEC(FlowEdge) FlowEdgeVec;

typedef struct FlowNode {
    NodeList successors;   // one for each edge, in the order given
    uint32_t *weights;     // one for each successor
    NodeList predecessors; // one for each edge, unreachable ones included
    uint32_t rank;         // the position in reverse postorder; NO_NODE if unreachable
    uint32_t search_parent;
} FlowNode;

typedef struct FlowGraph {
    FlowNode *nodes;
    uint32_t node_count;
    uint32_t entry;
    NodeList order;    // the reachable nodes, in reverse postorder
    NodeList preorder; // the same nodes, as the depth-first search met them
} FlowGraph;

// Edges may repeat, and numbers below `node_count` may go unused.
FlowGraph *flow_graph_new(Arena *arena, uint32_t node_count, uint32_t entry, const FlowEdge *edges,
                          size_t edge_count);

static inline bool flow_reaches(const FlowGraph *graph, uint32_t node) {
    return graph->nodes[node].rank != NO_NODE;
}

// Whether an edge between reachable nodes closes a cycle. Every cycle has such an edge.
static inline bool flow_edge_retreats(const FlowGraph *graph, uint32_t from, uint32_t to) {
    return graph->nodes[to].rank <= graph->nodes[from].rank;
}

// An empty list with room for `capacity` nodes.
static inline NodeList node_list_new(Arena *arena, size_t capacity) {
    return (NodeList){.items = NEW_ARRAY(arena, uint32_t, capacity)};
}

static inline void node_list_add(NodeList *list, uint32_t node) {
    list->items[list->count++] = node;
}

#endif
