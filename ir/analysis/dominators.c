// Dominators by the Semi-NCA method: find each node's semidominator, then walk up from its parent
// in the search tree to the first dominator that is no later than that.
#include "ir/analysis/dominators.h"

// One node. Nodes are named by their position in the search's preorder.
typedef struct Vertex {
    uint32_t semi;
    uint32_t ancestor; // in the search tree; path compression moves it up
    uint32_t lowest;   // the least `semi` from here up to, but without, `ancestor`
    uint32_t dominator;
} Vertex;

// The least semidominator among `start` and its ancestors that come after `current`.
static uint32_t lowest_semi(Vertex *vertices, uint32_t start, uint32_t current, NodeList *path) {
    if (start <= current)
        return start;
    for (uint32_t at = start; vertices[at].ancestor > current; at = vertices[at].ancestor)
        node_list_add(path, at);
    while (path->count) {
        Vertex *vertex = &vertices[VEC_POP(path)];
        const Vertex *above = &vertices[vertex->ancestor];
        if (above->lowest < vertex->lowest)
            vertex->lowest = above->lowest;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].lowest;
}

static void find_parents(Arena *arena, DomTree *tree) {
    const FlowGraph *graph = tree->graph;
    const NodeList *preorder = &graph->preorder;
    uint32_t *number = NEW_ARRAY(arena, uint32_t, graph->node_count);
    Vertex *vertices = NEW_ARRAY(arena, Vertex, preorder->count);
    NodeList path = node_list_new(arena, preorder->count);

    for (uint32_t i = 1; i < preorder->count; i++) {
        uint32_t parent = number[graph->nodes[preorder->items[i]].search_parent];
        number[preorder->items[i]] = i;
        vertices[i] = (Vertex){.semi = parent, .ancestor = parent, .dominator = parent};
    }
    for (uint32_t i = preorder->count - 1; i > 0; i--) {
        const NodeList *predecessors = &graph->nodes[preorder->items[i]].predecessors;
        for (uint32_t p = 0; p < predecessors->count; p++) {
            if (!flow_reaches(graph, predecessors->items[p]))
                continue;
            uint32_t semi = lowest_semi(vertices, number[predecessors->items[p]], i, &path);
            if (semi < vertices[i].semi)
                vertices[i].semi = semi;
        }
        vertices[i].lowest = vertices[i].semi;
    }
    for (uint32_t i = 1; i < preorder->count; i++) {
        while (vertices[i].dominator > vertices[i].semi)
            vertices[i].dominator = vertices[vertices[i].dominator].dominator;
        tree->nodes[preorder->items[i]].parent = preorder->items[vertices[i].dominator];
    }
}

// A dominator comes before its children in reverse postorder, so two sweeps lay out the tree.
static void number_tree(Arena *arena, DomTree *tree) {
    const NodeList *order = &tree->graph->order;
    for (uint32_t i = order->count; i-- > 0;) {
        DomNode *node = &tree->nodes[order->items[i]];
        node->size++;
        if (i > 0)
            tree->nodes[node->parent].size += node->size;
    }
    uint32_t *placed = NEW_ARRAY(arena, uint32_t, tree->graph->node_count);
    for (uint32_t i = 0; i < order->count; i++) {
        DomNode *node = &tree->nodes[order->items[i]];
        if (i > 0) {
            const DomNode *parent = &tree->nodes[node->parent];
            node->depth = parent->depth + 1;
            node->position = parent->position + 1 + placed[node->parent];
            placed[node->parent] += node->size;
        }
        tree->preorder.items[node->position] = order->items[i];
    }
    tree->preorder.count = order->count;
}

DomTree *dom_tree_new(Arena *arena, const FlowGraph *graph) {
    DomTree *tree = NEW(arena, DomTree);
    tree->graph = graph;
    tree->nodes = NEW_ARRAY(arena, DomNode, graph->node_count);
    tree->preorder = node_list_new(arena, graph->order.count);
    for (uint32_t i = 0; i < graph->node_count; i++)
        tree->nodes[i].parent = NO_NODE;

    ArenaMark mark = arena_mark(arena);
    find_parents(arena, tree);
    number_tree(arena, tree);
    arena_rewind(arena, mark);
    return tree;
}

uint32_t dom_common(const DomTree *tree, uint32_t a, uint32_t b) {
    while (!dom_dominates(tree, a, b))
        a = tree->nodes[a].parent;
    return a;
}

typedef struct Frontier {
    VEC(uint32_t) members;
    uint32_t found_in; // the last query whose answer held this node
} Frontier;

struct Frontiers {
    Frontier *nodes;
    uint32_t query;
    NodeList answer;
};

Frontiers *frontiers_new(Arena *arena, const DomTree *tree) {
    const FlowGraph *graph = tree->graph;
    Frontiers *frontiers = NEW(arena, Frontiers);
    frontiers->nodes = NEW_ARRAY(arena, Frontier, graph->node_count);
    frontiers->answer = node_list_new(arena, graph->node_count);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        uint32_t join = graph->order.items[i];
        const NodeList *predecessors = &graph->nodes[join].predecessors;
        for (uint32_t p = 0; p < predecessors->count; p++) {
            uint32_t at = predecessors->items[p];
            if (!flow_reaches(graph, at))
                continue;
            for (; at != tree->nodes[join].parent; at = tree->nodes[at].parent) {
                Frontier *frontier = &frontiers->nodes[at];
                if (frontier->members.count && VEC_LAST(&frontier->members) == join)
                    break;
                VEC_PUSH(arena, &frontier->members, join);
            }
        }
    }
    return frontiers;
}

static void add_frontier_of(Frontiers *frontiers, uint32_t node) {
    const Frontier *frontier = &frontiers->nodes[node];
    for (size_t i = 0; i < frontier->members.count; i++) {
        uint32_t member = frontier->members.items[i];
        if (frontiers->nodes[member].found_in != frontiers->query) {
            frontiers->nodes[member].found_in = frontiers->query;
            node_list_add(&frontiers->answer, member);
        }
    }
}

NodeList frontiers_iterate(Frontiers *frontiers, const uint32_t *nodes, size_t count) {
    frontiers->query++;
    frontiers->answer.count = 0;
    for (size_t i = 0; i < count; i++)
        add_frontier_of(frontiers, nodes[i]);
    for (uint32_t i = 0; i < frontiers->answer.count; i++)
        add_frontier_of(frontiers, frontiers->answer.items[i]);
    return frontiers->answer;
}
