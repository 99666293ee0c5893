#include "gen/files/paths.h"

#include "gen/load.h"
#include "support/file.h"
#include "support/map.h"

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Gathering {
    Arena *arena;
    const char *base;
    Project *project;
    Map names;   // in the project, by a path as it was given
    Map taken;   // those names
    size_t room; // for more data
    Error *error;
} Gathering;

static const char *locate(const Gathering *all, const char *path) {
    return all->base && *path != '/' ? arena_printf(all->arena, "%s/%s", all->base, path) : path;
}

static bool read_data(Gathering *all, const char *path, NamedFile *file) {
    struct stat status;
    if (stat(path, &status) == 0 && (size_t)status.st_size > all->room)
        return error_set(all->error, ERROR_INPUT,
                         "%s: too large: all of a program's data is limited to %d MiB", path,
                         PROJECT_DATA_LIMIT >> 20);
    StrBuf bytes = {.arena = all->arena};
    if (!file_read(path, all->room, &bytes, all->error))
        return false;
    all->room -= bytes.length;
    file->bytes = strbuf_text(&bytes);
    file->size = bytes.length;
    return true;
}

static bool add_file(Gathering *all, const char *path, const char *name) {
    NamedFileVec *files = &all->project->setup.files;
    NamedFile file = {name, "", 0};
    if (named_file_find(files, name))
        return true;
    if (!has_suffix(name, "/") && !read_data(all, path, &file))
        return false;
    VEC_PUSH(all->arena, files, file);
    return true;
}

static bool add_folder(Gathering *all, const char *path, const char *name) {
    const char *prefix = strcmp(name, ".") ? arena_printf(all->arena, "%s/", name) : "";
    StringVec below = {0};
    bool ok = (!*prefix || add_file(all, path, prefix)) &&
              tree_list(all->arena, path, TREE_FOLLOWS_LINKS, &below, all->error);
    for (size_t i = 0; ok && i < below.count; i++)
        ok = add_file(all, arena_printf(all->arena, "%s/%s", path, below.items[i]),
                      arena_printf(all->arena, "%s%s", prefix, below.items[i]));
    return ok;
}

static bool is_taken(const Gathering *all, const char *name) {
    const NamedFileVec *files = &all->project->setup.files;
    return named_file_find(files, name) || map_get_string(&all->taken, name) ||
           named_file_find(files, arena_printf(all->arena, "%s/", name));
}

// What the path is called in the program's folder: the same, if it stays inside.
static const char *name_for(Gathering *all, const char *path) {
    Arena *arena = all->arena;
    const char *known = map_get_string(&all->names, path);
    if (known)
        return known;
    char *name = arena_strdup(arena, path);
    while (has_prefix(name, "./") && name[2])
        name += 1 + strspn(name + 1, "/");
    for (size_t end = strlen(name); end > 1 && name[end - 1] == '/';)
        name[--end] = '\0';
    if (!path_stays_inside(name)) {
        const char *last = path_stays_inside(path_base_name(name)) ? path_base_name(name) : "data";
        name = arena_strdup(arena, last);
        for (unsigned number = 2; is_taken(all, name); number++)
            name = arena_printf(arena, "%u-%s", number, last);
    }
    map_set_string(&all->names, path, name);
    map_set_string(&all->taken, name, name);
    return name;
}

static bool add_data(Gathering *all, const char *path) {
    const char *place = locate(all, path);
    return (path_is_folder(place) ? add_folder : add_file)(all, place, name_for(all, path));
}

// "/" and "." are more often operators than folders.
static bool names_data(const Gathering *all, const char *word) {
    struct stat status;
    return word[strspn(word, "./")] && stat(locate(all, word), &status) == 0 &&
           (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

// A file that is not there yet, in a folder that is.
static bool names_output(const Gathering *all, const char *word) {
    const char *folder = dirname(arena_strdup(all->arena, word));
    return stat(locate(all, word), &(struct stat){0}) != 0 && strcmp(folder, "/") != 0 &&
           strcmp(folder, ".") != 0 && path_is_folder(locate(all, folder));
}

// The path may be the whole argument, or follow "--option=" or "-o".
static const char *path_in(const Gathering *all, const char *argument) {
    const char *equals = strchr(argument, '=');
    bool is_short_option = argument[0] == '-' && argument[1] && strchr(argument + 2, '/');
    const char *places[] = {argument, equals ? equals + 1 : NULL,
                            is_short_option ? argument + 2 : NULL};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i] && (names_data(all, places[i]) || names_output(all, places[i])))
            return places[i];
    return NULL;
}

