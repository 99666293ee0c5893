// Loops are found from the inside out, by walking backward from each header's latches and stepping
// over the loops that are already known. Then they are numbered, and their lists are filled.
#include "ir/analysis/loops.h"

typedef VEC(uint32_t) NodeVec;
typedef VEC(Loop *) LoopVec;

static Loop *outermost(Loop *loop) {
    while (loop->parent)
        loop = loop->parent;
    return loop;
}

static void push_predecessors(Arena *arena, const FlowGraph *graph, uint32_t node, NodeVec *work) {
    const NodeList *predecessors = &graph->nodes[node].predecessors;
    for (uint32_t i = 0; i < predecessors->count; i++)
        if (flow_reaches(graph, predecessors->items[i]))
            VEC_PUSH(arena, work, predecessors->items[i]);
}

// NULL if no edge leads back to `header`.
static Loop *discover(Arena *arena, LoopForest *forest, uint32_t header, NodeVec *work) {
    const NodeList *predecessors = &forest->graph->nodes[header].predecessors;
    for (uint32_t i = 0; i < predecessors->count; i++)
        if (dom_dominates(forest->dominators, header, predecessors->items[i]))
            VEC_PUSH(arena, work, predecessors->items[i]);
    if (!work->count)
        return NULL;

    Loop *loop = NEW(arena, Loop);
    *loop = (Loop){.header = header, .size = 1, .nodes.count = 1};
    forest->innermost[header] = loop;
    while (work->count) {
        uint32_t node = VEC_POP(work);
        if (!forest->innermost[node]) {
            forest->innermost[node] = loop;
            loop->nodes.count++;
            push_predecessors(arena, forest->graph, node, work);
            continue;
        }
        Loop *inner = outermost(forest->innermost[node]);
        if (inner != loop) {
            inner->parent = loop;
            loop->size += inner->size;
            loop->nodes.count += inner->nodes.count;
            push_predecessors(arena, forest->graph, inner->header, work);
        }
    }
    return loop;
}

// `found` has each loop after those inside it.
static void number_loops(Arena *arena, LoopForest *forest, const LoopVec *found) {
    forest->loop_count = (uint32_t)found->count;
    forest->loops = NEW_ARRAY(arena, Loop *, found->count);
    uint32_t *placed_inside = NEW_ARRAY(arena, uint32_t, found->count);
    uint32_t placed = 0;
    for (size_t i = found->count; i-- > 0;) {
        Loop *loop = found->items[i];
        const Loop *parent = loop->parent;
        uint32_t *siblings = parent ? &placed_inside[parent->index] : &placed;
        loop->index = (parent ? parent->index + 1 : 0) + *siblings;
        loop->depth = parent ? parent->depth + 1 : 1;
        loop->nodes = node_list_new(arena, loop->nodes.count);
        *siblings += loop->size;
        forest->loops[loop->index] = loop;
    }
}

static NodeList as_list(const NodeVec *nodes) {
    return (NodeList){.items = nodes->items, .count = (uint32_t)nodes->count};
}

// `exit_of` holds, for each node, the last loop that listed it as an exit.
static void find_border(Arena *arena, const LoopForest *forest, Loop *loop, const Loop **exit_of) {
    NodeVec latches = {0}, exiting = {0}, exits = {0};
    for (uint32_t i = 0; i < loop->nodes.count; i++) {
        uint32_t node = loop->nodes.items[i];
        const NodeList *successors = &forest->graph->nodes[node].successors;
        bool repeats = false, leaves = false;
        for (uint32_t s = 0; s < successors->count; s++) {
            uint32_t next = successors->items[s];
            repeats |= next == loop->header;
            if (loop_has_node(forest, loop, next)) {
                loop->irreducible |= edge_is_irreducible(forest->dominators, node, next);
                continue;
            }
            leaves = true;
            if (exit_of[next] != loop)
                VEC_PUSH(arena, &exits, next);
            exit_of[next] = loop;
        }
        if (repeats)
            VEC_PUSH(arena, &latches, node);
        if (leaves)
            VEC_PUSH(arena, &exiting, node);
    }
    loop->latches = as_list(&latches);
    loop->exiting = as_list(&exiting);
    loop->exits = as_list(&exits);
}

LoopForest *loop_forest_new(Arena *arena, const DomTree *dominators) {
    const FlowGraph *graph = dominators->graph;
    LoopForest *forest = NEW(arena, LoopForest);
    forest->graph = graph;
    forest->dominators = dominators;
    forest->innermost = NEW_ARRAY(arena, Loop *, graph->node_count);

    LoopVec found = {0};
    NodeVec work = {0};
    for (uint32_t i = graph->order.count; i-- > 0;) {
        Loop *loop = discover(arena, forest, graph->order.items[i], &work);
        if (loop)
            VEC_PUSH(arena, &found, loop);
    }
    number_loops(arena, forest, &found);

    for (uint32_t i = 0; i < graph->order.count; i++) {
        uint32_t node = graph->order.items[i];
        for (Loop *loop = forest->innermost[node]; loop; loop = loop->parent)
            node_list_add(&loop->nodes, node);
        const NodeList *successors = &graph->nodes[node].successors;
        for (uint32_t s = 0; s < successors->count; s++)
            forest->irreducible |= edge_is_irreducible(dominators, node, successors->items[s]);
    }
    const Loop **exit_of = NEW_ARRAY(arena, const Loop *, graph->node_count);
    for (uint32_t i = 0; i < forest->loop_count; i++)
        find_border(arena, forest, forest->loops[i], exit_of);
    return forest;
}

uint32_t loop_preheader_node(const LoopForest *forest, const Loop *loop) {
    const NodeList *predecessors = &forest->graph->nodes[loop->header].predecessors;
    uint32_t outside = NO_NODE;
    for (uint32_t i = 0; i < predecessors->count; i++) {
        if (loop_has_node(forest, loop, predecessors->items[i]))
            continue;
        if (outside != NO_NODE)
            return NO_NODE;
        outside = predecessors->items[i];
    }
    if (outside == NO_NODE || forest->graph->nodes[outside].successors.count != 1)
        return NO_NODE;
    return outside;
}
