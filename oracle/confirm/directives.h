// Some pragmas, attributes and loop metadata let a compiler do what its flags do not: regroup a
// sum, or take iterations for independent. Neither the interpreter nor a sanitizer sees them.
#ifndef ORACLE_CONFIRM_DIRECTIVES_H
#define ORACLE_CONFIRM_DIRECTIVES_H

#include "runners/toolchain/project.h"

// The text with each of them renamed to one that compilers ignore; NULL if it has none.
const char *without_directives(Arena *arena, const char *text, Language language);

#endif
