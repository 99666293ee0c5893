#include "oracle/cost/explain/quotes.h"

#include "runners/process/process.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_QUOTED = 8 };

typedef struct QuotedRemark {
    const char *text; // with its place and pass
    unsigned counts[SIDE_COUNT];
    size_t position;
} QuotedRemark;

typedef struct RemarkQuoter {
    Arena *arena;
    Map lines; // of the region, by line_key or block_key
    Map known; // by text
    VEC(QuotedRemark *) quoted;
} RemarkQuoter;

static const char *line_key(Arena *arena, const char *file, unsigned line) {
    return arena_printf(arena, "%s:%u", path_base_name(file), line);
}

static const char *block_key(Arena *arena, const char *function, const char *block) {
    return arena_printf(arena, "@%s %%%s", function, block);
}

static void add_block(RemarkQuoter *quoter, const RegionCopy *copy, uint32_t node) {
    const char *block = node == NO_NODE ? NULL : copy->function->blocks[node];
    if (block)
        map_set_string(&quoter->lines, block_key(quoter->arena, copy->function->symbol, block),
                       copy);
}

static void add_lines(RemarkQuoter *quoter, const RegionCopy *copy) {
    if (copy->place.file)
        map_set_string(&quoter->lines, line_key(quoter->arena, copy->place.file, copy->place.line),
                       copy);
    // What is sunk into a loop has its remark in the block before it.
    if (copy->loop)
        add_block(quoter, copy,
                  copy->function->flow.forest->dominators->nodes[copy->loop->header].parent);
    for (size_t i = 0; i < copy->body.nodes.count; i++) {
        const SourceLine *line = copy->function->lines[copy->body.nodes.items[i]];
        if (line)
            map_set_string(&quoter->lines, line_key(quoter->arena, line->file, line->line), copy);
        add_block(quoter, copy, copy->body.nodes.items[i]);
    }
}

static void add_remark(RemarkQuoter *quoter, const LineRemark *remark, Side side) {
    Arena *arena = quoter->arena;
    const char *key = remark->block ? block_key(arena, remark->function, remark->block)
                                    : line_key(arena, remark->file, remark->line);
    if (!map_get_string(&quoter->lines, key))
        return;
    const char *place = remark->block ? arena_printf(arena, "%%%s", remark->block) : key;
    size_t length = strcspn(remark->text, "\n");
    while (length && remark->text[length - 1] == ' ')
        length--;
    const char *text = arena_printf(arena, "%s: %s%s%.*s", place, remark->pass ? remark->pass : "",
                                    remark->pass ? ": " : "", (int)length, remark->text);
    QuotedRemark *quoted = map_get_string(&quoter->known, text);
    if (!quoted) {
        quoted = NEW(arena, QuotedRemark);
        *quoted = (QuotedRemark){text, .position = quoter->quoted.count};
        map_set_string(&quoter->known, text, quoted);
        VEC_PUSH(arena, &quoter->quoted, quoted);
    }
    quoted->counts[side]++;
}

// The subject's own, then the baseline's, then those that they share.
static int rank_of(const QuotedRemark *remark) {
    const unsigned *counts = remark->counts;
    return counts[SIDE_SUBJECT] > counts[SIDE_BASELINE]   ? 0
           : counts[SIDE_SUBJECT] < counts[SIDE_BASELINE] ? 1
                                                          : 2;
}

static int surplus_of(const QuotedRemark *remark) {
    return abs((int)remark->counts[SIDE_SUBJECT] - (int)remark->counts[SIDE_BASELINE]);
}

// The largest differences first, whichever build has them.
static int by_rank(const void *left, const void *right) {
    const QuotedRemark *a = *(QuotedRemark *const *)left, *b = *(QuotedRemark *const *)right;
    if (surplus_of(a) != surplus_of(b))
        return surplus_of(b) - surplus_of(a);
    return rank_of(a) != rank_of(b) ? rank_of(a) - rank_of(b)
                                    : (a->position > b->position) - (a->position < b->position);
}

static void print_remark(StrBuf *out, const QuotedRemark *remark, bool has_baseline) {
    unsigned ours = remark->counts[SIDE_SUBJECT], theirs = remark->counts[SIDE_BASELINE];
    strbuf_printf(out, "  %c %s", has_baseline ? "+- "[rank_of(remark)] : ' ', remark->text);
    if (ours && theirs && ours != theirs)
        strbuf_printf(out, " (%u time%s against %u)", ours, plural_s(ours), theirs);
    else if (ours > 1 || theirs > 1)
        strbuf_printf(out, " (%u times)", ours ? ours : theirs);
    strbuf_putc(out, '\n');
}

void print_remarks(StrBuf *out, const CodeProfile *const profiles[SIDE_COUNT],
                   const CodeRegion *region, bool is_full) {
    Arena *arena = out->arena;
    RemarkQuoter quoter = {arena, .lines.arena = arena, .known.arena = arena};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < region->copies[side].count; i++)
            add_lines(&quoter, region->copies[side].items[i]);
    for (Side side = 0; side < SIDE_COUNT && profiles[side]; side++)
        for (size_t i = 0; i < profiles[side]->annotations->remarks.count; i++)
            add_remark(&quoter, &profiles[side]->annotations->remarks.items[i], side);
    size_t count = quoter.quoted.count,
           shown = is_full || count < MOST_QUOTED ? count : MOST_QUOTED;
    if (!count)
        return;
    qsort(quoter.quoted.items, count, sizeof *quoter.quoted.items, by_rank);
    strbuf_puts(out, "\n  remarks on these lines:\n");
    for (size_t i = 0; i < shown; i++)
        print_remark(out, quoter.quoted.items[i], profiles[SIDE_BASELINE]);
    if (shown < count)
        strbuf_printf(out, "    ... %zu more\n", count - shown);
}
