// What compiled code needs of a CPU beyond its architecture's base, and the -cpu with which qemu
// provides that.
#ifndef RUNNERS_PLATFORM_CPU_H
#define RUNNERS_PLATFORM_CPU_H

#include "support/error.h"

#include <stdint.h>

typedef struct Platform Platform;

// One row of a platform's table, which has at most 64 and ends with a zeroed one. It lists what
// compilers use without being asked by an intrinsic. Any other unknown instruction traps, which
// costs one program its verdict.
typedef struct CpuExtension {
    const char *name;  // as objects and qemu spell it
    const char *since; // the first qemu that emulates it; NULL if none does
    const char *macro; // that a C compiler defines for it; NULL if objects name it instead
    bool is_optional;  // only code with unusual types has it, so the CPU may lack it
} CpuExtension;

typedef struct Cpu {
    uint64_t extensions;  // a bit for each row
    unsigned vector_bits; // the length of a scalable vector register; 0 if there are none
} Cpu;

// A CPU that --vary-flags may choose, as a C compiler and as opt and llc are told of it.
typedef struct CpuFlags {
    const char *driver, *llvm;
} CpuFlags;

// The bit of the extension with that name, or 0.
uint64_t extension_bit(const Platform *platform, const char *name);

// qemu's -cpu: the emulator's own, or else one with all that `platform->cpu` needs. Unless that is
// the base, qemu is asked. Fails with ERROR_INPUT, naming what this qemu lacks and the version
// that has it, or with ERROR_ENVIRONMENT.
const char *platform_qemu_cpu(Arena *arena, const Platform *platform, Error *error);
// LLVM's vscale on the CPU that runs the code; 0 if that has no scalable vectors.
unsigned platform_vscale(const Platform *platform);

#endif
