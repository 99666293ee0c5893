// The script that reproduces a finding. Where it can, it repeats the commands that the oracle runs,
// and has a driver in C in place of the executor; otherwise it calls `loopfuzz replay`.
#include "harness/export/script.h"

#include "harness/export/commands.h"
#include "harness/export/setup.h"
#include "harness/export/shell.h"
#include "harness/replay/replay.h"
#include "ir/c/print.h"
#include "results/report/escape.h"
#include "support/file.h"

#include <string.h>

#define DRIVER_FLAGS " -w -fno-strict-aliasing -ffp-contract=off"
#define TRACE_MARK "+ "
#define WATCH_OPENING "watch() {\n    printf '" TRACE_MARK "%%s\\n' \"$*\"\n"

enum { RUN_SECONDS = 20, SHORTEST_QUOTE = 16 };

typedef struct Script {
    ExportBundle bundle; // a copy, to be dropped if the script does not reproduce the failure
    Arena *arena;
    BuildRequest request;
    Recipe first;             // of the first source, as it is tested
    VEC(RecipeCommand) tools; // the first command of each that it runs
    ScriptSetup setup;
    StrBuf body, commands;
    Error obstacle; // why no script could be drafted
} Script;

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

static bool find_recipe(Script *script, size_t index, bool baseline, const char *stem,
                        Recipe *recipe) {
    BuildRequest request = script->request;
    request.baseline = baseline;
    if (request.source && request.source->project)
        request.source = request.source->parts.items[index];
    if (recipe_count(script) > 1)
        stem = arena_printf(script->arena, "%s-%zu", stem, index + 1);
    return request.toolchain->ops->recipe(
        script->arena, &request, stem, !script->bundle.needs_all_flags, recipe, &script->obstacle);
}

