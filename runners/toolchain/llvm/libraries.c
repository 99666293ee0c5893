// Finding the libraries of an LLVM that is newer than loopfuzz's, to read its IR with.
#include "runners/toolchain/llvm/llvm.h"

#include "support/file.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct LibrarySearch {
    Arena *arena;
    IrReader *reader;
    const char *failure; // of the first libraries that were found; NULL if none were
} LibrarySearch;

static bool try_libraries(LibrarySearch *search, const char *origin, const StringVec *words) {
    Error error;
    if (ir_reader_link(search->arena, search->reader, words, &error))
        return true;
    if (!search->failure)
        search->failure = arena_printf(search->arena, "%s: %s", origin, error.message);
    return false;
}

static void add_run_path(Arena *arena, StringVec *words, const char *folder) {
    WORDS_ADD(arena, words, "-Xlinker", "-rpath", "-Xlinker", folder);
}

static void add_shared(Arena *arena, StringVec *words, const char *path) {
    WORDS_ADD(arena, words, path);
    add_run_path(arena, words, dirname(arena_strdup(arena, path)));
}

// One libLLVM, or with BUILD_SHARED_LIBS one for each part of it.
static bool try_loaded(LibrarySearch *search, const char *tool) {
    ComponentVec loaded = {0};
    components_add(search->arena, &loaded, tool, true);
    StringVec words = {0};
    for (size_t i = 0; i < loaded.count; i++)
        if (has_prefix(path_base_name(loaded.items[i].path), "libLLVM"))
            add_shared(search->arena, &words, loaded.items[i].path);
    return words.count && try_libraries(search, words.items[0], &words);
}

// No words if it fails.
static StringVec ask_config(Arena *arena, const char *config, const char *question) {
    StringVec words = {0}, asked = words_split(arena, question);
    WORDS_ADD(arena, &words, config);
    words_append(arena, &words, asked.items, asked.count);
    Command command = {.argv = words.items, .limits = {.cpu_seconds = 10}};
    ProcessResult result;
    if (!process_run(arena, &command, &result, &(Error){0}) || !process_succeeded(&result))
        return (StringVec){0};
    return words_split(arena, strbuf_text(&result.out));
}

static bool try_config(LibrarySearch *search, const char *name) {
    Arena *arena = search->arena;
    const char *config = tool_find(arena, name, &(Error){0});
    const char *version =
        config ? tool_ask(arena, &(Tool){0}, config, "--version", &(Error){0}) : NULL;
    if (!version || strtoul(version, NULL, 10) != search->reader->version)
        return false;
    char *folder =
        arena_strdup(arena, tool_ask(arena, &(Tool){0}, config, "--libdir", &(Error){0}));
    if (!folder)
        return false;
    folder[strcspn(folder, "\n")] = '\0';
    StringVec words = ask_config(arena, config, "--libs --system-libs irreader analysis target");
    StringVec flags = ask_config(arena, config, "--cxxflags");
    WORDS_ADD(arena, &words, "--driver-mode=g++", "-L", folder);
    add_run_path(arena, &words, folder);
    for (size_t i = 0; i < flags.count; i++)
        if (has_prefix(flags.items[i], "-stdlib=") || has_prefix(flags.items[i], "-fsanitize="))
            WORDS_ADD(arena, &words, flags.items[i]);
    return try_libraries(search, config, &words);
}

static bool try_installation(LibrarySearch *search, const char *bin) {
    Arena *arena = search->arena;
    const char *library =
        arena_printf(arena, "%s/../lib/libLLVM-%u.so", bin, search->reader->version);
    StringVec words = {0};
    add_shared(arena, &words, library);
    return (access(library, R_OK) == 0 && try_libraries(search, library, &words)) ||
           try_config(search, arena_printf(arena, "%s/llvm-config", bin));
}

// Where clang says that it is, which holds behind a wrapper too. NULL for another tool.
static const char *installed_folder(Arena *arena, const NamedTool *named) {
    static const char mark[] = "\nInstalledDir: ";
    const char *text = named->about;
    const char *at = text ? strstr(text, mark) : NULL;
    return at ? arena_strndup(arena, at + strlen(mark), strcspn(at + strlen(mark), "\n")) : NULL;
}

static bool try_all(LibrarySearch *search, const NamedTool *named) {
    Arena *arena = search->arena;
    if (try_loaded(search, named->tool.path))
        return true;
    char real[PATH_MAX];
    const char *beside = realpath(named->tool.path, real) ? dirname(real) : "";
    const char *installed = installed_folder(arena, named);
    return (installed && strcmp(installed, beside) != 0 && try_installation(search, installed)) ||
           try_installation(search, beside) ||
           try_config(search, arena_printf(arena, "llvm-config-%u", named->major));
}

const IrReader *llvm_find_reader(Arena *arena, const NamedTool *named) {
    if (named->major <= LOOPFUZZ_LLVM_VERSION)
        return NULL;
    LibrarySearch search = {arena, NEW(arena, IrReader), .failure = NULL};
    unsigned major = search.reader->version = named->major;
    if (try_all(&search, named))
        return search.reader;
    search.reader->why_missing =
        search.failure
            ? arena_printf(arena,
                           "loopfuzz cannot read it with LLVM %u either (%s); mend that, or build "
                           "loopfuzz with -DLOOPFUZZ_LLVM_VERSION=%u",
                           major, search.failure, major)
            : arena_printf(arena,
                           "it needs LLVM %u to read it: build llvm-config beside %s (ninja "
                           "llvm-config), or put llvm-config-%u on PATH",
                           major, named->tool.name, major);
    return search.reader;
}
