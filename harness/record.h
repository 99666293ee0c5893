// What goes into the database beside the counts: findings, compiler builds and tool versions.
#ifndef HARNESS_RECORD_H
#define HARNESS_RECORD_H

#include "harness/attribution.h"
#include "harness/contenders.h"
#include "results/campaigns.h"
#include "results/findings.h"
#include "runners/platform/arch.h"

// The caller fills in the example's campaign, program and origin.
Hit hit_of_finding(Arena *arena, const Finding *finding, const Contender *contender);
// A fixed finding is the base's, and is filed under its label. `base` and `base_trial` are NULL
// without one.
Hit hit_of_attributed(Arena *arena, Attributed found, const Contender *tested,
                      const Contender *base, const Trial *base_trial);

// What a program says to --version, as one line. Fails with ERROR_ENVIRONMENT.
const char *tool_version(Arena *arena, const char *program, Error *error);
// The same for the qemu that these options select.
const char *qemu_version(Arena *arena, Arch arch, const ExecutorOptions *options, Error *error);

typedef struct ToolVersion {
    const char *name;
    const char *version;
} ToolVersion;

// All that a result depends on, apart from the program.
typedef struct Setting {
    VEC(Build) builds; // one for each contender
    VEC(ToolVersion) tools;
} Setting;

// Fails with ERROR_ENVIRONMENT.
bool setting_survey(Arena *arena, Setting *setting, const ContenderVec *contenders,
                    const OracleOptions *oracle, Error *error);
bool setting_add_tool(Arena *arena, Setting *setting, const char *program, Error *error);
// Sets each contender's `build`. Says whether any of them is new to the campaign.
bool setting_record(Store *store, const Setting *setting, int64_t campaign,
                    ContenderVec *contenders);

#endif
