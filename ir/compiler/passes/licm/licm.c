// Loop-invariant code motion. licm takes each loop, inner ones first; lnicm takes each nest as one
// loop. Both sink, then hoist, then promote, and neither changes an edge.
#include "ir/compiler/passes/licm/licm.h"

// Each read is held against each write, so this bound keeps the cost linear.
enum { MAX_WRITES_FOR_READS = 1000 };

Footprint licm_footprint(const Licm *licm, const Inst *inst) {
    const PassContext *context = licm->context;
    Footprint footprint = footprint_of(licm->alias, inst);
    if (fault_on(context, FAULT_ALIAS_ARGUMENTS_ONLY))
        footprint.escaped = ACCESS_NONE;
    if (fault_on(context, FAULT_HOIST_OVER_ROUNDING_CHANGE) && inst_uses_float_environment(inst))
        footprint.inaccessible &= ~ACCESS_READ;
    for (size_t i = 0; i < footprint.location_count; i++) {
        Location *location = &footprint.locations[i];
        if (fault_on(context, FAULT_ALIAS_IGNORES_SIZE) && location->size != UNKNOWN_SIZE)
            location->size = 1;
        if (fault_on(context, FAULT_ALIAS_FIRST_ORIGIN) && location->origin_count)
            location->origin_count = 1;
        if (fault_on(context, FAULT_ALIAS_IGNORES_ESCAPE) && location->origin_count)
            location->origins[0].confined |= as_op(location->origins[0].value, OP_ALLOCA) != NULL;
    }
    return footprint;
}

void collect_accesses(Licm *licm) {
    Arena *scratch = licm->context->scratch;
    licm->accesses.count = licm->writes.count = 0;
    for (uint32_t i = 0; i < licm->loop->nodes.count; i++) {
        FOR_EACH_INST (inst, cfg_block(licm->cfg, &licm->loop->nodes, i)) {
            Access access = inst_memory_access(inst);
            if (access == ACCESS_NONE)
                continue;
            if ((access & ACCESS_WRITE) || inst_is_ordered(inst))
                VEC_PUSH(scratch, &licm->writes, licm->accesses.count);
            VEC_PUSH(scratch, &licm->accesses, (LoopAccess){inst, licm_footprint(licm, inst)});
        }
    }
}

static bool enters_irreducible_cycle(const Cfg *cfg, const Block *block) {
    for (size_t i = 0; i < block->preds.count; i++)
        if (edge_is_irreducible(cfg->dominators, block->preds.items[i]->id, block->id))
            return true;
    return false;
}

bool is_guaranteed_to_execute(const Licm *licm) {
    const MustExecute *walk = &licm->walk;
    if (walk->may_have_cycled)
        return false;
    if (walk->may_have_exited && !fault_on(licm->context, FAULT_CERTAIN_PAST_EXIT))
        return false;
    if (walk->may_have_unwound && !fault_on(licm->context, FAULT_HOIST_PAST_UNWIND))
        return false;
    if (walk->may_have_stopped && !fault_on(licm->context, FAULT_CERTAIN_PAST_CALL))
        return false;
    if (fault_on(licm->context, FAULT_CERTAIN_IN_IRREDUCIBLE_CYCLE))
        return walk->on_every_path || enters_irreducible_cycle(licm->cfg, walk->block);
    return walk->on_every_path;
}

bool may_change_place(const Licm *licm, const Inst *inst) {
    if (inst_is_convergent(inst))
        return refuses(licm->context, RULE_CONVERGENT_CALL, inst);
    if (inst_may_unwind(inst))
        return refuses(licm->context, RULE_CALL_MAY_UNWIND, inst);
    if (inst->op == OP_LOAD && fault_on(licm->context, FAULT_HOIST_VOLATILE_LOAD))
        return true;
    return !inst_is_ordered(inst) || refuses(licm->context, RULE_ACCESS_IS_ORDERED, inst);
}

bool nothing_writes_what_it_reads(const Licm *licm, const Inst *reader) {
    if (!(inst_memory_access(reader) & ACCESS_READ) || !licm->writes.count)
        return true;
    Footprint read = licm_footprint(licm, reader);
    if (footprint_is_unchanging(&read))
        return true;
    if (licm->writes.count > MAX_WRITES_FOR_READS)
        return refuses(licm->context, RULE_OVER_ACCESS_CAP, reader);
    for (size_t i = 0; i < licm->writes.count; i++) {
        const LoopAccess *write = &licm->accesses.items[licm->writes.items[i]];
        if (write->inst == reader || !access_remains(licm, write))
            continue;
        if (licm->nest && fault_on(licm->context, FAULT_NEST_IGNORES_INNER_WRITES) &&
            block_loop(licm->cfg, write->inst->block) != licm->loop)
            continue;
        if (footprint_clobbers(&write->footprint, &read, ACCESS_READ))
            return refuses(licm->context, RULE_READ_IS_CLOBBERED, reader);
    }
    return true;
}

bool is_within_access_cap(const Licm *licm, const Inst *write) {
    return licm->accesses.count <= (size_t)licm->context->options->access_cap ||
           refuses(licm->context, RULE_OVER_ACCESS_CAP, write);
}

static void move_loop_code(PassContext *context, Function *function, bool nest) {
    const Cfg *cfg = cfg_with_loops(context->scratch, function);
    Licm licm = {
        .context = context,
        .function = function,
        .cfg = cfg,
        .alias = alias_analysis_new(context->scratch),
        .ssa = ssa_new(context, cfg),
        .walk = must_execute_new(context->scratch, cfg),
        .nest = nest,
    };
    for (uint32_t i = cfg->forest->loop_count; i-- > 0;) {
        licm.loop = cfg->forest->loops[i];
        if (nest && licm.loop->parent)
            continue;
        licm.preheader = loop_preheader(cfg, licm.loop);
        collect_accesses(&licm);
        sink_to_exits(&licm);
        hoist_invariants(&licm);
        promote_cells(&licm);
    }
}

void run_licm(PassContext *context, Function *function) {
    move_loop_code(context, function, false);
}

void run_lnicm(PassContext *context, Function *function) {
    move_loop_code(context, function, true);
}
