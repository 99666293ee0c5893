// The files are gathered in memory, so that a script can be tried before anything is written.
#include "harness/export/bundle.h"

#include "harness/export/shell.h"
#include "support/file.h"

#include <string.h>

const BundleFile *bundle_find(const ExportBundle *bundle, const char *name) {
    for (size_t i = 0; i < bundle->files.count; i++)
        if (strcmp(bundle->files.items[i].name, name) == 0)
            return &bundle->files.items[i];
    return NULL;
}

void bundle_add_bytes(ExportBundle *bundle, const char *purpose, NamedFile file) {
    const BundleFile *old = bundle_find(bundle, file.name);
    if (old)
        VEC_REMOVE(&bundle->files, (size_t)(old - bundle->files.items));
    VEC_PUSH(bundle->arena, &bundle->files,
             (BundleFile){file.name, purpose, file.bytes, file.size});
}

void bundle_add(ExportBundle *bundle, const char *name, const char *purpose, const char *text) {
    bundle_add_bytes(bundle, purpose, (NamedFile){name, text, strlen(text)});
}

bool bundle_write(const ExportBundle *bundle, const char *folder, Error *error) {
    for (size_t i = 0; i < bundle->files.count; i++) {
        const BundleFile *file = &bundle->files.items[i];
        const char *path = arena_printf(bundle->arena, "%s/%s", folder, file->name);
        if (has_suffix(path, ".sh") ? !script_write(path, file->text, error)
                                    : !file_write(path, file->text, file->size, error))
            return false;
    }
    return true;
}
