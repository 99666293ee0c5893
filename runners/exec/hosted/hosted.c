// Linking and running whole programs. loopfuzz's own clang and lld do the linking, whichever
// compiler made the object: an older GNU linker does not know a newer clang's RISC-V attributes.
#include "runners/exec/hosted/hosted.h"

#include "runners/process/diagnostic.h"
#include "runners/process/scratch.h"
#include "support/file.h"

#include <string.h>

enum {
    EXECUTABLE_LIMIT = 256 << 20,
    OUTPUT_LIMIT = 16 << 20,
    BUILD_SECONDS = 60,
    SLEEP_SECONDS = 15
};
static const size_t MEMORY_LIMIT = (size_t)4 << 30;

static bool refuse_for_packages(Arena *arena, const char *message, Error *error) {
    StrBuf packages = {.arena = arena};
    strbuf_puts(&packages, LLVM_TOOL("lld") " " LLVM_TOOL("libclang-rt") "-dev");
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        strbuf_printf(&packages, " %s", platform_of(arch)->packages);
    return error_set(error, ERROR_ENVIRONMENT, "%s; install the Debian packages %s", message,
                     packages.data);
}

// Runs clang on one file in a scratch folder. A complaint about that file is ERROR_INPUT.
static bool build_in(Arena *arena, const Scratch *scratch, StringVec *words, const char *name,
                     const StrBuf *contents, StrBuf *executable, Error *error) {
    const char *input = scratch_path(arena, scratch, name);
    const char *output = scratch_path(arena, scratch, "program");
    WORDS_ADD(arena, words, "-fuse-ld=lld", "-fno-crash-diagnostics", input, "-lm", "-o", output);
    WORDS_ADD(arena, words, arena_printf(arena, "-ffile-prefix-map=%s/=", scratch->path));
    Command command = {.argv = words->items,
                       .environment =
                           (const char *[]){arena_printf(arena, "TMPDIR=%s", scratch->path),
                                            "SOURCE_DATE_EPOCH=0", NULL},
                       .limits = {.cpu_seconds = BUILD_SECONDS}};
    ProcessResult result;
    if (!file_write(input, contents->data, contents->length, error) ||
        !process_run(arena, &command, &result, error))
        return false;
    if (process_succeeded(&result))
        return file_read(output, EXECUTABLE_LIMIT, executable, error);

    const char *message =
        diagnostic_without(arena, diagnostic_first_error(arena, strbuf_text(&result.err)),
                           scratch_path(arena, scratch, ""));
    if (strstr(message, "cannot open") || strstr(message, "unable to find library") ||
        strstr(message, "invalid linker name"))
        return refuse_for_packages(arena, message, error);
    bool is_input = result.ending == PROCESS_EXITED && !diagnostic_disk_is_full(&result);
    return error_set(error, is_input ? ERROR_INPUT : ERROR_ENVIRONMENT, "%s",
                     *message ? message : process_describe_ending(arena, &result));
}

bool hosted_build(Arena *arena, StringVec *words, const char *name, const StrBuf *contents,
                  StrBuf *executable, Error *error) {
    Scratch scratch;
    bool ok = scratch_create(arena, &scratch, error) &&
              build_in(arena, &scratch, words, name, contents, executable, error);
    scratch_remove(&scratch);
    return ok;
}

bool hosted_link_with(Arena *arena, const Platform *platform, const char *const *flags,
                      const StrBuf *object, StrBuf *executable, Error *error) {
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    WORDS_ADD(arena, &words, "-target", platform->triple, "-static", "-Wl,--threads=1");
    for (; *flags; flags++)
        WORDS_ADD(arena, &words, *flags);
    return hosted_build(arena, &words, "program.o", object, executable, error);
}

bool hosted_link(Arena *arena, const Platform *platform, const StrBuf *object, bool lenient,
                 StrBuf *executable, Error *error) {
    const char *flags[] = {"-Wl,--strip-all",
                           lenient ? "-Wl,--unresolved-symbols=ignore-all" : NULL, NULL};
    return hosted_link_with(arena, platform, flags, object, executable, error);
}

// From a memory file, since TMPDIR may be mounted noexec.
bool hosted_start(Arena *arena, StringVec *words, Command command, const StrBuf *executable,
                  ProcessResult *result, Error *error) {
    MemoryFile file;
    if (!memory_file_create(&file, executable->data, executable->length, error))
        return false;
    Scratch scratch;
    bool ok = scratch_create(arena, &scratch, error);
    if (ok) {
        // argv[0] must not differ between two builds.
        if (words->count)
            WORDS_ADD(arena, words, "-0", "program", file.path);
        else
            WORDS_ADD(arena, words, file.path);
        command.name = words->count == 1 ? "program" : NULL;
        command.argv = words->items;
        command.folder = scratch.path;
        VEC(int) inherited = {0};
        VEC_PUSH(arena, &inherited, file.fd);
        for (size_t i = 0; i < command.descriptor_count; i++)
            VEC_PUSH(arena, &inherited, command.descriptors[i]);
        command.descriptors = inherited.items;
        command.descriptor_count = inherited.count;
        command.limits.output_bytes = OUTPUT_LIMIT;
        command.limits.sleep_seconds = SLEEP_SECONDS;
        command.limits.wall_seconds = 10 + 8 * command.limits.cpu_seconds;
        ok = process_run(arena, &command, result, error);
    }
    scratch_remove(&scratch);
    memory_file_close(&file);
    return ok;
}

bool hosted_run_with(Arena *arena, const char *const *launcher, Command command,
                     const StrBuf *executable, ProcessResult *result, Error *error) {
    StringVec words = {0};
    for (; *launcher; launcher++)
        WORDS_ADD(arena, &words, *launcher);
    command.limits.memory_bytes = MEMORY_LIMIT;
    return hosted_start(arena, &words, command, executable, result, error);
}

bool hosted_run(Arena *arena, const Platform *platform, const StrBuf *executable,
                unsigned cpu_seconds, ProcessResult *result, Error *error) {
    StringVec words = {0};
    Command command = {.limits = {.cpu_seconds = cpu_seconds, .memory_bytes = MEMORY_LIMIT}};
    return platform_launcher(arena, platform, &words, error) &&
           hosted_start(arena, &words, command, executable, result, error);
}
