#include "oracle/cost/cost.h"

#include <string.h>

static int loop_order(const LoopCost *a, const LoopCost *b) {
    int by_name = strcmp(a->function, b->function);
    return by_name ? by_name : (a->offset > b->offset) - (a->offset < b->offset);
}

// Where the loop is in the sum, or belongs.
static size_t loop_position(const Cost *sum, const LoopCost *loop) {
    size_t low = 0, high = sum->loops.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (loop_order(&sum->loops.items[middle], loop) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_loop(Arena *arena, Cost *sum, const LoopCost *loop) {
    size_t at = loop_position(sum, loop), after = sum->loops.count - at;
    if (after && loop_order(&sum->loops.items[at], loop) == 0) {
        LoopCost *known = &sum->loops.items[at];
        known->entries += loop->entries;
        known->trips += loop->trips;
        counts_add(&known->counts, &loop->counts);
        return;
    }
    VEC_PUSH(arena, &sum->loops, *loop);
    memmove(&sum->loops.items[at + 1], &sum->loops.items[at], after * sizeof *loop);
    sum->loops.items[at] = *loop;
}

void cost_add(Arena *arena, Cost *sum, const Cost *more) {
    counts_add(&sum->counts, &more->counts);
    sum->outside_calls += more->outside_calls;
    for (size_t i = 0; i < more->loops.count; i++)
        add_loop(arena, sum, &more->loops.items[i]);
}
