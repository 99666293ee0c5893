// Findings: hits grouped by signature, their examples, and their history. See store.h for failures.
#ifndef RESULTS_DB_FINDINGS_H
#define RESULTS_DB_FINDINGS_H

#include "results/db/store.h"
#include "support/vec.h"

// Hits with the same kind, compiler and key are one bug, named after the first of their passes.
typedef struct Signature {
    const char *kind;
    const char *compiler; // the label
    const char *pass;     // NULL if none is blamed
    const char *key;      // what tells bugs apart; may be NULL
} Signature;

enum { NO_PROGRAM = -1 };

typedef struct Example {
    int64_t id;          // set when it is read
    const char *version; // likewise: its build's
    int64_t campaign;
    int64_t build;
    int64_t program;      // its number in the campaign, or NO_PROGRAM
    int64_t instructions; // 0 if unknown
    int64_t reduced_instructions;
#define TEXT(name) const char *name;
#include "results/db/example.def"
#undef TEXT
} Example;

typedef VEC(Example) ExampleVec;

// In the key of an example that a user has split off, between its old key and its uid.
#define SPLIT_EXAMPLE_MARK " example "

// One program that fails.
typedef struct Hit {
    Signature signature;
    const char *title; // that of the pass's first hit names the finding
    int64_t joins;     // the finding that its signature belongs to, if that is new; or 0
    // What else its key is to be chosen by, or NULL. The store does not look at these.
    const char *needs;
    bool needs_are_exact;
    bool reduction_was_stopped; // by its deadline; only announced
    Example example;
} Hit;

typedef enum News { NEWS_NONE, NEWS_NEW, NEWS_REOPENED } News;

typedef struct Recorded {
    int64_t finding;
    News news;
} Recorded;

// A signature keeps this many examples for each set of targets and each attribution: reduced ones,
// then the smallest.
enum { EXAMPLES_KEPT = 3 };

// A hit reopens a fixed finding, unless its build is older than one that has been tried.
Recorded store_add_hit(Store *store, const Hit *hit);
// The finding that `id` is, or has been merged into. An unknown id is a failure.
int64_t store_resolve_finding(Store *store, int64_t id);
// The best first.
ExampleVec store_examples(Store *store, Arena *arena, int64_t finding);
// Writes the three `reduced_` fields of a stored example, and `before_pass` and `after_pass`. A
// `title` replaces that of its signature; it may be NULL.
void store_set_reduced(Store *store, const Example *example, const char *title);
// The same for the example of a known signature, which is put back if smaller ones have pushed it
// out since it was read.
void store_add_reduced(Store *store, const Hit *hit);

typedef enum ReplayOutcome {
    REPLAY_FAILS,
    REPLAY_PASSES,
    REPLAY_FLAKY,
    REPLAY_COULD_NOT_RUN,
} ReplayOutcome;

typedef struct Replay {
    int64_t finding;
    int64_t build;
    ReplayOutcome outcome;
    const char *command;
    const char *detail; // may be NULL
    bool is_comparable; // under another label, the build is of the same family and got its flags
} Replay;

// Only a build of the finding's own compiler changes its state, and only if no newer one has been
// tried. A flaky replay undoes a fix.
News store_add_replay(Store *store, const Replay *replay);

#endif
