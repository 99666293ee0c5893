// A worker: a child process with an oracle of its own, which turns leases into tallies. It leads a
// process group, never touches the database, and dies with its parent.
#ifndef HARNESS_CAMPAIGN_WORK_WORKER_H
#define HARNESS_CAMPAIGN_WORK_WORKER_H

#include "harness/campaign/work/batch.h"
#include "harness/campaign/work/reduction.h"

#include <sys/types.h>

// The parent's view. A zeroed one has no process.
typedef struct Worker {
    pid_t pid;
    int socket;
    bool busy;
    Lease lease;
    int64_t reducing;  // the finding, in place of a lease; or 0
    double cut_off_at; // for a reduction
    double leased_at;
    double overdue_at; // for a lease
    Arena inbox_arena;
    StrBuf inbox; // the part of a reply that has come
} Worker;

// Fails with ERROR_ENVIRONMENT.
bool worker_start(Worker *worker, const Plan *plan, Error *error);
// A worker that does only this, and must be stopped after its reply.
bool worker_start_reduction(Worker *worker, const Plan *plan, const Reduction *reduction,
                            Error *error);
// If the worker is dead, worker_receive will say so.
void worker_assign(Worker *worker, Lease lease);

typedef enum WorkerReply {
    REPLY_NOT_YET,
    REPLY_TALLY, // it has been added to `tally`, and the worker is idle
    REPLY_ERROR, // the environment failed; the worker must be stopped
    REPLY_DEATH, // likewise
} WorkerReply;

// Never blocks.
WorkerReply worker_receive(Worker *worker, Tally *tally, Error *error);
// Kills the process if it is still there, and returns its wait status.
int worker_stop(Worker *worker);

// The worker's own end. False means that the parent has gone.

// Also starts the limit on the lease's CPU time.
bool worker_await_lease(const Plan *plan, int socket, Lease *lease);
// Sends `failure`, or the tally if that is NULL.
bool worker_reply(int socket, const Tally *tally, const Error *failure);

#endif
