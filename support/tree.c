#include "support/tree.h"

#include "support/file.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

const NamedFile *named_file_find(const NamedFileVec *files, const char *name) {
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].name, name) == 0)
            return &files->items[i];
    return NULL;
}

bool path_stays_inside(const char *path) {
    return *path && *path != '/' && strcmp(path, "..") != 0 && !has_prefix(path, "../") &&
           !has_suffix(path, "/..") && !strstr(path, "/../");
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int by_name(const FTSENT **one, const FTSENT **other) {
    return strcmp((*one)->fts_name, (*other)->fts_name);
}

bool tree_list(Arena *arena, const char *folder, TreeLinks links, StringVec *names, Error *error) {
    char *root = arena_printf(arena, "%s/.", folder);
    int options = FTS_NOCHDIR | (links == TREE_FOLLOWS_LINKS ? FTS_LOGICAL : FTS_PHYSICAL);
    FTS *walk = fts_open((char *[]){root, NULL}, options, by_name);
    bool ok = walk || error_set(error, ERROR_INPUT, "%s: %s", folder, strerror(errno));
    for (const FTSENT *entry; ok && (entry = fts_read(walk));) {
        const char *name = entry->fts_path + strlen(root) + (entry->fts_level > 0);
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            ok = error_set(error, ERROR_INPUT, "%s/%s: %s", folder, name,
                           strerror(entry->fts_errno));
        else if (*name && (entry->fts_info == FTS_F || entry->fts_info == FTS_D))
            VEC_PUSH(arena, names,
                     arena_printf(arena, "%s%s", name, entry->fts_info == FTS_D ? "/" : ""));
    }
    if (walk)
        fts_close(walk);
    return ok;
}

bool tree_write(Arena *arena, const char *folder, const NamedFileVec *files, Error *error) {
    for (size_t i = 0; i < files->count; i++) {
        const NamedFile *file = &files->items[i];
        char *path = arena_printf(arena, "%s/%s", folder, file->name);
        for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            if (mkdir(path, 0777) != 0 && errno != EEXIST)
                return error_set(error, ERROR_ENVIRONMENT, "cannot make the folder %s: %s", path,
                                 strerror(errno));
        }
        if (!has_suffix(path, "/") && !file_write(path, file->bytes, file->size, error))
            return false;
    }
    return true;
}
