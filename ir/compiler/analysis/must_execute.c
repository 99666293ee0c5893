// The walk keeps count of the edges that leave the blocks walked so far. If control cannot stay in
// those blocks forever, and all such edges lead to the next block, that block must run.
#include "ir/compiler/analysis/must_execute.h"

#include "ir/compiler/analysis/effects.h"
#include "ir/compiler/analysis/trip_count.h"

enum { NOT_ASKED, COUNTED, NOT_COUNTED };

MustExecute must_execute_new(Arena *arena, const Cfg *cfg) {
    return (MustExecute){
        .cfg = cfg,
        .arrivals = NEW_ARRAY(arena, uint32_t, cfg->graph->node_count),
        .counted = NEW_ARRAY(arena, uint8_t, cfg->forest->loop_count),
    };
}

void must_execute_begin(MustExecute *walk, const Loop *loop) {
    for (uint32_t i = 0; i < loop->nodes.count; i++)
        walk->arrivals[loop->nodes.items[i]] = 0;
    walk->loop = loop;
    walk->may_have_exited = walk->may_have_stopped = walk->may_have_cycled = false;
    walk->may_have_unwound = walk->may_have_acted = false;
    walk->open_edges = walk->arrivals[loop->header] = 1;
}

void must_execute_enter(MustExecute *walk, const Block *block) {
    walk->reached = walk->arrivals[block->id] > 0;
    walk->open_edges -= walk->arrivals[block->id];
    walk->block = block;
    walk->on_every_path = walk->reached && walk->open_edges == 0;
}

static bool first_trip_avoids(const MustExecute *walk, const Inst *terminator,
                              const Block *target) {
    if (terminator->op == OP_BRANCH && as_constant(inst_operand(terminator, 0)))
        return target != terminator->blocks[!as_constant(inst_operand(terminator, 0))->bits];
    if (loop_has_block(walk->cfg, walk->loop, target))
        return false;
    const Block *taken = first_trip_successor(walk->cfg, walk->loop, terminator);
    return taken && taken != target;
}

// `from` to `to` is an edge that closes a cycle.
static bool closes_finite_inner_loop(MustExecute *walk, const Block *from, const Block *to) {
    const Loop *inner = block_loop(walk->cfg, to);
    if (inner == walk->loop || !block_dominates(walk->cfg, to, from))
        return false;
    if (walk->counted[inner->index] == NOT_ASKED)
        walk->counted[inner->index] = loop_is_counted(walk->cfg, inner) ? COUNTED : NOT_COUNTED;
    return walk->counted[inner->index] == COUNTED;
}

static void follow_edges(MustExecute *walk, const Inst *terminator) {
    for (size_t i = 0; i < terminator->block_count; i++) {
        const Block *target = terminator->blocks[i];
        if (first_trip_avoids(walk, terminator, target))
            continue;
        if (!loop_has_block(walk->cfg, walk->loop, target)) {
            walk->may_have_exited = true;
        } else if (flow_edge_retreats(walk->cfg->graph, terminator->block->id, target->id)) {
            walk->may_have_cycled |= !closes_finite_inner_loop(walk, terminator->block, target);
        } else {
            walk->arrivals[target->id]++;
            walk->open_edges++;
        }
    }
}

void must_execute_pass(MustExecute *walk, const Inst *inst) {
    if (walk->may_have_cycled || !walk->reached)
        return;
    if (opcode_has(inst->op, TRAIT_TERMINATOR))
        follow_edges(walk, inst);
    if (!opcode_has(inst->op, TRAIT_READS | TRAIT_WRITES))
        return;
    // An exception that no clause of an invoke's landing pad matches takes neither edge.
    walk->may_have_unwound |= inst_may_unwind(inst);
    walk->may_have_stopped |= inst_may_never_return(inst);
    walk->may_have_acted = walk->may_have_acted || inst_has_side_effects(inst);
}
