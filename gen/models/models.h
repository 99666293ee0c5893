// Models: bodies for functions that a module only declares, which honour all the attributes of the
// declarations and of their calls. Each kind of indirect call also gets one, for inputs to point
// to.
//
// A model does the following, in order, as far as those attributes allow.
//
//  1. Traps (`unreachable`) if its key is MODEL_TRAP_KEY, unless it is speculatable or logs. The
//     key is its first integer parameter of 32 to 64 bits; without one it never traps.
//  2. Hashes the numbers in its arguments and what it may read. No address is hashed.
//  3. Stores bits of the hash to all that it may write, unless it is speculatable. A model that
//     reads nothing is therefore idempotent.
//  4. Frees its argument if it is a deallocator. Logs the hash, if it both reads and writes
//     inaccessible memory.
//  5. Stops, if it is noreturn, its key is MODEL_EXIT_KEY or the countdown runs out. Without
//     willreturn, it then exits with MODEL_EXIT_STATUS if it logs, and otherwise never returns.
//     With willreturn and without nounwind, it unwinds.
//  6. Returns bits of the hash; as floating point, a whole number of 16 bits. As a pointer it
//     returns new memory if that is promised, else its first pointer argument or the outside
//     global.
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
//  errno         For a wide model, if the module looks at it.
//
// A wide model also touches the numbers that the module itself accesses further on in those
// arguments and globals (see fields.h). It stores 0 to 3 there, and reads none in an alloca. It
// leaves an argument's first bytes alone if the module keeps a pointer there, and does not read
// them if a call passes an alloca that nothing before it writes.
//
// On some inputs, a wide model that reads and writes other memory does two things more. It keeps a
// pointer to a local, an internal global or a noalias object, and later calls touch the number
// behind that. And it stores another pointer wherever the module keeps one, in a visible global or
// behind an argument. An input also sets the ModelBehaviour of the wide models.
//
// What a model reads must be initialized and hold no pointer or computed NaN, or its hash is
// unknown.
#ifndef GEN_MODELS_MODELS_H
#define GEN_MODELS_MODELS_H

#include "ir/case/case.h"
#include "ir/case/primitives.h"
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

// How much a wide model does. A run in which it does more than a call allows is undefined, so the
// input search turns to a gentler manner.
typedef enum ModelManner {
    MANNER_AS_SOME_CALL,  // all that any of its calls allows
    MANNER_AS_EVERY_CALL, // what all of them allow, as a narrow model does
    MANNER_ONLY_LOGS,     // it touches no memory of the module, so a pointer may be null or poison
    MANNER_IDLE,          // nor does it log
    MANNER_COUNT
} ModelManner;

typedef enum ModelStop { STOP_NEVER, STOP_AS_USUAL, STOP_BY_UNWINDING, STOP_BY_HANGING } ModelStop;

typedef enum ModelResults {
    RESULTS_HASHED,
    RESULTS_SMALL,    // from -1 to 2; as a pointer, the outside global
    RESULTS_ZERO,     // or null
    RESULTS_LEAST,    // or a NaN, or a pointer with no more alignment than its attributes give it
    RESULTS_GREATEST, // or infinity, or a pointer with no more bytes behind it
    RESULTS_POISON,
    RESULTS_UNDEF,
    RESULTS_COUNT
} ModelResults;

enum { MODEL_EXEMPT_BITS = 16 };

// The eight bytes of BEHAVIOUR_GLOBAL. They stay the same for a whole run, so a model that may
// read nothing is still a function of its arguments. All zero, they ask for nothing special.
typedef struct ModelBehaviour {
    uint8_t manner;  // a ModelManner
    uint8_t results; // a ModelResults
    // A ModelStop. It applies to calls whose hash has `stop_bits` under `stop_mask`.
    uint8_t stop, stop_mask, stop_bits;
    bool frees; // the objects that its arguments point to the start of
    // If bit N is set, the rest does not apply to the module's Nth function, counted round.
    uint8_t exempt[MODEL_EXEMPT_BITS / 8];
} ModelBehaviour;

// Globals that the models define when they need them, and that an input may name as objects.
// The outside global stands for the caller's memory, which both an argument and a declared
// function may reach. The countdown is an i32: if it starts at N > 0, the Nth call that logs and
// may stop does. The redirect is two pointers: one of the caller's, and the new target of every
// redirected pointer. If that is null, none is redirected. Bit N of the keeping global, an i32,
// says whether a parameter at position N is kept.
#define MODEL_COUNTDOWN_GLOBAL "loopfuzz_countdown"
#define MODEL_REDIRECT_GLOBAL "loopfuzz_detour"
#define MODEL_KEEPING_GLOBAL "loopfuzz_keeping"
// The models for indirect calls have this and a number as their names.
#define MODEL_CALLEE_PREFIX "loopfuzz_callee_"

// Whether the instruction calls or invokes a computed address.
bool call_is_indirect(const Inst *inst);
// Whether the function has the type and the convention of this indirect call.
bool call_fits(const Inst *call, const Function *function);

// Sets `test->models` and marks each modelled declaration nobuiltin. Declared globals are defined
// as zero. What is unsupported gets no model, and nor does a function of the C library
// that the interpreter knows. Fails with ERROR_UNSUPPORTED if the module uses a name that the
// models need.
bool case_add_models(Case *test, Error *error);
// The same with wide models, which are slower and see more, for a user's own module.
bool case_add_wide_models(Case *test, Error *error);
// The same, and for what only `after` declares, which is a changed version of the module.
bool case_add_models_of_pair(Case *test, const Module *after, Error *error);

#endif
