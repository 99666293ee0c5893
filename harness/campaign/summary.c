// The end of `run`, for a person and as JSON.
#include "harness/campaign/summary.h"

#include "harness/campaign/progress.h"
#include "harness/campaign/tally.h"
#include "harness/cli/output.h"
#include "results/escape.h"
#include "results/query.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_WIDTH = 80 };

static bool equal(const char *left, const char *right) {
    return left && strcmp(left, right) == 0;
}

bool summary_read(Summary *summary, Arena *arena, Store *store, const Campaign *campaign,
                  Error *error) {
    store_begin_reading(store);
    *summary = (Summary){.campaign = *campaign,
                         .counters = store_counters(store, arena, campaign->id),
                         .findings = store_campaign_findings(store, arena, campaign->id)};
    for (size_t i = 0; i < summary->findings.rows.count; i++) {
        const char *news = table_cell(&summary->findings, i, "news").text;
        if (equal(table_cell(&summary->findings, i, "status").text, "ignored"))
            continue;
        summary->new_findings += equal(news, "new");
        summary->reopened_findings += equal(news, "reopened");
    }
    return store_commit(store, error);
}

// NULL stands for any name or scope.
static int64_t total(const Summary *summary, const char *section, const char *name,
                     const char *scope) {
    int64_t sum = 0;
    for (size_t i = 0; i < summary->counters.count; i++) {
        const Counter *counter = &summary->counters.items[i];
        if (equal(counter->section, section) && (!name || equal(counter->name, name)) &&
            (!scope || equal(counter->scope, scope)))
            sum += counter->count;
    }
    return sum;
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
    print_field(arena, "witnesses", arena_printf(arena, "%s: %s", compiler, strbuf_text(&list)));
}

static void print_counters(const Summary *summary, Arena *arena) {
    StrBuf discards = {.arena = arena}, fired = {.arena = arena}, idle = {.arena = arena};
    const char *last_rule = NULL;
    for (size_t i = 0; i < summary->counters.count; i++) {
        const Counter *counter = &summary->counters.items[i];
        if (equal(counter->section, SECTION_JUDGED) && equal(counter->name, "programs"))
            print_witnesses(summary, arena, counter->scope);
        if (equal(counter->section, SECTION_DISCARD))
            strbuf_printf(&discards, "%" PRId64 " %s%s%s\n", counter->count, counter->name,
                          *counter->scope ? ", with " : "", counter->scope);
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
    print_field(arena, "discards", discards.data);
    print_field(arena, "rules fired", fired.data);
    print_field(arena, "never fired", idle.data);
}

static const char *digest_text(Arena *arena, const Summary *summary) {
    return arena_printf(arena, "%016" PRIx64, summary->campaign.totals.digest);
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
    print_field(arena, "executions", arena_printf(arena, "%" PRId64, totals->executions));
    print_field(
        arena, "time",
        arena_printf(arena, "%s; %.1f CPU-seconds, %.1f programs in each",
                     clock_text(arena, totals->wall_seconds), totals->cpu_seconds,
                     totals->programs ? (double)totals->programs / totals->cpu_seconds : 0));
    print_field(arena, "digest", digest_text(arena, summary));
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
        if (*scope)
            json_object_set_new(member_object(member_object(compilers, scope), counter->section),
                                name, json_integer(counter->count));
    }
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
        {"executions", json_integer(totals->executions)},
        {"findings", json_integer((json_int_t)summary->findings.rows.count)},
        {"new_findings", json_integer(summary->new_findings)},
        {"reopened_findings", json_integer(summary->reopened_findings)},
        {"cpu_seconds", json_real(totals->cpu_seconds)},
        {"wall_seconds", json_real(totals->wall_seconds)},
        {"mean_instructions", json_real(mean_instructions(summary))},
        {"digest", json_string(digest_text(arena, summary))},
        {"finding_list", table_to_json(&summary->findings)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_object_set_new(object, members[i].key, members[i].value);
    add_counters(object, summary, arena);
    return object;
}
