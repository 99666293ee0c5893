// Editing a compiler's text word by word, without running the compiler.
#ifndef ORACLE_REDUCE_SPELLING_H
#define ORACLE_REDUCE_SPELLING_H

#include "support/vec.h"

// The words as compiler_open reads them; none if the text is malformed.
StringVec spelling_split(Arena *arena, const char *text);
const char *spelling_join(Arena *arena, const StringVec *words);

#endif
