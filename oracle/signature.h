// Telling bugs apart: what is the same in every hit of one bug.
#ifndef ORACLE_SIGNATURE_H
#define ORACLE_SIGNATURE_H

#include "oracle/blame.h"

// What a verifier of ours complains of, without the place and the names.
const char *without_particulars(Arena *arena, const char *message);
// What can be told without blame: the cause of a crash, or the way in which a run is wrong.
const char *failure_symptom(const Failure *failure);
// Whether an optimized run is wrong without having done an invalid operation.
bool failure_is_wrong_result(const Failure *failure);
// See Finding.signature.
const char *failure_signature(Arena *arena, const Failure *failure, const Blame *blame);

#endif
