// One exchange with the guest: request.c plans the steps of many runs, and reply.c has them
// carried out and turns the answers into observations.
#ifndef RUNNERS_EXEC_BARE_EXCHANGE_H
#define RUNNERS_EXEC_BARE_EXCHANGE_H

#include "runners/exec/bare/guest.h"

// One input of one job.
typedef struct Run {
    Job *job;
    size_t input;
    const Function *function;
    uint64_t stack_pointer;
    Observation *observation;    // so far only its objects' names, addresses and sizes
    uint64_t saved_size;         // the sum of those sizes
    LinkedFunctionVec functions; // if the guest counts
} Run;

typedef struct Exchange {
    Guest *guest;
    Arena *scratch; // lasts for the exchange
    Arena *results;
    VEC(GuestStep) steps;
    VEC(Run) runs;
    size_t finished;    // runs that have been reported
    double cpu_seconds; // that all runs together may take
} Exchange;

void request_begin(Exchange *exchange);
// Plans the job's inputs from `first` to before `end`, or sets its problem.
void request_add_job(Exchange *exchange, Job *job, size_t first, size_t end);
// Whether another job should wait for the next exchange.
bool request_is_full(const Exchange *exchange);
void request_finish(Exchange *exchange);

// Has the guest carry out the request, and gives each finished run's job its observation. Returns
// WAKE_IDLE if all went well, or else the guest's last word, which may be nonsense.
int reply_collect(Exchange *exchange);

static inline uint64_t object_slot_address(size_t slot) {
    return GUEST_OBJECTS + slot * GUEST_OBJECT_STRIDE;
}

#endif
