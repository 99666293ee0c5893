#include "runners/platform/qemu_defect.h"

#include "runners/process/version.h"

#include <stdlib.h>
#include <string.h>

static bool has_instruction(const Unit *unit, const QemuDefect *defect) {
    for (size_t i = 0; i < unit->pieces.count; i++) {
        const UnitSection *piece = &unit->pieces.items[i];
        if (piece->kind == PIECE_TEXT && piece->bytes && defect->is_in(piece->bytes, piece->size))
            return true;
    }
    return false;
}

// It prints "qemu-riscv64 version 7.2.22". The version is 0 if it prints something else.
static bool ask_major_version(Arena *arena, const Platform *platform, unsigned long *major,
                              Error *error) {
    static const char mark[] = " version ";
    const char *qemu = platform_qemu(arena, platform, error);
    const char *version = qemu ? tool_version(arena, qemu, error) : NULL;
    if (!version)
        return false;
    const char *at = strstr(version, mark);
    *major = at ? strtoul(at + strlen(mark), NULL, 10) : 0;
    return true;
}

bool look_for_qemu_defect(Arena *arena, const Platform *platform, const Unit *unit,
                          const char **doubt, Error *error) {
    const QemuDefect *defect = platform->qemu_defect;
    if (!defect || !has_instruction(unit, defect))
        return true;
    unsigned long major;
    if (!ask_major_version(arena, platform, &major, error))
        return false;
    if (major < defect->fixed_in)
        *doubt = arena_printf(
            arena, "the code has %s, which qemu gets wrong before version %u (see --qemu-dir)",
            defect->instruction, defect->fixed_in);
    return true;
}
