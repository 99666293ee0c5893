// The size of a lease follows the speed of the work. It changes neither a program nor its verdict.
#include "harness/campaign/work/scheduler.h"

#include "harness/campaign/totals/discards.h"
#include "harness/campaign/work/process_tree.h"
#include "harness/campaign/work/worker.h"
#include "runners/process/process.h"
#include "runners/process/scratch.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum {
    POLL_MILLISECONDS = 100,
    LARGEST_BUILTIN_LEASE = 32,
    FIRST_EXTERNAL_LEASE = 16,
    // The failures of one lease share the process that builds their baselines.
    LARGEST_IR_LEASE = 512,
    // With no success between them, this many failures are the machine's fault, not a program's.
    MOST_ERRORS_IN_A_ROW = 4,
    MOST_LOSSES_IN_A_ROW = 8,
};

static const double LEASE_SECONDS = 4;
static const double BLOCK_SECONDS = 30; // starting a compiler costs as much as ten programs do
static const double COMMIT_SECONDS = 1;
static const double OVERTIME_SECONDS = 2; // for leases that are out when the time is up
// A lease is overdue once it has taken three times what its size led us to expect, and so long.
static const double OVERDUE_SECONDS = 5, FIRST_OVERDUE_SECONDS = 15;
// A reduction searches so long, and at most so long beyond the campaign's time. Then it has a while
// to confirm its result.
static const double SEARCH_SECONDS = 60, SEARCH_OVERTIME_SECONDS = 3, CONFIRM_SECONDS = 12;

typedef struct Scheduler {
    const Plan *plan;
    Checkpoint *checkpoint;
    Backlog backlog;
    Worker *workers;
    struct pollfd *sockets;
    unsigned largest_lease;
    double lease_seconds;
    double reducing_seconds;
    size_t next_to_reduce;      // in the checkpoint's list
    double lease_size;          // grows to twice the largest lease that has come back
    double seconds_per_program; // in the last lease
    int64_t unfinished;         // programs whose lease was cut off
    int64_t overdue;            // of those
    unsigned errors_in_a_row;
    unsigned losses_in_a_row;
} Scheduler;

static double time_left(const Scheduler *scheduler) {
    return scheduler->plan->seconds - checkpoint_elapsed(scheduler->checkpoint);
}

static int64_t programs_in(const Lease *lease) {
    return lease->range.beyond - lease->range.first;
}

// Leases shrink toward the end, so that the workers finish together.
static int64_t next_lease_size(const Scheduler *scheduler) {
    // Against the clock, one program shows the speed: a compiler that hangs on each of a dozen
    // would use up the time before any was reported.
    if (isfinite(scheduler->plan->seconds) && scheduler->seconds_per_program == 0)
        return 1;
    double size = fmin(scheduler->lease_size, ceil((double)backlog_size(&scheduler->backlog) /
                                                   (double)scheduler->plan->jobs));
    if (scheduler->seconds_per_program > 0)
        size =
            fmin(size, fmin(scheduler->lease_seconds, time_left(scheduler) + OVERTIME_SECONDS / 4) /
                           scheduler->seconds_per_program);
    return (int64_t)fmax(size, 1);
}

static size_t reducer_count(const Scheduler *scheduler) {
    size_t count = 0;
    for (size_t i = 0; i < scheduler->plan->jobs; i++)
        count += scheduler->workers[i].reducing != 0;
    return count;
}

static bool is_being_reduced(const Scheduler *scheduler, int64_t finding) {
    for (size_t i = 0; i < scheduler->plan->jobs; i++)
        if (scheduler->workers[i].reducing == finding)
            return true;
    return false;
}

// While there are programs to try, they keep half of the workers and half of the time.
static bool may_reduce(const Scheduler *scheduler) {
    const Checkpoint *checkpoint = scheduler->checkpoint;
    size_t jobs = scheduler->plan->jobs;
    if (!scheduler->plan->reduces || scheduler->next_to_reduce == checkpoint->to_reduce.count ||
        is_being_reduced(scheduler, checkpoint->to_reduce.items[scheduler->next_to_reduce]))
        return false;
    if (time_left(scheduler) <= 0 || !backlog_size(&scheduler->backlog))
        return time_left(scheduler) > -SEARCH_OVERTIME_SECONDS;
    return 2 * reducer_count(scheduler) < jobs &&
           2 * scheduler->reducing_seconds <=
               (double)jobs * (wall_clock() - checkpoint->started_at);
}

