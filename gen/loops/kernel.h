// A kernel is a function that inputs call: parameters with planned roles, and a few loop nests.
#ifndef GEN_LOOPS_KERNEL_H
#define GEN_LOOPS_KERNEL_H

#include "gen/loops/generator.h"

enum { MAX_KERNEL_PARAMS = 12 };

typedef enum Role { ROLE_TRIPS, ROLE_FEW, ROLE_ZERO, ROLE_VALID, ROLE_DATA, ROLE_POINTER } Role;

// What is wrong with a pointer argument on the inputs that may not use it.
typedef enum Flaw { FLAW_NONE, FLAW_NULL, FLAW_UNMAPPED, FLAW_SHORT, FLAW_READ_ONLY } Flaw;

typedef struct Parameter {
    Role role;
    const Type *type;
    Pointee pointee;
    Flaw flaw;
    bool shared; // it may point into other objects, and they into its own
} Parameter;

// The bytes that a pointer with FLAW_SHORT always has.
static inline uint64_t short_size(const Parameter *parameter) {
    return parameter->pointee.count / 2 * parameter->pointee.shape->type->size;
}

typedef struct Kernel {
    Function *function;
    Parameter parameters[MAX_KERNEL_PARAMS];
    size_t count;
} Kernel;

// Draws the types, shapes and globals of a program whose module, profile and features are set, and
// returns a generator that is in no function yet.
FunctionGen begin_program(Arena *arena, Rng *rng, ModuleGen *program);
// `base` is what begin_program returned.
Kernel *gen_kernel(const FunctionGen *base, const char *name, size_t size);
// Input number `index` of a kernel. The first few differ in the ways that matter most.
Input gen_input(FunctionGen *g, const Kernel *kernel, unsigned index);

#endif
