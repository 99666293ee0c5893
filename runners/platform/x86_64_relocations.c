// The relocations of every code model, and of thread-local data without descriptors.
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
    [R_X86_64_GOTPC32] = {.field = field_signed_32, .size = 4, .relative = true},
    [R_X86_64_GOTPC64] = {.field = field_bytes, .size = 8, .relative = true},
    [R_X86_64_GOTPCREL64] = {field_bytes, 8, .relative = true, .through_got = true},
    [R_X86_64_GOT64] = {field_bytes, 8, .through_got = true, .from_base = true},
    [R_X86_64_GOTOFF64] = {.field = field_bytes, .size = 8, .from_base = true},
    [R_X86_64_PLTOFF64] = {.field = field_bytes, .size = 8, .from_base = true},
    [R_X86_64_TPOFF32] = {.field = field_signed_32, .size = 4, .is_tls = true},
    [R_X86_64_TPOFF64] = {.field = field_bytes, .size = 8, .is_tls = true},
    [R_X86_64_DTPOFF32] = {.field = field_signed_32, .size = 4, .is_tls = true},
    [R_X86_64_DTPOFF64] = {.field = field_bytes, .size = 8, .is_tls = true},
    [R_X86_64_GOTTPOFF] = {field_signed_32, 4, .relative = true, .through_got = true,
                           .is_tls = true},
    [R_X86_64_TLSGD] = {field_signed_32, 4, .relative = true, .through_got = true, .is_tls = true,
                        .got_pair = true},
    [R_X86_64_TLSLD] = {field_signed_32, 4, .relative = true, .through_got = true,
                        .whole_module = true, .got_pair = true},
};

const RelocationTable x86_64_relocations = {RULES, COUNT_OF(RULES)};
