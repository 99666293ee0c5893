// Looking for undefined behaviour in a whole program with clang's sanitizers.
#ifndef RUNNERS_EXEC_HOSTED_SANITIZE_H
#define RUNNERS_EXEC_HOSTED_SANITIZE_H

#include "runners/exec/hosted/hosted.h"
#include "runners/toolchain/frontend.h"

typedef enum Sanitizer {
    SANITIZER_ADDRESS_UNDEFINED, // and clang's warning about unsequenced side effects
    SANITIZER_MEMORY,            // uninitialized values
    SANITIZER_TYPE,   // strict aliasing, for source only; it also objects to some valid uses of
                      // unions
    SANITIZER_POISON, // our own checks, for IR only: see ir/llvm/instrument.h
} Sanitizer;

typedef struct SanitizeRequest {
    Sanitizer sanitizer;
    CSourceVec sources;  // or, if there are none:
    const StrBuf *ir;    // text or bitcode
    StringVec libraries; // words for the link
    RunSetup setup;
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
    HostedResult run;
} SanitizeResult;

// Builds the program with loopfuzz's own clang at -O0, and runs it natively. Fails with
// ERROR_ENVIRONMENT.
bool hosted_sanitize(Arena *arena, const SanitizeRequest *request, SanitizeResult *result,
                     Error *error);

#endif
