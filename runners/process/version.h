// Which release of an external tool is installed.
#ifndef RUNNERS_PROCESS_VERSION_H
#define RUNNERS_PROCESS_VERSION_H

#include "support/arena.h"
#include "support/error.h"

// What a program says to --version, as one line. Fails with ERROR_ENVIRONMENT.
const char *tool_version(Arena *arena, const char *program, Error *error);

#endif
