// Adjacency lists from a list of edges, and one depth-first search that orders the nodes.
#include "ir/analysis/flow_graph.h"

static void link_nodes(Arena *arena, FlowGraph *graph, const FlowEdge *edges, size_t edge_count) {
    for (size_t i = 0; i < edge_count; i++) {
        graph->nodes[edges[i].from].successors.count++;
        graph->nodes[edges[i].to].predecessors.count++;
    }
    uint32_t *space = NEW_ARRAY(arena, uint32_t, 3 * edge_count);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        FlowNode *node = &graph->nodes[i];
        node->successors.items = space;
        node->weights = space + node->successors.count;
        node->predecessors.items = node->weights + node->successors.count;
        space = node->predecessors.items + node->predecessors.count;
        node->successors.count = node->predecessors.count = 0;
        node->rank = node->search_parent = NO_NODE;
    }
    for (size_t i = 0; i < edge_count; i++) {
        FlowNode *from = &graph->nodes[edges[i].from];
        from->weights[from->successors.count] = edges[i].weight;
        node_list_add(&from->successors, edges[i].to);
        node_list_add(&graph->nodes[edges[i].to].predecessors, edges[i].from);
    }
}

// Successors are searched last to first, so that reverse postorder lists them first to last.
static NodeList search(Arena *arena, FlowGraph *graph) {
    NodeList postorder = node_list_new(arena, graph->node_count);
    uint32_t *searched = NEW_ARRAY(arena, uint32_t, graph->node_count);
    graph->preorder = node_list_new(arena, graph->node_count);
    node_list_add(&graph->preorder, graph->entry);
    for (uint32_t at = graph->entry; at != NO_NODE;) {
        const NodeList *successors = &graph->nodes[at].successors;
        if (searched[at] == successors->count) {
            node_list_add(&postorder, at);
            at = graph->nodes[at].search_parent;
            continue;
        }
        uint32_t next = successors->items[successors->count - ++searched[at]];
        if (next != graph->entry && graph->nodes[next].search_parent == NO_NODE) {
            graph->nodes[next].search_parent = at;
            node_list_add(&graph->preorder, next);
            at = next;
        }
    }
    return postorder;
}

FlowGraph *flow_graph_new(Arena *arena, uint32_t node_count, uint32_t entry, const FlowEdge *edges,
                          size_t edge_count) {
    FlowGraph *graph = NEW(arena, FlowGraph);
    graph->nodes = NEW_ARRAY(arena, FlowNode, node_count);
    graph->node_count = node_count;
    graph->entry = entry;
    link_nodes(arena, graph, edges, edge_count);

    NodeList postorder = search(arena, graph);
    graph->order = node_list_new(arena, postorder.count);
    for (uint32_t i = postorder.count; i-- > 0;) {
        graph->nodes[postorder.items[i]].rank = graph->order.count;
        node_list_add(&graph->order, postorder.items[i]);
    }
    return graph;
}
