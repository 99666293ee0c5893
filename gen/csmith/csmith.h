// C programs from csmith, the second generator. They include "csmith.h" and print a checksum.
#ifndef GEN_CSMITH_CSMITH_H
#define GEN_CSMITH_CSMITH_H

#include "support/error.h"
#include "support/rng.h"

typedef enum CsmithDialect {
    CSMITH_IMPORTABLE, // csmith's defaults, which stay inside our IR
    CSMITH_FULL,       // and inline functions, for external compilers
} CsmithDialect;

// The text depends only on `rng`, the dialect and csmith's version. It need not terminate. Fails
// with ERROR_ENVIRONMENT.
const char *csmith_program(Arena *arena, Rng *rng, CsmithDialect dialect, Error *error);

#endif
