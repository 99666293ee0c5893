#include "oracle/cost/explain/view.h"

#include "oracle/cost/explain/columns.h"
#include "oracle/cost/explain/quotes.h"
#include "oracle/cost/explain/stack_use.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 42,
    MOST_MINOR_ROWS = 12, // of a set-up that matters little beside its loop
    MOST_KINDS = 8,       // in the line that sums up a difference
    MOST_COPIES = 3,      // whose code is shown
    MINOR_SHARE = 10,     // a copy with less than this part of the difference is not
};

typedef struct RegionView {
    Arena *arena;
    StrBuf out;
    const CodeProfile *const *profiles;
    const CodeRegion *region;
    bool is_full;
    Map stack_uses;   // by function
    Map setup_shapes; // by copy
} RegionView;

const char *region_name(Arena *arena, const CodeRegion *region) {
    const RegionCopy *lead = region_lead(region);
    const char *place = lead->place.text, *function = lead->function->name;
    if (lead->loop)
        return arena_printf(arena, "the loop at %s in @%s", place, function);
    return arena_printf(
        arena, "@%s%s%s%s%s", function, *place ? " (" : "", place, *place ? ")" : "",
        lead->function->flow.forest->loop_count && !lead->absorbed.count ? ", outside its loops"
                                                                         : "");
}

static StackUse stack_use_at(RegionView *view, const ProfiledFunction *function, uint32_t node) {
    const StackUse *uses = map_get_pointer(&view->stack_uses, function);
    if (!uses) {
        uses = find_stack_uses(view->arena, &function->flow);
        map_set_pointer(&view->stack_uses, function, uses);
    }
    return uses[node];
}

// Code that is inlined from another file goes by the line that calls it.
static unsigned line_in_file(const CodeProfile *profile, const SourceLine *line, const char *file) {
    for (; line && file; line = line->inlined_at)
        if (strcmp(profile_file_name(profile, line->file, line->line), file) == 0)
            return line->line;
    return 0;
}

static const char *file_of(const CodeProfile *profile, const RegionCopy *copy) {
    const SourceSpan *span = copy->place.file ? annotations_span(profile->annotations,
                                                                 copy->place.file, copy->place.line)
                                              : NULL;
    return span && span->is_printed && span->is_ir ? NULL : copy->place.file;
}

// A call may take two instructions, of which the first is no work to hoist.
static bool begins_a_call(const Listing *listing, uint32_t node) {
    const MachineOperation *operation = &listing->operations[node];
    return node + 1 < listing->count && operation[1].control == CONTROL_CALL &&
           operation->writes & operation[1].reads & operation[1].writes;
}

static bool has_invariants(const RegionCopy *copy) {
    for (size_t i = 0; i < copy->body.nodes.count; i++) {
        uint32_t node = copy->body.nodes.items[i];
        if (copy->function->hoists.invariance[node] != VARIES &&
            !begins_a_call(copy->function->flow.listing, node) &&
            !(copy->function->flow.listing->operations[node].traits & OPERATION_COPIES) &&
            !listing_uses_slot(copy->function->flow.listing, node))
            return true;
    }
    return false;
}

// Whether an instruction that only one build has before the loop is work that the other does in it.
static bool may_be_hoisted(const RegionView *view, Side side, const RegionCopy *copy,
                           uint32_t node) {
    const Listing *listing = copy->function->flow.listing;
    const MachineOperation *operation = &listing->operations[node];
    const RegionCopyVec *others = &view->region->copies[!side];
    RegisterMask values = listing->roles->banks[BANK_INTEGER] | listing->roles->banks[BANK_FLOAT] |
                          listing->roles->banks[BANK_VECTOR];
    return operation->control == CONTROL_NEXT && operation->writes & values & ~listing->frame &&
           !(operation->traits & OPERATION_COPIES) && others->count &&
           others->items[0]->setup.instructions < copy->setup.instructions &&
           has_invariants(others->items[0]);
}

