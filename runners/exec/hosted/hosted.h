// Whole programs, with a `main` and the C library. Each runs in an empty folder of its own, with no
// arguments and no input.
#ifndef RUNNERS_EXEC_HOSTED_HOSTED_H
#define RUNNERS_EXEC_HOSTED_HOSTED_H

#include "runners/platform/platform.h"
#include "runners/process/process.h"

// Links an ELF object statically with libc and libm, and appends the result to `executable`. With
// `lenient`, it may name functions that nobody defines, and must not call them. Fails with
// ERROR_INPUT, quoting the linker, or with ERROR_ENVIRONMENT.
bool hosted_link(Arena *arena, const Platform *platform, const StrBuf *object, bool lenient,
                 StrBuf *executable, Error *error);
// The same with more words for clang, which end with NULL. The object's name is program.o.
bool hosted_link_with(Arena *arena, const Platform *platform, const char *const *flags,
                      const StrBuf *object, StrBuf *executable, Error *error);

// Runs it under qemu or natively, as the platform says. Fails with ERROR_ENVIRONMENT.
bool hosted_run(Arena *arena, const Platform *platform, const StrBuf *executable,
                unsigned cpu_seconds, ProcessResult *result, Error *error);
// The same through `launcher`, which ends with NULL, and with the command's environment,
// descriptors and CPU time.
bool hosted_run_with(Arena *arena, const char *const *launcher, Command command,
                     const StrBuf *executable, ProcessResult *result, Error *error);

// What the above are made of. The first adds lld, libm and a file of that name to a clang command.
bool hosted_build(Arena *arena, StringVec *words, const char *name, const StrBuf *contents,
                  StrBuf *executable, Error *error);
// Runs it after `words`, or by itself if there are none, with no limit on memory but the command's.
bool hosted_start(Arena *arena, StringVec *words, Command command, const StrBuf *executable,
                  ProcessResult *result, Error *error);

#endif
