#include "harness/cli/destination.h"

#include "harness/cli/database.h"
#include "ir/llvm/import.h"
#include "runners/toolchain/includes.h"
#include "runners/toolchain/project.h"
#include "support/file.h"
#include "support/replace.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// What SQLite appends to a database's name for the files that belong to it.
static const char *const database_suffixes[] = {"", "-journal", "-wal", "-shm"};

static bool is_same_inode(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool is_same_regular_file(const char *path, const char *other_path) {
    struct stat file, other;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && stat(other_path, &other) == 0 &&
           is_same_inode(&file, &other);
}

bool names_standard_output(const char *path) {
    struct stat file, output;
    return stat(path, &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
           is_same_inode(&file, &output) && (fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

static bool has_sqlite_header(const char *path) {
    // A database, a rollback journal, and a write-ahead log in either byte order.
    static const char *const magics[] = {"SQLite format 3", "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7",
                                         "\x37\x7f\x06\x82", "\x37\x7f\x06\x83"};
    struct stat status;
    // Reading from a pipe would block, or take another program's input.
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char header[32] = {0};
    bool found = false;
    if (read(file, header, sizeof header - 1) > 0)
        for (size_t i = 0; i < COUNT_OF(magics); i++)
            found |= has_prefix(header, magics[i]);
    close(file);
    return found;
}

static bool belongs_to_database(const Invocation *call, const char *path) {
    Arena *arena = call->arena;
    const char *destination = file_destination(arena, path);
    const char *own = file_destination(arena, database_path(call));
    for (size_t i = 0; i < COUNT_OF(database_suffixes); i++) {
        const char *suffix = database_suffixes[i];
        const char *own_file = arena_printf(arena, "%s%s", own, suffix);
        if (strcmp(destination, own_file) == 0 || is_same_regular_file(destination, own_file))
            return true;
        if (has_suffix(destination, suffix) &&
            has_sqlite_header(
                arena_strndup(arena, destination, strlen(destination) - strlen(suffix))))
            return true;
    }
    return false;
}

// A header that is found through -I or a macro is known only by its suffix.
static bool may_be_header_of(Arena *arena, const char *path, const char *source) {
    StrBuf text = {.arena = arena};
    if (!is_regular_file(path) || !is_regular_file(source) ||
        !file_read(source, FILE_SIZE_LIMIT, &text, &(Error){0}))
        return false;
    StringVec headers =
        includes_list(arena, strbuf_text(&text), dirname(arena_strdup(arena, source)));
    for (size_t i = 0; i < headers.count; i++)
        if (is_same_regular_file(path, headers.items[i]))
            return true;
    return fnmatch("*.h?(h|pp|xx)", file_destination(arena, path), FNM_EXTMATCH) == 0;
}

static bool spares_input(Invocation *call, const char *path, const char *input) {
    bool is_c = language_of_path(input) == LANGUAGE_C || language_of_path(input) == LANGUAGE_CXX;
    if (is_same_regular_file(path, input) && (is_c || !call->works_in_place))
        return error_set(&call->error, ERROR_INPUT,
                         "%s: writing there would overwrite the input; name another file", path);
    if (is_c && may_be_header_of(call->arena, path, input))
        return error_set(&call->error, ERROR_INPUT,
                         "%s: writing there would overwrite a header; name another file", path);
    return true;
}

// Also a file in a folder of data, and one that an argument names.
static bool spares_data(Invocation *call, const char *path) {
    Arena *arena = call->arena;
    const Option *options = call->options;
    StringVec inputs = {0};
    words_append(arena, &inputs, options[OPTION_DATA].texts.items,
                 options[OPTION_DATA].texts.count);
    words_append(arena, &inputs, options[OPTION_STDIN].texts.items,
                 options[OPTION_STDIN].texts.count);
    for (size_t i = 0; i < options[OPTION_ARGS].texts.count; i++) {
        StringVec words = words_split(arena, options[OPTION_ARGS].texts.items[i]);
        for (size_t k = 0; k < words.count; k++) {
            const char *equals = strchr(words.items[k], '=');
            WORDS_ADD(arena, &inputs, words.items[k], equals ? equals + 1 : "");
        }
    }
    for (size_t i = 0; is_regular_file(path) && i < inputs.count; i++) {
        char real[PATH_MAX];
        if (is_same_regular_file(path, inputs.items[i]) ||
            (realpath(inputs.items[i], real) &&
             has_prefix(file_destination(arena, path), arena_printf(arena, "%s/", real))))
            return error_set(
                &call->error, ERROR_INPUT,
                "%s: writing there would overwrite the program's data; name another file", path);
    }
    return true;
}

bool destination_check(Invocation *call, const char *path) {
    if (!*path)
        return error_set(&call->error, ERROR_INPUT, "the name of the output file is empty");
    if (belongs_to_database(call, path))
        return error_set(&call->error, ERROR_INPUT,
                         "%s: writing there would overwrite the database; name another file", path);
    for (size_t i = 0; i < call->operands.count; i++)
        if (!spares_input(call, path, call->operands.items[i]))
            return false;
    return spares_data(call, path) &&
           (names_standard_output(path) || file_can_be_replaced(path, &call->error));
}

bool destinations_check(Invocation *call) {
    const char *output = call->options[OPTION_OUTPUT].text;
    const char *junit = call->options[OPTION_JUNIT].text;
    return (!output || strcmp(output, "-") == 0 || destination_check(call, output)) &&
           (!junit || destination_check(call, junit));
}
