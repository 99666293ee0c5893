// Turns a function's blocks and terminators into a flow graph.
#include "ir/analysis/cfg.h"

Cfg *cfg_new(Arena *arena, const Function *function) {
    Cfg *cfg = NEW(arena, Cfg);
    cfg->blocks = NEW_ARRAY(arena, Block *, function->block_id_limit);
    size_t edge_count = 0;
    FOR_EACH_BLOCK (block, function) {
        cfg->blocks[block->id] = block;
        edge_count += block->last->block_count;
    }
    FlowEdge *edges = NEW_ARRAY(arena, FlowEdge, edge_count), *edge = edges;
    FOR_EACH_BLOCK (block, function) {
        const Inst *last = block->last;
        for (size_t i = 0; i < last->block_count; i++)
            *edge++ = (FlowEdge){.from = block->id,
                                 .to = last->blocks[i]->id,
                                 .weight = last->weights ? last->weights[i] : 0};
    }
    cfg->graph =
        flow_graph_new(arena, function->block_id_limit, function->first->id, edges, edge_count);
    cfg->dominators = dom_tree_new(arena, cfg->graph);
    return cfg;
}

Cfg *cfg_with_loops(Arena *arena, const Function *function) {
    Cfg *cfg = cfg_new(arena, function);
    cfg->forest = loop_forest_new(arena, cfg->dominators);
    return cfg;
}
