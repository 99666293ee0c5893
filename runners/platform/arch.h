// The architectures that have a platform. Each has a file of its name in this folder, and a guest.
#ifndef RUNNERS_PLATFORM_ARCH_H
#define RUNNERS_PLATFORM_ARCH_H

#define FOR_ALL_ARCHES(X) X(riscv64) X(x86_64)
#define ARCH_CHOICES "riscv64|x86_64" // for --help

#define ARCH_ENUMERATOR(name) ARCH_##name,
typedef enum Arch { FOR_ALL_ARCHES(ARCH_ENUMERATOR) ARCH_COUNT } Arch;

// Bit 1 << arch for each member.
typedef unsigned ArchSet;
enum { ALL_ARCHES = (1 << ARCH_COUNT) - 1 };

#endif
