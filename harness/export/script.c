// The script that reproduces a finding. Where it can, it repeats the commands that the oracle runs,
// and has a driver in C in place of the executor; otherwise it calls `loopfuzz replay`.
#include "harness/export/bundle.h"

#include "harness/export/setup.h"
#include "harness/export/shell.h"
#include "harness/replay/replay.h"
#include "ir/c/print.h"
#include "runners/process/scratch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define OPENING                                                                  \
    "#!/bin/sh\n"                                                                \
    "# Exit status, as `git bisect run` expects it: 0 if the compiler passes,\n" \
    "# 1 if it fails in the same way, and 125 for anything else.\n"

enum { RUN_SECONDS = 20, SCRIPT_SECONDS = 120 };

typedef struct Script {
    ExportBundle bundle; // a copy, to be dropped if the script does not reproduce the failure
    Arena *arena;
    BuildRequest request;
    bool minimal;             // without the flags that serve only the oracle
    StringVec inputs;         // the files that the compiler gets
    VEC(RecipeCommand) tools; // the first command of each that it runs
    ScriptSetup setup;
    StrBuf body, commands;
} Script;

static bool is_wrong_result(FindingKind kind) {
    return kind == FINDING_MISCOMPILE || kind == FINDING_BASELINE_MISMATCH;
}

static bool runs_tool(const Script *script, const char *variable) {
    for (size_t i = 0; i < script->tools.count; i++)
        if (strcmp(script->tools.items[i].variable, variable) == 0)
            return true;
    return false;
}

// A project has a recipe for each of its sources.
static size_t recipe_count(const Script *script) {
    const Program *source = script->request.source;
    return source && source->project ? source->parts.count : 1;
}

static bool find_recipe(const Script *script, size_t index, bool baseline, const char *stem,
                        Recipe *recipe) {
    BuildRequest request = script->request;
    request.baseline = baseline;
    if (request.source && request.source->project)
        request.source = request.source->parts.items[index];
    if (recipe_count(script) > 1)
        stem = arena_printf(script->arena, "%s-%zu", stem, index + 1);
    return request.toolchain->ops->recipe(script->arena, &request, stem, script->minimal, recipe,
                                          &(Error){0});
}

static void add_command(Script *script, const RecipeCommand *command, const char *guard) {
    const char *arguments =
        shell_arguments(script->arena, command->words.items + 1, command->words.count - 1);
    if (!runs_tool(script, command->variable))
        VEC_PUSH(script->arena, &script->tools, *command);
    strbuf_printf(&script->body, "%s%s \"$%s\"%s\n", guard,
                  shell_arguments(script->arena, command->launcher.items, command->launcher.count),
                  command->variable, arguments);
    strbuf_printf(&script->commands, "%s%s\n", shell_word(script->arena, command->words.items[0]),
                  arguments);
}

// Each command is run through the shell function `guard`. Returns the files that they make, and the
// libraries that those need.
static const char *add_compilation(Script *script, bool baseline, const char *stem,
                                   const char *guard) {
    StringVec words = {0};
    for (size_t i = 0; i < recipe_count(script); i++) {
        Recipe recipe;
        find_recipe(script, i, baseline, stem, &recipe);
        for (size_t k = 0; k < recipe.commands.count; k++)
            add_command(script, &recipe.commands.items[k], guard);
        WORDS_ADD(script->arena, &words, VEC_LAST(&recipe.commands).output);
    }
    const Program *source = script->request.source;
    StringVec libraries = source
                              ? program_libraries(script->arena, source, script->request.platform)
                              : (StringVec){0};
    words_append(script->arena, &words, libraries.items, libraries.count);
    return shell_arguments(script->arena, words.items, words.count) + strlen(" ");
}

// A shell condition on the compiler's `status` and its `log`.
static const char *crash_test(const Script *script, bool baseline) {
    Arena *arena = script->arena;
    const Finding *finding = &script->bundle.finding;
    // The summary leaves out names and numbers, so it is not always there word for word.
    if (*finding->summary && strstr(finding->actual, finding->summary))
        return arena_printf(arena, "grep -qF -e %s log", shell_word(arena, finding->summary));
    Recipe recipe;
    find_recipe(script, 0, baseline, "tested", &recipe);
    StrBuf test = {.arena = arena};
    strbuf_puts(&test, "[ \"$status\" -gt 128 ] || grep -qF");
    for (size_t i = 0; i < recipe.crash_marks.count; i++)
        strbuf_printf(&test, " \\\n        -e %s", shell_word(arena, recipe.crash_marks.items[i]));
    return arena_printf(arena, "%s log", test.data);
}