static void add_command(Script *script, const RecipeCommand *command, const char *guard) {
    const char *arguments =
        shell_arguments(script->arena, command->words.items + 1, command->words.count - 1);
    if (!runs_tool(script, command->variable))
        VEC_PUSH(script->arena, &script->tools, *command);
    strbuf_printf(&script->body, "%s%s \"$%s\"%s\n", guard,
                  shell_arguments(script->arena, command->launcher.items, command->launcher.count),
                  command->variable, arguments);
    strbuf_printf(&script->commands, "%s\n", command_line(script->arena, command));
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

// What tells the failure in a log, or "". The summary leaves out names and numbers, so it is not
// always there word for word. A long part of it will do for a failure that has no mark of a crash.
static const char *telling_words(Arena *arena, const Finding *finding, const StringVec *marks) {
    if (strstr(finding->actual, finding->summary))
        return finding->summary;
    for (size_t i = 0; i < marks->count; i++)
        if (strstr(finding->actual, marks->items[i]))
            return "";
    const char *longest = "";
    for (char *rest = arena_strdup(arena, finding->summary), *part;
         (part = strsep(&rest, "#%@$:"));)
        if (strlen(part) > strlen(longest) && strstr(finding->actual, part))
            longest = part;
    return strlen(longest) < SHORTEST_QUOTE ? "" : longest;
}

// A shell condition on the compiler's `status` and its `log`.
static const char *crash_test(const Script *script) {
    Arena *arena = script->arena;
    const StringVec *marks = &script->first.crash_marks;
    const char *words = telling_words(arena, &script->bundle.finding, marks);
    if (*words)
        return arena_printf(arena, "grep -qF -e %s log", shell_word(arena, words));
    StrBuf test = {.arena = arena};
    strbuf_puts(&test, "[ \"$status\" -gt 128 ] || grep -qF");
    for (size_t i = 0; i < marks->count; i++)
        strbuf_printf(&test, " \\\n        -e %s", shell_word(arena, marks->items[i]));
    return arena_printf(arena, "%s log", test.data);
}

static void add_crash(Script *script, bool baseline) {
    if (strcmp(script->bundle.finding.summary, OUT_OF_MEMORY) == 0) {
        strbuf_printf(&script->body, "ulimit -v %d\n\n", COMPILE_MEMORY_KIB);
        strbuf_printf(&script->commands, "ulimit -v %d\n", COMPILE_MEMORY_KIB);
    }
    strbuf_printf(&script->body,
                  WATCH_OPENING "    status=0\n"
                                "    \"$@\" 2>log || status=$?\n"
                                "    cat log >&2\n"
                                "    [ \"$status\" -ne 0 ] || return 0\n"
                                "    if %s; then exit 1; fi\n"
                                "    exit 125\n"
                                "}\n\n",
                  crash_test(script));
    add_compilation(script, baseline, "tested", "watch");
    strbuf_puts(&script->body, "echo 'The compiler passes.'\n");
}

static void add_hang(Script *script, bool baseline) {
    unsigned limit = script->bundle.oracle.compile_seconds;
    limit = limit ? limit : DEFAULT_COMPILE_SECONDS;
    strbuf_printf(&script->body,
                  WATCH_OPENING "    timeout -k 5 %u \"$@\"\n"
                                "    case $? in 0) ;; 124) exit 1 ;; *) exit 125 ;; esac\n"
                                "}\n\n",
                  limit);
    add_compilation(script, baseline, "tested", "watch");
    strbuf_puts(&script->body, "echo 'The compiler passes.'\n");
    script->bundle.shown.actual = arena_printf(script->arena, "It still runs after %u s.", limit);
}

// Links and runs a build, and leaves what it shows in STEM.txt.
static void add_run(Script *script, bool baseline, const char *stem, const char *driver) {
    const char *object = add_compilation(script, baseline, stem, "must");
    strbuf_printf(&script->body, "must link %s%s -o %s\nmust run ./%s >%s.txt\n", driver, object,
                  stem, stem, stem);
    strbuf_printf(&script->commands,
                  "%s%s %s%s -lm -o %s\n"
                  "{ %s./%s%s; echo \"ended with status $?\"; } >%s.txt\n",
                  link_command(&script->bundle, &script->first), *driver ? DRIVER_FLAGS : "",
                  driver, object, stem, emulator_prefix(&script->bundle), stem, script->setup.words,
                  stem);
}

// One shell word, which the script splits.
static const char *linker_word(const Script *script, const StringVec *linker) {
    return linker->count
               ? shell_word(script->arena, words_join(script->arena, linker))
               : arena_printf(script->arena, "$%s", script->first.commands.items[0].variable);
}

static void add_runner(Script *script, bool has_driver) {
    const ExportBundle *bundle = &script->bundle;
    const char *name = bundle->platform->name, *cpu = special_cpu(bundle);
    strbuf_printf(&script->body,
                  "# LINKER and QEMU name the tools that link and run the program.\n"
                  "if [ \"$(uname -m)\" = %s ]; then\n"
                  "    LINKER=${LINKER:-%s}\n"
                  "    QEMU=${QEMU:-%s%s}\n"
                  "else\n"
                  "    LINKER=${LINKER:-%s}\n"
                  "    QEMU=${QEMU:-qemu-%s}\n"
                  "fi\n",
                  name, linker_word(script, &bundle->guide.native_linker), cpu ? "qemu-" : "env",
                  cpu ? name : "", linker_word(script, &bundle->guide.cross_linker), name);
    if (cpu)
        strbuf_printf(&script->body, "export QEMU_CPU=%s\n", shell_word(script->arena, cpu));
    strbuf_printf(
        &script->body,
        "must() { \"$@\" || exit 125; }\n"
        "must command -v \"$QEMU\" >/dev/null\n"
        "link() {\n"
        "    # shellcheck disable=SC2086\n"
        "    if [ -f \"$LINKER\" ]; then set -- \"$LINKER\" \"$@\"; else set -- $LINKER \"$@\"; "
        "fi\n"
        "    \"$@\" -static%s -lm\n"
        "}\n"
        "run() (\n"
        "    must rm -rf folder && must mkdir folder && must cp \"$1\" program && must cd folder\n"
        "%s"
        "    # shellcheck disable=SC3045\n"
        "    (ulimit -t %d && exec \"$QEMU\" ../program%s) <%s\n"
        "    echo \"ended with status $?\"\n"
        "    find . -type f -exec cksum {} + | sort -k 3\n"
        ")\n\n",
        has_driver ? DRIVER_FLAGS : "", script->setup.copies, RUN_SECONDS, script->setup.arguments,
        script->setup.input);
}

static bool add_wrong_result(Script *script, bool baseline) {
    const Program *source = script->request.source;
    script->setup = export_setup(&script->bundle, source ? &source->setup : &(RunSetup){0});
    add_runner(script, !source);
    if (script->request.source) {
        add_run(script, true, "expected", "");
    } else {
        Case *test = case_clone(script->arena, script->request.test);
        case_adopt_c_abi(test);
        StrBuf driver = {.arena = script->arena}, expected = {.arena = script->arena};
        if (!print_c_driver(&driver, &expected, test, &(COptions){.prefix = EXPORT_PREFIX},
                            &script->obstacle))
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
    strbuf_puts(&script->commands, "diff -a -u expected.txt actual.txt\n");
    return true;
}

static const char *assemble(const Script *script) {
    StrBuf inputs = {.arena = script->arena};
    for (size_t i = 0; i < script->bundle.shown.sources.count; i++)
        strbuf_printf(&inputs, " \"$here/%s\"", script->bundle.shown.sources.items[i]);
    StrBuf text = {.arena = script->arena};
    strbuf_puts(&text, OPENING "\n# Set these to test another build. A path may be relative.\n");
    strbuf_puts(&text, script->first.prelude);
    for (size_t i = 0; i < script->tools.count; i++) {
        const char *name = script->tools.items[i].variable;
        strbuf_printf(&text,
                      "[ -n \"${%s-}\" ] || %s=%s\n"
                      "case $%s in /*) ;; */*) %s=$PWD/$%s ;; esac\n",
                      name, name, shell_word(script->arena, script->tools.items[i].words.items[0]),
                      name, name, name);
    }
    strbuf_printf(&text,
                  "\n" FIND_FOLDER "work=$(mktemp -d) || exit 125\n"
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
    bundle->shown = (Demonstration){0};
    for (size_t i = 0; i < recipe_count(script); i++) {
        Recipe recipe;
        if (!find_recipe(script, i, baseline, "tested", &recipe))
            return false;
        bundle_add(bundle, recipe.input, "what the compiler gets", recipe.text);
        VEC_PUSH(script->arena, &bundle->shown.sources, recipe.input);
        script->first = i ? script->first : recipe;
    }
    if (bundle->finding.kind == FINDING_COMPILER_HANG)
        add_hang(script, baseline);
    else if (!is_wrong_result(bundle->finding.kind))
        add_crash(script, baseline);
    else if (!add_wrong_result(script, baseline))
        return false;
    bundle_add(bundle, SCRIPT_NAME, "reproduces the failure, without loopfuzz", assemble(script));
    bundle->shown.commands = script->commands.data;
    bundle->shown.expected =
        is_wrong_result(bundle->finding.kind) ? "No difference." : "The compilation succeeds.";
    return true;
}

// Those after the one that broke down were never run.
static const char *commands_run(Arena *arena, const char *commands, const ProcessResult *script) {
    const char *end = commands;
    char *rest = arena_strdup(arena, strbuf_text(&script->out));
    for (const char *line; *end && (line = strsep(&rest, "\n"));)
        if (has_prefix(line, TRACE_MARK))
            end = strchr(end, '\n') + 1;
    return arena_strndup(arena, commands, (size_t)(end - commands));
}

static void take_output(ExportBundle *bundle, const ProcessResult *script) {
    Demonstration *shown = &bundle->shown;
    if (is_wrong_result(bundle->finding.kind)) {
        shown->is_diff = true;
        shown->actual = diff_hunks(script);
    } else {
        shown->actual = shown->actual ? shown->actual : strbuf_text(&script->err);
        shown->commands = commands_run(bundle->arena, shown->commands, script);
    }
}

// The bare commands neither place a program's data nor look at the files that it writes.
bool bundle_try_commands(ExportBundle *bundle, Error *error) {
    Demonstration *shown = &bundle->shown;
    if (!shown->is_diff)
        return true;
    ProcessResult bare = {0};
    if (!bundle->program->setup.files.count &&
        !bundle_run(bundle,
                    arena_printf(bundle->arena, "ulimit -t %d\n%s", RUN_SECONDS, shown->commands),
                    &bare, error))
        return false;
    if (!diff_hunks(&bare) || !shown->actual || strcmp(diff_hunks(&bare), shown->actual) != 0)
        shown->commands = "sh " SCRIPT_NAME "\n";
    return true;
}

// Adds the script, unless it does not reproduce a failure that the oracle sees.
static bool try_script(ExportBundle *bundle, const Platform *platform, bool baseline,
                       bool with_all_flags, Error *error) {
    Arena *arena = bundle->arena;
    Script script = {.bundle = bundle_copy(bundle),
                     .arena = arena,
                     .request = reproducer_build(bundle->program, bundle->compiler, platform),
                     .body.arena = arena,
                     .commands.arena = arena};
    script.bundle.platform = platform;
    script.bundle.needs_all_flags = with_all_flags;
    bundle->compiler->ops->guide(arena, bundle->compiler, platform, &script.bundle.guide);
    if (!draft_script(&script, baseline)) {
        if (!bundle->why_replay)
            bundle->why_replay = arena_printf(arena, "no plain program was written for it (%s)",
                                              escape_line(arena, script.obstacle.message));
        return true;
    }
    if (!bundle->doubt) {
        ProcessResult result;
        if (!bundle_run(&script.bundle, "exec sh " SCRIPT_NAME, &result, error))
            return false;
        bundle->why_replay = "a plain run of the program does not show the failure";
        if (result.ending != PROCESS_EXITED || result.code != 1)
            return true;
        take_output(&script.bundle, &result);
    }
    *bundle = script.bundle;
    bundle->why_replay = NULL;
    return true;
}

// Only a run can tell that the oracle's own flags are not needed.
static bool try_target(ExportBundle *bundle, const Platform *platform, bool baseline,
                       Error *error) {
    for (int all_flags = bundle->doubt != NULL; all_flags < 2 && !bundle->platform; all_flags++)
        if (!try_script(bundle, platform, baseline, all_flags, error))
            return false;
    return true;
}

// The host's target first: it needs the fewest tools.
static PlatformVec host_first(const ExportBundle *bundle) {
    const Finding *finding = &bundle->finding;
    PlatformVec sorted = {0}, all = oracle_options_as_found(bundle->arena, &bundle->oracle,
                                                            finding->targets, finding->qemu_cpu)
                                        .platforms;
    for (int native = 1; native >= 0; native--)
        FOR_EACH_PLATFORM (platform, &all)
            if (platform_is_host(platform) == native)
                VEC_PUSH(bundle->arena, &sorted, platform);
    return sorted;
}

static bool try_scripts(ExportBundle *bundle, const PlatformVec *platforms, Error *error) {
    // A compiler may also crash in the unoptimized build.
    int first = bundle->finding.kind == FINDING_BASELINE_MISMATCH;
    int last = bundle->finding.kind != FINDING_MISCOMPILE;
    for (int baseline = first; baseline <= last; baseline++)
        FOR_EACH_PLATFORM (platform, platforms)
            if (!try_target(bundle, platform, baseline, error))
                return false;
    return true;
}

static const char *reason_to_replay(const ExportBundle *bundle) {
    if (!bundle->compiler)
        return "the compiler could not be run when this was exported";
    if (!bundle->compiler->ops->recipe)
        return "the compiler is the one built into loopfuzz";
    if (finding_is_cost(bundle->finding.kind))
        return "loopfuzz measures this kind of failure";
    return bundle->program ? NULL : "the program could not be read when this was exported";
}

bool bundle_add_script(ExportBundle *bundle, Error *error) {
    const char *reason = reason_to_replay(bundle);
    PlatformVec platforms = host_first(bundle);
    if (!reason && !try_scripts(bundle, &platforms, error))
        return false;
    if (bundle->platform)
        return true;
    FOR_EACH_PLATFORM (platform, &platforms)
        if (!bundle->platform || platform_bit(platform) == bundle->seen_on)
            bundle->platform = platform;
    if (bundle->compiler && bundle->compiler->ops->guide)
        bundle->compiler->ops->guide(bundle->arena, bundle->compiler, bundle->platform,
                                     &bundle->guide);
    if (reason)
        bundle->why_replay = reason;
    add_replay_script(bundle);
    return true;
}
