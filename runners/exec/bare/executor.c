// Dividing jobs into exchanges, and deciding whose fault it is when the guest is lost.
#include "runners/exec/bare/exchange.h"

#include <stdlib.h>

enum {
    // Code addresses are never reused, since qemu is slow to forget translations. Instead it is
    // replaced after this much code, which also bounds its memory.
    TEXT_BYTES_PER_PROCESS = 2 << 20,
    OUTSIDE_LOSS_LIMIT = 5, // in a row, with no run finished in between
};

struct Executor {
    Arena arena, scratch;
    Guest guest;
    bool fresh; // the process has run nothing yet
};

// How far executor_run has come.
typedef struct Cursor {
    Job *job, *end;
    size_t input;
    bool suspect; // the next run must go alone
    unsigned outside_losses;
} Cursor;

Executor *executor_start(const Platform *platform, bool counting, Error *error) {
    Executor *executor = calloc(1, sizeof *executor);
    if (!executor)
        abort();
    executor->fresh = true;
    if (guest_open(&executor->arena, &executor->guest, platform, counting, error) &&
        guest_start(&executor->guest, error))
        return executor;
    executor_stop(executor);
    return NULL;
}

void executor_stop(Executor *executor) {
    if (!executor)
        return;
    guest_close(&executor->guest);
    arena_free(&executor->arena);
    arena_free(&executor->scratch);
    free(executor);
}

bool executor_serves(const Executor *executor, const Platform *platform, bool counting) {
    return platform_equals(executor->guest.platform, platform) &&
           counting == (executor->guest.plugin != NULL);
}

static bool ensure_process(Executor *executor, Error *error) {
    Guest *guest = &executor->guest;
    if (guest->process.pid && guest->text.used > TEXT_BYTES_PER_PROCESS)
        guest_stop(&executor->scratch, guest, &(const char *){NULL});
    if (guest->process.pid)
        return true;
    executor->fresh = true;
    return guest_start(guest, error);
}

static bool is_settled(const Job *job, size_t input) {
    if (job->problem || input == job->input_count)
        return true;
    const Observation *previous = input ? job->observations[input - 1] : NULL;
    return input && (!previous || previous->ending == ENDED_OUT_OF_FUEL);
}

static void plan(Exchange *exchange, Cursor *cursor) {
    request_begin(exchange);
    while (cursor->job < cursor->end && !request_is_full(exchange) &&
           exchange->guest->text.used <= TEXT_BYTES_PER_PROCESS) {
        Job *job = cursor->job;
        bool settled = is_settled(job, cursor->input);
        if (!settled && cursor->suspect) {
            request_add_job(exchange, job, cursor->input, cursor->input + 1);
            cursor->input++;
            cursor->suspect = false;
            break;
        }
        if (!settled)
            request_add_job(exchange, job, cursor->input, job->input_count);
        cursor->job++;
        cursor->input = 0;
    }
    request_finish(exchange);
}

static void record_wreck(const Run *run, bool spinning) {
    Observation *seen = run->observation;
    *seen = (Observation){.ending = spinning ? ENDED_OUT_OF_FUEL : ENDED_TRAP,
                          .detail = "it wrecked the runtime",
                          .output = ""};
    run->job->observations[run->input] = seen;
}

// A run is blamed for the loss only if the process ran nothing else; if need be it is tried so.
static bool recover(Executor *executor, const Exchange *exchange, int wake, Cursor *cursor,
                    Error *error) {
    const char *reason;
    Loss loss = guest_stop(exchange->scratch, &executor->guest, &reason);
    if (wake != WAKE_DEAD)
        loss = wake == WAKE_ASLEEP ? LOSS_OUTSIDE : LOSS_WRECKED;
    if (exchange->finished == exchange->runs.count)
        return true;
    const Run *run = &exchange->runs.items[exchange->finished];
    cursor->job = run->job;
    cursor->input = run->input;
    cursor->suspect = !executor->fresh || exchange->runs.count > 1;
    if (cursor->suspect)
        return true;
    if (loss == LOSS_OUTSIDE)
        return ++cursor->outside_losses < OUTSIDE_LOSS_LIMIT ||
               error_set(error, ERROR_ENVIRONMENT, "%s is killed or stopped again and again (%s)",
                         executor->guest.command.items[0], reason);
    if (loss == LOSS_FAILED)
        run->job->problem = arena_printf(exchange->results, "qemu failed: %s", reason);
    else
        record_wreck(run, wake == WAKE_SPINNING);
    cursor->input++;
    cursor->outside_losses = 0;
    return true;
}

static bool run_exchange(Executor *executor, Arena *arena, Cursor *cursor, Error *error) {
    arena_reset(&executor->scratch);
    if (!ensure_process(executor, error))
        return false;
    Exchange exchange = {
        .guest = &executor->guest, .scratch = &executor->scratch, .results = arena};
    plan(&exchange, cursor);
    if (!exchange.runs.count)
        return true;
    int wake = reply_collect(&exchange);
    if (exchange.finished)
        cursor->outside_losses = 0;
    bool ok = wake == WAKE_IDLE || recover(executor, &exchange, wake, cursor, error);
    executor->fresh = false;
    return ok;
}

bool executor_run(Executor *executor, Arena *arena, Job *jobs, size_t count, Error *error) {
    if (!count)
        return true;
    for (Job *job = jobs; job < jobs + count; job++) {
        job->observations = NEW_ARRAY(arena, Observation *, job->input_count);
        job->counts =
            executor->guest.plugin ? NEW_ARRAY(arena, ExecutionCounts, job->input_count) : NULL;
        job->problem = NULL;
        job->is_unlinkable = false;
    }
    for (Cursor cursor = {.job = jobs, .end = jobs + count}; cursor.job < cursor.end;)
        if (!run_exchange(executor, arena, &cursor, error))
            return false;
    for (Job *job = jobs; job < jobs + count; job++)
        if (job->problem)
            job->observations = NEW_ARRAY(arena, Observation *, job->input_count);
    return true;
}
