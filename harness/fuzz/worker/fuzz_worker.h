// The fuzzer as a campaign's worker: it fills each lease with the inputs that libFuzzer offers.
//
// An input is saved under its position before it is judged. When a worker dies, the scheduler
// hands its lease out again, isolated; the saved inputs are then judged anew, so a crash, a
// sanitizer's report or a hang becomes a finding as it does in `run`.
#ifndef HARNESS_FUZZ_WORKER_FUZZ_WORKER_H
#define HARNESS_FUZZ_WORKER_FUZZ_WORKER_H

#include "harness/campaign/totals/counting.h"
#include "harness/campaign/totals/tally.h"
#include "harness/campaign/work/backlog.h"
#include "harness/fuzz/folders.h"

// It must not move once it is open.
typedef struct FuzzWorker {
    Arena arena;
    Plan plan;
    FuzzSubject subject;
    FuzzFolders folders;
    Oracle oracle;
    int terminal; // the first standard error; libFuzzer's chatter goes nowhere

    Lease lease;
    int64_t position; // the next one in the lease
    bool isolated;
    Arena lease_arena;
    Tally tally;
    RuleTotals rules;

    Arena input_arena;
} FuzzWorker;

// None of these returns if the environment fails or the parent has gone.

// Takes the fuzzer's command line, and waits for the first lease.
void fuzz_worker_open(FuzzWorker *worker, char *const *argv);
// Replies to the lease if it is full, and goes on until a position is free for a new input.
void fuzz_worker_make_room(FuzzWorker *worker);
// Judges an input at the free position. The verdict lasts until the next call; it is NULL for an
// input that has brought down a worker even in isolation.
const Verdict *fuzz_worker_judge(FuzzWorker *worker, FuzzInput input);
_Noreturn void fuzz_worker_fail(const Error *error);

#endif
