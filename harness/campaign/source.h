// Where a campaign's programs come from. Program N depends only on the source's options and N.
#ifndef HARNESS_CAMPAIGN_SOURCE_H
#define HARNESS_CAMPAIGN_SOURCE_H

#include "gen/generate.h"
#include "harness/cli/command.h"
#include "oracle/program.h"

// In the order of --gen's choices.
typedef enum Generator { GENERATOR_LOOPS, GENERATOR_CSMITH } Generator;

typedef struct Source {
    Generator generator;
    int64_t seed;
    const Profile *profile; // may be NULL
} Source;

// Reads --gen, --profile and --seed; without a seed it picks a fresh one. Fails with ERROR_INPUT.
bool source_open(Source *source, Invocation *call);
// For --help.
void source_list_profiles(StrBuf *out);

// A program before it is fitted to any target.
typedef struct Draft {
    const char *name; // says how to make it again
    const Case *test; // NULL for a whole program in C
    StrBuf text;
} Draft;

// Fails with ERROR_ENVIRONMENT, or with another kind if only this program cannot be had.
bool source_draft(const Source *source, Arena *arena, int64_t number, Draft *draft, Error *error);
// Fails as program_from_text does.
const Program *draft_program(Arena *arena, const Draft *draft, ArchSet targets, Error *error);

#endif
