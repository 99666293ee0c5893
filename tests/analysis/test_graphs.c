// Dominators, frontiers and loops against their definitions on random graphs, and frequencies.
#include "ir/compiler/analysis/frequency.h"
#include "support/rng.h"
#include "tests/common/test.h"

enum { MAX_NODES = 12, GRAPHS = 3000 };

static const LoopForest *analyze(Arena *arena, uint32_t nodes, const FlowEdge *edges,
                                 size_t count) {
    return loop_forest_new(arena,
                           dom_tree_new(arena, flow_graph_new(arena, nodes, 0, edges, count)));
}

// The set of nodes that `start` reaches without entering `avoided`.
static unsigned reached(const FlowGraph *graph, uint32_t start, uint32_t avoided) {
    unsigned set = start == avoided ? 0 : 1U << start;
    for (uint32_t step = 0; step < graph->node_count * graph->node_count; step++) {
        uint32_t node = step % graph->node_count;
        const NodeList *next = &graph->nodes[node].successors;
        for (uint32_t i = 0; (set >> node & 1) && i < next->count; i++)
            set |= next->items[i] == avoided ? 0 : 1U << next->items[i];
    }
    return set;
}

static unsigned set_of(NodeList list) {
    unsigned set = 0;
    for (uint32_t i = 0; i < list.count; i++)
        set |= 1U << list.items[i];
    return set;
}

static unsigned frontier_by_definition(const DomTree *tree, unsigned sources) {
    unsigned frontier = 0;
    for (uint32_t source = 0; source < tree->graph->node_count; source++) {
        for (uint32_t node = 0; (sources >> source & 1) && node < tree->graph->node_count; node++) {
            const NodeList *next = &tree->graph->nodes[node].successors;
            for (uint32_t i = 0; dom_dominates(tree, source, node) && i < next->count; i++)
                if (next->items[i] == source || !dom_dominates(tree, source, next->items[i]))
                    frontier |= 1U << next->items[i];
        }
    }
    return frontier & ~sources ? frontier_by_definition(tree, sources | frontier) : frontier;
}

static void check_node(const LoopForest *forest, Frontiers *frontiers, uint32_t node) {
    const FlowGraph *graph = forest->graph;
    unsigned dominated = reached(graph, 0, NO_NODE) & ~reached(graph, 0, node);
    unsigned latches = set_of(graph->nodes[node].predecessors) & dominated;
    unsigned body = latches ? 1U << node : 0;
    for (uint32_t other = 0; other < graph->node_count; other++) {
        assert_int_equal(dom_dominates(forest->dominators, node, other), dominated >> other & 1);
        if (flow_reaches(graph, other) && (reached(graph, other, node) & latches))
            body |= 1U << other;
    }
    assert_int_equal(set_of(frontiers_iterate(frontiers, &node, 1)),
                     frontier_by_definition(forest->dominators, 1U << node));

    const Loop *loop = forest->innermost[node];
    assert_int_equal(loop && loop->header == node, latches != 0);
    if (!latches)
        return;
    assert_int_equal(set_of(loop->nodes), body);
    assert_int_equal(set_of(loop->latches), latches);
    for (uint32_t other = 0; other < graph->node_count; other++)
        assert_int_equal(loop_has_node(forest, loop, other), body >> other & 1);
}

TEST(random_graphs_meet_the_definitions) {
    for (uint64_t number = 0; number < GRAPHS; number++) {
        Rng rng = rng_new(1, number);
        uint32_t nodes = (uint32_t)rng_between(&rng, 2, MAX_NODES);
        FlowEdge edges[2 * MAX_NODES];
        for (uint32_t i = 0; i < 2 * nodes; i++)
            edges[i] = (FlowEdge){.from = (uint32_t)rng_below(&rng, i / 2 + 1),
                                  .to = (uint32_t)rng_between(&rng, 1, nodes - 1)};
        const LoopForest *forest = analyze(arena, nodes, edges, 2 * nodes);
        Frontiers *frontiers = frontiers_new(arena, forest->dominators);
        const double *frequencies = estimate_frequencies(arena, forest);
        for (uint32_t node = 0; node < nodes; node++) {
            check_node(forest, frontiers, node);
            assert_int_equal(frequencies[node] > 0, flow_reaches(forest->graph, node));
        }
        arena_reset(arena);
    }
}

TEST(a_cycle_with_two_entries_is_not_a_loop) {
    const FlowEdge edges[] = {{0, 1, 0}, {1, 2, 0}, {1, 3, 0}, {2, 3, 0}, {3, 2, 0}, {3, 1, 0}};
    const LoopForest *forest = analyze(arena, 4, edges, COUNT_OF(edges));
    assert_int_equal(forest->loop_count, 1);
    assert_true(forest->irreducible && forest->loops[0]->irreducible);
    assert_false(analyze(arena, 4, edges, 4)->irreducible);
}

TEST(frequencies_follow_weights_and_assumed_trips) {
    const FlowEdge edges[] = {{0, 1, 0}, {1, 2, 1}, {1, 3, 3}, {2, 3, 0}, {3, 1, 0}, {3, 4, 0}};
    const LoopForest *forest = analyze(arena, 5, edges, COUNT_OF(edges));
    const double *frequencies = estimate_frequencies(arena, forest);
    const double trips = ASSUMED_TRIPS;
    assert_true(frequencies[1] == trips && frequencies[2] == trips / 4);
    assert_true(frequencies[4] == 1);
    assert_true(edge_probability(forest, 1, 3) == 0.75);
}

TEST(a_long_chain_needs_no_stack) {
    enum { LENGTH = 200000 };
    FlowEdge *edges = NEW_ARRAY(arena, FlowEdge, LENGTH);
    for (uint32_t i = 0; i < LENGTH; i++)
        edges[i] = (FlowEdge){.from = i, .to = i + 1 < LENGTH ? i + 1 : 1};
    assert_int_equal(analyze(arena, LENGTH, edges, LENGTH)->loops[0]->nodes.count, LENGTH - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_meet_the_definitions),
        cmocka_unit_test(a_cycle_with_two_entries_is_not_a_loop),
        cmocka_unit_test(frequencies_follow_weights_and_assumed_trips),
        cmocka_unit_test(a_long_chain_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
