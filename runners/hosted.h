// Whole programs, with a `main` and the C library. Each runs in an empty folder of its own, with no
// arguments and no input.
#ifndef RUNNERS_HOSTED_H
#define RUNNERS_HOSTED_H

#include "runners/executor.h"
#include "runners/platform/arch.h"
#include "runners/process.h"

// Links an ELF object statically with libc and libm, and appends the result to `executable`. Fails
// with ERROR_INPUT, quoting the linker, or with ERROR_ENVIRONMENT.
bool hosted_link(Arena *arena, Arch arch, const StrBuf *object, StrBuf *executable, Error *error);
// The same with more words for clang, which end with NULL. The object's name is program.o.
bool hosted_link_with(Arena *arena, Arch arch, const char *const *flags, const StrBuf *object,
                      StrBuf *executable, Error *error);

// Runs it under qemu or natively, as the options say. Fails with ERROR_ENVIRONMENT.
bool hosted_run(Arena *arena, Arch arch, const ExecutorOptions *options, const StrBuf *executable,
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
