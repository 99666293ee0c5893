// Loop form gives code motion its landing places:
//
//   preheader        the header's only predecessor outside the loop, which leads nowhere else
//   dedicated exits  all predecessors of an exit have the same innermost loop
//   LCSSA            a value leaves its loop only through a phi in an exit
//
// No block can be put on an edge to a landing pad, so a pad that is a header or an exit is first
// copied for each invoke that unwinds to it.
//
// None of it is optional, so it makes no transformations that could be bisected.
#include "ir/compiler/passes/ssa.h"

// The value that `phi` gets from any of `preds`, at the end of `funnel`, where they now meet.
static Value *funnel_value(const Inst *phi, Block *funnel, const BlockVec *preds) {
    Value *first = phi_value_from(phi, preds->items[0]);
    size_t agreeing = 1;
    while (agreeing < preds->count &&
           value_same(first, phi_value_from(phi, preds->items[agreeing])))
        agreeing++;
    if (agreeing == preds->count)
        return first;
    Inst *merged = build_phi(funnel, phi->value.type);
    merged->value.name = phi->value.name;
    for (size_t i = 0; i < preds->count; i++)
        phi_add(merged, phi_value_from(phi, preds->items[i]), preds->items[i]);
    return &merged->value;
}

// Leads the edges from `preds` to `block` through one new block.
static void funnel_edges(Block *block, const BlockVec *preds, const char *suffix) {
    Function *function = block->function;
    Block *funnel = block_new(function, derived_name(function, block->name, suffix));
    block_move_after(funnel, block->prev);
    FOR_EACH_PHI (phi, block) {
        Value *value = funnel_value(phi, funnel, preds);
        for (size_t i = 0; i < preds->count; i++)
            phi_remove(phi, preds->items[i]);
        phi_add(phi, value, funnel);
    }
    for (size_t i = 0; i < preds->count; i++)
        block_redirect(preds->items[i], block, funnel);
    Builder at = builder_at_end(funnel);
    build_jump(&at, block);
}

static bool add_preheader(Arena *scratch, const Cfg *cfg, const Loop *loop) {
    if (loop_preheader(cfg, loop))
        return false;
    Block *header = cfg->blocks[loop->header];
    BlockVec entering = {0};
    for (size_t i = 0; i < header->preds.count; i++)
        if (!loop_has_block(cfg, loop, header->preds.items[i]))
            VEC_PUSH(scratch, &entering, header->preds.items[i]);
    funnel_edges(header, &entering, "preheader");
    return true;
}

// The innermost loop that the edge leaves; NULL if it leaves none.
static const Loop *loop_left(const Cfg *cfg, const Block *from, const Block *to) {
    const Loop *loop = block_loop(cfg, from);
    return loop && !loop_has_block(cfg, loop, to) ? loop : NULL;
}

static bool is_shared_pad_at_loop_boundary(const Cfg *cfg, const Block *block) {
    if (block->preds.count < 2 || block_first_non_phi(block)->op != OP_LANDINGPAD)
        return false;
    for (size_t i = 0; i < block->preds.count; i++)
        if (block_loop(cfg, block->preds.items[i]) != block_loop(cfg, block))
            return true;
    return false;
}

// Gives each invoke a landing pad of its own, which jumps to the block.
static void unshare_pad(Block *block) {
    Function *function = block->function;
    Inst *pad = block_first_non_phi(block);
    Inst *merged = inst_new(function, OP_PHI, pad->value.type);
    merged->value.name = pad->value.name;
    inst_insert_before(merged, pad);
    while (block->preds.items[0]->last->op == OP_INVOKE) {
        Block *pred = block->preds.items[0];
        Block *own = block_new(function, derived_name(function, block->name, "pad"));
        Inst *copy = inst_clone(function, pad);
        block_move_after(own, block->prev);
        inst_append(copy, own);
        block_redirect(pred, block, own);
        block_rename_pred(block, pred, own);
        phi_add(merged, &copy->value, own);
        Builder at = builder_at_end(own);
        build_jump(&at, block);
    }
    inst_replace(pad, &merged->value);
}

