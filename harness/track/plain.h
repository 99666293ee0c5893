// A compiler's command line without the flags that serve only the oracle. They bury the ones that
// matter to the reader of a bug report, and older versions refuse some of them.
#ifndef HARNESS_TRACK_PLAIN_H
#define HARNESS_TRACK_PLAIN_H

#include "runners/compile.h"

// The step's words. Flags that say what the request's source means stay.
StringVec plain_words(Arena *arena, const CompileStep *step, const CompileRequest *request);

#endif