static bool start_reduction(Scheduler *scheduler, Worker *worker, Error *error) {
    Checkpoint *checkpoint = scheduler->checkpoint;
    Arena arena = {0};
    Reduction reduction;
    bool ok = reduction_load(&reduction, &arena, checkpoint->store,
                             checkpoint->to_reduce.items[scheduler->next_to_reduce++], error);
    if (ok && reduction.finding) {
        if (worker->pid)
            worker_stop(worker);
        reduction.deadline =
            wall_clock() + fmin(SEARCH_SECONDS, time_left(scheduler) + SEARCH_OVERTIME_SECONDS);
        ok = worker_start_reduction(worker, scheduler->plan, &reduction, error);
        worker->leased_at = wall_clock();
        worker->cut_off_at = reduction.deadline + CONFIRM_SECONDS;
    }
    arena_free(&arena);
    return ok;
}

// What is outside our IR has no count of instructions.
static void announce_reduced(Checkpoint *checkpoint, int64_t finding) {
    const Hit *hit = &VEC_LAST(&checkpoint->pending.reduced);
    int64_t instructions = hit->example.reduced_instructions;
    int64_t size = instructions ? instructions : (int64_t)strlen(hit->example.reduced_source);
    progress_say(&checkpoint->progress, "finding %" PRId64 " is reduced to %" PRId64 " %s%s%s",
                 finding, size, instructions ? "instruction" : "byte", plural_s(size),
                 hit->reduction_was_stopped ? "; out of time, so this is the best so far" : "");
}

// `error` holds the worker's own, for REPLY_ERROR.
static void end_reduction(Scheduler *scheduler, Worker *worker, WorkerReply reply,
                          const Error *error) {
    Checkpoint *checkpoint = scheduler->checkpoint;
    if (reply == REPLY_TALLY)
        announce_reduced(checkpoint, worker->reducing);
    else if (stop_requested_at() == 0)
        progress_say(&checkpoint->progress, "finding %" PRId64 " is not reduced: %s",
                     worker->reducing,
                     reply == REPLY_ERROR   ? error->message
                     : reply == REPLY_DEATH ? "the worker died"
                                            : "out of time");
    scheduler->reducing_seconds += wall_clock() - worker->leased_at;
    worker_stop(worker);
}

static bool hand_out_reductions(Scheduler *scheduler, Error *error) {
    for (size_t i = 0; i < scheduler->plan->jobs; i++)
        while (!scheduler->workers[i].busy && may_reduce(scheduler))
            if (!start_reduction(scheduler, &scheduler->workers[i], error))
                return false;
    return true;
}

static bool hand_out_leases(Scheduler *scheduler, Error *error) {
    for (size_t i = 0; i < scheduler->plan->jobs && time_left(scheduler) > 0; i++) {
        Worker *worker = &scheduler->workers[i];
        Lease lease;
        if (worker->busy || !backlog_take(&scheduler->backlog, next_lease_size(scheduler), &lease))
            continue;
        if (!worker->pid && !worker_start(worker, scheduler->plan, error))
            return false;
        worker->leased_at = wall_clock();
        double expected = (double)programs_in(&lease) * scheduler->seconds_per_program;
        worker->overdue_at = worker->leased_at + (expected > 0 ? fmax(OVERDUE_SECONDS, 3 * expected)
                                                               : FIRST_OVERDUE_SECONDS);
        // A lease that is cut off loses its hits, so a search leaves half of the spare time.
        lease.search_until = worker->leased_at + (time_left(scheduler) + expected) / 2;
        worker_assign(worker, lease);
    }
    return true;
}

static void note_success(Scheduler *scheduler, const Worker *worker) {
    double size = (double)programs_in(&worker->lease);
    scheduler->seconds_per_program = (wall_clock() - worker->leased_at) / size;
    scheduler->lease_size = fmin(fmax(scheduler->lease_size, 2 * size), scheduler->largest_lease);
    scheduler->errors_in_a_row = scheduler->losses_in_a_row = 0;
}

