// cvise keeps the best file so far in place, so it can be stopped at any time. Its test is
// `loopfuzz check`, which reports a C program only if the sanitizers find its run defined.
#include "harness/replay/cvise.h"

#include "harness/export/shell.h"
#include "harness/replay/replay.h"
#include "runners/process/scratch.h"
#include "support/file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SETUP "setup.project"
enum { POLL_MICROSECONDS = 100000 };

// The sources lie in a scratch folder under their plain names. One C file is a project of one.
typedef struct Workspace {
    Scratch scratch;
    Language language;
    Project project;
    StringVec names;
} Workspace;

// The reproducer as it now is, without the sources that cvise has emptied. NULL if one is
// unreadable.
static const char *read_reproducer(Arena *arena, const Workspace *space, Error *error) {
    Project now = {.setup = space->project.setup};
    for (size_t i = 0; i < space->names.count; i++) {
        StrBuf file = {.arena = arena};
        if (!file_read(scratch_path(arena, &space->scratch, space->names.items[i]), FILE_SIZE_LIMIT,
                       &file, error))
            return NULL;
        const char *text = strbuf_text(&file);
        if (space->language == LANGUAGE_C)
            return text;
        if (text[strspn(text, " \t\n")])
            VEC_PUSH(arena, &now.sources,
                     (ProjectSource){space->project.sources.items[i].name, text, NULL});
    }
    return project_print(arena, &now);
}

static size_t size_of_sources(const Workspace *space) {
    Arena arena = {0};
    size_t size = 0;
    struct stat status;
    for (size_t i = 0; i < space->names.count; i++)
        if (stat(scratch_path(&arena, &space->scratch, space->names.items[i]), &status) == 0)
            size += (size_t)status.st_size;
    arena_free(&arena);
    return size;
}

static const char *test_script(Arena *arena, const OracleOptions *oracle, const Finding *finding,
                               const Workspace *space) {
    const Emulator *emulator = &oracle->platforms.items[0]->emulator;
    StringVec words = {0};
    WORDS_ADD(arena, &words, own_path(arena), "check");
    if (space->language == LANGUAGE_PROJECT)
        WORDS_ADD(arena, &words, scratch_path(arena, &space->scratch, SETUP));
    words_append(arena, &words, space->names.items, space->names.count);
    WORDS_ADD(arena, &words, "--json", "--compiler", finding->compiler, "--target",
              first_platform(finding->targets)->name);
    if (oracle->compile_seconds)
        WORDS_ADD(arena, &words,
                  arena_printf(arena, "--compile-timeout=%us", oracle->compile_seconds));
    if (emulator->folder)
        WORDS_ADD(arena, &words, "--qemu-dir", absolute_path(arena, emulator->folder));
    if (emulator->cpu)
        WORDS_ADD(arena, &words, "--qemu-cpu", emulator->cpu);
    StrBuf script = {.arena = arena};
    strbuf_printf(&script, "#!/bin/sh\n%s >verdict.json\n",
                  shell_arguments(arena, words.items, words.count));
    // The second holds for a whole program only, and C in any other form gets no sanitizers.
    const char *wanted[] = {
        arena_printf(arena, "\"verdict\": \"%s\"", finding_kind_name(finding->kind)),
        arena_printf(arena, "\"%s\"", witness_name(WITNESS_SANITIZERS)),
        arena_printf(arena, "\"pass\": \"%s\"", finding->pass)};
    bool is_run = finding->kind == FINDING_MISCOMPILE || finding->kind == FINDING_BASELINE_MISMATCH;
    const bool applies[] = {true, is_run, *finding->pass};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (applies[i])
            strbuf_printf(&script, "grep -qF %s verdict.json || exit 1\n",
                          shell_word(arena, wanted[i]));
    return script.data;
}

static void report_progress(const Workspace *space, const ReduceOptions *options) {
    Arena arena = {0};
    const char *text = read_reproducer(&arena, space, &(Error){0});
    if (text)
        options->improved(options->context, text, space->language);
    arena_free(&arena);
}

