// Trying a piece of our own code in a child process, to learn whether it crashes or hangs.
#ifndef RUNNERS_PROCESS_ISOLATE_H
#define RUNNERS_PROCESS_ISOLATE_H

#include "support/error.h"

typedef struct Isolation {
    void (*work)(void *argument, void *shared);
    void *argument;
    // The child works on a copy of these bytes. They are copied back however it ends; all else
    // that it changes is lost.
    void *shared;
    size_t shared_size;
    unsigned cpu_seconds; // 0: no limits

    // Results.
    const char *death; // such as "SIGSEGV"; NULL if the work was finished
    bool timed_out;
    const char *log; // its standard error
} Isolation;

// Runs each in a child of its own, all at once. Fails with ERROR_ENVIRONMENT if a child cannot be
// started, or is ended from outside.
bool isolate(Arena *arena, Isolation *isolations, size_t count, Error *error);
// What killed the child, without what varies between hits: an assertion, a sanitizer's summary or
// the signal.
const char *isolation_cause(Arena *arena, const Isolation *isolation);

#endif
