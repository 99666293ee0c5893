// qemu has no way to list what it emulates. But given a -cpu and no program to run, it complains of
// each property that it does not know or cannot provide, by name.
#include "runners/platform/platform.h"

#include "runners/process/diagnostic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ASK_SECONDS = 10, LEAST_VECTOR_BITS = 128, BITS_PER_VSCALE = 64 };

uint64_t extension_bit(const Platform *platform, const char *name) {
    for (size_t i = 0; platform->extensions[i].name; i++)
        if (strcmp(platform->extensions[i].name, name) == 0)
            return UINT64_C(1) << i;
    return 0;
}

static unsigned vector_bits(const Platform *platform) {
    const char *given = platform->emulator.cpu ? strstr(platform->emulator.cpu, "vlen=") : NULL;
    if (given)
        return (unsigned)strtoul(given + strlen("vlen="), NULL, 10);
    unsigned bits = platform->cpu.vector_bits;
    return bits && (platform->emulator.cpu || bits < LEAST_VECTOR_BITS) ? LEAST_VECTOR_BITS : bits;
}

unsigned platform_vscale(const Platform *platform) {
    return platform->cpu.vector_bits ? vector_bits(platform) / BITS_PER_VSCALE : 0;
}

// What qemu has against the CPU: "" if nothing, and NULL if it cannot be asked.
static const char *objection(Arena *arena, const char *qemu, const char *cpu, Error *error) {
    static const char *const marks[] = {"can't apply", "doesn't support", "only supports"};
    Command command = {.argv = (const char *[]){qemu, "-cpu", cpu, "/dev/null", NULL},
                       .limits = {.cpu_seconds = ASK_SECONDS}};
    ProcessResult result;
    if (!process_run(arena, &command, &result, error))
        return NULL;
    const char *text = strbuf_text(&result.err), *at = NULL;
    for (size_t i = 0; i < COUNT_OF(marks) && !at; i++)
        at = strstr(text, marks[i]);
    return at ? diagnostic_line_at(arena, text, at) : "";
}

static void note_lacking(StrBuf *lacking, const CpuExtension *extension) {
    strbuf_printf(lacking, "\n  the extension %s: ", extension->name);
    if (extension->since)
        strbuf_printf(lacking, "qemu %s and newer have it (see --qemu-dir)", extension->since);
    else
        strbuf_puts(lacking, "no qemu up to 10.0 has it, so turn it off");
}

// A property may be experimental at first, and older versions capitalize some.
static bool add_extension(const Platform *platform, const char *qemu, const CpuExtension *extension,
                          StrBuf *cpu, StrBuf *lacking, Error *error) {
    Arena *arena = cpu->arena;
    const char *name = extension->name;
    const char *spellings[] = {name, arena_printf(arena, "%c%s", toupper(*name), name + 1),
                               arena_printf(arena, "x-%s", name)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *said =
            objection(arena, qemu,
                      arena_printf(arena, "%s,%s=on", platform->default_cpu, spellings[i]), error);
        if (said && !*said)
            strbuf_printf(cpu, ",%s=on", spellings[i]);
        if (!said || !*said)
            return said;
    }
    if (!extension->is_optional)
        note_lacking(lacking, extension);
    return true;
}

static bool has_extension(const Platform *platform, size_t row) {
    return platform->cpu.extensions >> row & 1;
}

// Adds the extensions to `cpu` one by one, once qemu has objected to them all together.
static bool add_extensions(const Platform *platform, const char *qemu, StrBuf *cpu, Error *error) {
    const char *said = objection(cpu->arena, qemu, cpu->data, error);
    if (!said || *said)
        return said && error_set(error, ERROR_INPUT, "its code needs vectors of %u bits: %s",
                                 vector_bits(platform), said);
    StrBuf lacking = {.arena = cpu->arena};
    for (size_t i = 0; platform->extensions[i].name; i++)
        if (has_extension(platform, i) &&
            !add_extension(platform, qemu, &platform->extensions[i], cpu, &lacking, error))
            return false;
    return !lacking.length ||
           error_set(error, ERROR_INPUT, "its code needs what %s lacks:%s", qemu, lacking.data);
}

const char *platform_qemu_cpu(Arena *arena, const Platform *platform, Error *error) {
    StrBuf cpu = {.arena = arena};
    strbuf_puts(&cpu, platform->default_cpu);
    if (platform->cpu.vector_bits)
        strbuf_printf(&cpu, ",%s,vlen=%u", platform->vector_properties, vector_bits(platform));
    StrBuf all = {.arena = arena};
    strbuf_puts(&all, cpu.data);
    for (size_t i = 0; platform->extensions[i].name; i++)
        if (has_extension(platform, i))
            strbuf_printf(&all, ",%s=on", platform->extensions[i].name);
    const char *said = "";
    if (platform->cpu.extensions || platform->cpu.vector_bits) {
        const char *qemu = platform_qemu(arena, platform, error);
        said = qemu ? objection(arena, qemu, all.data, error) : NULL;
        if (!said || (*said && !add_extensions(platform, qemu, &cpu, error)))
            return NULL;
    }
    return platform->emulator.cpu ? arena_strdup(arena, platform->emulator.cpu)
           : *said                ? cpu.data
                                  : all.data;
}
