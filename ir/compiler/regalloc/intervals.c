// Live intervals. Blocks are numbered so that each loop is one span; one backward walk then gives
// each value its ranges, and each point the physical registers that the code itself occupies.
#include "ir/compiler/regalloc/allocator.h"

// The blocks in reverse postorder, except that a loop's blocks follow its header without a break.
static MBlock **order_blocks(const Allocator *a) {
    const NodeList *order = &a->cfg->graph->order;
    MBlock **blocks = NEW_ARRAY(a->arena, MBlock *, order->count);
    uint32_t *next_in_loop = NEW_ARRAY(a->arena, uint32_t, a->cfg->forest->loop_count);
    uint32_t next_outside = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        MBlock *block = mcfg_block(a->cfg, order, i);
        const Loop *loop = mblock_loop(a->cfg, block);
        if (loop && loop->header == block->id) {
            uint32_t *next = loop->parent ? &next_in_loop[loop->parent->index] : &next_outside;
            next_in_loop[loop->index] = *next;
            *next += loop->nodes.count;
        }
        blocks[loop ? next_in_loop[loop->index]++ : next_outside++] = block;
    }
    return blocks;
}

static void number_block(Allocator *a, MBlock *block) {
    Span *span = &a->block_spans[block->id];
    span->from = 2 * a->step_count;
    a->steps[a->step_count++] = (NumberedInst){.block = block};
    FOR_EACH_MINST (inst, block) {
        if (inst->op != MOP_PHI) {
            a->steps[a->step_count++] = (NumberedInst){.block = block, .inst = inst};
            if (minst_has(inst, MTRAIT_TERMINATOR))
                break;
            continue;
        }
        for (size_t i = 0; i < mphi_count(inst); i++)
            VEC_PUSH(a->arena, &a->phi_inputs[mphi_pred(inst, i)->id],
                     (PhiInput){minst_result(inst), mphi_value(inst, i)->reg, block});
    }
    span->to = 2 * a->step_count;
}

static void number_steps(Allocator *a) {
    const MFunction *function = a->function;
    const LoopForest *forest = a->cfg->forest;
    a->steps =
        NEW_ARRAY(a->arena, NumberedInst, function->inst_id_limit + function->block_id_limit);
    a->block_spans = NEW_ARRAY(a->arena, Span, function->block_id_limit);
    a->phi_inputs = NEW_ARRAY(a->arena, PhiInputVec, function->block_id_limit);
    a->loop_spans = NEW_ARRAY(a->arena, Span, forest->loop_count);
    a->loop_entries = NEW_ARRAY(a->arena, double, forest->loop_count);
    MBlock **blocks = order_blocks(a);
    uint32_t count = a->cfg->graph->order.count;
    for (uint32_t i = 0; i < count; i++)
        number_block(a, blocks[i]);
    for (uint32_t i = 0; i < count; i++) {
        const Loop *loop = mblock_loop(a->cfg, blocks[i]);
        if (loop && loop->header == blocks[i]->id)
            a->loop_spans[loop->index] =
                (Span){.from = a->block_spans[loop->header].from,
                       .to = a->block_spans[blocks[i + loop->nodes.count - 1]->id].to};
    }
}

// What the walk knows of one value.
typedef struct Open {
    Point until;     // where the range that is being walked ends; 0 if the value is not live
    uint32_t latest; // 1 + the index in `ranges` of its latest range, or 0
    uint32_t count;  // of its ranges
} Open;

typedef struct IntervalBuilder {
    Allocator *allocator;
    Open *open;
    LiveRangeVec ranges; // of all values; each value's come last to first
    RegSet physical;     // live here
} IntervalBuilder;

static void keep_live(IntervalBuilder *walk, Reg value, Point until) {
    Open *open = &walk->open[vreg_index(value)];
    open->until = open->until ? open->until : until;
}

static void close_range(IntervalBuilder *walk, Reg value, Point from) {
    Open *open = &walk->open[vreg_index(value)];
    if (open->latest && walk->ranges.items[open->latest - 1].from == open->until) {
        walk->ranges.items[open->latest - 1].from = from;
    } else {
        VEC_PUSH(walk->allocator->arena, &walk->ranges,
                 (LiveRange){.from = from, .to = open->until, .value = value});
        open->latest = (uint32_t)walk->ranges.count;
        open->count++;
    }
    open->until = 0;
}

