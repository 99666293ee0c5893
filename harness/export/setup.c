#include "harness/export/setup.h"

#include "harness/export/shell.h"
#include "support/file.h"

#include <ctype.h>
#include <libgen.h>
#include <string.h>

#define INPUT_NAME "stdin.data"

static const char *flat_name(Arena *arena, const NamedFile *file, size_t index) {
    enum { MOST_KEPT = 40 };
    char *stem = arena_printf(arena, "%.*s", MOST_KEPT, path_base_name(file->name));
    for (char *c = stem; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '_';
    return arena_printf(arena, "%zu-%s.data", index + 1, stem);
}

static void add_data(ExportBundle *bundle, StrBuf *copies, const NamedFile *file, size_t index) {
    Arena *arena = bundle->arena;
    const char *path = arena_printf(arena, "./%s", file->name);
    bool is_folder = has_suffix(path, "/");
    if (strchr(file->name, '/'))
        strbuf_printf(copies, "    must mkdir -p %s\n",
                      shell_word(arena, is_folder ? path : dirname(arena_strdup(arena, path))));
    if (is_folder)
        return;
    const char *name = flat_name(arena, file, index);
    bundle_add_bytes(bundle, "a data file, which the script copies to its place",
                     (NamedFile){name, file->bytes, file->size});
    strbuf_printf(copies, "    must cp \"$here/%s\" %s\n", name, shell_word(arena, path));
}

ScriptSetup export_setup(ExportBundle *bundle, const RunSetup *setup) {
    Arena *arena = bundle->arena;
    StrBuf copies = {.arena = arena};
    for (size_t i = 0; i < setup->files.count; i++)
        add_data(bundle, &copies, &setup->files.items[i], i);
    const NamedFile *input = &setup->input;
    if (input->size)
        bundle_add_bytes(bundle, "its standard input",
                         (NamedFile){INPUT_NAME, input->bytes, input->size});
    const char *arguments = shell_arguments(arena, setup->arguments.items, setup->arguments.count);
    return (ScriptSetup){
        strbuf_text(&copies), arguments, input->size ? "\"$here/" INPUT_NAME "\"" : "/dev/null",
        arena_printf(arena, "%s%s", arguments, input->size ? " <" INPUT_NAME : "")};
}