static bool add_argument(Gathering *all, const char *argument) {
    Arena *arena = all->arena;
    const char *path = path_in(all, argument);
    if (path && !path_stays_inside(path))
        argument = arena_printf(arena, "%.*s%s%s", (int)(path - argument), argument,
                                name_for(all, path), has_suffix(path, "/") ? "/" : "");
    WORDS_ADD(arena, &all->project->setup.arguments, argument);
    if (!path || names_data(all, path))
        return !path || add_data(all, path);
    const char *folder = dirname(arena_strdup(arena, name_for(all, path)));
    return strcmp(folder, ".") == 0 || add_file(all, folder, arena_printf(arena, "%s/", folder));
}

static bool add_source(Gathering *all, const char *path) {
    Arena *arena = all->arena;
    Language language = language_of_path(path);
    StrBuf text = {.arena = arena};
    if (!file_read(path, language == LANGUAGE_PROJECT ? PROJECT_TEXT_LIMIT : FILE_SIZE_LIMIT, &text,
                   all->error))
        return false;
    if (language == LANGUAGE_PROJECT || has_prefix(strbuf_text(&text), PROJECT_HEADER))
        return project_parse(arena, path, strbuf_text(&text), all->project, all->error);
    if (language == LANGUAGE_IR)
        return error_set(all->error, ERROR_INPUT,
                         "%s: only C and C++ go with other files, arguments, input or data; join "
                         "IR with llvm-link, and compare two files with --after",
                         path);
    if (strlen(strbuf_text(&text)) != text.length)
        return error_set(all->error, ERROR_INPUT, "%s: it has a NUL byte, and is no source text",
                         path);
    VEC_PUSH(arena, &all->project->sources,
             (ProjectSource){path, strbuf_text(&text), dirname(arena_strdup(arena, path))});
    return true;
}

static bool gather(Gathering *all, const ProgramPaths *paths) {
    bool ok = true;
    for (size_t i = 0; ok && i < paths->sources.count; i++)
        ok = add_source(all, paths->sources.items[i]);
    // Those that keep their names come first, so that no other takes one of them.
    for (size_t i = 0; i < paths->arguments.count; i++)
        if (path_stays_inside(paths->arguments.items[i]))
            name_for(all, paths->arguments.items[i]);
    for (int inside = 1; inside >= 0; inside--)
        for (size_t i = 0; ok && i < paths->data.count; i++)
            if (path_stays_inside(paths->data.items[i]) == inside)
                ok = add_data(all, paths->data.items[i]);
    for (size_t i = 0; ok && i < paths->arguments.count; i++)
        ok = add_argument(all, paths->arguments.items[i]);
    return ok &&
           (!paths->input || read_data(all, strcmp(paths->input, "-") ? paths->input : "/dev/stdin",
                                       &all->project->setup.input));
}

bool program_paths_open(Arena *arena, const ProgramPaths *paths, ProgramFile *file, Error *error) {
    const char *first = paths->sources.items[0];
    Language language = language_of_path(first);
    if (paths->sources.count == 1 && !paths->arguments.count && !paths->input &&
        !paths->data.count && (language == LANGUAGE_C || language == LANGUAGE_IR))
        return program_file_open(arena, first, file, error);
    Gathering all = {arena,
                     paths->base,
                     NEW(arena, Project),
                     {.arena = arena},
                     {.arena = arena},
                     PROJECT_DATA_LIMIT,
                     error};
    size_t others = paths->sources.count - 1;
    *file = (ProgramFile){.name = others ? arena_printf(arena, "%s and %zu more", first, others)
                                         : first,
                          .language = LANGUAGE_PROJECT,
                          .project = all.project};
    return gather(&all, paths);
}
