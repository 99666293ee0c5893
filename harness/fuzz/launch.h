// The parent's side of `fuzz`: it is an ordinary campaign whose workers turn into the fuzzer.
#ifndef HARNESS_FUZZ_LAUNCH_H
#define HARNESS_FUZZ_LAUNCH_H

#include "harness/campaign/plan.h"
#include "harness/fuzz/folders.h"

#define FUZZER_NAME "loopfuzz-fuzzer"

// The fuzzer's command line. Its standard input is the worker's socket.
enum {
    ARGUMENT_OPTIONS = 1, // as options_to_store writes them
    ARGUMENT_BUILD,       // the compiler's id in the database
    ARGUMENT_CORPUS,
    ARGUMENT_SCRATCH,
    ARGUMENT_COUNT,
};

// Finds the fuzzer, checks that it starts, and has the plan's workers execute it. `folders` must
// last as long as the plan. Fails with ERROR_ENVIRONMENT.
bool fuzzer_enlist(Invocation *call, Plan *plan, const FuzzFolders *folders);

#endif
