// --vary-flags: the code-motion switches of external compilers, and drawing from them.
#ifndef HARNESS_CAMPAIGN_SWITCHES_H
#define HARNESS_CAMPAIGN_SWITCHES_H

#include "runners/compiler.h"
#include "support/rng.h"

// What one compiler can be given.
typedef struct Repertoire {
    uint64_t switches;   // a bit for each row of the table
    const char *nesting; // makes opt's -passes part of a module pipeline; NULL if nothing does
    const char *level;   // the -O that the user gave to clang or gcc, or ""
} Repertoire;

// Tries the switches on the compiler. Those that the user has set are left out.
Repertoire repertoire_probe(const Compiler *compiler);
// For a compiler and its base, which must get the same switches.
Repertoire repertoire_shared(Repertoire one, Repertoire other);

// The compiler with some of them. Which ones are drawn depends on `rng` alone.
const Compiler *repertoire_draw(Arena *arena, const Compiler *compiler, Repertoire repertoire,
                                Rng *rng);

#endif
