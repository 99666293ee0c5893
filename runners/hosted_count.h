// Counting the instructions of a whole program that is linked with the C library. The library's own
// are left out.
#ifndef RUNNERS_HOSTED_COUNT_H
#define RUNNERS_HOSTED_COUNT_H

#include "runners/census.h"
#include "runners/hosted.h"
#include "runners/platform/arch.h"

// As hosted_link, with the program's code, constants and stack where the plugin looks for them.
bool hosted_link_counted(Arena *arena, Arch arch, const StrBuf *object, StrBuf *executable,
                         Error *error);

// As hosted_run, for such an executable. The census gets records only if the program exits. Fails
// with ERROR_UNSUPPORTED if it may start a thread or a process, or with ERROR_ENVIRONMENT.
bool hosted_run_counted(Arena *arena, Arch arch, const ExecutorOptions *options,
                        const StrBuf *executable, unsigned cpu_seconds, ProcessResult *result,
                        Census *census, Error *error);

#endif
