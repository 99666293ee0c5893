// A segment tree. Node 1 stands for all points, and nodes 2n and 2n + 1 for the halves of node n.
#include "ir/compiler/regalloc/timeline.h"

typedef struct TimelineNode {
    RegSet somewhere;
    RegSet everywhere; // the nodes below need not know of these
} TimelineNode;

struct Timeline {
    TimelineNode *nodes;
    uint32_t width; // a power of two
};

// A node and its points.
typedef struct Segment {
    uint32_t node, from, to;
} Segment;

static Segment whole(const Timeline *timeline) {
    return (Segment){1, 0, timeline->width};
}

static Segment first_half(Segment segment) {
    return (Segment){2 * segment.node, segment.from, (segment.from + segment.to) / 2};
}

static Segment second_half(Segment segment) {
    return (Segment){2 * segment.node + 1, (segment.from + segment.to) / 2, segment.to};
}

static bool overlaps(Segment segment, uint32_t from, uint32_t to) {
    return from < segment.to && segment.from < to && from < to;
}

static bool lies_within(Segment segment, uint32_t from, uint32_t to) {
    return from <= segment.from && segment.to <= to;
}

Timeline *timeline_new(Arena *arena, const RegSet *sets, uint32_t count) {
    Timeline *timeline = NEW(arena, Timeline);
    timeline->width = 1;
    while (timeline->width < count)
        timeline->width *= 2;
    TimelineNode *nodes = timeline->nodes =
        NEW_ARRAY(arena, TimelineNode, 2 * (size_t)timeline->width);
    for (uint32_t at = 0; sets && at < count; at++)
        nodes[timeline->width + at] = (TimelineNode){sets[at], sets[at]};
    for (size_t node = timeline->width - 1; sets && node > 0; node--)
        nodes[node].somewhere = nodes[2 * node].somewhere | nodes[2 * node + 1].somewhere;
    return timeline;
}

static void fill(TimelineNode *node, RegSet regs) {
    node->somewhere |= regs;
    node->everywhere |= regs;
}

// Adding and asking are the allocator's inner loop, so they climb from the leaves and do not
// recurse.
void timeline_add(Timeline *timeline, uint32_t from, uint32_t to, RegSet regs) {
    if (from >= to)
        return;
    TimelineNode *nodes = timeline->nodes;
    size_t left = timeline->width + from, right = timeline->width + to;
    for (size_t first = left, last = right - 1; first; first /= 2, last /= 2) {
        nodes[first].somewhere |= regs;
        nodes[last].somewhere |= regs;
    }
    for (; left < right; left = (left + 1) / 2, right /= 2) {
        fill(&nodes[left], regs);
        fill(&nodes[right - 1], regs);
    }
}

// This visits only the nodes that earlier additions did, and clears them.
static void erase(TimelineNode *nodes, Segment segment, uint32_t from, uint32_t to, RegSet regs) {
    TimelineNode *node = &nodes[segment.node];
    if (!overlaps(segment, from, to) || !(node->somewhere & regs))
        return;
    RegSet remaining = lies_within(segment, from, to) ? 0 : node->everywhere & regs;
    node->everywhere &= ~regs;
    node->somewhere &= ~regs;
    if (segment.to - segment.from == 1)
        return;
    const Segment halves[] = {first_half(segment), second_half(segment)};
    for (const Segment *half = halves; half < halves + COUNT_OF(halves); half++) {
        fill(&nodes[half->node], remaining);
        erase(nodes, *half, from, to, regs);
        node->somewhere |= nodes[half->node].somewhere;
    }
}

void timeline_remove(Timeline *timeline, uint32_t from, uint32_t to, RegSet regs) {
    erase(timeline->nodes, whole(timeline), from, to, regs);
}

RegSet timeline_absent(const Timeline *timeline, uint32_t from, uint32_t to, RegSet regs) {
    if (from >= to)
        return regs;
    const TimelineNode *nodes = timeline->nodes;
    size_t left = timeline->width + from, right = timeline->width + to;
    for (size_t first = left, last = right - 1; first; first /= 2, last /= 2)
        regs &= ~(nodes[first].everywhere | nodes[last].everywhere);
    for (; left < right; left = (left + 1) / 2, right /= 2)
        regs &= ~(nodes[left].somewhere | nodes[right - 1].somewhere);
    return regs;
}

static uint32_t find(const TimelineNode *nodes, Segment segment, uint32_t from, uint32_t to,
                     RegSet regs) {
    const TimelineNode *node = &nodes[segment.node];
    if (!overlaps(segment, from, to) || !(node->somewhere & regs))
        return to;
    if (node->everywhere & regs)
        return from > segment.from ? from : segment.from;
    uint32_t found = find(nodes, first_half(segment), from, to, regs);
    return found < to ? found : find(nodes, second_half(segment), from, to, regs);
}

uint32_t timeline_find(const Timeline *timeline, uint32_t from, uint32_t to, RegSet regs) {
    return find(timeline->nodes, whole(timeline), from, to, regs);
}
