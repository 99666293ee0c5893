// From the oracle's and the runners' terms to the database's plain strings.
#include "harness/record.h"

#include "harness/version.h"
#include "runners/process/version.h"

#include <stdlib.h>
#include <string.h>

Hit hit_of_finding(Arena *arena, const Finding *finding, const CompilerArg *arg) {
    return (Hit){
        .signature = {.kind = finding_kind_name(finding->kind),
                      .compiler = arg->label,
                      .pass = finding->pass,
                      .key = finding->signature},
        .title = finding->title,
        .needs = finding->is_vague ? needs_to_text(arena, finding->needs.constructs) : NULL,
        .needs_are_exact = finding->needs.are_exact,
        .example = {.build = arg->build,
                    .program = NO_PROGRAM,
                    .instructions = (int64_t)finding->instructions,
                    .targets = arches_text(arena, finding->targets),
                    .command = finding->compiler,
                    .blamed_pass = finding->pass,
                    .transformation = finding->transformation,
                    .difference = finding->summary,
                    .expected = finding->expected,
                    .actual = finding->actual,
                    .language = language_suffix(finding->language),
                    .source = finding->reproducer},
    };
}

Hit hit_of_attributed(Arena *arena, Attributed found, const CompilerArg *tested,
                      const CompilerArg *base, const Toolchain *base_used) {
    bool fixed = found.attribution == ATTRIBUTION_FIXED;
    Hit hit = hit_of_finding(arena, found.finding, fixed ? base : tested);
    hit.example.attribution = attribution_name(found.attribution);
    if (base && !fixed)
        hit.example.baseline_command = base_used->text;
    return hit;
}

const char *qemu_version(Arena *arena, const Platform *platform, Error *error) {
    StringVec words = {0};
    if (!platform_launcher(arena, platform, &words, error))
        return NULL;
    return tool_version(arena, words.items[0], error);
}

int64_t commit_time(Arena *arena, const char *revision) {
    enum { SHORTEST_HASH = 7 };
    if (!revision || strlen(revision) < SHORTEST_HASH ||
        revision[strspn(revision, "0123456789abcdef")])
        return 0;
    const char *commit = arena_printf(arena, "%s^{commit}", revision);
    Command command = {.argv = (const char *[]){"git", "log", "-1", "--no-show-signature",
                                                "--format=%ct", commit, "--", NULL},
                       .limits = {.cpu_seconds = 10, .wall_seconds = 60, .output_bytes = 1 << 16}};
    ProcessResult result;
    return process_run(arena, &command, &result, &(Error){0}) && process_succeeded(&result)
               ? strtoll(strbuf_text(&result.out), NULL, 10)
               : 0;
}

bool versions_find(Arena *arena, Versions *versions, const CompilerArgVec *compilers,
                   const OracleOptions *oracle, Error *error) {
    *versions = (Versions){0};
    for (size_t i = 0; i < compilers->count; i++) {
        const CompilerArg *arg = &compilers->items[i];
        const Toolchain *toolchain = arg->toolchain;
        CompilerBuild build = {.compiler = arg->label,
                               .version =
                                   toolchain->version ? toolchain->version : loopfuzz_version(),
                               .hash = toolchain->ops->content_hash(arena, toolchain, error),
                               .revision = arg->revision,
                               .committed = commit_time(arena, arg->revision)};
        if (!build.hash)
            return false;
        VEC_PUSH(arena, &versions->builds, build);
    }
    VEC_PUSH(arena, &versions->tools, (ToolVersion){"loopfuzz", loopfuzz_version()});
    FOR_EACH_PLATFORM (platform, &oracle->platforms) {
        ToolVersion qemu = {arena_printf(arena, "qemu-%s", platform->name),
                            qemu_version(arena, platform, error)};
        if (!qemu.version)
            return false;
        VEC_PUSH(arena, &versions->tools, qemu);
    }
    return true;
}

bool versions_add_tool(Arena *arena, Versions *versions, const char *program, Error *error) {
    ToolVersion tool = {program, tool_version(arena, program, error)};
    VEC_PUSH(arena, &versions->tools, tool);
    return tool.version;
}

bool versions_record(Store *store, const Versions *versions, int64_t campaign,
                     CompilerArgVec *compilers) {
    bool any_new = false;
    for (size_t i = 0; i < compilers->count; i++) {
        compilers->items[i].build = store_add_build(store, &versions->builds.items[i]);
        any_new |= store_use_build(store, campaign, compilers->items[i].build,
                                   compilers->items[i].is_base ? "baseline" : "tested");
    }
    for (size_t i = 0; i < versions->tools.count; i++)
        store_add_tool(store, campaign, versions->tools.items[i].name,
                       versions->tools.items[i].version);
    return any_new;
}
