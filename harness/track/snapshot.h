// The code just before and just after the step that a finding is blamed on.
#ifndef HARNESS_TRACK_SNAPSHOT_H
#define HARNESS_TRACK_SNAPSHOT_H

#include "oracle/oracle.h"
#include "runners/compile.h"
#include "runners/platform/arch.h"

// Exported code has this before its symbols, which keeps them apart from the C library's.
#define EXPORT_PREFIX "bug_"

typedef struct Snapshots {
    const char *before; // NULL if it cannot be had: gcc, a hang, a cost, no pass to blame
    const char *after;  // NULL also if the pass crashes
    bool is_machine;    // MIR, not IR
} Snapshots;

// `finding` is one that the oracle has just made with `compiler`, so that its transformation has
// the right number. They are for its first target. Fails only with ERROR_ENVIRONMENT.
bool take_snapshots(Arena *arena, const Finding *finding, const Compiler *compiler,
                    Snapshots *snapshots, Error *error);

// What an external compiler gets for the program: a whole one as it is, and a case as C or as IR,
// with C's calling convention. Fails with ERROR_UNSUPPORTED.
bool request_for_program(Arena *arena, const Program *program, const Compiler *compiler, Arch arch,
                         CompileRequest *request, Error *error);

#endif
