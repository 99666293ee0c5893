// Running machine code: one long-lived qemu for one target, with a small freestanding runtime
// that survives traps and endless loops. docs/executor.md describes how.
#ifndef RUNNERS_EXECUTOR_H
#define RUNNERS_EXECUTOR_H

#include "ir/case/observation.h"
#include "runners/census.h"
#include "runners/link/unit.h"
#include "runners/platform/arch.h"

typedef struct ExecutorOptions {
    const char *qemu_dir; // NULL: search PATH
    const char *qemu_cpu; // NULL: the pinned default
    bool native;          // no qemu: the host runs the runtime itself
    bool counting;        // with the plugin, which makes runs several times slower; not `native`
} ExecutorOptions;

typedef struct Executor Executor;

// Fails with ERROR_ENVIRONMENT, naming the package if qemu is missing. An executor belongs to the
// process that started it.
Executor *executor_start(Arch arch, const ExecutorOptions *options, Error *error);
// Ends qemu and waits for it. Accepts NULL.
void executor_stop(Executor *executor);
bool executor_can_run_natively(Arch arch);
// The CPU time that the executor's processes have used so far, the running one included.
double executor_cpu_seconds(const Executor *executor);

// Adds the words that go before a program's path to run it for `arch`: none if `native`, otherwise
// qemu and its options. Fails with ERROR_ENVIRONMENT.
bool executor_launcher(Arena *arena, Arch arch, const ExecutorOptions *options, StringVec *words,
                       Error *error);

// One build of one case, and the inputs to run on it.
typedef struct Job {
    const Module *module; // gives the signatures and the visible globals
    const Object *code;
    // In place of `code`: an external compiler's object, which may hold many programs. This one's
    // symbols are the module's names with `prefix`, if set, before them.
    const Unit *unit;
    const char *prefix;
    // The code was compiled from C, where every narrow argument has a signedness: one without an
    // extension is passed as unsigned, and riscv64 sign-extends all of 32 bits.
    bool from_c;
    const Object *models; // may be NULL
    const Input *inputs;
    size_t input_count;
    unsigned cpu_milliseconds; // for each input; a run that needs more is out of fuel
    // The result: one for each input. After a run that is out of fuel the job's other inputs are
    // not run, and theirs are NULL.
    Observation **observations;
    Census *censuses; // from a counting executor: one for each input, filled if it was observed
    // Set if the job cannot be judged, and then all observations are NULL: an undefined symbol, an
    // instruction that this qemu lacks, a crash of qemu itself, a size past a limit.
    const char *problem;
} Job;

// Links, loads and runs the jobs; observations live in `arena`. Code that wrecks the runtime or
// fails to restore a callee-saved register counts as a trap. A qemu that dies is replaced and its
// work repeated. Fails with ERROR_ENVIRONMENT.
bool executor_run(Executor *executor, Arena *arena, Job *jobs, size_t count, Error *error);

#endif