// The operation and its constants, which two builds share though their registers differ.
static const char *shape_of(Arena *arena, const char *text) {
    StrBuf shape = {.arena = arena};
    char *rest = arena_strdup(arena, text);
    for (const char *word; (word = strsep(&rest, " ,()"));)
        if (*word && (!shape.length || (*word != '%' && !isalpha((unsigned char)*word))))
            strbuf_printf(&shape, "%s ", word);
    return strbuf_text(&shape);
}

// How many instructions before the loop have this shape.
static size_t count_in_setup(RegionView *view, const RegionCopy *copy, const char *shape) {
    Map *counts = map_get_pointer(&view->setup_shapes, copy);
    if (!counts) {
        counts = arena_copy(view->arena, &(Map){.arena = view->arena}, sizeof *counts);
        map_set_pointer(&view->setup_shapes, copy, counts);
        for (size_t i = 0; i < copy->setup.nodes.count; i++) {
            const char *own =
                shape_of(view->arena, copy->function->texts[copy->setup.nodes.items[i]]);
            size_t *count = map_get_string(counts, own);
            if (!count)
                map_set_string(counts, own, count = NEW(view->arena, size_t));
            ++*count;
        }
    }
    const size_t *count = map_get_string(counts, shape);
    return count ? *count : 0;
}

// Of several that look alike, those that are left without a partner stand for the surplus.
static void mark_if_hoisted(RegionView *view, Side side, const RegionCopy *copy,
                            ShownInstruction *shown) {
    const char *shape = shape_of(view->arena, shown->text);
    size_t theirs = count_in_setup(view, view->region->copies[!side].items[0], shape);
    if (!theirs && !shown->mark)
        shown->mark = "hoisted";
    else if (count_in_setup(view, copy, shape) > theirs)
        shown->unpaired_mark = "hoisted";
}

static ShownInstruction show_node(RegionView *view, Side side, const RegionCopy *copy,
                                  uint32_t node, bool is_setup) {
    static const char *const stack_words[] = {[STACK_SPILL] = "spill",
                                              [STACK_RELOAD] = "reload",
                                              [STACK_SAVE] = "save",
                                              [STACK_RESTORE] = "restore"};
    static const char *const invariance_words[] = {
        [SAME_ADDRESS] = "same address", [INVARIANT] = "invariant", [MOVABLE] = "invariant"};
    const ProfiledFunction *function = copy->function;
    const CodeProfile *profile = view->profiles[side];
    const MachineOperation *operation = &function->flow.listing->operations[node];
    const char *stack = stack_words[stack_use_at(view, function, node)];
    bool is_missed = function->hoists.is_missed[node];
    bool is_call = begins_a_call(function->flow.listing, node);
    const char *mark = is_missed             ? "hoistable"
                       : is_setup || is_call ? NULL
                                             : invariance_words[function->hoists.invariance[node]];
    if (stack)
        mark = is_missed ? arena_printf(view->arena, "%s, %s", stack, mark) : stack;
    ShownInstruction shown = {
        .offset = operation->offset,
        .executions = executions_of(&function->flow, node),
        .line = line_in_file(profile, function->lines[node], file_of(profile, copy)),
        .text = function->texts[node],
        .kind = stack ? stack
                      : arena_strndup(view->arena, operation->text, strcspn(operation->text, " ")),
        .mark = mark,
        .is_missed = is_missed};
    if (is_setup && !is_call && may_be_hoisted(view, side, copy, node))
        mark_if_hoisted(view, side, copy, &shown);
    return shown;
}

static const char *heading_of(const RegionView *view, Side side, const RegionCopy *copy,
                              bool is_setup) {
    Arena *arena = view->arena;
    const char *label = view->profiles[side]->label;
    if (!copy)
        return arena_printf(arena, "%s: none", label);
    if (strcmp(copy->function->name, region_lead(view->region)->function->name) != 0)
        label = arena_printf(arena, "%s, in @%.40s", label, copy->function->name);
    if (is_setup)
        return arena_printf(arena, "%s: %" PRIu64 " instruction%s", label, copy->setup.instructions,
                            plural_s(copy->setup.instructions));
    uint64_t times = copy->loop ? copy->trips : copy->entries;
    return arena_printf(arena, "%s: %" PRIu64 " %s%s of %.4g instructions", label, times,
                        copy->loop ? "trip" : "call", plural_s(times),
                        (double)copy->body.instructions / (double)(times ? times : 1));
}

