// The manual page, made from the tables that the parser uses.
#ifndef HARNESS_CLI_MANUAL_H
#define HARNESS_CLI_MANUAL_H

#include "support/arena.h"

// To standard output, as man(7) source.
void print_manual(Arena *arena);

#endif