// The program brings down a worker even with the compiler isolated, so the bug is loopfuzz's own.
static bool give_up(Scheduler *scheduler, Lease lease, const char *cause, Error *error) {
    Tally *pending = &scheduler->checkpoint->pending;
    int64_t number = plan_program_number(scheduler->plan, lease.range.first);
    if (++scheduler->losses_in_a_row == MOST_LOSSES_IN_A_ROW)
        return error_set(error, ERROR_ENVIRONMENT,
                         "workers fail on every program; last on %" PRId64 ", with %s", number,
                         cause);
    progress_say(&scheduler->checkpoint->progress,
                 "warning: program %" PRId64 " is discarded: loopfuzz itself fails on it, with %s",
                 number, cause);
    pending->totals.discarded++;
    count_discard(pending, (Discard){.reason = REASON_OWN_FAILURE,
                                     .compiler = "",
                                     .program = number,
                                     .origin = plan_origin(scheduler->plan, pending->arena, number),
                                     .message = cause});
    VEC_PUSH(pending->arena, &pending->covered, lease.range);
    return true;
}

static bool ended_from_outside(int status) {
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

// `error` holds the worker's own, for REPLY_ERROR.
static bool replace(Scheduler *scheduler, Worker *worker, WorkerReply reply, Error *error) {
    Lease lease = worker->lease;
    bool busy = worker->busy;
    int status = worker_stop(worker);
    if (!busy || stop_requested_at() != 0)
        return true;
    if (reply == REPLY_ERROR && ++scheduler->errors_in_a_row >= MOST_ERRORS_IN_A_ROW)
        return false;
    if (backlog_return(&scheduler->backlog, lease, !ended_from_outside(status)))
        return true;
    const char *cause = !WIFSIGNALED(status)          ? "an early exit"
                        : WTERMSIG(status) == SIGPROF ? "a hang"
                                                      : signal_name(WTERMSIG(status));
    return reply != REPLY_ERROR && give_up(scheduler, lease, cause, error);
}

static bool is_worker(const Scheduler *scheduler, pid_t pid) {
    for (size_t i = 0; i < scheduler->plan->jobs; i++)
        if (scheduler->workers[i].pid == pid)
            return true;
    return false;
}

static bool collect(Scheduler *scheduler, Error *error) {
    size_t jobs = scheduler->plan->jobs;
    for (size_t i = 0; i < jobs; i++) {
        const Worker *worker = &scheduler->workers[i];
        scheduler->sockets[i] = (struct pollfd){worker->pid ? worker->socket : -1, POLLIN, 0};
    }
    poll(scheduler->sockets, jobs, POLL_MILLISECONDS);
    pid_t ended;
    while ((ended = process_tree_ended_child()) && !is_worker(scheduler, ended))
        waitpid(ended, NULL, 0);
    for (size_t i = 0; i < jobs; i++) {
        Worker *worker = &scheduler->workers[i];
        if (!worker->pid || (!scheduler->sockets[i].revents && worker->pid != ended))
            continue;
        WorkerReply reply = worker_receive(worker, &scheduler->checkpoint->pending, error);
        if (reply != REPLY_NOT_YET && worker->reducing)
            end_reduction(scheduler, worker, reply, error);
        else if (reply == REPLY_TALLY)
            note_success(scheduler, worker);
        else if (reply != REPLY_NOT_YET && !replace(scheduler, worker, reply, error))
            return false;
    }
    return true;
}

static int64_t programs_out(const Scheduler *scheduler) {
    int64_t count = 0;
    for (size_t i = 0; i < scheduler->plan->jobs; i++) {
        const Worker *worker = &scheduler->workers[i];
        count += worker->busy ? programs_in(&worker->lease) : 0;
    }
    return count;
}

static void show_pace(const Scheduler *scheduler) {
    Checkpoint *checkpoint = scheduler->checkpoint;
    Totals now = checkpoint->campaign.totals;
    totals_add(&now, &checkpoint->pending.totals);
    double spent = wall_clock() - checkpoint->started_at;
    int64_t judged = now.programs - checkpoint->earlier.programs;
    int64_t handled = judged + now.discarded - checkpoint->earlier.discarded;
    Pace pace = {.elapsed = spent,
                 .remaining = time_left(scheduler),
                 .rate = (double)judged / spent,
                 .programs = now.programs,
                 .discarded = now.discarded,
                 .findings = (int64_t)checkpoint->announced.count,
                 .reducing = reducer_count(scheduler)};
    if (scheduler->plan->positions != INT64_MAX && handled) {
        double to_do = (double)(backlog_size(&scheduler->backlog) + programs_out(scheduler));
        pace.remaining = fmin(pace.remaining, to_do * spent / (double)handled);
    }
    progress_show(&checkpoint->progress, &pace);
}

// Toward the end, findings are committed at once, so that they can still be reduced.
static bool commit_if_due(const Scheduler *scheduler, Error *error) {
    Checkpoint *checkpoint = scheduler->checkpoint;
    const Tally *pending = &checkpoint->pending;
    bool last =
        pending->hits.count && (time_left(scheduler) <= 0 || !backlog_size(&scheduler->backlog));
    bool due =
        last || pending->reduced.count ||
        (pending->covered.count && wall_clock() - checkpoint->committed_at >= COMMIT_SECONDS);
    return !due || checkpoint_commit(checkpoint, "running", error);
}

static void cut_off(Scheduler *scheduler, Worker *worker) {
    int64_t programs = worker->busy && !worker->reducing ? programs_in(&worker->lease) : 0;
    scheduler->unfinished += programs;
    scheduler->overdue += wall_clock() > worker->overdue_at ? programs : 0;
    worker_stop(worker);
}

static void count_unfinished(const Scheduler *scheduler) {
    Tally *pending = &scheduler->checkpoint->pending;
    if (!scheduler->unfinished)
        return;
    tally_count(pending, (Counter){SECTION_UNFINISHED, "programs", "", scheduler->unfinished});
    tally_count(pending, (Counter){SECTION_UNFINISHED, "overdue", "", scheduler->overdue});
}

static void cut_off_stragglers(Scheduler *scheduler) {
    for (size_t i = 0; i < scheduler->plan->jobs; i++) {
        Worker *worker = &scheduler->workers[i];
        if (worker->reducing && wall_clock() > worker->cut_off_at)
            end_reduction(scheduler, worker, REPLY_NOT_YET, &(Error){0});
        else if (worker->busy && !worker->reducing && time_left(scheduler) <= -OVERTIME_SECONDS)
            cut_off(scheduler, worker);
    }
}

static bool work(Scheduler *scheduler, Error *error) {
    while (stop_requested_at() == 0) {
        cut_off_stragglers(scheduler);
        if (!commit_if_due(scheduler, error) || !hand_out_reductions(scheduler, error) ||
            !hand_out_leases(scheduler, error))
            return false;
        if (!programs_out(scheduler) && !reducer_count(scheduler))
            break;
        show_pace(scheduler);
        if (!collect(scheduler, error))
            return false;
    }
    return true;
}

static bool tests_only_ir(const Plan *plan) {
    for (size_t i = 0; i < plan->compilers.count; i++)
        if (!plan->compilers.items[i].toolchain->only_ir)
            return false;
    return plan->source.generator == GENERATOR_LOOPS && !plan->costs;
}

static void size_leases(Scheduler *scheduler) {
    const Plan *plan = scheduler->plan;
    bool external = plan_in_process_count(plan) < plan->compilers.count;
    bool in_blocks = external && !source_is_csmith(&plan->source);
    scheduler->largest_lease = !external             ? LARGEST_BUILTIN_LEASE
                               : tests_only_ir(plan) ? LARGEST_IR_LEASE
                                                     : BLOCK_SIZE;
    scheduler->lease_seconds = in_blocks ? BLOCK_SECONDS : LEASE_SECONDS;
    scheduler->lease_size = in_blocks                         ? FIRST_EXTERNAL_LEASE
                            : source_is_csmith(&plan->source) ? 1
                                                              : 4;
    scheduler->backlog.block = plan->variations ? BLOCK_SIZE : 0;
}

bool schedule(const Plan *plan, const RangeVec *done, Checkpoint *checkpoint, Error *error) {
    Arena arena = {0};
    Scheduler scheduler = {
        .plan = plan,
        .checkpoint = checkpoint,
        .backlog = backlog_new(&arena, done, plan->positions),
        .workers = NEW_ARRAY(&arena, Worker, plan->jobs),
        .sockets = NEW_ARRAY(&arena, struct pollfd, plan->jobs),
    };
    size_leases(&scheduler);
    scratch_remove_abandoned();
    bool ok = work(&scheduler, error);
    for (size_t i = 0; i < plan->jobs; i++)
        if (scheduler.workers[i].pid)
            cut_off(&scheduler, &scheduler.workers[i]);
    count_unfinished(&scheduler);
    process_tree_await_children();
    scratch_remove_abandoned();
    arena_free(&arena);

    Error ignored;
    const char *state = !ok ? "failed" : stop_requested_at() != 0 ? "interrupted" : "finished";
    ok &= checkpoint_commit(checkpoint, state, ok ? error : &ignored);
    progress_clear(&checkpoint->progress);
    return ok;
}