typedef struct KindExcess {
    const char *kind;
    int64_t excess;
} KindExcess;

typedef VEC(KindExcess) KindExcessVec;

static KindExcess *excess_of(Arena *arena, KindExcessVec *kinds, const char *kind) {
    for (size_t i = 0; i < kinds->count; i++)
        if (strcmp(kinds->items[i].kind, kind) == 0)
            return &kinds->items[i];
    VEC_PUSH(arena, kinds, (KindExcess){.kind = kind});
    return &VEC_LAST(kinds);
}

static int by_size(const void *left, const void *right) {
    const KindExcess *a = left, *b = right;
    int64_t x = llabs(a->excess), y = llabs(b->excess);
    return x != y ? (x < y) - (x > y) : strcmp(a->kind, b->kind);
}

// Prints which kinds of instruction make the difference, and marks those instructions.
static void sum_up_kinds(RegionView *view, ShownColumn *columns) {
    KindExcessVec kinds = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < columns[side].instructions.count; i++) {
            const ShownInstruction *shown = &columns[side].instructions.items[i];
            excess_of(view->arena, &kinds, shown->kind)->excess +=
                (side ? -1 : 1) * (int64_t)shown->executions;
        }
    int64_t totals[SIDE_COUNT] = {0};
    for (size_t i = 0; i < kinds.count; i++)
        totals[kinds.items[i].excess < 0] += kinds.items[i].excess;
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; totals[side] && i < columns[side].instructions.count; i++) {
            ShownInstruction *shown = &columns[side].instructions.items[i];
            shown->surplus = fmax(0, (double)excess_of(view->arena, &kinds, shown->kind)->excess /
                                         (double)totals[side]);
        }
    if (kinds.count)
        qsort(kinds.items, kinds.count, sizeof *kinds.items, by_size);
    for (size_t i = 0; i < kinds.count && kinds.items[i].excess && i <= MOST_KINDS; i++)
        if (i < MOST_KINDS)
            strbuf_printf(&view->out, "%s%+" PRId64 " %s", i ? ", " : " (", kinds.items[i].excess,
                          kinds.items[i].kind);
        else
            strbuf_puts(&view->out, ", ...");
    strbuf_puts(&view->out, kinds.count && kinds.items->excess ? ")" : "");
}

static const RegionCopy *copy_at(const CodeRegion *region, Side side, size_t rank) {
    return rank < region->copies[side].count ? region->copies[side].items[rank] : NULL;
}

static int64_t part_excess(const CodeRegion *region, size_t rank, bool is_setup) {
    int64_t excess = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const RegionCopy *copy = copy_at(region, side, rank);
        if (copy)
            excess += (side ? -1 : 1) * (int64_t)(is_setup ? copy->setup : copy->body).instructions;
    }
    return excess;
}

static size_t copy_count(const CodeRegion *region) {
    size_t ours = region->copies[SIDE_SUBJECT].count, theirs = region->copies[SIDE_BASELINE].count;
    return ours > theirs ? ours : theirs;
}

