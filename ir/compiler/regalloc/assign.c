// Pieces wait in a queue, the heaviest first. Each takes a free register, or evicts lighter pieces
// from one, or is split. This ends, because an evicted piece evicts no other and splitting makes
// pieces smaller, down to single instructions, which outweigh everything.
#include "ir/compiler/machine/print.h"
#include "ir/compiler/regalloc/allocator.h"

#include <math.h>
#include <stdlib.h>

typedef struct Waiting {
    double weight;
    SplitInterval *piece;
} Waiting;

typedef struct RegAssigner {
    Allocator *allocator;
    VEC(Waiting) queue; // a binary heap
    // By register and point: the id of the piece that holds it, where `busy` says that one does.
    uint32_t *owners[FIRST_VIRTUAL_REG];
    Timeline *wanted; // registers in which some live bundle would save a copy
} RegAssigner;

static void enqueue(RegAssigner *assigner, SplitInterval *piece) {
    Waiting added = {piece->weight, piece};
    VEC_PUSH(assigner->allocator->arena, &assigner->queue, added);
    Waiting *heap = assigner->queue.items;
    size_t at = assigner->queue.count - 1;
    for (; at && heap[(at - 1) / 2].weight < added.weight; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static SplitInterval *dequeue(RegAssigner *assigner) {
    Waiting *heap = assigner->queue.items, last = VEC_POP(&assigner->queue);
    SplitInterval *heaviest = heap[0].piece;
    size_t at = 0, count = assigner->queue.count;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].weight > heap[child].weight;
        if (heap[child].weight <= last.weight)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return heaviest;
}

static double weigh(const Allocator *a, const SplitInterval *piece) {
    // Without it, the shortest pieces would outweigh all others however rarely they run.
    enum { LENGTH_BIAS = 4 };
    double cost = 0, length = LENGTH_BIAS;
    bool needs_reg = false;
    for (size_t i = 0; i < piece->touches.count; i++) {
        const Touch *touch = &piece->touches.items[i];
        cost += frequency_at(a, touch->at) * (touch->recomputable ? 0.5 : 1);
        needs_reg |= touch->needs_reg;
    }
    if (needs_reg && VEC_LAST(&piece->ranges).to <= step_start(piece->ranges.items[0].from) + 2)
        return INFINITY;
    for (size_t i = 0; i < piece->ranges.count; i++)
        length += piece->ranges.items[i].to - piece->ranges.items[i].from;
    return cost / length;
}

// The members of `regs` that `taken` has at none of the piece's points.
static RegSet untaken(const Timeline *taken, const SplitInterval *piece, RegSet regs) {
    for (size_t i = 0; regs && i < piece->ranges.count; i++)
        regs = timeline_absent(taken, piece->ranges.items[i].from, piece->ranges.items[i].to, regs);
    return regs;
}

// Asks other pieces to leave `regs` to the bundle, each up to where it is first taken.
static void wish_for(const RegAssigner *assigner, const LiveBundle *bundle, RegSet regs) {
    FOR_EACH_REG (reg, regs)
        for (size_t i = 0; i < bundle->ranges.count; i++) {
            LiveRange range = bundle->ranges.items[i];
            Point taken =
                timeline_find(assigner->allocator->busy, range.from, range.to, REG_BIT(reg));
            timeline_add(assigner->wanted, range.from, taken, REG_BIT(reg));
            if (taken < range.to)
                break;
        }
}

static void wish_for_fixed_partners(const RegAssigner *assigner, const LiveBundle *bundle) {
    RegSet regs = 0;
    for (size_t i = 0; i < bundle->touches.count; i++)
        if (!reg_is_virtual(bundle->touches.items[i].partner))
            regs |= REG_BIT(bundle->touches.items[i].partner);
    if (regs)
        wish_for(assigner, bundle, regs);
}

// The bundles that are copied from or to the piece would like its register too.
static void tell_partners(const RegAssigner *assigner, const SplitInterval *piece) {
    for (size_t i = 0; i < piece->touches.count; i++) {
        Reg partner = piece->touches.items[i].partner;
        if (partner == NO_REG || !reg_is_virtual(partner))
            continue;
        LiveBundle *bundle = live_value(assigner->allocator, partner)->bundle;
        if (bundle->reg == NO_REG) {
            bundle->reg = piece->reg;
            wish_for(assigner, bundle, REG_BIT(piece->reg));
        }
    }
}

// The member of `regs` that saves the most frequent move; otherwise the best in the target's order.
static Reg preferred_register(const RegAssigner *assigner, const SplitInterval *piece,
                              RegSet regs) {
    const Allocator *a = assigner->allocator;
    Reg best = piece->bundle->reg;
    if (best != NO_REG && !(regs & REG_BIT(best)))
        best = NO_REG;
    double best_frequency = 0;
    for (size_t i = 0; i < piece->touches.count; i++) {
        const Touch *touch = &piece->touches.items[i];
        Reg hint = touch->partner;
        if (hint != NO_REG && reg_is_virtual(hint))
            hint = live_value(a, hint)->bundle->reg;
        if (hint != NO_REG && regs & REG_BIT(hint) && frequency_at(a, touch->at) > best_frequency) {
            best = hint;
            best_frequency = frequency_at(a, touch->at);
        }
    }
    if (best != NO_REG)
        return best;
    RegSet unwanted = untaken(assigner->wanted, piece, regs & a->target->call_clobbers);
    return first_in_order(a, piece->bundle->class, unwanted ? unwanted : regs);
}

static void occupy(RegAssigner *assigner, SplitInterval *piece, Reg reg) {
    Allocator *a = assigner->allocator;
    if (!assigner->owners[reg])
        assigner->owners[reg] = arena_alloc_raw(a->arena, sizeof(uint32_t) * 2 * a->step_count);
    uint32_t *owners = assigner->owners[reg], id = piece->id;
    for (size_t i = 0; i < piece->ranges.count; i++) {
        LiveRange range = piece->ranges.items[i];
        timeline_add(a->busy, range.from, range.to, REG_BIT(reg));
        for (size_t at = range.from; at < range.to; at++)
            owners[at] = id;
    }
    piece->reg = reg;
    if (!piece->bundle->split || piece->bundle->reg == NO_REG)
        piece->bundle->reg = reg;
    tell_partners(assigner, piece);
}

static SplitInterval *owner(const RegAssigner *assigner, Reg reg, Point at) {
    return assigner->allocator->pieces.items[assigner->owners[reg][at]];
}

// The weight of the heaviest piece that keeps `piece` out of `reg`, or infinity if that is no
// lighter than `limit` or an instruction needs the register.
static double heaviest_holder(const RegAssigner *assigner, const SplitInterval *piece, Reg reg,
                              double limit) {
    const Allocator *a = assigner->allocator;
    double heaviest = 0;
    for (size_t i = 0; i < piece->ranges.count; i++) {
        Point at = piece->ranges.items[i].from, to = piece->ranges.items[i].to;
        while ((at = timeline_find(a->busy, at, to, REG_BIT(reg))) < to) {
            const SplitInterval *holder =
                a->fixed[at] & REG_BIT(reg) ? NULL : owner(assigner, reg, at);
            if (!holder || holder->weight >= limit)
                return INFINITY;
            heaviest = holder->weight > heaviest ? holder->weight : heaviest;
            at = holder->ranges.items[ranges_search(&holder->ranges, at)].to;
        }
    }
    return heaviest;
}

// The register whose heaviest holder is lightest, and lighter than `piece`; or NO_REG.
static Reg cheapest_to_clear(const RegAssigner *assigner, const SplitInterval *piece) {
    Reg best = NO_REG;
    double lightest = piece->weight;
    FOR_EACH_REG (reg, allocatable_in(assigner->allocator, piece->bundle->class)) {
        double weight = heaviest_holder(assigner, piece, reg, lightest);
        if (weight < lightest) {
            best = reg;
            lightest = weight;
        }
    }
    return best;
}

static void evict(RegAssigner *assigner, SplitInterval *piece) {
    for (size_t i = 0; i < piece->ranges.count; i++)
        timeline_remove(assigner->allocator->busy, piece->ranges.items[i].from,
                        piece->ranges.items[i].to, REG_BIT(piece->reg));
    piece->reg = NO_REG;
    piece->evicted = true;
    enqueue(assigner, piece);
}

static bool try_assign(RegAssigner *assigner, SplitInterval *piece) {
    const Allocator *a = assigner->allocator;
    RegSet regs = untaken(a->busy, piece, allocatable_in(a, piece->bundle->class));
    if (regs) {
        occupy(assigner, piece, preferred_register(assigner, piece, regs));
        return true;
    }
    // A whole bundle meets only heavier pieces until something is split.
    Reg reg = piece->evicted || !a->any_split ? NO_REG : cheapest_to_clear(assigner, piece);
    if (reg == NO_REG)
        return false;
    for (size_t i = 0; i < piece->ranges.count; i++) {
        Point at = piece->ranges.items[i].from, to = piece->ranges.items[i].to;
        while ((at = timeline_find(a->busy, at, to, REG_BIT(reg))) < to)
            evict(assigner, owner(assigner, reg, at));
    }
    occupy(assigner, piece, reg);
    return true;
}

static void add_whole_bundles(Allocator *a) {
    for (uint32_t index = 0; index < a->function->vregs.count; index++) {
        LiveBundle *bundle = a->values[index].bundle;
        if (!bundle || vreg_index(bundle->ranges.items[0].value) != index)
            continue;
        SplitInterval *piece = arena_alloc_raw(a->arena, sizeof *piece);
        *piece = (SplitInterval){.bundle = bundle,
                                 .ranges = bundle->ranges,
                                 .touches = bundle->touches,
                                 .id = (uint32_t)a->pieces.count,
                                 .reg = NO_REG};
        VEC_PUSH(a->arena, &a->pieces, piece);
    }
}

static int by_start(const void *left, const void *right) {
    const LiveRange *a = left, *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

static void record_placements(Allocator *a, size_t bundle_count) {
    for (size_t i = bundle_count; i < a->pieces.count; i++) {
        const SplitInterval *piece = a->pieces.items[i];
        for (size_t r = 0; piece->reg != NO_REG && r < piece->ranges.count; r++) {
            VEC_PUSH(a->arena, &piece->bundle->placed, piece->ranges.items[r]);
            VEC_LAST(&piece->bundle->placed).reg = piece->reg;
        }
    }
    for (size_t i = 0; i < bundle_count; i++) {
        LiveRangeVec *placed = &a->pieces.items[i]->bundle->placed;
        if (placed->count > 1)
            qsort(placed->items, placed->count, sizeof(LiveRange), by_start);
    }
}

static bool out_of_registers(const Allocator *a, const SplitInterval *piece, Error *error) {
    StrBuf inst = {.arena = a->arena};
    mir_print_inst(&inst, a->function, a->steps[piece->ranges.items[0].from / 2].inst);
    return error_set(error, ERROR_INVALID_IR, "@%s: %s: it needs more registers than there are",
                     a->function->source->name, inst.data);
}

bool assign_registers(Allocator *a, Error *error) {
    uint32_t point_count = 2 * a->step_count;
    a->busy = timeline_new(a->arena, a->fixed, point_count);
    RegAssigner assigner = {.allocator = a, .wanted = timeline_new(a->arena, NULL, point_count)};
    add_whole_bundles(a);
    size_t bundle_count = a->pieces.count, queued = 0;
    for (size_t i = 0; i < bundle_count; i++)
        wish_for_fixed_partners(&assigner, a->pieces.items[i]->bundle);
    while (queued < a->pieces.count || assigner.queue.count) {
        for (; queued < a->pieces.count; queued++) {
            SplitInterval *added = a->pieces.items[queued];
            added->weight = weigh(a, added);
            enqueue(&assigner, added);
        }
        SplitInterval *piece = dequeue(&assigner);
        if (try_assign(&assigner, piece))
            continue;
        if (piece->weight == INFINITY)
            return out_of_registers(a, piece, error);
        piece->bundle->split = a->any_split = true;
        split_piece(a, piece);
    }
    record_placements(a, bundle_count);
    return true;
}
