// The two architectures, and what tools call them.
#ifndef RUNNERS_PLATFORM_ARCH_H
#define RUNNERS_PLATFORM_ARCH_H

#include "ir/compiler/riscv64/target.h"
#include "ir/compiler/x86_64/target.h"
#include "ir/llvm/disassemble.h"

typedef enum Arch { ARCH_RISCV64, ARCH_X86_64, ARCH_COUNT } Arch;

// Bit 1 << arch for each member.
typedef unsigned ArchSet;
enum { ALL_ARCHES = (1 << ARCH_COUNT) - 1 };

#define FOR_EACH_ARCH(arch, set)                       \
    for (Arch arch = 0; (arch) < ARCH_COUNT; (arch)++) \
        if ((set) >> (arch) & 1)

static inline const char *arch_name(Arch arch) {
    return arch == ARCH_RISCV64 ? "riscv64" : "x86_64";
}

static inline const char *arch_triple(Arch arch) {
    return arch == ARCH_RISCV64 ? "riscv64-linux-gnu" : "x86_64-linux-gnu";
}

static inline const Target *target_for(Arch arch) {
    return arch == ARCH_RISCV64 ? &riscv64_target : &x86_64_target;
}

static inline ArchSet arches_with(TargetTrait needs) {
    return target_has(&riscv64_target, needs) << ARCH_RISCV64 | target_has(&x86_64_target, needs)
                                                                    << ARCH_X86_64;
}

static inline Disassembler *disassembler_for(Arch arch) {
    const char *features = arch == ARCH_RISCV64 ? "+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbs,+zicond" : "";
    return disassembler_open(arch_triple(arch), features, arch == ARCH_X86_64);
}

#endif