static void add_crash(Script *script, bool baseline) {
    strbuf_printf(&script->body,
                  "watch() {\n"
                  "    status=0\n"
                  "    \"$@\" 2>log || status=$?\n"
                  "    cat log >&2\n"
                  "    [ \"$status\" -ne 0 ] || return 0\n"
                  "    if %s; then exit 1; fi\n"
                  "    exit 125\n"
                  "}\n\n",
                  crash_test(script, baseline));
    add_compilation(script, baseline, "tested", "watch");
    strbuf_puts(&script->body, "echo 'The compiler passes.'\n");
}

// NULL if qemu's default will do.
static const char *special_cpu(const Script *script) {
    const Platform *platform = script->request.platform;
    const Platform *fitted = toolchain_platform(script->arena, script->request.toolchain, platform);
    return fitted == platform ? platform->emulator.cpu
                              : platform_qemu_cpu(script->arena, fitted, &(Error){0});
}

// Links and runs a build, and leaves what it shows in STEM.txt.
static void add_run(Script *script, bool baseline, const char *stem, const char *driver) {
    const Platform *platform = script->request.platform;
    const char *cpu = special_cpu(script);
    const char *object = add_compilation(script, baseline, stem, "must");
    strbuf_printf(&script->body, "must link %s%s -o %s\nmust run ./%s >%s.txt\n", driver, object,
                  stem, stem, stem);
    strbuf_printf(&script->commands,
                  LLVM_TOOL("clang") " --target=%s -fuse-ld=lld -static -w %s%s -lm -o %s\n"
                                     "qemu-%s%s%s ./%s%s\n",
                  platform->triple, driver, object, stem, platform->name, cpu ? " -cpu " : "",
                  cpu ? shell_word(script->arena, cpu) : "", stem, script->setup.words);
}

// A GNU cross linker may not know a newer clang's attributes, so clang and lld link for qemu.
static void add_runner(Script *script) {
    const Platform *platform = script->request.platform;
    const char *cpu = special_cpu(script);
    strbuf_printf(&script->body,
                  "# LINKER and QEMU name the tools that link and run the program.\n"
                  "if [ \"$(uname -m)\" = %s ]; then\n"
                  "    LINKER=${LINKER:-cc}\n"
                  "    QEMU=${QEMU:-env}\n"
                  "else\n"
                  "    LINKER=${LINKER:-'" LLVM_TOOL("clang") " --target=%s -fuse-ld=lld'}\n"
                                                              "    QEMU=${QEMU:-qemu-%s}\n"
                                                              "fi\n",
                  platform->name, platform->triple, platform->name);
    if (cpu)
        strbuf_printf(&script->body, "export QEMU_CPU=%s\n", shell_word(script->arena, cpu));
    strbuf_printf(
        &script->body,
        "must() { \"$@\" || exit 125; }\n"
        "must command -v \"$QEMU\" >/dev/null\n"
        "link() { $LINKER -static -w -fno-strict-aliasing -ffp-contract=off \"$@\" -lm; }\n"
        "run() (\n"
        "    must rm -rf folder && must mkdir folder && must cp \"$1\" program && must cd folder\n"
        "%s"
        "    # shellcheck disable=SC3045\n"
        "    (ulimit -t %d && exec \"$QEMU\" ../program%s) <%s\n"
        "    echo \"ended with status $?\"\n"
        "    find . -type f -exec cksum {} + | sort -k 3\n"
        ")\n\n",
        script->setup.copies, RUN_SECONDS, script->setup.arguments, script->setup.input);
}

static bool add_wrong_result(Script *script, bool baseline) {
    const Program *source = script->request.source;
    script->setup = export_setup(&script->bundle, source ? &source->setup : &(RunSetup){0});
    add_runner(script);
    if (script->request.source) {
        add_run(script, true, "expected", "");
    } else {
        Case *test = case_clone(script->arena, script->request.test);
        case_adopt_c_abi(test);
        StrBuf driver = {.arena = script->arena}, expected = {.arena = script->arena};
        if (!print_c_driver(&driver, &expected, test, &(COptions){.prefix = EXPORT_PREFIX},
                            &(Error){0}))
            return false;
        strbuf_puts(&expected, "ended with status 0\n");
        bundle_add(&script->bundle, "driver.c", "calls it and prints the outcome", driver.data);
        bundle_add(&script->bundle, "expected.txt", "what a correct build prints", expected.data);
        strbuf_puts(&script->body, "must cp \"$here/driver.c\" \"$here/expected.txt\" .\n");
    }
    add_run(script, baseline, "actual", script->request.source ? "" : "driver.c ");
    strbuf_puts(&script->body, "diff -a -u expected.txt actual.txt\n"
                               "case $? in\n"
                               "0) echo 'The compiler passes.' ;;\n"
                               "1) exit 1 ;;\n"
                               "*) exit 125 ;;\n"
                               "esac\n");
    return true;
}

