// Walks a folder in sorted order and imports what it can.
#include "gen/mutate/corpus.h"
#include "ir/core/unsupported.h"

#include "gen/mutate/mutate.h"
#include "ir/case/case_file.h"
#include "support/file.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static const Case *read_seed(Arena *arena, const char *path, Error *error) {
    StrBuf text = {.arena = arena};
    if (!file_read(path, FILE_SIZE_LIMIT, &text, error))
        return NULL;
    const Case *test = case_parse(arena, path, strbuf_text(&text), text.length, error);
    if (!test)
        return NULL;
    // A mutant is a program of its own, which need not mean what the file does.
    test->module->foreign_layout = NULL;
    module_expose_functions(test->module, NULL);
    if (case_is_mutable(test))
        return test;
    const Unsupported *unsupported = module_unsupported(test->module);
    if (unsupported)
        unsupported_error(unsupported, error);
    else
        error_set(error, ERROR_UNSUPPORTED, "defines no externally visible function");
    error_prefix(error, "%s", path);
    return NULL;
}

static void add_file(Arena *arena, const char *path, Corpus *corpus) {
    Error error;
    ArenaMark mark = arena_mark(arena);
    const Case *test = read_seed(arena, path, &error);
    if (test) {
        VEC_PUSH(arena, &corpus->seeds, (Seed){arena_strdup(arena, path), test});
    } else {
        arena_rewind(arena, mark);
        VEC_PUSH(arena, &corpus->skipped, arena_strdup(arena, error.message));
    }
}

static bool walk(Arena *arena, FTS *tree, Corpus *corpus, Error *error) {
    for (const FTSENT *entry; (entry = fts_read(tree));) {
        const char *path = entry->fts_path;
        int kind = entry->fts_info;
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
            return error_set(error, ERROR_INPUT, "%s: %s", path, strerror(entry->fts_errno));
        if (entry->fts_level == FTS_ROOTLEVEL && kind != FTS_D && kind != FTS_DP)
            return error_set(error, ERROR_INPUT, "%s: a corpus must be a folder", path);
        if (kind == FTS_F && (has_suffix(path, ".ll") || has_suffix(path, ".bc")))
            add_file(arena, path, corpus);
    }
    return true;
}

bool corpus_load(Arena *arena, const char *folder, Corpus *corpus, Error *error) {
    *corpus = (Corpus){0};
    char *roots[] = {arena_strdup(arena, folder), NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!tree)
        return error_set(error, ERROR_INPUT, "%s: %s", folder, strerror(errno));
    bool walked = walk(arena, tree, corpus, error);
    fts_close(tree);
    if (!walked || corpus->seeds.count)
        return walked;
    if (corpus->skipped.count == 0)
        return error_set(error, ERROR_INPUT, "%s: no .ll or .bc file to use as a seed", folder);
    return error_set(error, ERROR_INPUT, "%s: none of its %zu files can be a seed. The first: %s",
                     folder, corpus->skipped.count, corpus->skipped.items[0]);
}
