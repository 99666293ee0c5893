// A stack of ranges, with the lowest positions on top so that progress stays in one piece.
#include "harness/campaign/work/backlog.h"

enum { CRASH_WEIGHT = 4 };

static void push_if_any(Backlog *backlog, int64_t first, int64_t beyond) {
    if (first < beyond)
        VEC_PUSH(backlog->arena, &backlog->stack, (Lease){.range = {first, beyond}});
}

Backlog backlog_new(Arena *arena, const RangeVec *done, int64_t positions) {
    Backlog backlog = {.arena = arena};
    int64_t beyond = positions;
    for (size_t i = done->count; i-- > 0;) {
        push_if_any(&backlog, done->items[i].beyond, beyond);
        beyond = done->items[i].first < beyond ? done->items[i].first : beyond;
    }
    push_if_any(&backlog, 0, beyond);
    return backlog;
}

int64_t backlog_size(const Backlog *backlog) {
    int64_t size = 0;
    for (size_t i = 0; i < backlog->stack.count; i++)
        size += backlog->stack.items[i].range.beyond - backlog->stack.items[i].range.first;
    return size;
}

bool backlog_take(Backlog *backlog, int64_t most, Lease *lease) {
    if (!backlog->stack.count)
        return false;
    Lease *top = &VEC_LAST(&backlog->stack);
    *lease = *top;
    if (top->failures > CRASH_WEIGHT)
        most = 1;
    int64_t room = backlog->block ? backlog->block - top->range.first % backlog->block : most;
    most = room < most ? room : most;
    if (top->range.beyond - top->range.first > most)
        top->range.first = lease->range.beyond = top->range.first + most;
    else
        backlog->stack.count--;
    return true;
}

bool backlog_return(Backlog *backlog, Lease lease, bool crashed) {
    lease.isolated |= crashed;
    lease.failures += crashed ? CRASH_WEIGHT : 1;
    if (lease.failures >= MOST_FAILURES && lease.range.beyond - lease.range.first == 1)
        return false;
    VEC_PUSH(backlog->arena, &backlog->stack, lease);
    return true;
}