static const char *assemble(const Script *script) {
    StrBuf inputs = {.arena = script->arena};
    for (size_t i = 0; i < script->inputs.count; i++)
        strbuf_printf(&inputs, " \"$here/%s\"", script->inputs.items[i]);
    StrBuf text = {.arena = script->arena};
    strbuf_puts(&text, OPENING "\n# Set these to test another build. A path may be relative.\n");
    if (runs_tool(script, "OPT"))
        strbuf_puts(&text, "if [ -z \"${LLC-}\" ] && [ -n \"${OPT-}\" ]; then\n"
                           "    LLC=$(dirname \"$(readlink -f \"$(command -v \"$OPT\")\")\")/llc\n"
                           "    [ -x \"$LLC\" ] || LLC=\n"
                           "fi\n");
    for (size_t i = 0; i < script->tools.count; i++) {
        const char *name = script->tools.items[i].variable;
        strbuf_printf(&text,
                      "[ -n \"${%s-}\" ] || %s=%s\n"
                      "case $%s in /*) ;; */*) %s=$PWD/$%s ;; esac\n",
                      name, name, shell_word(script->arena, script->tools.items[i].words.items[0]),
                      name, name, name);
    }
    strbuf_printf(&text,
                  "\nhere=$(CDPATH='' cd -- \"$(dirname -- \"$0\")\" && pwd) || exit 125\n"
                  "work=$(mktemp -d) || exit 125\n"
                  "trap 'rm -rf \"$work\"' EXIT\n"
                  "export TMPDIR=\"$work\"\n"
                  "cd \"$work\" && cp%s . || exit 125\n"
                  "# shellcheck disable=SC3045\n"
                  "ulimit -c 0\n\n%s",
                  inputs.data, script->body.data);
    return text.data;
}

// False if the program cannot be written for the compiler, or a driver for it.
static bool draft_script(Script *script, bool baseline) {
    ExportBundle *bundle = &script->bundle;
    for (size_t i = 0; i < recipe_count(script); i++) {
        Recipe recipe;
        if (!find_recipe(script, i, baseline, "tested", &recipe))
            return false;
        bundle_add(bundle, recipe.input, "what the compiler gets", recipe.text);
        VEC_PUSH(script->arena, &script->inputs, recipe.input);
    }
    if (!is_wrong_result(bundle->finding.kind))
        add_crash(script, baseline);
    else if (!add_wrong_result(script, baseline))
        return false;
    bundle_add(bundle, SCRIPT_NAME, "reproduces the failure, without loopfuzz", assemble(script));
    if (script->inputs.count == 1)
        bundle->shown = script->inputs.items[0];
    bundle->commands = script->commands.data;
    bundle->target = platform_bit(script->request.platform);
    return true;
}

static bool reproduces(ExportBundle *bundle, bool *fails, Error *error) {
    Arena *arena = bundle->arena;
    Scratch scratch;
    if (!scratch_create(arena, &scratch, error))
        return false;
    const char *qemu_dir = bundle->oracle.platforms.items[0]->emulator.folder,
               *path = getenv("PATH");
    const char *environment[] = {
        arena_printf(arena, "TMPDIR=%s", scratch.path),
        "COMPILER=",
        "OPT=",
        "LLC=",
        "LINKER=",
        "QEMU=",
        qemu_dir
            ? arena_printf(arena, "PATH=%s:%s", absolute_path(arena, qemu_dir), path ? path : "")
            : NULL,
        NULL};
    Command command = {.argv =
                           (const char *[]){"sh", scratch_path(arena, &scratch, SCRIPT_NAME), NULL},
                       .environment = environment,
                       .limits = {.cpu_seconds = SCRIPT_SECONDS}};
    ProcessResult result;
    bool ok =
        bundle_write(bundle, scratch.path, error) && process_run(arena, &command, &result, error);
    scratch_remove(&scratch);
    *fails = ok && result.ending == PROCESS_EXITED && result.code == 1;
    const char *hunks = *fails ? strstr(strbuf_text(&result.out), "\n@@ ") : NULL;
    bundle->output_difference = hunks ? hunks + 1 : NULL;
    return ok;
}

