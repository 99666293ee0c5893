// What `check` has found out about one program, and how it says so.
#ifndef HARNESS_CHECK_RESULT_H
#define HARNESS_CHECK_RESULT_H

#include "harness/attribution.h"
#include "harness/cli/compilers.h"
#include "results/db/campaigns.h"

#include <jansson.h>

// The file under one toolchain.
typedef struct Checked {
    const Program *program;
    const Toolchain *toolchain;
    Verdict verdict;
} Checked;

typedef struct Check {
    Invocation *call;
    OracleOptions oracle;
    CompilerArgVec compilers;
    ProgramFile file;
    Checked *all;          // one for each compiler
    size_t tested_count;   // all but the base
    const Checked *base;   // NULL without --against
    Campaign campaign;     // with --db, once it is there; a folder's tests share it
    Arena *campaign_arena; // outlives each test of a folder, unlike the call's
} Check;

// With their attributions, if there is a base.
AttributedVec checked_findings(const Check *check, const Checked *one);
// With several compilers, the one that matters most speaks for all.
size_t check_gravest(const Check *check);

void check_print(const Check *check);
// The caller owns it.
json_t *check_to_json(const Check *check);
// What a test's line says after its verdict; NULL if there is no more to say.
const char *checked_detail(const Check *check, const Checked *one);

#endif
