// A stored finding, back in the oracle's terms.
#ifndef HARNESS_REPLAY_STORED_H
#define HARNESS_REPLAY_STORED_H

#include "harness/cli/command.h"
#include "oracle/verdict.h"
#include "results/db/findings.h"

// One of a finding's examples.
typedef struct StoredExample {
    Example example;
    Finding finding; // with the reduced reproducer and command, if there are any
    bool varied;     // its campaign chose the compiler's flags
} StoredExample;

typedef struct StoredFinding {
    int64_t id;
    const char *kind;
    const char *pass; // empty if none is blamed
    const char *label;
    const char *status;
    const char *title;
    const char *url, *note; // may be NULL
    int64_t hits;
    VEC(StoredExample) examples; // the best first; at least one
} StoredFinding;

// See store.h for failures. If `example` is not 0, that is the only one.
StoredFinding stored_read(Store *store, Arena *arena, int64_t id, int64_t example);
// Reads the finding that the first operand and --example name, and changes nothing.
bool stored_from_operand(Invocation *call, StoredFinding *stored);

// With the reduced reproducer and command, if there are any. The signature is the example's own.
Finding finding_of_example(const Signature *signature, const Example *example);
// Makes `reduced`, a result of reduce_finding, the example's reduced form, with its observations
// and the code before and after the blamed pass; for store_set_reduced. Fails as toolchain_open
// does.
bool example_take_reduced(Arena *arena, Example *example, const Finding *reduced, Error *error);

// With the program and command from before reduction. It must be one that can be judged.
StoredExample example_as_found(const StoredExample *kept);

// Fails with ERROR_UNSUPPORTED if judging its program again would not tell whether it still fails.
bool example_can_be_judged(const StoredExample *kept, Error *error);

#endif