// Adds the script, unless it does not reproduce a failure that the oracle sees.
static bool try_script(ExportBundle *bundle, const Program *program, const Platform *platform,
                       bool baseline, bool minimal, Error *error) {
    Arena *arena = bundle->arena;
    Script script = {.bundle = *bundle,
                     .arena = arena,
                     .request = reproducer_build(program, bundle->compiler, platform),
                     .minimal = minimal,
                     .body.arena = arena,
                     .commands.arena = arena};
    script.bundle.files.items =
        arena_copy(arena, bundle->files.items, bundle->files.count * sizeof(BundleFile));
    script.bundle.files.capacity = bundle->files.count;
    bool fails = true;
    if (!draft_script(&script, baseline))
        return true;
    if (!bundle->doubt && !reproduces(&script.bundle, &fails, error))
        return false;
    if (fails)
        *bundle = script.bundle;
    bundle->why_replay = fails ? NULL : "a plain run of the program does not show the failure";
    return true;
}

// Only a run can tell that the oracle's own flags are not needed.
static bool try_target(ExportBundle *bundle, const Program *program, const Platform *platform,
                       bool baseline, Error *error) {
    for (int minimal = !bundle->doubt; minimal >= 0 && !bundle->commands; minimal--)
        if (!try_script(bundle, program, platform, baseline, minimal, error))
            return false;
    return true;
}

// The host's target first: it needs the fewest tools.
static bool try_scripts(ExportBundle *bundle, Error *error) {
    const Finding *finding = &bundle->finding;
    const Program *program = reproducer_program(bundle->arena, finding, bundle->compiler, error);
    if (!program)
        return error->kind != ERROR_ENVIRONMENT;
    // A compiler may also crash in the unoptimized build.
    int first = finding->kind == FINDING_BASELINE_MISMATCH;
    int last = finding->kind != FINDING_MISCOMPILE;
    PlatformVec platforms =
        oracle_options_as_found(bundle->arena, &bundle->oracle, finding->targets, finding->qemu_cpu)
            .platforms;
    for (int baseline = first; baseline <= last; baseline++)
        for (int native = 1; native >= 0; native--)
            FOR_EACH_PLATFORM (platform, &platforms)
                if (platform_is_host(platform) == native &&
                    !try_target(bundle, program, platform, baseline, error))
                    return false;
    return true;
}

static const char *reason_to_replay(const ExportBundle *bundle) {
    FindingKind kind = bundle->finding.kind;
    if (!bundle->compiler)
        return "the compiler could not be run when this was exported";
    if (!bundle->compiler->ops->recipe)
        return "the compiler is the one built into loopfuzz";
    if (kind == FINDING_COMPILER_HANG || finding_is_cost(kind))
        return "loopfuzz measures this kind of failure";
    return NULL;
}

static void add_replay_script(ExportBundle *bundle) {
    Arena *arena = bundle->arena;
    int64_t id = bundle->stored.id;
    const char *database = shell_word(arena, bundle->database);
    bundle->commands = arena_printf(arena, "loopfuzz replay %" PRId64 " --db %s\n", id, database);
    bundle_add(bundle, SCRIPT_NAME, "reproduces the failure, through `loopfuzz replay`",
               arena_printf(
                   arena,
                   OPENING "#\n# This calls `loopfuzz replay`, because %s.\n"
                           "# Set COMPILER, OPT or LLC to test another build, written as for "
                           "--compiler.\n\n"
                           "[ -n \"${COMPILER-}\" ] || COMPILER=${OPT-}${OPT:+${LLC:+ | }}${LLC-}\n"
                           "[ -n \"${LOOPFUZZ-}\" ] || LOOPFUZZ=%s\n"
                           "[ -n \"${DB-}\" ] || DB=%s\n"
                           "command -v \"$LOOPFUZZ\" >/dev/null || LOOPFUZZ=loopfuzz\n"
                           "[ -z \"$COMPILER\" ] || set -- --compiler \"$COMPILER\" \"$@\"\n"
                           "\"$LOOPFUZZ\" replay %" PRId64 " --db \"$DB\" \"$@\"\n"
                           "status=$?\n"
                           "[ \"$status\" -le 1 ] || status=125\n"
                           "exit \"$status\"\n",
                   bundle->why_replay, shell_word(arena, own_path(arena)), database, id));
}

bool bundle_add_script(ExportBundle *bundle, Error *error) {
    const char *reason = reason_to_replay(bundle);
    if (!reason && !try_scripts(bundle, error))
        return false;
    if (bundle->commands)
        return true;
    if (!bundle->why_replay)
        bundle->why_replay = reason ? reason : "C cannot express the program, or a driver for it";
    add_replay_script(bundle);
    return true;
}
