// Runs csmith in a scratch folder, because it writes platform.info wherever it is.
#include "gen/csmith/csmith.h"

#include "runners/process/process.h"
#include "runners/process/scratch.h"

// csmith itself crashes or hangs on a few seeds.
enum { ATTEMPTS = 4, CPU_SECONDS = 20 };

static bool run_csmith(Arena *arena, const char *folder, uint64_t seed, CsmithDialect dialect,
                       ProcessResult *result, Error *error) {
    StringVec words = {0};
    WORDS_ADD(arena, &words, "csmith", "--seed", arena_printf(arena, "%u", (unsigned)seed),
              "--no-argc", "--concise");
    if (dialect == CSMITH_FULL)
        WORDS_ADD(arena, &words, "--inline-function");
    Command command = {.argv = words.items, .folder = folder, .limits.cpu_seconds = CPU_SECONDS};
    return process_run(arena, &command, result, error);
}

static const char *first_program(Arena *arena, Rng *rng, const char *folder, CsmithDialect dialect,
                                 Error *error) {
    ProcessResult result;
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (!run_csmith(arena, folder, rng_next(rng), dialect, &result, error))
            return NULL;
        if (process_succeeded(&result) && result.out.length)
            return strbuf_text(&result.out);
    }
    error_set(error, ERROR_ENVIRONMENT, "csmith wrote no program for %d seeds in a row: %s",
              ATTEMPTS, process_describe_ending(arena, &result));
    return NULL;
}

const char *csmith_program(Arena *arena, Rng *rng, CsmithDialect dialect, Error *error) {
    Scratch scratch;
    if (!scratch_create(arena, &scratch, error))
        return NULL;
    const char *text = first_program(arena, rng, scratch.path, dialect, error);
    scratch_remove(&scratch);
    return text;
}
