#include "runners/platform/platform.h"

#include "runners/process/process.h"

#include <string.h>
#include <sys/utsname.h>

#define DECLARE(name) extern const Platform name##_platform;
FOR_ALL_ARCHES(DECLARE)

const Platform *platform_of(Arch arch) {
#define ADDRESS(name) &name##_platform,
    static const Platform *const all[] = {FOR_ALL_ARCHES(ADDRESS)};
    return all[arch];
}

const Platform *platform_by_name(const char *name) {
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        if (strcmp(platform_of(arch)->name, name) == 0)
            return platform_of(arch);
    return NULL;
}

PlatformVec platforms_for(Arena *arena, ArchSet arches, Emulator emulator) {
    PlatformVec platforms = {0};
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        if (!(arches >> arch & 1))
            continue;
        Platform *platform = arena_copy(arena, platform_of(arch), sizeof *platform);
        platform->emulator = emulator;
        VEC_PUSH(arena, &platforms, platform);
    }
    return platforms;
}

ArchSet arches_of(const PlatformVec *platforms) {
    ArchSet arches = 0;
    FOR_EACH_PLATFORM (platform, platforms)
        arches |= platform_bit(platform);
    return arches;
}

const char *arches_text(Arena *arena, ArchSet arches) {
    StrBuf text = {.arena = arena};
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        if (arches >> arch & 1)
            strbuf_printf(&text, "%s%s", text.length ? "," : "", platform_of(arch)->name);
    return strbuf_text(&text);
}

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool platform_equals(const Platform *a, const Platform *b) {
    return a->arch == b->arch && a->emulator.native == b->emulator.native &&
           a->cpu.extensions == b->cpu.extensions && a->cpu.vector_bits == b->cpu.vector_bits &&
           same_text(a->emulator.cpu, b->emulator.cpu) &&
           same_text(a->emulator.folder, b->emulator.folder);
}

PrintOptions platform_print_options(const Platform *platform, unsigned llvm_version) {
    bool is_old = llvm_version && llvm_version < 18 && platform->data_layout_before_18;
    return (PrintOptions){llvm_version, platform->triple,
                          is_old ? platform->data_layout_before_18 : platform->data_layout};
}

bool platform_is_host(const Platform *platform) {
    struct utsname host;
    return uname(&host) == 0 && strcmp(host.machine, platform->name) == 0;
}

const char *platform_qemu(Arena *arena, const Platform *platform, Error *error) {
    const char *name = arena_printf(arena, "qemu-%s", platform->name);
    if (platform->emulator.folder)
        name = arena_printf(arena, "%s/%s", platform->emulator.folder, name);
    return tool_find(arena, name, error);
}

bool platform_launcher(Arena *arena, const Platform *platform, StringVec *words, Error *error) {
    if (platform->emulator.native)
        return platform_is_host(platform) ||
               error_set(error, ERROR_ENVIRONMENT, "this machine cannot run %s code natively",
                         platform->name);
    const char *qemu = platform_qemu(arena, platform, error);
    const char *cpu = qemu ? platform_qemu_cpu(arena, platform, error) : NULL;
    if (cpu)
        WORDS_ADD(arena, words, qemu, "-cpu", cpu);
    return cpu;
}
