// Telling bugs apart: what is the same in every hit of one bug.
#ifndef ORACLE_BLAME_SIGNATURE_H
#define ORACLE_BLAME_SIGNATURE_H

#include "oracle/blame/blame.h"

Symptom failure_symptom(const Failure *failure);
// What can be told without blame: the cause of a crash, or the way in which a run is wrong.
const char *failure_mark(const Failure *failure);
// See Finding.signature.
const char *failure_signature(Arena *arena, const Toolchain *toolchain, const Failure *failure,
                              const Blame *blame);

#endif
