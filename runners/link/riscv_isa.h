// What a RISC-V object says about the machine that it needs. Both functions set the unit's
// `unsupported` if its code could go wrong silently on ours.
#ifndef RUNNERS_LINK_RISCV_ISA_H
#define RUNNERS_LINK_RISCV_ISA_H

#include "runners/link/unit.h"

// The ELF header's flags, which name the ABI.
void riscv_read_flags(Arena *arena, Unit *unit, uint32_t flags);
// The section .riscv.attributes, which names the extensions. Also sets `vector_bits`.
void riscv_read_attributes(Arena *arena, Unit *unit, const uint8_t *bytes, size_t size);

#endif
