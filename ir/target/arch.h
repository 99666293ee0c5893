// The two architectures, and what tools call them.
#ifndef IR_TARGET_ARCH_H
#define IR_TARGET_ARCH_H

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

#endif
