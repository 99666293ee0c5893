// Whole programs, with a `main` and the C library. Each runs in an empty folder of its own, with no
// arguments and no input.
#ifndef RUNNERS_HOSTED_H
#define RUNNERS_HOSTED_H

#include "runners/compiler.h"
#include "runners/executor.h"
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

typedef enum Sanitizer {
    SANITIZER_ADDRESS_UNDEFINED, // and clang's warning about unsequenced side effects
    SANITIZER_MEMORY,            // uninitialized values
    SANITIZER_TYPE,              // strict aliasing; it also objects to some valid uses of unions
} Sanitizer;

typedef struct SanitizeRequest {
    Sanitizer sanitizer;
    const char *source; // C
    size_t source_size;
    const char *folder; // where #include "..." looks; may be NULL
    // May be NULL. Its flags that change what the source means (-D, -I, -std, -fwrapv...) are used.
    const Compiler *compiler;
    unsigned cpu_seconds; // for the run
} SanitizeRequest;

typedef enum SanitizeVerdict {
    SANITIZE_CLEAN,
    SANITIZE_UNDEFINED,
    SANITIZE_UNKNOWN, // it could not be built, or did not end
} SanitizeVerdict;

typedef struct SanitizeResult {
    SanitizeVerdict verdict;
    const char *message; // one line, unless it is clean
    ProcessResult run;
} SanitizeResult;

// Builds the program with loopfuzz's own clang at -O0, and runs it natively. Fails with
// ERROR_ENVIRONMENT.
bool hosted_sanitize(Arena *arena, const SanitizeRequest *request, SanitizeResult *result,
                     Error *error);

#endif
