// A segment tree. Node 1 stands for all points, and nodes 2n and 2n + 1 for the halves of node n.
#include "ir/machine/regalloc/timeline.h"

typedef struct Node {
    RegSet somewhere;
    RegSet everywhere; // the nodes below need not know of these
} Node;

struct Timeline {
    Node *nodes;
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
    Node *nodes = timeline->nodes = NEW_ARRAY(arena, Node, 2 * (size_t)timeline->width);
    for (uint32_t at = 0; sets && at < count; at++)
        nodes[timeline->width + at] = (Node){sets[at], sets[at]};
    for (size_t node = timeline->width - 1; sets && node > 0; node--)
        nodes[node].somewhere = nodes[2 * node].somewhere | nodes[2 * node + 1].somewhere;
    return timeline;
}

static void add(Node *nodes, Segment segment, uint32_t from, uint32_t to, RegSet regs) {
    if (!overlaps(segment, from, to))
        return;
    nodes[segment.node].somewhere |= regs;
    if (lies_within(segment, from, to)) {
        nodes[segment.node].everywhere |= regs;
        return;
    }
    add(nodes, first_half(segment), from, to, regs);
    add(nodes, second_half(segment), from, to, regs);
}

void timeline_add(Timeline *timeline, uint32_t from, uint32_t to, RegSet regs) {
    add(timeline->nodes, whole(timeline), from, to, regs);
}

// This visits only the nodes that earlier additions did, and clears them.
static void erase(Node *nodes, Segment segment, uint32_t from, uint32_t to, RegSet regs) {
    Node *node = &nodes[segment.node];
    if (!overlaps(segment, from, to) || !(node->somewhere & regs))
        return;
    RegSet remaining = lies_within(segment, from, to) ? 0 : node->everywhere & regs;
    node->everywhere &= ~regs;
    node->somewhere &= ~regs;
    if (segment.to - segment.from == 1)
        return;
    const Segment halves[] = {first_half(segment), second_half(segment)};
    for (const Segment *half = halves; half < halves + COUNT_OF(halves); half++) {
        add(nodes, *half, half->from, half->to, remaining);
        erase(nodes, *half, from, to, regs);
        node->somewhere |= nodes[half->node].somewhere;
    }
}

void timeline_remove(Timeline *timeline, uint32_t from, uint32_t to, RegSet regs) {
    erase(timeline->nodes, whole(timeline), from, to, regs);
}

static RegSet absent(const Node *nodes, Segment segment, uint32_t from, uint32_t to, RegSet regs) {
    const Node *node = &nodes[segment.node];
    if (!overlaps(segment, from, to) || !(node->somewhere & regs))
        return regs;
    if (lies_within(segment, from, to))
        return regs & ~node->somewhere;
    regs = absent(nodes, first_half(segment), from, to, regs & ~node->everywhere);
    return absent(nodes, second_half(segment), from, to, regs);
}

RegSet timeline_absent(const Timeline *timeline, uint32_t from, uint32_t to, RegSet regs) {
    return absent(timeline->nodes, whole(timeline), from, to, regs);
}

static uint32_t find(const Node *nodes, Segment segment, uint32_t from, uint32_t to, RegSet regs) {
    const Node *node = &nodes[segment.node];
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
