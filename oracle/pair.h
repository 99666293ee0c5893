// The second file of `check --after`.
#ifndef ORACLE_PAIR_H
#define ORACLE_PAIR_H

#include "oracle/program.h"

// Imports the file and checks that it can stand in for `before`: it has the same visible functions
// and globals, and declares nothing new. Fails with ERROR_INPUT or ERROR_UNSUPPORTED.
const Module *load_after(Arena *arena, const Program *before, const char *path, Error *error);

#endif
