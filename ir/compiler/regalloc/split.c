// Splitting cuts out of a piece the parts that are worth a register; the rest goes on the stack.
// It works from the outside in, so that moves land in the coldest code that will do:
//
//   several blocks  one piece for each loop that uses it and one for each other block that does;
//                   or, if that is cheaper, all but the rare blocks where a register is taken
//   one block       runs of touches that leave out the long or crowded stretches between them
#include "ir/compiler/machine/print.h"
#include "ir/compiler/regalloc/allocator.h"

typedef VEC(Span) SpanVec;

// What would become one piece.
typedef struct SplitRegion {
    Span span;
    const Loop *loop; // NULL if it lies in one block
} SplitRegion;

typedef VEC(SplitRegion) WindowVec;

static size_t touches_search(const TouchVec *touches, Point point) {
    size_t low = 0, high = touches->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (touches->items[middle].at < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Adds the piece with the parts of `whole` that lie in `spans`, which are sorted. A lone move gets
// none: it may as well read or write the stack.
static void carve(Allocator *a, const SplitInterval *whole, const Span *spans, size_t count,
                  const Loop *scope) {
    SplitInterval piece = {
        .bundle = whole->bundle, .scope = scope, .id = (uint32_t)a->pieces.count, .reg = NO_REG};
    const LiveRangeVec *ranges = &whole->ranges;
    const TouchVec *touches = &whole->touches;
    for (const Span *span = spans; span < spans + count; span++) {
        for (size_t i = ranges_search(ranges, span->from);
             i < ranges->count && ranges->items[i].from < span->to; i++) {
            LiveRange range = ranges->items[i];
            range.from = range.from > span->from ? range.from : span->from;
            range.to = range.to < span->to ? range.to : span->to;
            if (range.from < range.to)
                VEC_PUSH(a->arena, &piece.ranges, range);
        }
        for (size_t i = touches_search(touches, span->from);
             i < touches->count && touches->items[i].at < span->to; i++)
            VEC_PUSH(a->arena, &piece.touches, touches->items[i]);
    }
    if (!piece.ranges.count || !piece.touches.count)
        return;
    bool needs_reg = false;
    for (size_t i = 0; i < piece.touches.count; i++)
        needs_reg |= piece.touches.items[i].needs_reg;
    if (needs_reg || spans[count - 1].to - spans[0].from > 2)
        VEC_PUSH(a->arena, &a->pieces, arena_copy(a->arena, &piece, sizeof piece));
}

// The steps from one touch to a later one.
static Span steps_between(const Touch *first, const Touch *last) {
    return (Span){step_start(first->at), step_start(last->at) + 2};
}

static bool allowed(const Allocator *a, const SplitInterval *piece, Rule rule) {
    const MInst *def = vreg_info(a->function, piece->ranges.items[0].value)->def;
    return pass_transforms(a->context, rule, minst_subject(def));
}

// The last resort, which always works.
static void split_at_every_touch(Allocator *a, const SplitInterval *piece) {
    Point done = 0;
    for (size_t i = 0; i < piece->touches.count; i++) {
        const Touch *touch = &piece->touches.items[i];
        Span step = steps_between(touch, touch);
        if (step.to > done)
            carve(a, piece, &step, 1, NULL);
        done = step.to;
    }
}

// The members of `regs` that are free wherever the piece is live in `span`.
static RegSet free_within(const Allocator *a, const SplitInterval *piece, Span span, RegSet regs) {
    const LiveRangeVec *ranges = &piece->ranges;
    for (size_t i = ranges_search(ranges, span.from);
         i < ranges->count && ranges->items[i].from < span.to; i++) {
        Point from = ranges->items[i].from > span.from ? ranges->items[i].from : span.from;
        Point to = ranges->items[i].to < span.to ? ranges->items[i].to : span.to;
        regs = timeline_absent(a->busy, from, to, regs);
    }
    return regs;
}

// Cuts between touches that are at least averagely far apart. If `sparing`, it does so only once no
// register is free for the whole run.
static SpanVec find_runs(const Allocator *a, const SplitInterval *piece, bool sparing) {
    const Touch *first = piece->touches.items, *last = &VEC_LAST(&piece->touches);
    uint64_t stretches = 0, length = last->at / 2 - first->at / 2;
    for (const Touch *touch = first; touch < last; touch++)
        stretches += touch[1].at / 2 != touch->at / 2;
    RegSet all = sparing ? allocatable_in(a, piece->bundle->class) : 0, regs = all;
    SpanVec runs = {0};
    for (const Touch *touch = first; touch < last; touch++) {
        uint64_t distance = touch[1].at / 2 - touch->at / 2;
        regs = free_within(a, piece, steps_between(touch, touch + 1), regs);
        if (regs || !distance || distance * stretches < length)
            continue;
        VEC_PUSH(a->arena, &runs, steps_between(first, touch));
        first = touch + 1;
        regs = all;
    }
    VEC_PUSH(a->arena, &runs, steps_between(first, last));
    return runs;
}

static void split_in_block(Allocator *a, const SplitInterval *piece) {
    Span touched = steps_between(piece->touches.items, &VEC_LAST(&piece->touches));
    if (touched.to - touched.from == 2 || !allowed(a, piece, RULE_SPLIT_LOCAL)) {
        split_at_every_touch(a, piece);
        return;
    }
    SpanVec runs = find_runs(a, piece, true);
    bool shrinks =
        piece->ranges.items[0].from < touched.from || VEC_LAST(&piece->ranges).to > touched.to;
    if (runs.count == 1 && !shrinks)
        runs = find_runs(a, piece, false);
    for (size_t i = 0; i < runs.count; i++)
        carve(a, piece, &runs.items[i], 1, NULL);
}

static double loop_entries(const Allocator *a, const Loop *loop) {
    double *entries = &a->loop_entries[loop->index];
    return *entries = *entries > 0 ? *entries : mloop_entries(a->cfg, loop);
}

// The innermost loop that holds the whole piece, or else the one that it was cut out for.
static const Loop *scope_of(const Allocator *a, const SplitInterval *piece) {
    const Loop *loop = mblock_loop(a->cfg, block_at(a, piece->ranges.items[0].from));
    while (loop && a->loop_spans[loop->index].to < VEC_LAST(&piece->ranges).to)
        loop = loop->parent;
    return piece->scope && (!loop || loop->depth < piece->scope->depth) ? piece->scope : loop;
}

// The loop directly inside `scope` that holds the block, or NULL.
static const Loop *child_around(const Allocator *a, const Loop *scope, const MBlock *block) {
    const Loop *loop = mblock_loop(a->cfg, block);
    while (loop && loop->parent != scope)
        loop = loop->parent;
    return loop;
}

// Adds a window for each block with touches among [first, end), and returns how often they start.
static double add_block_windows(const Allocator *a, WindowVec *windows, const Touch *first,
                                const Touch *end) {
    double cost = 0;
    while (first < end) {
        const Touch *last = first;
        while (last + 1 < end && block_at(a, last[1].at) == block_at(a, first->at))
            last++;
        VEC_PUSH(a->arena, windows, (SplitRegion){.span = steps_between(first, last)});
        cost += frequency_at(a, first->at);
        first = last + 1;
    }
    return cost;
}

// A loop's window takes in the one just before it, so that a value made there need not be stored.
static void add_loop_window(const Allocator *a, WindowVec *windows, const Loop *loop) {
    Span span = a->loop_spans[loop->index];
    const MBlock *before = block_at(a, span.from - 1);
    if (windows->count && !VEC_LAST(windows).loop &&
        block_at(a, VEC_LAST(windows).span.from) == before)
        span.from = VEC_POP(windows).span.from;
    VEC_PUSH(a->arena, windows, (SplitRegion){.span = span, .loop = loop});
}

// Returns how often the windows are entered.
static double find_windows(const Allocator *a, const SplitInterval *piece, const Loop *scope,
                           WindowVec *windows) {
    const Touch *touches = piece->touches.items;
    double cost = 0;
    for (size_t first = 0, end; first < piece->touches.count; first = end) {
        const MBlock *block = block_at(a, touches[first].at);
        const Loop *loop = child_around(a, scope, block);
        Span span = loop ? a->loop_spans[loop->index] : a->block_spans[block->id];
        end = touches_search(&piece->touches, span.to);
        size_t count = windows->count;
        double by_block = add_block_windows(a, windows, touches + first, touches + end);
        if (loop && loop_entries(a, loop) < by_block) {
            windows->count = count;
            add_loop_window(a, windows, loop);
            cost += loop_entries(a, loop);
        } else {
            cost += by_block;
        }
    }
    return cost;
}

// The next block after `*span`, which starts empty, in which the piece is live.
static bool next_block(const Allocator *a, const SplitInterval *piece, Span *span) {
    size_t index = ranges_search(&piece->ranges, span->to);
    if (index == piece->ranges.count)
        return false;
    Point from = piece->ranges.items[index].from;
    *span = a->block_spans[block_at(a, from > span->to ? from : span->to)->id];
    return true;
}

// The register that is taken in the rarest of the piece's blocks, if they run less often than
// `budget`; otherwise NO_REG.
static Reg least_contested(const Allocator *a, const SplitInterval *piece, double budget) {
    RegSet regs = allocatable_in(a, piece->bundle->class);
    double costs[FIRST_VIRTUAL_REG] = {0};
    // A value that is idle through very many blocks is not worth the search.
    enum { BLOCKS_PER_TOUCH = 32 };
    size_t blocks_left = BLOCKS_PER_TOUCH * (piece->touches.count + 1);
    for (Span span = {0}; regs && next_block(a, piece, &span);) {
        if (!blocks_left--)
            return NO_REG;
        FOR_EACH_REG (reg, regs & ~free_within(a, piece, span, regs)) {
            costs[reg] += frequency_at(a, span.from);
            if (costs[reg] >= budget)
                regs &= ~REG_BIT(reg);
        }
    }
    Reg best = NO_REG;
    FOR_EACH_REG (reg, regs)
        if (best == NO_REG || costs[reg] < costs[best])
            best = reg;
    return best;
}

static void split_around(Allocator *a, const SplitInterval *piece, Reg reg) {
    const Touch *touches = piece->touches.items;
    SpanVec kept = {0};
    WindowVec others = {0};
    for (Span span = {0}; next_block(a, piece, &span);) {
        if (!free_within(a, piece, span, REG_BIT(reg)))
            add_block_windows(a, &others, touches + touches_search(&piece->touches, span.from),
                              touches + touches_search(&piece->touches, span.to));
        else if (kept.count && VEC_LAST(&kept).to == span.from)
            VEC_LAST(&kept).to = span.to;
        else
            VEC_PUSH(a->arena, &kept, span);
    }
    if (kept.count)
        carve(a, piece, kept.items, kept.count, piece->scope);
    for (size_t i = 0; i < others.count; i++)
        carve(a, piece, &others.items[i].span, 1, NULL);
}

static void split_across_blocks(Allocator *a, const SplitInterval *piece) {
    WindowVec windows = {0};
    double cost = find_windows(a, piece, scope_of(a, piece), &windows);
    Reg reg = least_contested(a, piece, cost);
    if (reg != NO_REG && allowed(a, piece, RULE_SPLIT_COLD)) {
        split_around(a, piece, reg);
        return;
    }
    bool has_loop = false;
    for (size_t i = 0; i < windows.count; i++)
        has_loop |= windows.items[i].loop != NULL;
    if (!allowed(a, piece, has_loop ? RULE_SPLIT_LOOPS : RULE_SPLIT_LOCAL)) {
        split_at_every_touch(a, piece);
        return;
    }
    for (size_t i = 0; i < windows.count; i++)
        carve(a, piece, &windows.items[i].span, 1, windows.items[i].loop);
}

void split_piece(Allocator *a, const SplitInterval *piece) {
    if (!piece->touches.count)
        return;
    if (block_at(a, piece->ranges.items[0].from) == block_at(a, VEC_LAST(&piece->ranges).to - 1))
        split_in_block(a, piece);
    else
        split_across_blocks(a, piece);
}
