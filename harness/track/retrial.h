// Putting a finding's reproducer through the oracle again.
#ifndef HARNESS_TRACK_RETRIAL_H
#define HARNESS_TRACK_RETRIAL_H

#include "harness/contenders.h"
#include "harness/track/stored.h"
#include "runners/platform/arch.h"

typedef struct Retrial {
    // It fails if the kind and the blamed pass are the same. With any other failure it could not
    // run; with one that does not repeat it is flaky.
    ReplayOutcome outcome;
    const char *detail; // one line
    bool fails_otherwise;
    Finding finding; // if it fails, in either way: as the oracle describes it now
} Retrial;

const char *outcome_name(ReplayOutcome outcome);

// Judges the reproducer on the finding's targets, which the compiler must have been opened for.
// Fails only with ERROR_ENVIRONMENT.
bool retry_finding(Arena *arena, const OracleOptions *options, const Finding *finding,
                   const Compiler *compiler, Retrial *retrial, Error *error);

// The command that replays the specimen with `given`, or with its own compiler if that is NULL.
// A compiler that is given without flags, or in place of one whose flags a campaign chose, gets
// the specimen's. The built-in compiler gets all but the injected faults.
const char *command_for_replay(Arena *arena, const Specimen *specimen, const Contender *given);
// Sets `*given` to what --compiler and the built-in compiler's options name, or to NULL.
bool given_contender(Invocation *call, const Contender **given);

// The reproducer in the other language, if it fails in the same way there; otherwise NULL, with
// ERROR_UNSUPPORTED or ERROR_ENVIRONMENT.
const char *translate_reproducer(Arena *arena, const OracleOptions *options, const Finding *finding,
                                 const Compiler *compiler, Error *error);

const Program *reproducer_program(Arena *arena, const Finding *finding, const Compiler *compiler,
                                  Error *error);

static inline Arch first_target(ArchSet targets) {
    return (Arch)__builtin_ctz(targets);
}

#endif