// Returns whether it was stopped early.
static bool watch(const Process *process, const Workspace *space, const ReduceOptions *options) {
    size_t size = size_of_sources(space);
    for (size_t best_size = size; !process_has_ended(process); usleep(POLL_MICROSECONDS)) {
        size_t before = size;
        size = size_of_sources(space);
        // Files that have not changed between two looks are not being written.
        if (options->improved && size && size == before && size < best_size) {
            report_progress(space, options);
            best_size = size;
        }
        ReduceProgress progress = {.stage = "cvise", .bytes = size};
        if (options->keep_going && !options->keep_going(options->context, &progress))
            return true;
    }
    return false;
}

static bool run_cvise(Arena *arena, const Workspace *space, const ReduceOptions *options,
                      Error *error) {
    const Scratch *scratch = &space->scratch;
    StringVec words = {0};
    WORDS_ADD(arena, &words, "cvise", "--tidy", "--skip-key-off", "--n",
              arena_printf(arena, "%u", options->jobs ? options->jobs : 1), "./test.sh");
    words_append(arena, &words, space->names.items, space->names.count);
    Command command = {.argv = words.items,
                       .folder = scratch->path,
                       .environment =
                           (const char *[]){arena_printf(arena, "TMPDIR=%s", scratch->path), NULL}};
    MemoryFile log;
    if (!memory_file_create(&log, NULL, 0, error))
        return false;
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    Process process;
    bool ok = process_start(&process, &command, (int[]){nothing, log.fd, log.fd}, error);
    close(nothing);
    if (ok) {
        bool stopped = watch(&process, space, options);
        ProcessResult result = {0};
        process_stop(&process, &result);
        StrBuf said = {.arena = arena};
        if (!stopped && !process_succeeded(&result))
            ok = memory_file_read(&log, PROCESS_OUTPUT_LIMIT, &said, error) &&
                 error_set(error, ERROR_ENVIRONMENT, "cvise: %s: %s",
                           process_describe_ending(arena, &result), strbuf_text(&said));
    }
    memory_file_close(&log);
    return ok;
}

static bool fill_workspace(Arena *arena, const Finding *finding, Workspace *space, Error *error) {
    Project *project = &space->project;
    if (finding->language == LANGUAGE_C)
        VEC_PUSH(arena, &project->sources, (ProjectSource){"program.c", finding->reproducer, NULL});
    else if (!project_parse(arena, "the reproducer", finding->reproducer, project, error))
        return false;
    NamedFileVec files = {0};
    const char *setup = project_print(arena, &(Project){.setup = project->setup});
    VEC_PUSH(arena, &files, (NamedFile){SETUP, setup, strlen(setup)});
    for (size_t i = 0; i < project->sources.count; i++) {
        const char *text = project->sources.items[i].text;
        VEC_PUSH(arena, &space->names, project_plain_name(arena, project, i));
        VEC_PUSH(arena, &files, (NamedFile){VEC_LAST(&space->names), text, strlen(text)});
    }
    return tree_write(arena, space->scratch.path, &files, error);
}

bool reduce_with_cvise(Arena *arena, const OracleOptions *oracle, const Finding *finding,
                       const ReduceOptions *options, Finding *reduced, Error *error) {
    Workspace space = {.language = finding->language};
    if (!scratch_create(arena, &space.scratch, error))
        return false;
    bool ran = fill_workspace(arena, finding, &space, error) &&
               script_write(scratch_path(arena, &space.scratch, "test.sh"),
                            test_script(arena, oracle, finding, &space), error) &&
               run_cvise(arena, &space, options, error);
    const char *smaller = ran ? read_reproducer(arena, &space, error) : NULL;
    scratch_remove(&space.scratch);

    // Its first steps only break lines, which makes the file longer.
    *reduced = *finding;
    if (!smaller || strlen(smaller) >= strlen(finding->reproducer))
        return smaller;
    // It may have been stopped in the middle of writing the file.
    Finding candidate = *finding;
    candidate.reproducer = smaller;
    const Toolchain *compiler = toolchain_open(arena, finding->compiler, finding->targets, error);
    ReplayResult replayed;
    if (!compiler || !replay_reproducer(arena, oracle, &candidate, compiler, &replayed, error))
        return false;
    if (replayed.outcome == REPLAY_FAILS)
        *reduced = replayed.finding;
    return true;
}
