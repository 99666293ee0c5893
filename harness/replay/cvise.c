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
#include <sys/wait.h>
#include <unistd.h>

#define PROGRAM "program.c"
enum { POLL_MICROSECONDS = 100000 };

static const char *test_script(Arena *arena, const OracleOptions *oracle, const Finding *finding) {
    const Emulator *emulator = &oracle->platforms.items[0]->emulator;
    StringVec words = {0};
    WORDS_ADD(arena, &words, own_path(arena), "check", PROGRAM, "--json", "--compiler",
              finding->compiler, "--target", first_platform(finding->targets)->name);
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

static bool has_ended(const Process *process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

// A file that has not changed between two looks is not being written.
static void report_if_settled(const char *path, const struct stat *before, const struct stat *now,
                              size_t *best_size, const ReduceOptions *options) {
    size_t size = (size_t)now->st_size;
    if (!options->improved || !size || size >= *best_size || now->st_size != before->st_size)
        return;
    Arena arena = {0};
    StrBuf text = {.arena = &arena};
    if (file_read(path, size, &text, &(Error){0}) && text.length == size) {
        options->improved(options->context, text.data, LANGUAGE_C);
        *best_size = size;
    }
    arena_free(&arena);
}

// Returns whether it was stopped early.
static bool watch(const Process *process, const char *path, const ReduceOptions *options) {
    struct stat now = {0};
    stat(path, &now);
    for (size_t best_size = (size_t)now.st_size; !has_ended(process); usleep(POLL_MICROSECONDS)) {
        struct stat before = now;
        if (stat(path, &now) == 0)
            report_if_settled(path, &before, &now, &best_size, options);
        ReduceProgress progress = {.stage = "cvise", .bytes = (size_t)now.st_size};
        if (options->keep_going && !options->keep_going(options->context, &progress))
            return true;
    }
    return false;
}

static bool run_cvise(Arena *arena, const Scratch *scratch, const ReduceOptions *options,
                      Error *error) {
    const char *jobs = arena_printf(arena, "%u", options->jobs ? options->jobs : 1);
    Command command = {.argv = (const char *[]){"cvise", "--tidy", "--skip-key-off", "--n", jobs,
                                                "./test.sh", PROGRAM, NULL},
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
        bool stopped = watch(&process, scratch_path(arena, scratch, PROGRAM), options);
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

bool reduce_with_cvise(Arena *arena, const OracleOptions *oracle, const Finding *finding,
                       const ReduceOptions *options, Finding *reduced, Error *error) {
    Scratch scratch;
    if (!scratch_create(arena, &scratch, error))
        return false;
    const char *path = scratch_path(arena, &scratch, PROGRAM);
    StrBuf smaller = {.arena = arena};
    bool ok = file_write(path, finding->reproducer, strlen(finding->reproducer), error) &&
              script_write(scratch_path(arena, &scratch, "test.sh"),
                           test_script(arena, oracle, finding), error) &&
              run_cvise(arena, &scratch, options, error) &&
              file_read(path, FILE_SIZE_LIMIT, &smaller, error);
    scratch_remove(&scratch);

    // Its first steps only break lines, which makes the file longer.
    *reduced = *finding;
    if (!ok || smaller.length >= strlen(finding->reproducer))
        return ok;
    // It may have been stopped in the middle of writing the file.
    Finding candidate = *finding;
    candidate.reproducer = strbuf_text(&smaller);
    const Toolchain *compiler = toolchain_open(arena, finding->compiler, finding->targets, error);
    ReplayResult replayed;
    if (!compiler || !replay_reproducer(arena, oracle, &candidate, compiler, &replayed, error))
        return false;
    if (replayed.outcome == REPLAY_FAILS)
        *reduced = replayed.finding;
    return true;
}
