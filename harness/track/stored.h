// A stored finding, back in the oracle's terms.
#ifndef HARNESS_TRACK_STORED_H
#define HARNESS_TRACK_STORED_H

#include "harness/cli/command.h"
#include "oracle/verdict.h"
#include "results/findings.h"

// One of a finding's examples.
typedef struct Specimen {
    Example example;
    Finding finding; // with the reduced reproducer and command, if there are any
    bool varied;     // its campaign chose the compiler's flags
} Specimen;

typedef struct Stored {
    int64_t id;
    const char *kind;
    const char *pass; // empty if none is blamed
    const char *label;
    const char *status;
    const char *title;
    const char *url, *note; // may be NULL
    int64_t hits;
    VEC(Specimen) specimens; // the best first; at least one
} Stored;

// See store.h for failures. If `example` is not 0, that is the only specimen.
Stored stored_read(Store *store, Arena *arena, int64_t id, int64_t example);
// Reads the finding that the first operand and --example name, and changes nothing.
bool stored_from_operand(Invocation *call, Stored *stored);

// With the reduced reproducer and command, if there are any. The signature is the example's own.
Finding finding_of_example(const Signature *signature, const Example *example);
// Makes `reduced`, a result of reduce_finding, the example's reduced form, with its observations
// and the code before and after the blamed pass; for store_set_reduced. Fails as compiler_open
// does.
bool example_take_reduced(Arena *arena, Example *example, const Finding *reduced, Error *error);

// With the program and command from before reduction. It must be one that can be judged.
Specimen specimen_as_found(const Specimen *specimen);

// Fails with ERROR_UNSUPPORTED if judging its program again would not tell whether it still fails.
bool specimen_can_be_judged(const Specimen *specimen, Error *error);

#endif
