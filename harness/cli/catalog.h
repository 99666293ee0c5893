// Every command with its options: what the parser, --help and the manual page all read.
#ifndef HARNESS_CLI_CATALOG_H
#define HARNESS_CLI_CATALOG_H

#include "harness/cli/command.h"

#include <popt.h>

extern const Subcommand *const subcommands[];
extern const size_t subcommand_count;

// Ends with an entry that has no `descrip`. One with an `arg` includes builtin_option_table.
const struct poptOption *subcommand_options(Arena *arena, const Subcommand *command);

#endif
