// A running campaign's account in the database. Outcomes gather in `pending`; a commit writes them
// with the positions that they cover, and only then are findings announced.
#ifndef HARNESS_CAMPAIGN_TOTALS_CHECKPOINT_H
#define HARNESS_CAMPAIGN_TOTALS_CHECKPOINT_H

#include "harness/campaign/totals/progress.h"
#include "harness/campaign/totals/tally.h"
#include "harness/replay/ancestry.h"

// It must not move once it is open.
typedef struct Checkpoint {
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
    Ancestry ancestry;
    bool told_of_lock;
    Arena pending_arena;
} Checkpoint;

// Another process's lock is waited for as long as it takes, or until a signal asks to stop.
bool checkpoint_open(Checkpoint *checkpoint, Arena *arena, const char *path,
                     const OracleOptions *oracle, Error *error);
void checkpoint_close(Checkpoint *checkpoint);
// Sets the campaign, new or resumed, and starts the clock.
bool checkpoint_start(Checkpoint *checkpoint, const Campaign *campaign, Error *error);

// Wall time, over all resumptions.
double checkpoint_elapsed(const Checkpoint *checkpoint);
// If it fails, what was pending is dropped, and --resume does it again.
bool checkpoint_commit(Checkpoint *checkpoint, const char *state, Error *error);

#endif
