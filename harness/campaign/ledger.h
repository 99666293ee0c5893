// A running campaign's account in the database. Outcomes gather in `pending`; a commit writes them
// with the positions that they cover, and only then are findings announced.
#ifndef HARNESS_CAMPAIGN_LEDGER_H
#define HARNESS_CAMPAIGN_LEDGER_H

#include "harness/campaign/progress.h"
#include "harness/campaign/tally.h"

// It must not move once it is open.
typedef struct Ledger {
    Store *store;
    Campaign campaign; // as last committed
    Tally pending;
    Progress progress;
    double started_at; // by wall_clock
    double committed_at;
    Totals earlier;         // from before this process resumed the campaign
    Map introduced;         // by id: the findings that it has hit where the base passes
    Map announced;          // the findings that this process has hit, by id
    VEC(int64_t) to_reduce; // new findings, oldest first
    bool told_of_lock;
    Arena pending_arena;
} Ledger;

// Another process's lock is waited for as long as it takes, or until a signal asks to stop.
bool ledger_open(Ledger *ledger, Arena *arena, const char *path, Error *error);
void ledger_close(Ledger *ledger);
// Sets the campaign, new or resumed, and starts the clock.
bool ledger_start(Ledger *ledger, const Campaign *campaign, Error *error);

// Wall time, over all resumptions.
double ledger_elapsed(const Ledger *ledger);
// If it fails, what was pending is dropped, and --resume does it again.
bool ledger_commit(Ledger *ledger, const char *state, Error *error);

#endif
