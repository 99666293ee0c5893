// The relocations that code without thread-local data or a large model needs.
#include "runners/platform/relocation.h"
#include "support/arena.h"

#include <elf.h>

static const RelocationRule RULES[] = {
    [R_X86_64_NONE] = {.field = field_bytes},
    [R_X86_64_64] = {.field = field_bytes, .size = 8},
    [R_X86_64_32] = {.field = field_unsigned_32, .size = 4},
    [R_X86_64_32S] = {.field = field_signed_32, .size = 4},
    [R_X86_64_PC32] = {.field = field_signed_32, .size = 4, .relative = true},
    [R_X86_64_PLT32] = {.field = field_signed_32, .size = 4, .relative = true},
    [R_X86_64_PC64] = {.field = field_bytes, .size = 8, .relative = true},
    [R_X86_64_GOTPCREL] = {field_signed_32, 4, .relative = true, .through_got = true},
    [R_X86_64_GOTPCRELX] = {field_signed_32, 4, .relative = true, .through_got = true},
    [R_X86_64_REX_GOTPCRELX] = {field_signed_32, 4, .relative = true, .through_got = true},
};

const RelocationTable x86_64_relocations = {RULES, COUNT_OF(RULES)};
