// The files that a command must not write over: any SQLite database with its journals, the one that
// --db names even before it exists, and the command's own input with its headers, unless the
// command works in place. Links do not hide them.
#ifndef HARNESS_CLI_DESTINATION_H
#define HARNESS_CLI_DESTINATION_H

#include "harness/cli/command.h"

// Fails with ERROR_INPUT for such a file, and with ERROR_ENVIRONMENT for one that cannot be
// written. No database may be open: closing any descriptor of a file drops the process's locks on
// it.
bool destination_check(Invocation *call, const char *path);
// The same for each output option that is given.
bool destinations_check(Invocation *call);

// As /dev/stdout does.
bool names_standard_output(const char *path);

#endif
