// Looking for undefined behaviour in a whole program with clang's sanitizers.
#ifndef RUNNERS_EXEC_HOSTED_SANITIZE_H
#define RUNNERS_EXEC_HOSTED_SANITIZE_H

#include "runners/process/process.h"
#include "runners/toolchain/frontend.h"

typedef enum Sanitizer {
    SANITIZER_ADDRESS_UNDEFINED, // and clang's warning about unsequenced side effects
    SANITIZER_MEMORY,            // uninitialized values
    SANITIZER_TYPE,   // strict aliasing, for C only; it also objects to some valid uses of unions
    SANITIZER_POISON, // our own checks, for IR only: see ir/llvm/instrument.h
} Sanitizer;

typedef struct SanitizeRequest {
    Sanitizer sanitizer;
    const CSource *c;     // or else:
    const StrBuf *ir;     // text or bitcode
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
