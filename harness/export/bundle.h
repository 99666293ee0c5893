// The folder that `export` writes for one finding. Its files are gathered in memory, and each is
// tried before it is added: one that does not show the failure is left out, with the reason.
#ifndef HARNESS_EXPORT_BUNDLE_H
#define HARNESS_EXPORT_BUNDLE_H

#include "harness/replay/stored.h"
#include "oracle/oracle.h"
#include "results/db/tracking.h"
#include "runners/toolchain/reproducer.h"

#define SCRIPT_NAME "reproduce.sh"
#define REPORT_NAME "report.md"
#define MAIN_NAME "main.c"

typedef struct BundleFile {
    const char *name;
    const char *purpose;
    const char *text;
    size_t size;
} BundleFile;

typedef struct Omission {
    const char *name;
    const char *reason;
} Omission;

// Another build of the same program.
typedef struct OtherBuild {
    const char *result; // a sentence up to its last words, such as "It passes with"
    const char *build;  // flags or commands
} OtherBuild;

// How the report shows the failure.
typedef struct Demonstration {
    StringVec sources;    // the files that the compiler gets
    const char *commands; // as a person would type them
    const char *expected; // a sentence; NULL if the oracle's observations must serve
    const char *actual;   // what the commands printed, or how they ended
    bool is_diff;         // `actual` goes from a correct build's output to theirs
    VEC(OtherBuild) evidence;
} Demonstration;

// The blamed pass at work by itself.
typedef struct PassRunAlone {
    const char *command; // NULL if there is none
    Snapshots code;
    const char *log;      // what it prints as it breaks down; otherwise NULL
    const Finding *wrong; // the oracle's judgement of this very code; may be NULL
} PassRunAlone;

typedef struct ExportBundle {
    Arena *arena;
    OracleOptions oracle;
    // From the database.
    StoredFinding stored;
    Bounds bounds;
    const char *found_with; // the versions of the tools, a line for each

    Finding finding;           // as the oracle describes it now, if it still fails
    const Toolchain *compiler; // NULL if it cannot be opened
    const Toolchain *repaired; // one that gets the reproducer right; may be NULL
    const char *doubt;         // why the failure was not seen again, or NULL
    ArchSet seen_on;           // the one target that `finding` describes; none with `doubt`
    const Program *program;    // the reproducer; NULL if it cannot be read

    // What the script settles.
    const char *why_replay;   // why it needs loopfuzz, on one line; or NULL
    const Platform *platform; // the one that the commands and the snapshots are for
    bool needs_all_flags;     // the failure does not show without those that loopfuzz adds
    ReportingGuide guide;     // zeroed if the compiler has none

    Demonstration shown;
    Snapshots snapshots;
    const char *change; // from one snapshot to the other, as a diff; may be NULL
    PassRunAlone alone;
    VEC(BundleFile) files;
    VEC(Omission) omissions;
} ExportBundle;

static inline bool is_wrong_result(FindingKind kind) {
    return kind == FINDING_MISCOMPILE || kind == FINDING_BASELINE_MISMATCH;
}

// Replaces a file of the same name.
void bundle_add(ExportBundle *bundle, const char *name, const char *purpose, const char *text);
void bundle_add_bytes(ExportBundle *bundle, const char *purpose, NamedFile file);
void bundle_omit(ExportBundle *bundle, const char *name, const char *reason);
// NULL if there is none.
const BundleFile *bundle_find(const ExportBundle *bundle, const char *name);
// A copy, for trying files that may not be kept.
ExportBundle bundle_copy(const ExportBundle *bundle);
// Runs shell commands in a scratch copy of the folder. Fails with ERROR_ENVIRONMENT.
bool bundle_run(const ExportBundle *bundle, const char *commands, ProcessResult *result,
                Error *error);

// What `diff -u` printed, without the files' names. NULL if they are the same.
const char *diff_hunks(const ProcessResult *result);

// The steps of an export, in order. Each fails only with ERROR_ENVIRONMENT.

// The script and all that it reads.
bool bundle_add_script(ExportBundle *bundle, Error *error);
// For a wrong result: one C file that aborts.
bool bundle_add_main(ExportBundle *bundle, Error *error);
// If the report is to show the script's commands, and they fall short of it, names the script.
bool bundle_try_commands(ExportBundle *bundle, Error *error);
// The shown sources without #include, where a maintainer needs that.
bool bundle_add_preprocessed(ExportBundle *bundle, Error *error);
// The snapshots, a lit test and a pair of functions for Alive2.
bool bundle_add_pass_files(ExportBundle *bundle, Error *error);
void bundle_add_report(ExportBundle *bundle);

#endif
