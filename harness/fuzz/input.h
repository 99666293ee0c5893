// What a libFuzzer input means. Any bytes give a valid case: a header chooses the compiler's
// options, the source and the mutations, and the rest is the generator's script (see Rng).
#ifndef HARNESS_FUZZ_INPUT_H
#define HARNESS_FUZZ_INPUT_H

#include "gen/mutate/corpus.h"
#include "runners/toolchain/program.h"

enum { FUZZ_INPUT_LIMIT = 4096, MOST_IR_MUTATIONS = 3 };

typedef struct FuzzInput {
    const uint8_t *bytes;
    size_t size;
} FuzzInput;

// Missing bytes count as zero. Each field can change without disturbing the others.
typedef struct FuzzHeader {
    uint8_t options[64];                   // the script for builtin_options_vary
    uint64_t seed;                         // for choices beyond the end of a script
    uint32_t source;                       // if it is odd and there are seed files, it picks one
    uint32_t mutations[MOST_IR_MUTATIONS]; // the seed of each; 0 for none
} FuzzHeader;

// The random numbers that follow the header.
Rng fuzz_input_script(FuzzInput input);
// NULL if it picks a seed file and no mutant of that has a defined run.
const Program *fuzz_input_program(Arena *arena, FuzzInput input, const Corpus *seeds);
// Those that choose the compiler's options.
Rng fuzz_input_options_script(Arena *arena, FuzzInput input);

// Changes an input in a way that blind changes of bytes seldom do, and returns its new size.
// `bytes` has room for FUZZ_INPUT_LIMIT.
size_t fuzz_input_mutate(uint8_t *bytes, size_t size, Rng *rng);

#endif