static void define(IntervalBuilder *walk, Reg value, Point at) {
    keep_live(walk, value, step_start(at) + 2);
    close_range(walk, value, at);
    live_value(walk->allocator, value)->defined_at = at;
}

// Whether a few tied operations lead from a phi to the value, as they do for a running sum.
static bool continues_phi(const MFunction *function, Reg value, int steps) {
    const MInst *def = vreg_info(function, value)->def;
    if (def->op == MOP_PHI || !steps || !is_two_address(def))
        return def->op == MOP_PHI;
    size_t last = minst_has(def, MTRAIT_COMMUTATIVE) ? 2 : 1;
    for (size_t i = 1; i <= last; i++)
        if (operand_is_virtual(&def->operands[i]) &&
            continues_phi(function, def->operands[i].reg, steps - 1))
            return true;
    return false;
}

// Ties the result to an input that dies here, so that it needs no copy.
static void commute(const IntervalBuilder *walk, MInst *inst) {
    enum { CHAIN_LIMIT = 3 };
    const MFunction *function = walk->allocator->function;
    MOperand first = inst->operands[1], second = inst->operands[2];
    if (!operand_is_virtual(&first) || !operand_is_virtual(&second) ||
        minst_has(inst, MTRAIT_LOAD) || walk->open[vreg_index(second.reg)].until)
        return;
    if (walk->open[vreg_index(first.reg)].until ||
        (continues_phi(function, second.reg, CHAIN_LIMIT) &&
         !continues_phi(function, first.reg, CHAIN_LIMIT))) {
        inst->operands[1] = second;
        inst->operands[2] = first;
    }
}

static RegSet call_clobbers(const Allocator *a) {
    RegSet clobbers = a->target->call_clobbers;
    if (fault_on(a->context, FAULT_REGALLOC_CALL_KEEPS_FLOATS) && a->function->optimize)
        clobbers &= ~a->target->classes[REG_CLASS_FLOAT].members;
    return clobbers;
}

static void walk_inst(IntervalBuilder *walk, MInst *inst, Point at) {
    Allocator *a = walk->allocator;
    bool tied = is_two_address(inst);
    if (tied && minst_has(inst, MTRAIT_COMMUTATIVE))
        commute(walk, inst);
    RegSet reads = 0, early = 0, writes = minst_has(inst, MTRAIT_CALL) ? call_clobbers(a) : 0;
    FOR_EACH_OPERAND (operand, inst) {
        if (operand->kind != OPERAND_REG)
            continue;
        if (!reg_is_virtual(operand->reg)) {
            *(operand->def ? &writes : &reads) |= REG_BIT(operand->reg);
            early |= (RegSet)operand->early << operand->reg;
        } else if (operand->def) {
            define(walk, operand->reg, tied || operand->early ? at : at + 1);
        } else {
            keep_live(walk, operand->reg,
                      tied && operand->reg == inst->operands[1].reg ? at : at + 1);
        }
    }
    a->fixed[at + 1] |= walk->physical | writes;
    walk->physical = ((walk->physical & ~writes) | reads) & ~a->target->reserved;
    a->fixed[at] |= walk->physical | early;
}

static void walk_block(IntervalBuilder *walk, MBlock *block) {
    Allocator *a = walk->allocator;
    Span span = a->block_spans[block->id];
    const RegVec *out = &a->live.out[block->id], *in = &a->live.in[block->id];
    for (size_t i = 0; i < out->count; i++)
        keep_live(walk, out->items[i], span.to);
    walk->physical = 0;
    Point at = span.to - 2;
    FOR_EACH_MINST_REVERSE (inst, block) {
        if (inst->op == MOP_PHI) {
            define(walk, minst_result(inst), span.from);
            continue;
        }
        walk_inst(walk, inst, at);
        at -= a->steps[at / 2].inst == inst ? 2 : 0;
    }
    a->fixed[span.from] = a->fixed[span.from + 1] = walk->physical;
    for (size_t i = 0; i < in->count; i++)
        close_range(walk, in->items[i], span.from);
}

