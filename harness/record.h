// What goes into the database beside the counts: findings, compiler builds and tool versions.
#ifndef HARNESS_RECORD_H
#define HARNESS_RECORD_H

#include "harness/attribution.h"
#include "harness/cli/compilers.h"
#include "results/db/campaigns.h"
#include "results/db/findings.h"

// The caller fills in the example's campaign, program and origin.
Hit hit_of_finding(Arena *arena, const Finding *finding, const CompilerArg *arg);
// A fixed finding is the base's, and is filed under its label. `base` and `base_used`, which has
// this program's switches, are NULL without one.
Hit hit_of_attributed(Arena *arena, Attributed found, const CompilerArg *tested,
                      const CompilerArg *base, const Toolchain *base_used);

// What the qemu that runs the platform says to --version. Fails with ERROR_ENVIRONMENT.
const char *qemu_version(Arena *arena, const Platform *platform, Error *error);

// When a revision was committed, in Unix time, if it is a hash that git knows in the current
// folder. Otherwise 0. Accepts NULL.
int64_t commit_time(Arena *arena, const char *revision);

typedef struct ToolVersion {
    const char *name;
    const char *version;
} ToolVersion;

// All that a result depends on, apart from the program.
typedef struct Versions {
    VEC(CompilerBuild) builds; // one for each arg
    VEC(ToolVersion) tools;
} Versions;

// Fails with ERROR_ENVIRONMENT.
bool versions_find(Arena *arena, Versions *versions, const CompilerArgVec *compilers,
                   const OracleOptions *oracle, Error *error);
bool versions_add_tool(Arena *arena, Versions *versions, const char *program, Error *error);
// Sets each arg's `build`. Says whether any of them is new to the campaign.
bool versions_record(Store *store, const Versions *versions, int64_t campaign,
                     CompilerArgVec *compilers);

#endif
