#include "gen/files/suite.h"

#include "ir/llvm/import.h"
#include "support/file.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

typedef struct SuiteFile {
    const char *path, *folder;
    bool is_source, has_main;
    bool is_needed;               // by a program
    const ModuleSymbols *symbols; // once they are asked for
} SuiteFile;

typedef struct Suite {
    Arena *arena;
    StringVec flags; // for our clang
    VEC(SuiteFile) files;
} Suite;

static bool is_test_file(const char *name) {
    if (*name == '.' || strstr(name, "/.") || strstr(name, ".data/"))
        return false;
    return has_suffix(name, ".ll") || has_suffix(name, ".bc") ||
           (language_of_path(name) != LANGUAGE_IR && !has_suffix(name, ".h") &&
            !has_suffix(name, ".H"));
}

// An unreadable file is empty here, and is reported when it is checked.
static const char *text_of(Arena *arena, const char *path) {
    StrBuf text = {.arena = arena};
    file_read(path, FILE_SIZE_LIMIT, &text, &(Error){0});
    return strbuf_text(&text);
}

static SuiteFile describe_file(Arena *arena, const char *path) {
    Language language = language_of_path(path);
    SuiteFile file = {path, dirname(arena_strdup(arena, path)),
                      .is_source = language == LANGUAGE_C || language == LANGUAGE_CXX};
    Arena scratch = {0};
    file.has_main = file.is_source && source_seems_to_have_main(text_of(&scratch, path));
    arena_free(&scratch);
    return file;
}

// A file that does not compile has none.
static const ModuleSymbols *symbols_of(Suite *suite, SuiteFile *file) {
    if (file->symbols)
        return file->symbols;
    Arena scratch = {0};
    const char *text = text_of(&scratch, file->path);
    CSource source = {file->path, text, strlen(text),
                      .is_cxx = language_of_path(file->path) == LANGUAGE_CXX};
    WORDS_ADD(&scratch, &source.flags, "-iquote", file->folder);
    words_append(&scratch, &source.flags, suite->flags.items, suite->flags.count);
    if (source.is_cxx)
        WORDS_ADD(&scratch, &source.flags, "-std=gnu++23");
    LinkedBitcode linked;
    ModuleSymbols symbols = {0};
    if (frontend_link(&scratch, &(CSourceVec){&source, .count = 1}, NULL, &linked, &(Error){0}))
        symbols = bitcode_symbols(suite->arena, &linked.bitcode);
    arena_free(&scratch);
    return file->symbols = arena_copy(suite->arena, &symbols, sizeof symbols);
}

static void note_all(Map *set, const StringVec *names) {
    for (size_t i = 0; i < names->count; i++)
        map_set_string(set, names->items[i], names->items[i]);
}

static bool fills_a_need(const ModuleSymbols *symbols, const Map *needed, const Map *defined) {
    for (size_t i = 0; i < symbols->defined.count; i++)
        if (map_get_string(needed, symbols->defined.items[i]) &&
            !map_get_string(defined, symbols->defined.items[i]))
            return true;
    return false;
}

static bool may_serve(const SuiteFile *file, const SuiteFile *program) {
    return file->is_source && !file->has_main &&
           (strcmp(file->folder, program->folder) == 0 ||
            (has_prefix(file->folder, program->folder) &&
             file->folder[strlen(program->folder)] == '/'));
}

// Takes files as a linker takes the members of an archive.
static void add_needed_sources(Suite *suite, SuiteFile *program, StringVec *sources) {
    Map needed = {.arena = suite->arena}, defined = {.arena = suite->arena};
    for (SuiteFile *taken = program; taken;) {
        SuiteFile *last = taken, *end = suite->files.items + suite->files.count;
        taken = NULL;
        for (SuiteFile *file = suite->files.items; !taken && file < end; file++) {
            if (!may_serve(file, program))
                continue;
            note_all(&needed, &symbols_of(suite, last)->needed);
            note_all(&defined, &symbols_of(suite, last)->defined);
            taken = fills_a_need(symbols_of(suite, file), &needed, &defined) ? file : NULL;
        }
        if (taken) {
            taken->is_needed = true;
            VEC_PUSH(suite->arena, sources, taken->path);
        }
    }
}

// NULL if there is no such file.
static const char *companion(Arena *arena, const char *path, const char *suffix) {
    const char *other =
        arena_printf(arena, "%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
    return access(other, F_OK) == 0 ? other : NULL;
}

static const Error *read_arguments(Arena *arena, const char *path, StringVec *arguments) {
    Error error;
    StrBuf text = {.arena = arena};
    if (file_read(path, FILE_SIZE_LIMIT, &text, &error)) {
        const char *words = strbuf_text(&text);
        words += has_prefix(words, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        *arguments = words_split(arena, words);
        if (arguments->count || !words[strspn(words, " \t\r\n")])
            return NULL;
        error_set(&error, ERROR_INPUT, "%s: it is badly quoted", path);
    }
    return arena_copy(arena, &error, sizeof error);
}

static SuiteTest test_of(Suite *suite, SuiteFile *file) {
    Arena *arena = suite->arena;
    SuiteTest test = {.paths.base = file->folder};
    VEC_PUSH(arena, &test.paths.sources, file->path);
    if (!file->has_main)
        return test;
    add_needed_sources(suite, file, &test.paths.sources);
    const char *arguments = companion(arena, file->path, ".args");
    const char *data = companion(arena, file->path, ".data");
    test.paths.input = companion(arena, file->path, ".stdin");
    test.defect = arguments ? read_arguments(arena, arguments, &test.paths.arguments) : NULL;
    if (data && path_is_folder(data)) {
        test.paths.base = data;
        VEC_PUSH(arena, &test.paths.data, ".");
    } else if (data) {
        VEC_PUSH(arena, &test.paths.data, path_base_name(data));
    }
    return test;
}

bool suite_find(Arena *arena, const char *folder, const Toolchain *reader, SuiteTestVec *tests,
                Error *error) {
    Suite suite = {.arena = arena};
    if (reader->ops->source_flags)
        suite.flags = reader->ops->source_flags(arena, reader).preprocessing;
    StringVec names = {0};
    if (!tree_list(arena, folder, TREE_FOLLOWS_LINKS, &names, error))
        return false;
    const char *slash = has_suffix(folder, "/") ? "" : "/";
    for (size_t i = 0; i < names.count; i++)
        if (is_test_file(names.items[i]))
            VEC_PUSH(
                arena, &suite.files,
                describe_file(arena, arena_printf(arena, "%s%s%s", folder, slash, names.items[i])));
    SuiteTest *all = NEW_ARRAY(arena, SuiteTest, suite.files.count);
    for (size_t i = 0; i < suite.files.count; i++)
        all[i] = test_of(&suite, &suite.files.items[i]);
    for (size_t i = 0; i < suite.files.count; i++)
        if (!suite.files.items[i].is_needed)
            VEC_PUSH(arena, tests, all[i]);
    return true;
}