static void make_bundles(const IntervalBuilder *walk) {
    Allocator *a = walk->allocator;
    LiveRange *room = arena_alloc_raw(a->arena, walk->ranges.count * sizeof *room);
    for (size_t i = walk->ranges.count; i-- > 0;) {
        LiveRange range = walk->ranges.items[i];
        LiveValue *value = live_value(a, range.value);
        if (!value->bundle) {
            uint32_t count = walk->open[vreg_index(range.value)].count;
            value->bundle = arena_alloc_raw(a->arena, sizeof(LiveBundle));
            *value->bundle = (LiveBundle){.ranges = {.items = room, .capacity = count},
                                          .class = vreg_info(a->function, range.value)->class,
                                          .reg = NO_REG,
                                          .slot = NO_SLOT};
            room += count;
        }
        value->bundle->ranges.items[value->bundle->ranges.count++] = range;
    }
}

void build_intervals(Allocator *a) {
    size_t value_count = a->function->vregs.count;
    a->live = liveness_compute(a->arena, a->function);
    number_steps(a);
    a->values = NEW_ARRAY(a->arena, LiveValue, value_count);
    a->fixed = NEW_ARRAY(a->arena, RegSet, 2 * a->step_count);
    IntervalBuilder walk = {.allocator = a, .open = NEW_ARRAY(a->arena, Open, value_count)};
    for (Point end = 2 * a->step_count; end;) {
        MBlock *block = block_at(a, end - 1);
        walk_block(&walk, block);
        end = a->block_spans[block->id].from;
    }
    make_bundles(&walk);
}

// `partner` is the other end of a move, or NO_REG.
static void touch(Allocator *a, Reg value, Point at, bool needs_reg, Reg partner) {
    bool recomputable = minst_has(vreg_info(a->function, value)->def, MTRAIT_REMAT) &&
                        pass_enabled(a->context, PASS_REMAT);
    VEC_PUSH(a->arena, &live_value(a, value)->bundle->touches,
             (Touch){at, partner, needs_reg, recomputable});
}

static bool joined(const Allocator *a, Reg value, Reg other) {
    return reg_is_virtual(other) && live_value(a, value)->bundle == live_value(a, other)->bundle;
}

static void touch_inst(Allocator *a, const MInst *inst, Point at) {
    Reg result = minst_result(inst), source = NO_REG;
    if (inst->op == MOP_COPY || is_two_address(inst))
        source = inst->operands[1].reg;
    if (source != NO_REG && reg_is_virtual(source))
        touch(a, source, inst->op == MOP_COPY ? at : at - 1, false, inst->operands[0].reg);
    FOR_EACH_OPERAND (operand, inst)
        if (operand_is_virtual(operand) && !operand->def && operand->reg != source)
            touch(a, operand->reg, at, true, NO_REG);
    if (result != NO_REG)
        touch(a, result, live_value(a, result)->defined_at, inst->op != MOP_COPY, source);
}

// A phi that needs no move touches nothing: it is content on the stack.
static void touch_phis(Allocator *a, const MBlock *block, Point at) {
    FOR_EACH_MPHI (phi, block)
        for (size_t i = 0; i < mphi_count(phi); i++)
            if (!joined(a, minst_result(phi), mphi_value(phi, i)->reg))
                touch(a, minst_result(phi), at, false, mphi_value(phi, i)->reg);
}

void collect_touches(Allocator *a) {
    for (uint32_t step = 0; step < a->step_count; step++) {
        const MInst *inst = a->steps[step].inst;
        const MBlock *block = a->steps[step].block;
        if (!inst) {
            touch_phis(a, block, 2 * step);
        } else if (!minst_has(inst, MTRAIT_TERMINATOR)) {
            touch_inst(a, inst, 2 * step);
        } else {
            for (; inst; inst = inst->next)
                touch_inst(a, inst, 2 * step);
            const PhiInputVec *inputs = &a->phi_inputs[block->id];
            for (size_t i = 0; i < inputs->count; i++)
                if (!joined(a, inputs->items[i].input, inputs->items[i].result))
                    touch(a, inputs->items[i].input, 2 * step + 1, false, inputs->items[i].result);
        }
    }
}
