// A folder of the user's .ll and .bc files, as seeds for the mutator.
#ifndef GEN_MUTATE_CORPUS_H
#define GEN_MUTATE_CORPUS_H

#include "ir/case/case.h"
#include "support/error.h"

typedef struct Seed {
    const char *path;
    const Case *test; // it defines an externally visible function
} Seed;

typedef struct Corpus {
    VEC(Seed) seeds;   // in the order of their paths, whatever the file system and locale
    StringVec skipped; // for each other .ll or .bc file, a message that names it and the cause
} Corpus;

// Reads the folder and those inside it. Fails with ERROR_INPUT if it cannot, or if no file is a
// seed.
bool corpus_load(Arena *arena, const char *folder, Corpus *corpus, Error *error);

#endif
