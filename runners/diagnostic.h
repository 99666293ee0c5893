// Making sense of what compilers and linkers write to standard error.
#ifndef RUNNERS_DIAGNOSTIC_H
#define RUNNERS_DIAGNOSTIC_H

#include "support/arena.h"

// The first line that reports an error, or else the first line that is not empty.
const char *diagnostic_first_error(Arena *arena, const char *text);

#endif
