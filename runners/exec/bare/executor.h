// Running machine code: one long-lived qemu for one target, with a small freestanding runtime
// that survives traps and endless loops. docs/internals/executor.md describes how.
#ifndef RUNNERS_EXEC_BARE_EXECUTOR_H
#define RUNNERS_EXEC_BARE_EXECUTOR_H

#include "ir/case/observation.h"
#include "runners/exec/counts.h"
#include "runners/exec/link/unit.h"
#include "runners/platform/platform.h"

typedef struct Executor Executor;

// With `counting` it runs under the plugin, several times slower. Fails with ERROR_ENVIRONMENT,
// naming the package if qemu is missing. An executor belongs to the process that started it.
Executor *executor_start(const Platform *platform, bool counting, Error *error);
// Ends qemu and waits for it. Accepts NULL.
void executor_stop(Executor *executor);
// Whether it was started with these.
bool executor_serves(const Executor *executor, const Platform *platform, bool counting);

// One build of one case, and the inputs to run on it.
typedef struct Job {
    const Module *module; // gives the signatures and the visible globals
    // It may hold many programs. This one's symbols are the module's names with `prefix`, if set,
    // before them.
    const Unit *unit;
    const char *prefix;
    // The code was compiled from C, where every narrow argument has a signedness: one without an
    // extension is passed as unsigned.
    bool from_c;
    const Unit *models; // may be NULL
    const Input *inputs;
    size_t input_count;
    unsigned cpu_milliseconds; // for each input; a run that needs more is out of fuel
    // The result: one for each input. After a run that is out of fuel the job's other inputs are
    // not run, and theirs are NULL.
    Observation **observations;
    ExecutionCounts
        *counts; // from a counting executor: one for each input, filled if it was observed
    // Set if the job cannot be judged, and then all observations are NULL: an undefined symbol, an
    // instruction that this qemu lacks, a crash of qemu itself, a size past a limit.
    const char *problem;
    bool is_unlinkable; // that is the problem
} Job;

// Links, loads and runs the jobs; observations live in `arena`. Code that wrecks the runtime or
// fails to restore a callee-saved register counts as a trap. A qemu that dies is replaced and its
// work repeated. Fails with ERROR_ENVIRONMENT.
bool executor_run(Executor *executor, Arena *arena, Job *jobs, size_t count, Error *error);

#endif
