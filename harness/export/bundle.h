// The folder that `export` writes for one finding.
#ifndef HARNESS_EXPORT_BUNDLE_H
#define HARNESS_EXPORT_BUNDLE_H

#include "harness/replay/stored.h"
#include "oracle/oracle.h"
#include "results/db/tracking.h"
#include "results/report/table.h"

#define SCRIPT_NAME "reproduce.sh"
#define REPORT_NAME "report.md"

typedef struct BundleFile {
    const char *name;
    const char *purpose;
    const char *text;
    size_t size;
} BundleFile;

typedef struct ExportBundle {
    Arena *arena;
    OracleOptions oracle;
    // From the database.
    const char *database; // its absolute path
    StoredFinding stored;
    Table tools;
    Bounds bounds;

    Finding finding;               // as the oracle describes it now, if it still fails
    const Toolchain *compiler;     // NULL if it cannot be opened
    const char *doubt;             // why the failure was not seen again, or NULL
    const char *shown;             // the file that the report quotes
    const char *commands;          // what the script runs, as a person would type it
    const char *why_replay;        // why the script needs loopfuzz, or NULL
    ArchSet target;                // the one that the commands are for; none with `why_replay`
    const char *output_difference; // from a correct build's output to that of the commands, or NULL
    Snapshots snapshots;
    const char *pass_command; // runs the blamed pass alone, or NULL
    VEC(BundleFile) files;
} ExportBundle;

// Replaces a file of the same name.
void bundle_add(ExportBundle *bundle, const char *name, const char *purpose, const char *text);
void bundle_add_bytes(ExportBundle *bundle, const char *purpose, NamedFile file);
// NULL if there is none.
const BundleFile *bundle_find(const ExportBundle *bundle, const char *name);
// Into a scratch folder. Fails with ERROR_ENVIRONMENT.
bool bundle_write(const ExportBundle *bundle, const char *folder, Error *error);

// The script and all that it reads. One that needs no loopfuzz is run once, to see that it
// reproduces the failure. Fails with ERROR_ENVIRONMENT.
bool bundle_add_script(ExportBundle *bundle, Error *error);
// The files of the snapshots and, for LLVM, a lit test.
void bundle_add_pass_test(ExportBundle *bundle);
// It lists the other files, so it comes last.
void bundle_add_report(ExportBundle *bundle);

#endif
