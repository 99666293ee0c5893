#include "runners/link/riscv_isa.h"

#include "support/file.h"

#include <elf.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// The extensions that a CPU with RV64GC either has, or ignores as hints, or traps on. A trap costs
// one program its verdict. Others reuse encodings: without Zcmp, cm.push runs as c.fsdsp.
static const char *const SAFE_EXTENSIONS[] = {
    "[imafdqcbvh]",
    "s*",
    "za*",
    "zb*",
    "zc[abd]",
    "zcmop",
    "zfa",
    "zfbfmin",
    "zfh",
    "zfhmin",
    "zi*",
    "zk*",
    "zmmul",
    "ztso",
    "zv*",
    "xtheadb[abs]",
    "xtheadcmo",
    "xtheadcondmov",
    "xtheadmac",
    "xthead*memidx",
    "xtheadmempair",
    "xtheadsync",
    "xventanacondops",
};

void riscv_read_flags(Arena *arena, Unit *unit, uint32_t flags) {
    static const char *const abis[] = {[EF_RISCV_FLOAT_ABI_SOFT] = "lp64",
                                       [EF_RISCV_FLOAT_ABI_SINGLE] = "lp64f",
                                       [EF_RISCV_FLOAT_ABI_DOUBLE] = "lp64d",
                                       [EF_RISCV_FLOAT_ABI_QUAD] = "lp64q"};
    const char *abi = flags & EF_RISCV_RVE ? "lp64e" : abis[flags & EF_RISCV_FLOAT_ABI];
    uint32_t unknown = flags & ~(uint32_t)(EF_RISCV_RVC | EF_RISCV_FLOAT_ABI | EF_RISCV_TSO);
    if (strcmp(abi, "lp64d") != 0)
        unit->unsupported = arena_printf(
            arena, "it has the ABI %s, and loopfuzz's runtime and the C library have lp64d", abi);
    else if (unknown)
        unit->unsupported = arena_printf(arena, "it has the unknown ELF flags %#x", unknown);
}

static bool is_safe(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(SAFE_EXTENSIONS); i++)
        if (fnmatch(SAFE_EXTENSIONS[i], extension, 0) == 0)
            return true;
    return false;
}

// "zvl128b1p0" becomes "zvl128b".
static void drop_version(char *extension) {
    char *end = strrchr(extension, 'p');
    if (!end || !end[1] || end[1 + strspn(end + 1, "0123456789")])
        return;
    while (end > extension && strchr("0123456789", end[-1]))
        end--;
    *end = '\0';
}

void riscv_read_attributes(Arena *arena, Unit *unit, const uint8_t *bytes, size_t size) {
    static const char start[] = "\5rv64"; // Tag_RISCV_arch, and how its value begins
    const char *at = memmem(bytes, size, start, strlen(start));
    if (!at)
        return;
    at += strlen(start);
    char *rest = arena_strndup(arena, at, strnlen(at, size - (size_t)(at - (const char *)bytes)));
    for (char *extension; (extension = strsep(&rest, "_"));) {
        drop_version(extension);
        unsigned bits = has_prefix(extension, "zvl")
                            ? (unsigned)strtoul(extension + strlen("zvl"), NULL, 10)
                            : 0;
        unit->vector_bits = bits > unit->vector_bits ? bits : unit->vector_bits;
        if (!is_safe(extension))
            unit->unsupported = arena_printf(arena,
                                             "it uses the extension %s, whose instructions a CPU "
                                             "with RV64GC may take for others",
                                             extension);
    }
}
