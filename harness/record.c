// From the oracle's and the runners' terms to the database's plain strings.
#include "harness/record.h"

#include "harness/version.h"
#include "runners/scratch.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

Hit hit_of_finding(Arena *arena, const Finding *finding, const Contender *contender) {
    // An external compiler's blamed step says little more than the pass's name.
    bool step_tells = *finding->transformation &&
                      (has_prefix(finding->compiler, "builtin") || finding_is_cost(finding->kind));
    return (Hit){
        .signature = {.kind = finding_kind_name(finding->kind),
                      .compiler = contender->label,
                      .pass = finding->pass,
                      .key = finding->signature},
        .title = step_tells ? finding->transformation : finding->summary,
        .example = {.build = contender->build,
                    .program = NO_PROGRAM,
                    .instructions = (int64_t)finding->instructions,
                    .targets = targets_text(arena, finding->targets),
                    .command = finding->compiler,
                    .blamed_pass = finding->pass,
                    .transformation = finding->transformation,
                    .difference = finding->summary,
                    .expected = finding->expected,
                    .actual = finding->actual,
                    .language = finding->language == LANGUAGE_C ? "c" : "ll",
                    .source = finding->reproducer},
    };
}

Hit hit_of_attributed(Arena *arena, Attributed found, const Contender *tested,
                      const Contender *base, const Trial *base_trial) {
    bool fixed = found.attribution == ATTRIBUTION_FIXED;
    Hit hit = hit_of_finding(arena, found.finding, fixed ? base : tested);
    hit.example.attribution = attribution_name(found.attribution);
    if (base && !fixed)
        hit.example.baseline_command = base_trial->compiler->text;
    return hit;
}

const char *tool_version(Arena *arena, const char *program, Error *error) {
    // Even for this, csmith writes a file wherever it is.
    Scratch scratch = {0};
    if (strcmp(program, "csmith") == 0 && !scratch_create(arena, &scratch, error))
        return NULL;
    Command command = {.argv = (const char *[]){program, "--version", NULL},
                       .folder = scratch.path,
                       .limits = {.cpu_seconds = 10, .wall_seconds = 60, .output_bytes = 1 << 16}};
    ProcessResult result;
    bool ran = process_run(arena, &command, &result, error);
    scratch_remove(&scratch);
    if (!ran)
        return NULL;
    if (!process_succeeded(&result)) {
        error_set(error, ERROR_ENVIRONMENT, "%s --version: %s", program,
                  process_describe_ending(arena, &result));
        return NULL;
    }
    char *rest = arena_strdup(arena, strbuf_text(&result.out));
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (strpbrk(line, "0123456789"))
            return line + strspn(line, " \t");
    return "unknown version";
}

const char *qemu_version(Arena *arena, Arch arch, const ExecutorOptions *options, Error *error) {
    StringVec words = {0};
    if (!executor_launcher(arena, arch, options, &words, error))
        return NULL;
    return tool_version(arena, words.items[0], error);
}

static const char *own_hash(Arena *arena, Error *error) {
    Arena scratch = {0};
    StrBuf binary = {.arena = &scratch};
    const char *hash = NULL;
    if (file_read("/proc/self/exe", INT32_MAX, &binary, error))
        hash = arena_printf(arena, "%016" PRIx64, XXH3_64bits(binary.data, binary.length));
    else
        error->kind = ERROR_ENVIRONMENT;
    arena_free(&scratch);
    return hash;
}

bool setting_survey(Arena *arena, Setting *setting, const ContenderVec *contenders,
                    const OracleOptions *oracle, Error *error) {
    *setting = (Setting){0};
    for (size_t i = 0; i < contenders->count; i++) {
        const Contender *contender = &contenders->items[i];
        const Compiler *compiler = contender->compiler;
        bool builtin = compiler->family == COMPILER_BUILTIN;
        Build build = {
            .compiler = contender->label,
            .version = builtin ? loopfuzz_version() : compiler->version,
            .hash =
                builtin ? own_hash(arena, error) : compiler_content_hash(arena, compiler, error),
            .revision = contender->revision,
        };
        if (!build.hash)
            return false;
        VEC_PUSH(arena, &setting->builds, build);
    }
    VEC_PUSH(arena, &setting->tools, (ToolVersion){"loopfuzz", loopfuzz_version()});
    FOR_EACH_ARCH (arch, oracle->targets) {
        ToolVersion qemu = {arena_printf(arena, "qemu-%s", arch_name(arch)),
                            qemu_version(arena, arch, &oracle->executor, error)};
        if (!qemu.version)
            return false;
        VEC_PUSH(arena, &setting->tools, qemu);
    }
    return true;
}

bool setting_add_tool(Arena *arena, Setting *setting, const char *program, Error *error) {
    ToolVersion tool = {program, tool_version(arena, program, error)};
    VEC_PUSH(arena, &setting->tools, tool);
    return tool.version;
}

bool setting_record(Store *store, const Setting *setting, int64_t campaign,
                    ContenderVec *contenders) {
    bool any_new = false;
    for (size_t i = 0; i < contenders->count; i++) {
        contenders->items[i].build = store_add_build(store, &setting->builds.items[i]);
        any_new |= store_use_build(store, campaign, contenders->items[i].build,
                                   contenders->items[i].is_base ? "baseline" : "tested");
    }
    for (size_t i = 0; i < setting->tools.count; i++)
        store_add_tool(store, campaign, setting->tools.items[i].name,
                       setting->tools.items[i].version);
    return any_new;
}
