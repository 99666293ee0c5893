// The command line as a whole.
#ifndef HARNESS_CLI_DISPATCH_H
#define HARNESS_CLI_DISPATCH_H

#include "harness/cli/command.h"

// Finds the command, parses its options and runs it. The caller flushes standard output.
Status dispatch(int argc, const char **argv);

#endif