static bool unshare_pads(const Cfg *cfg) {
    bool changed = false;
    for (uint32_t i = 0; i < cfg->graph->order.count; i++) {
        Block *block = cfg_block(cfg, &cfg->graph->order, i);
        if (is_shared_pad_at_loop_boundary(cfg, block)) {
            unshare_pad(block);
            changed = true;
        }
    }
    return changed;
}

// A marker must name its alloca directly, not through a phi. Without any, the object lives longer.
static void erase_lifetime_markers(Inst *alloca) {
    for (Use *use = alloca->value.uses, *next; use; use = next) {
        next = use->next;
        if (is_lifetime_marker(use->user))
            inst_erase(use->user);
    }
}

// Whether the value is, perhaps through exit phis, an operation that a loop could sink.
static bool may_sink(const Cfg *cfg, const Value *value, const Block *exit) {
    const Inst *inst = as_inst(value);
    while (inst && is_one_input_phi(inst))
        inst = as_inst(inst_operand(inst, 0));
    return inst && inst->op != OP_PHI && loop_left(cfg, inst->block, exit);
}

// An operation can sink only to an exit where it is the sole input of its phi.
static bool needs_block_for_each_edge(const Cfg *cfg, const Block *exit) {
    FOR_EACH_PHI (phi, exit) {
        const Value *previous = NULL;
        bool differ = false, sinks = false;
        for (size_t i = 0; i < phi->operand_count; i++) {
            if (!loop_left(cfg, phi->blocks[i], exit))
                continue;
            differ |= previous && !value_same(previous, inst_operand(phi, i));
            previous = inst_operand(phi, i);
            sinks |= may_sink(cfg, previous, exit);
        }
        if (differ && sinks)
            return true;
    }
    return false;
}

static bool dedicate_exit(Arena *scratch, const Cfg *cfg, Block *exit) {
    BlockVec leaving = {0}, group = {0};
    for (size_t i = 0; i < exit->preds.count; i++)
        if (loop_left(cfg, exit->preds.items[i], exit))
            VEC_PUSH(scratch, &leaving, exit->preds.items[i]);
    if (!leaving.count)
        return false;

    bool apart = needs_block_for_each_edge(cfg, exit);
    while (leaving.count) {
        const Loop *loop = block_loop(cfg, leaving.items[0]);
        size_t kept = group.count = 0;
        for (size_t i = 0; i < leaving.count; i++) {
            if (i == 0 || (!apart && block_loop(cfg, leaving.items[i]) == loop))
                VEC_PUSH(scratch, &group, leaving.items[i]);
            else
                leaving.items[kept++] = leaving.items[i];
        }
        leaving.count = kept;
        if (group.count == exit->preds.count)
            return false;
        funnel_edges(exit, &group, "exit");
    }
    return true;
}

void run_loop_form(PassContext *context, Function *function) {
    Arena *scratch = context->scratch;
    const Cfg *cfg = reachable_cfg(context, function);
    if (!cfg->forest->loop_count)
        return;
    if (function->personality && unshare_pads(cfg))
        cfg = cfg_with_loops(scratch, function);

    bool changed = false;
    for (uint32_t i = 0; i < cfg->forest->loop_count; i++)
        changed |= add_preheader(scratch, cfg, cfg->forest->loops[i]);
    cfg = changed ? cfg_with_loops(scratch, function) : cfg;

    changed = false;
    for (uint32_t i = 0; i < cfg->graph->order.count; i++) {
        Block *block = cfg_block(cfg, &cfg->graph->order, i);
        changed |= block->preds.count > 1 && dedicate_exit(scratch, cfg, block);
    }
    cfg = changed ? cfg_with_loops(scratch, function) : cfg;

    Ssa *ssa = ssa_new(context, cfg);
    FOR_EACH_BLOCK (block, function) {
        if (!block_loop(cfg, block))
            continue;
        FOR_EACH_INST (inst, block) {
            if (inst->op == OP_DYNAMIC_ALLOCA)
                erase_lifetime_markers(inst);
            ssa_close_value(ssa, &inst->value);
        }
    }
}
