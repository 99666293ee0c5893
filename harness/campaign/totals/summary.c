// The end of `run`, for a person and as JSON.
#include "harness/campaign/totals/summary.h"

#include "harness/campaign/totals/costs.h"
#include "harness/campaign/totals/discards.h"
#include "harness/campaign/totals/progress.h"
#include "harness/campaign/totals/tally.h"
#include "harness/cli/output.h"
#include "results/db/query.h"
#include "results/report/escape.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_WIDTH = 80 };

static bool equal(const char *left, const char *right) {
    return left && strcmp(left, right) == 0;
}

// NULL stands for any name or scope.
static int64_t total(const Summary *summary, const char *section, const char *name,
                     const char *scope) {
    return counters_sum(&summary->counters, section, name, scope);
}

bool summary_read(Summary *summary, Arena *arena, Store *store, const Plan *plan,
                  const Campaign *campaign, Error *error) {
    store_begin_reading(store);
    *summary = (Summary){.campaign = *campaign,
                         .counters = store_counters(store, arena, campaign->id),
                         .discards = store_discards(store, arena, campaign->id),
                         .findings = store_campaign_findings(store, arena, campaign->id)};
    for (size_t i = 0; i < summary->findings.rows.count; i++) {
        const char *news = table_cell(&summary->findings, i, "news").text;
        const char *attribution = table_cell(&summary->findings, i, "attribution").text;
        bool heeded = !equal(table_cell(&summary->findings, i, "status").text, "ignored");
        summary->new_findings += heeded && equal(news, "new");
        summary->reopened_findings += heeded && equal(news, "reopened");
        for (Attribution a = ATTRIBUTION_INTRODUCED; a < ATTRIBUTION_COUNT; a++)
            summary->attributed[a] +=
                (heeded || a == ATTRIBUTION_INTRODUCED) && equal(attribution, attribution_name(a));
    }
    summary->compared = total(summary, SECTION_COMPARED, "programs", NULL);
    summary->targets = target_counts(arena, plan, &summary->counters);
    summary->doubts = find_doubts(arena, &campaign->totals, &summary->counters, &summary->targets);
    return store_commit(store, error);
}

