// Commits and announcements.
#include "harness/campaign/ledger.h"

#include "harness/campaign/family.h"
#include "results/query.h"

#include <inttypes.h>
#include <string.h>

static bool keep_waiting(void *context, double waited_seconds) {
    static const double notice_after = 2, grace_after_signal = 0.6;
    Ledger *ledger = context;
    if (waited_seconds >= notice_after && !ledger->told_of_lock)
        progress_say(&ledger->progress, "waiting for another process to unlock the database");
    ledger->told_of_lock = waited_seconds >= notice_after;
    double requested = stop_requested_at();
    return requested == 0 || wall_clock() - requested < grace_after_signal || waited_seconds < 0.1;
}

bool ledger_open(Ledger *ledger, Arena *arena, const char *path, Error *error) {
    *ledger = (Ledger){.announced = {.arena = arena}, .introduced = {.arena = arena}};
    ledger->pending = tally_new(&ledger->pending_arena);
    StoreOptions options = {.mode = STORE_CREATE, .keep_waiting = keep_waiting, .context = ledger};
    ledger->store = store_open(path, &options, error);
    return ledger->store;
}

void ledger_close(Ledger *ledger) {
    store_close(ledger->store);
    arena_free(&ledger->pending_arena);
}

bool ledger_start(Ledger *ledger, const Campaign *campaign, Error *error) {
    ledger->campaign = *campaign;
    ledger->earlier = campaign->totals;
    ledger->started_at = ledger->committed_at = wall_clock();
    // An earlier process may have stopped before it reduced its findings.
    Arena *arena = ledger->announced.arena;
    store_begin_reading(ledger->store);
    Table findings = store_campaign_findings(ledger->store, arena, campaign->id);
    for (size_t i = 0; i < findings.rows.count; i++)
        if (table_cell(&findings, i, "news").text)
            VEC_PUSH(arena, &ledger->to_reduce, table_cell(&findings, i, "id").number);
    return store_commit(ledger->store, error);
}

double ledger_elapsed(const Ledger *ledger) {
    return ledger->earlier.wall_seconds + wall_clock() - ledger->started_at;
}

static void announce(Ledger *ledger, const Hit *hit, Recorded recorded) {
    static const char *const news[] = {
        [NEWS_NONE] = "known", [NEWS_NEW] = "new", [NEWS_REOPENED] = "reopened"};
    const char *attribution = hit->example.attribution;
    bool newly_introduced = attribution && strcmp(attribution, "introduced") == 0 &&
                            !map_get(&ledger->introduced, recorded.finding);
    if (recorded.news != NEWS_NONE || newly_introduced)
        VEC_PUSH(ledger->announced.arena, &ledger->to_reduce, recorded.finding);
    else if (map_get(&ledger->announced, recorded.finding))
        return;
    map_set(&ledger->announced, recorded.finding, ledger);
    if (newly_introduced)
        map_set(&ledger->introduced, recorded.finding, ledger);
    const Signature *signature = &hit->signature;
    progress_say(&ledger->progress,
                 "finding %" PRId64 " (%s): %s%s%s of %s on %s, program %" PRId64, recorded.finding,
                 attribution ? attribution : news[recorded.news], signature->kind,
                 *signature->pass ? " in " : "", signature->pass, signature->compiler,
                 hit->example.targets, hit->example.program);
}

bool ledger_commit(Ledger *ledger, const char *state, Error *error) {
    Store *store = ledger->store;
    Tally *pending = &ledger->pending;
    Campaign next = ledger->campaign;
    next.state = state;
    totals_add(&next.totals, &pending->totals);
    next.totals.wall_seconds = ledger_elapsed(ledger);
    next.totals.cpu_seconds = ledger->earlier.cpu_seconds + family_cpu_seconds();

    store_begin(store);
    store_update_campaign(store, &next);
    for (size_t i = 0; i < pending->covered.count; i++)
        store_add_progress(store, next.id, pending->covered.items[i]);
    // A resumed campaign begins with the programs that were left unfinished.
    if (pending->counters.count)
        store_clear_counters(store, next.id, SECTION_UNFINISHED);
    for (size_t i = 0; i < pending->counters.count; i++)
        store_add_to_counter(store, next.id, pending->counters.items[i]);
    for (size_t i = 0; i < pending->discards.count; i++)
        store_add_discard(store, next.id, &pending->discards.items[i]);
    Recorded *recorded = NEW_ARRAY(pending->arena, Recorded, pending->hits.count);
    for (size_t i = 0; i < pending->hits.count; i++) {
        pending->hits.items[i].example.campaign = next.id;
        recorded[i] = store_add_hit(store, &pending->hits.items[i]);
    }
    for (size_t i = 0; i < pending->reduced.count; i++)
        store_add_reduced(store, &pending->reduced.items[i]);
    bool committed = store_commit(store, error);

    if (committed)
        ledger->campaign = next;
    for (size_t i = 0; committed && i < pending->hits.count; i++)
        announce(ledger, &pending->hits.items[i], recorded[i]);
    arena_reset(&ledger->pending_arena);
    *pending = tally_new(&ledger->pending_arena);
    ledger->committed_at = wall_clock();
    return committed;
}
