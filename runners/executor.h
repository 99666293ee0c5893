// Running machine code: one long-lived qemu for one target, with a small freestanding runtime
// that survives traps and endless loops.
#ifndef RUNNERS_EXECUTOR_H
#define RUNNERS_EXECUTOR_H

#include "ir/case/observation.h"
#include "ir/object/object.h"

typedef struct ExecutorOptions {
    const char *qemu_dir; // NULL: search PATH
    const char *qemu_cpu; // NULL: the pinned default
    bool native;          // no qemu: the host runs the runtime itself
} ExecutorOptions;

typedef struct Executor Executor;

// Fails with ERROR_ENVIRONMENT, naming the package if qemu is missing.
Executor *executor_start(Arch arch, const ExecutorOptions *options, Error *error);
// Ends qemu and waits for it. Accepts NULL.
void executor_stop(Executor *executor);
bool executor_can_run_natively(Arch arch);

// One build of one case, and the inputs to run on it.
typedef struct Job {
    const Module *module; // gives the signatures and the visible globals
    const Object *code;
    const Object *models; // may be NULL
    const Input *inputs;
    size_t input_count;
    unsigned cpu_milliseconds; // for each input; a run that needs more is out of fuel
    // The result: one for each input. After a run that is out of fuel the job's other inputs are
    // not run, and theirs are NULL.
    Observation **observations;
} Job;

// Links, loads and runs the jobs in one exchange; observations live in `arena`. Code that wrecks
// the runtime counts as a trap, and qemu is replaced. Fails with ERROR_ENVIRONMENT.
bool executor_run(Executor *executor, Arena *arena, Job *jobs, size_t count, Error *error);

#endif