static void print_part(RegionView *view, size_t rank, bool is_setup) {
    const CodeRegion *region = view->region;
    ShownColumn columns[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT && view->profiles[side]; side++) {
        const RegionCopy *copy = copy_at(region, side, rank);
        const NodeRun *run = !copy ? &(NodeRun){0} : is_setup ? &copy->setup : &copy->body;
        columns[side].heading = heading_of(view, side, copy, is_setup);
        for (size_t i = 0; i < run->nodes.count; i++)
            VEC_PUSH(view->arena, &columns[side].instructions,
                     show_node(view, side, copy, run->nodes.items[i], is_setup));
    }
    if (!columns[SIDE_SUBJECT].instructions.count && !columns[SIDE_BASELINE].instructions.count)
        return;
    strbuf_printf(&view->out, "\n  %s",
                  is_setup                    ? "before the loop"
                  : region_lead(region)->loop ? "in the loop"
                                              : "in the function");
    if (copy_count(region) > 1)
        strbuf_printf(&view->out, ", copy %zu of %zu", rank + 1, copy_count(region));
    int64_t excess = part_excess(region, rank, is_setup);
    if (view->profiles[SIDE_BASELINE]) {
        strbuf_printf(&view->out, ": %+" PRId64, excess);
        sum_up_kinds(view, columns);
    }
    strbuf_putc(&view->out, '\n');
    bool is_minor =
        is_setup && llabs(excess) * MINOR_SHARE < llabs(part_excess(region, rank, false));
    print_columns(&view->out, columns,
                  view->is_full ? SIZE_MAX
                  : is_minor    ? MOST_MINOR_ROWS
                                : MOST_ROWS);
}

static bool has_missed_hoist(const RegionCopy *copy) {
    for (size_t i = 0; copy && i < copy->body.nodes.count; i++)
        if (copy->function->hoists.is_missed[copy->body.nodes.items[i]])
            return true;
    return false;
}

static uint64_t weight_of_copy(const CodeRegion *region, size_t rank) {
    return (uint64_t)(llabs(part_excess(region, rank, true)) +
                      llabs(part_excess(region, rank, false)));
}

static void print_copies(RegionView *view) {
    const CodeRegion *region = view->region;
    uint64_t total = 0;
    size_t count = copy_count(region), shown = 0;
    for (size_t rank = 0; rank < count; rank++)
        total += weight_of_copy(region, rank);
    for (size_t rank = 0; rank < count; rank++) {
        bool matters = has_missed_hoist(copy_at(region, SIDE_SUBJECT, rank)) ||
                       (total ? weight_of_copy(region, rank) * MINOR_SHARE >= total : !rank) ||
                       (!rank && count > MINOR_SHARE);
        if (!view->is_full && (!matters || shown == MOST_COPIES))
            continue;
        print_part(view, rank, true);
        print_part(view, rank, false);
        shown++;
    }
    if (shown < count)
        strbuf_printf(&view->out, "\n  %zu of its %zu copies %s left out\n", count - shown, count,
                      count - shown == 1 ? "is" : "are");
}

static void print_absorbed(RegionView *view, Side side) {
    const RegionCopyVec *copies = &view->region->copies[side];
    Map named = {.arena = view->arena};
    for (size_t i = 0; i < copies->count; i++)
        for (size_t k = 0; k < copies->items[i]->absorbed.count; k++) {
            const char *place = copies->items[i]->absorbed.items[k]->place.text;
            if (!map_get_string(&named, place))
                strbuf_printf(&view->out, "  this includes the loop at %s, which only the %s has\n",
                              place, side ? "baseline" : "compiler");
            map_set_string(&named, place, place);
        }
}

const char *region_view(Arena *arena, const CodeProfile *const profiles[SIDE_COUNT],
                        const CodeRegion *region, bool is_full) {
    RegionView view = {arena,   {.arena = arena}, profiles,        region,
                       is_full, {.arena = arena}, {.arena = arena}};
    strbuf_printf(&view.out, "%s: %" PRIu64 " instructions", region_name(arena, region),
                  region->instructions[SIDE_SUBJECT]);
    if (profiles[SIDE_BASELINE])
        strbuf_printf(&view.out, " against %" PRIu64, region->instructions[SIDE_BASELINE]);
    strbuf_putc(&view.out, '\n');
    if (region_lead(region)->place.quote)
        strbuf_printf(&view.out, "  > %s\n", region_lead(region)->place.quote);
    for (Side side = 0; side < SIDE_COUNT; side++)
        print_absorbed(&view, side);
    print_copies(&view);
    print_remarks(&view.out, profiles, region, is_full);
    return view.out.data;
}
