// Counting the instructions of a whole program that is linked with the C library. The library's own
// are left out.
#ifndef RUNNERS_EXEC_HOSTED_COUNT_H
#define RUNNERS_EXEC_HOSTED_COUNT_H

#include "runners/exec/counts.h"
#include "runners/exec/hosted/hosted.h"
#include "runners/platform/platform.h"

// As hosted_link, with the program's code, constants and stack where the plugin looks for them.
bool hosted_link_counted(Arena *arena, const Platform *platform, const StrBuf *object,
                         const StringVec *libraries, StrBuf *executable, Error *error);

// As hosted_run, for such an executable. The counts gets records only if the program exits. Fails
// with ERROR_UNSUPPORTED if it may start a thread or a process, or with ERROR_ENVIRONMENT.
bool hosted_run_counted(Arena *arena, const Platform *platform, const HostedProgram *program,
                        unsigned cpu_seconds, HostedResult *result, ExecutionCounts *counts,
                        Error *error);

#endif