static double ratio(int64_t part, int64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static double witness_share(const Summary *summary, const char *witness, const char *compiler) {
    return ratio(total(summary, SECTION_WITNESS, witness, compiler),
                 total(summary, SECTION_JUDGED, "programs", compiler));
}

static double mean_instructions(const Summary *summary) {
    return ratio(total(summary, SECTION_JUDGED, "instructions", NULL),
                 total(summary, SECTION_JUDGED, "programs", NULL));
}

// Adds to a list with commas, which print_field will indent.
static void add_item(StrBuf *list, const char *item) {
    const char *newline = strrchr(strbuf_text(list), '\n');
    size_t column = strlen(newline ? newline : strbuf_text(list));
    if (list->length)
        strbuf_puts(list, column + strlen(item) > LINE_WIDTH ? ",\n" : ", ");
    strbuf_puts(list, item);
}

static void print_witnesses(const Summary *summary, Arena *arena, const char *compiler) {
    StrBuf list = {.arena = arena};
    for (size_t i = 0; i < summary->counters.count; i++) {
        const Counter *counter = &summary->counters.items[i];
        if (equal(counter->section, SECTION_WITNESS) && equal(counter->scope, compiler))
            add_item(&list, arena_printf(arena, "%s %.1f%%", counter->name,
                                         100 * witness_share(summary, counter->name, compiler)));
    }
    if (list.length)
        print_field(arena, "witnesses",
                    arena_printf(arena, "%s: %s", compiler, strbuf_text(&list)));
}

static bool has_base(const Summary *summary) {
    for (size_t i = 0; i < summary->counters.count; i++)
        if (equal(summary->counters.items[i].section, SECTION_COMPARED))
            return true;
    return false;
}

static void print_remarks(const Summary *summary, Arena *arena, const char *compiler) {
    StrBuf list = {.arena = arena};
    for (size_t i = 0; i < summary->counters.count; i++) {
        const Counter *counter = &summary->counters.items[i];
        int64_t own = total(summary, SECTION_REMARK, counter->name, compiler);
        if (!equal(counter->scope, compiler) ||
            !equal(counter->section, own ? SECTION_REMARK : SECTION_BASE_REMARK))
            continue;
        const char *item = arena_printf(arena, "%s %" PRId64, counter->name, own);
        if (has_base(summary))
            item = arena_printf(arena, "%s (base %" PRId64 ")", item,
                                total(summary, SECTION_BASE_REMARK, counter->name, compiler));
        add_item(&list, item);
    }
    if (list.length)
        print_field(arena, "remarks", arena_printf(arena, "%s:\n%s", compiler, list.data));
}

static void print_comparison(const Summary *summary, Arena *arena) {
    static const char *const meanings[ATTRIBUTION_COUNT] = {
        [ATTRIBUTION_INTRODUCED] = "the base passes",
        [ATTRIBUTION_PREEXISTING] = "the base fails too",
        [ATTRIBUTION_UNDECIDED] = "the base gives no verdict",
        [ATTRIBUTION_FIXED] = "only the base fails",
    };
    int64_t different = total(summary, SECTION_COMPARED, "different", NULL);
    StrBuf text = {.arena = arena};
    strbuf_printf(&text, "%" PRId64 " of %" PRId64 " programs compiled differently (%.1f%%)%s\n",
                  different, summary->compared, 100 * ratio(different, summary->compared),
                  summary->compared && !different ? ", so they do not test the change" : "");
    for (Attribution a = ATTRIBUTION_INTRODUCED; a < ATTRIBUTION_COUNT; a++) {
        int64_t hits = total(summary, SECTION_ATTRIBUTION, attribution_name(a), NULL);
        if (hits)
            strbuf_printf(&text, "%s (%s): findings %" PRId64 ", hits %" PRId64 "\n",
                          attribution_name(a), meanings[a], summary->attributed[a], hits);
        else if (a == ATTRIBUTION_INTRODUCED)
            strbuf_puts(&text, "introduced: none\n");
    }
    print_field(arena, "against base", text.data);
}

static void print_counters(const Summary *summary, Arena *arena) {
    StrBuf fired = {.arena = arena}, idle = {.arena = arena};
    const char *last_rule = NULL;
    for (size_t i = 0; i < summary->counters.count; i++) {
        const Counter *counter = &summary->counters.items[i];
        if (equal(counter->section, SECTION_JUDGED) && equal(counter->name, "programs")) {
            print_witnesses(summary, arena, counter->scope);
            print_remarks(summary, arena, counter->scope);
        }
        if (!equal(counter->section, SECTION_RULE))
            continue;
        int64_t anywhere = total(summary, SECTION_RULE, counter->name, NULL);
        if (anywhere && !counter->count)
            add_item(&idle, arena_printf(arena, "%s on %s", counter->name, counter->scope));
        if (!equal(last_rule, counter->name))
            add_item(anywhere ? &fired : &idle,
                     anywhere ? arena_printf(arena, "%s %" PRId64, counter->name, anywhere)
                              : counter->name);
        last_rule = counter->name;
    }
    discards_print(arena, &summary->counters, &summary->discards);
    print_field(arena, "rules fired", fired.data);
    print_field(arena, "never fired", idle.data);
}

static const char *digest_text(Arena *arena, const Summary *summary) {
    return arena_printf(arena, "%016" PRIx64, summary->campaign.totals.digest);
}

static void print_unfinished(const Summary *summary, Arena *arena) {
    int64_t programs = total(summary, SECTION_UNFINISHED, "programs", NULL);
    if (programs)
        print_field(arena, "unfinished",
                    arena_printf(arena,
                                 "%" PRId64 " under way at the end, %" PRId64 " of them overdue",
                                 programs, total(summary, SECTION_UNFINISHED, "overdue", NULL)));
}

static void print_doubts(const Summary *summary, Arena *arena) {
    StrBuf text = {.arena = arena};
    for (size_t i = 0; i < summary->doubts.count; i++)
        strbuf_printf(&text, "%s\n", summary->doubts.items[i]);
    print_field(arena, "inconclusive", text.data);
}

void summary_print(const Summary *summary, Arena *arena) {
    const Campaign *campaign = &summary->campaign;
    const Totals *totals = &campaign->totals;
    printf("Campaign %" PRId64 ", seed %" PRId64, campaign->id, campaign->seed);
    if (campaign->shards > 1)
        printf(", shard %" PRId64 "/%" PRId64, campaign->shard, campaign->shards);
    printf(": %s\n", campaign->state);
    print_counters(summary, arena);
    print_field(arena, "programs",
                arena_printf(arena,
                             "%" PRId64 " judged, of %.0f instructions on average; %" PRId64
                             " discarded (%.1f%%)",
                             totals->programs, mean_instructions(summary), totals->discarded,
                             100 * ratio(totals->discarded, totals->programs + totals->discarded)));
    print_unfinished(summary, arena);
    print_field(arena, "executions", arena_printf(arena, "%" PRId64, totals->executions));
    print_field(
        arena, "time",
        arena_printf(arena, "%s; %.1f CPU-seconds, %.1f programs in each",
                     clock_text(arena, totals->wall_seconds), totals->cpu_seconds,
                     totals->programs ? (double)totals->programs / totals->cpu_seconds : 0));
    print_field(arena, "digest", digest_text(arena, summary));
    costs_print(arena, &summary->counters, has_base(summary));
    if (has_base(summary))
        print_comparison(summary, arena);
    print_doubts(summary, arena);
    if (!summary->findings.rows.count) {
        print_field(arena, "findings", "none");
        return;
    }
    print_field(arena, "findings",
                arena_printf(arena,
                             "%zu, of which %" PRId64 " new and %" PRId64
                             " reopened; `loopfuzz show ID` explains one",
                             summary->findings.rows.count, summary->new_findings,
                             summary->reopened_findings));
    StrBuf table = {.arena = arena};
    table_print_text(&table, &summary->findings);
    printf("\n%s", table.data);
}

static json_t *member_object(json_t *parent, const char *name) {
    if (!json_object_get(parent, name))
        json_object_set_new(parent, name, json_object());
    return json_object_get(parent, name);
}

static void add_counters(json_t *object, const Summary *summary, Arena *arena) {
    json_t *witnesses = member_object(object, "witnesses");
    json_t *discards = member_object(object, "discards");
    json_t *remarks = member_object(object, "remarks");
    json_t *rules = member_object(object, "rules");
    json_t *compilers = member_object(object, "compilers");
    for (size_t i = 0; i < summary->counters.count; i++) {
        const Counter *counter = &summary->counters.items[i];
        const char *name = escape_line(arena, counter->name);
        const char *scope = escape_line(arena, counter->scope);
        if (equal(counter->section, SECTION_RULE)) {
            json_object_set_new(member_object(rules, name), scope, json_integer(counter->count));
            continue;
        }
        if (equal(counter->section, SECTION_WITNESS))
            json_object_set_new(witnesses, name,
                                json_real(witness_share(summary, counter->name, NULL)));
        if (equal(counter->section, SECTION_DISCARD))
            json_object_set_new(discards, name,
                                json_integer(total(summary, SECTION_DISCARD, counter->name, NULL)));
        if (equal(counter->section, SECTION_REMARK))
            json_object_set_new(remarks, name,
                                json_integer(total(summary, SECTION_REMARK, counter->name, NULL)));
        if (*scope && !has_prefix(counter->section, SECTION_COST) &&
            !equal(counter->section, SECTION_TARGET))
            json_object_set_new(member_object(member_object(compilers, scope), counter->section),
                                name, json_integer(counter->count));
    }
}

static json_t *comparison_to_json(const Summary *summary) {
    json_t *object = json_pack("{sI sI}", "compared", (json_int_t)summary->compared, "different",
                               (json_int_t)total(summary, SECTION_COMPARED, "different", NULL));
    for (Attribution a = ATTRIBUTION_INTRODUCED; a < ATTRIBUTION_COUNT; a++)
        json_object_set_new(object, attribution_name(a), json_integer(summary->attributed[a]));
    return object;
}

static json_t *doubts_to_json(const Summary *summary) {
    json_t *list = json_array();
    for (size_t i = 0; i < summary->doubts.count; i++)
        json_array_append_new(list, json_of_text(summary->doubts.items[i]));
    return list;
}

json_t *summary_to_json(const Summary *summary, Arena *arena) {
    const Campaign *campaign = &summary->campaign;
    const Totals *totals = &campaign->totals;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"campaign", json_integer(campaign->id)},
        {"state", json_of_text(campaign->state)},
        {"seed", json_integer(campaign->seed)},
        {"shard", json_integer(campaign->shard)},
        {"shards", json_integer(campaign->shards)},
        {"programs", json_integer(totals->programs)},
        {"discarded", json_integer(totals->discarded)},
        {"unfinished", json_integer(total(summary, SECTION_UNFINISHED, "programs", NULL))},
        {"inconclusive", doubts_to_json(summary)},
        {"executions", json_integer(totals->executions)},
        {"findings", json_integer((json_int_t)summary->findings.rows.count)},
        {"new_findings", json_integer(summary->new_findings)},
        {"reopened_findings", json_integer(summary->reopened_findings)},
        {"cpu_seconds", json_real(totals->cpu_seconds)},
        {"wall_seconds", json_real(totals->wall_seconds)},
        {"mean_instructions", json_real(mean_instructions(summary))},
        {"digest", json_string(digest_text(arena, summary))},
        {"finding_list", table_to_json(&summary->findings)},
        {"verdicts", target_counts_to_json(&summary->targets)},
        {"discard_list", discards_to_json(&summary->counters, &summary->discards)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_object_set_new(object, members[i].key, members[i].value);
    if (has_base(summary))
        json_object_set_new(object, "against", comparison_to_json(summary));
    add_counters(object, summary, arena);
    costs_add_json(object, arena, &summary->counters);
    return object;
}
