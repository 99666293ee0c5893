// What a whole program takes from outside itself. The program need not lie inside our IR.
#ifndef IR_LLVM_SURVEY_H
#define IR_LLVM_SURVEY_H

#include "support/error.h"
#include "support/vec.h"

// A function, intrinsic or global that the program uses and does not define.
typedef struct ExternalSymbol {
    const char *name;
    bool is_implicit;     // declared as C declares an unknown function: it returns int
    bool only_sign_used;  // its results are only compared with zero
    bool used_by_library; // by a template or an inline function of the C++ library
} ExternalSymbol;

// Of the code that `main` can reach.
typedef struct Survey {
    VEC(ExternalSymbol) externals;
    bool has_assembly;     // inline, with an instruction in it
    bool has_undef;        // or poison, in a global's initializer or a shuffle's mask
    bool uses_address;     // it computes with an address, other than to subtract another
    bool replaces_new;     // it defines an operator new or delete, whose calls may be left out
    bool assumes_rounding; // it has floating point outside strictfp functions
    const char *miscalled; // a function that is called with another type than it has, or NULL
} Survey;

// `bytes` is LLVM IR, as text or bitcode. Fails as import_module does for malformed input.
bool survey_program(Arena *arena, const char *name, const void *bytes, size_t size, Survey *survey,
                    Error *error);

#endif
