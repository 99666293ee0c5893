// Each input of a phi, and each tied operand, stands for a copy. Taking the most frequent first,
// this joins the bundles at both ends unless they are live together, so that the copy never exists.
#include "ir/compiler/machine/print.h"
#include "ir/compiler/regalloc/allocator.h"

#include <stdlib.h>

typedef struct CoalesceCandidate {
    const MInst *inst;
    Reg input;
    uint32_t order;
    double frequency;
} CoalesceCandidate;

typedef VEC(CoalesceCandidate) CopyVec;

static int by_frequency(const void *left, const void *right) {
    const CoalesceCandidate *a = left, *b = right;
    if (a->frequency != b->frequency)
        return a->frequency > b->frequency ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static CopyVec collect_copies(const Allocator *a, bool with_phis) {
    CopyVec copies = {0};
    for (uint32_t step = 0; step < a->step_count; step++) {
        const MInst *inst = a->steps[step].inst;
        const MBlock *block = a->steps[step].block;
        if (inst && is_two_address(inst) && operand_is_virtual(&inst->operands[1]))
            VEC_PUSH(a->arena, &copies,
                     (CoalesceCandidate){inst, inst->operands[1].reg, (uint32_t)copies.count,
                                         mblock_frequency(a->cfg, block)});
        const PhiInputVec *inputs = &a->phi_inputs[block->id];
        for (size_t i = 0; !inst && with_phis && i < inputs->count; i++) {
            const PhiInput *input = &inputs->items[i];
            // A copy on a critical edge may cost a jump as well.
            double factor = block->succs.count > 1 ? 2 : 1;
            VEC_PUSH(a->arena, &copies,
                     (CoalesceCandidate){vreg_info(a->function, input->result)->def, input->input,
                                         (uint32_t)copies.count,
                                         factor * medge_frequency(a->cfg, block, input->block)});
        }
    }
    return copies;
}

static bool overlap(const LiveRangeVec *few, const LiveRangeVec *many) {
    for (size_t i = 0; i < few->count; i++) {
        size_t index = ranges_search(many, few->items[i].from);
        if (index < many->count && many->items[index].from < few->items[i].to)
            return true;
    }
    return false;
}

// Merges from the back, so that extending a long chain costs nothing for what it already holds.
static void absorb(Allocator *a, LiveBundle *into, const LiveBundle *from) {
    LiveRangeVec *ranges = &into->ranges;
    size_t own = ranges->count, added = from->ranges.count;
    ranges->count += added;
    while (ranges->capacity < ranges->count)
        ranges->items = vec_grow(a->arena, ranges->items, &ranges->capacity, sizeof(LiveRange));
    while (added) {
        LiveRange range = from->ranges.items[--added];
        for (; own && ranges->items[own - 1].from > range.from; own--)
            ranges->items[own + added] = ranges->items[own - 1];
        ranges->items[own + added] = range;
        live_value(a, range.value)->bundle = into;
    }
}

static void try_join(Allocator *a, const CoalesceCandidate *copy, bool optional) {
    LiveBundle *small = live_value(a, copy->input)->bundle;
    LiveBundle *large = live_value(a, minst_result(copy->inst))->bundle;
    if (small == large)
        return;
    if (small->ranges.count > large->ranges.count) {
        LiveBundle *other = small;
        small = large;
        large = other;
    }
    bool overlaps = overlap(&small->ranges, &large->ranges);
    if (fault_on(a->context, FAULT_COALESCE_LOST_COPY) && copy->inst->op == MOP_PHI)
        overlaps &= vreg_info(a->function, copy->input)->def->block != copy->inst->block;
    if (overlaps && optional)
        pass_refuses(a->context, RULE_COALESCE_OVERLAP, minst_subject(copy->inst));
    if (!overlaps &&
        (!optional || pass_transforms(a->context, RULE_COALESCE, minst_subject(copy->inst))))
        absorb(a, large, small);
}

static void dump_bundles(const Allocator *a) {
    StrBuf *out = a->context->dumps;
    for (uint32_t index = 0; index < a->function->vregs.count; index++) {
        const LiveBundle *bundle = a->values[index].bundle;
        Reg value = FIRST_VIRTUAL_REG + index;
        if (!bundle || bundle->ranges.items[0].value == value)
            continue;
        strbuf_puts(out, "; ");
        mir_print_reg(out, a->function, value);
        strbuf_puts(out, " joins ");
        mir_print_reg(out, a->function, bundle->ranges.items[0].value);
        strbuf_putc(out, '\n');
    }
}

void coalesce(Allocator *a) {
    // Even with the pass off, a two-address instruction overwrites an input that dies there.
    bool enabled = pass_enabled(a->context, PASS_COALESCE);
    CopyVec copies = collect_copies(a, enabled);
    if (enabled && copies.count)
        qsort(copies.items, copies.count, sizeof(CoalesceCandidate), by_frequency);
    for (size_t i = 0; i < copies.count; i++)
        try_join(a, &copies.items[i], enabled);
    if (enabled && mir_dump(a->context, a->function))
        dump_bundles(a);
}
