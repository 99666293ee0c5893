// Models: bodies for functions that a module only declares, which honour all their attributes.
//
// A model does the following, in order, as far as its declaration allows.
//
//  1. Traps (`unreachable`) if its key is MODEL_TRAP_KEY, unless it is speculatable or logs. The
//     key is its first integer parameter of 32 bits or more; without one it never traps.
//  2. Hashes its integer and floating-point arguments and what it may read. No address is hashed.
//  3. Stores bits of the hash to all that it may write, unless it is speculatable. A model that
//     reads nothing is therefore idempotent.
//  4. Logs the hash, if it both reads and writes inaccessible memory and is not speculatable.
//  5. Exits with MODEL_EXIT_STATUS, if it logs, lacks willreturn, and either its key is
//     MODEL_EXIT_KEY or the countdown runs out.
//  6. Returns bits of the hash; as floating point, a whole number of 16 bits; as a pointer, its
//     first pointer argument or else the outside global.
//
// The memory that it touches, with untagged accesses of alignment 1:
//
//  argument      The first MODEL_ACCESS_SIZE bytes behind each pointer parameter. For a
//                dereferenceable(N) one, the first 1, 2, 4 or 8 bytes, as many as N allows. A
//                speculatable model leaves other pointers alone. It touches less if a call passes
//                it null, a constant global, or a smaller global or alloca directly.
//  other         Up to MODEL_ACCESS_SIZE bytes of the number at the start of an externally
//                visible, writable global, for the first MODEL_GLOBAL_LIMIT that have one. If the
//                module has fewer, also the start of the outside global.
//  inaccessible  A word of the models' own, if one of them can see what another leaves there.
//
// A wide model also touches the numbers that the module itself accesses further on in those
// arguments and globals (see fields.h). It stores 0 to 3 there, and reads none in an alloca. It
// leaves an argument's first bytes alone if the module keeps a pointer there, and does not read
// them if a call passes an alloca that nothing before it writes.
//
// On some inputs, a wide model that reads and writes other memory does two things more. It keeps a
// pointer to a local, an internal global or a noalias object, and later calls touch the number
// behind that. And it stores another pointer wherever the module keeps one, in a visible global or
// behind an argument.
//
// What a model reads must be initialized and hold no pointer or computed NaN, or its hash is
// unknown.
#ifndef GEN_MODELS_MODELS_H
#define GEN_MODELS_MODELS_H

#include "ir/case/case.h"
#include "support/error.h"

enum {
    MODEL_TRAP_KEY = -1977,
    MODEL_EXIT_KEY = -1983,
    MODEL_EXIT_STATUS = 77,
    MODEL_ACCESS_SIZE = 4,
    MODEL_REDIRECT_OFFSET = 8, // of the second pointer
    MODEL_GLOBAL_LIMIT = 3,
    WIDE_MODEL_GLOBAL_LIMIT = 32,
    WIDE_MODEL_CELL_LIMIT = 64, // places, beyond which no field is added
};

// Globals that the models define when they need them, and that an input may name as objects.
// The outside global stands for the caller's memory, which both an argument and a declared
// function may reach. The countdown is an i32: if it starts at N > 0, the Nth call that may exit
// does. The redirect is two pointers: one of the caller's, and the new target of every redirected
// pointer. If that is null, none is redirected. Bit N of the keeping global, an i32, says whether
// a parameter at position N is kept.
#define MODEL_OUTSIDE_GLOBAL "loopfuzz_outside"
#define MODEL_COUNTDOWN_GLOBAL "loopfuzz_countdown"
#define MODEL_REDIRECT_GLOBAL "loopfuzz_detour"
#define MODEL_KEEPING_GLOBAL "loopfuzz_keeping"

// Sets `test->models` and marks each modelled declaration nobuiltin. Declared globals are defined
// as zero. Fails with ERROR_UNSUPPORTED if the module uses a name that the models need.
bool case_add_models(Case *test, Error *error);
// The same with wide models, which are slower and see more, for a user's own module.
bool case_add_wide_models(Case *test, Error *error);

#endif
