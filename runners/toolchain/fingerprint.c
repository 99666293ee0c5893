#include "runners/toolchain/fingerprint.h"

#include "runners/process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static bool add_component(Arena *arena, ComponentVec *components, const char *path) {
    for (size_t i = 0; i < components->count; i++)
        if (strcmp(components->items[i].path, path) == 0)
            return false;
    Component component = {.path = path};
    if (stat(path, &component.status) != 0 || !S_ISREG(component.status.st_mode))
        return false;
    VEC_PUSH(arena, components, component);
    return true;
}

void components_add(Arena *arena, ComponentVec *components, const char *path, bool with_libraries) {
    if (!add_component(arena, components, path) || !with_libraries)
        return;
    // The dynamic loader then lists "name => path (address)" and runs nothing.
    Command command = {.argv = (const char *[]){path, "--version", NULL},
                       .environment = (const char *[]){"LD_TRACE_LOADED_OBJECTS=1", NULL},
                       .limits = {.cpu_seconds = 10}};
    ProcessResult result;
    if (!process_run(arena, &command, &result, &(Error){0}) || !result.out.data)
        return;
    for (char *rest = result.out.data, *line; (line = strsep(&rest, "\n"));) {
        char *start = strstr(line, " => "), *end = strstr(line, " (0x");
        if (!start || end < start + 4)
            continue;
        *start = *end = '\0';
        if (strstr(line, "LLVM") || strstr(line, "clang"))
            add_component(arena, components, start + 4);
    }
}

bool components_are_unchanged(const ComponentVec *components, Error *error) {
    for (size_t i = 0; i < components->count; i++) {
        const Component *component = &components->items[i];
        const struct stat *then = &component->status;
        struct stat now;
        if (stat(component->path, &now) != 0 || now.st_ino != then->st_ino ||
            now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != then->st_mtim.tv_nsec)
            return error_set(error, ERROR_ENVIRONMENT,
                             "%s has changed while in use; test a copy, or start again",
                             component->path);
    }
    return true;
}

static bool hash_file(const char *path, uint64_t *hash, Error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    XXH3_state_t *state = XXH3_createState();
    XXH3_64bits_reset(state);
    char bytes[1 << 16];
    ssize_t size = -1;
    while (file >= 0 && (size = read(file, bytes, sizeof bytes)) > 0)
        XXH3_64bits_update(state, bytes, (size_t)size);
    if (size < 0)
        error_set(error, ERROR_ENVIRONMENT, "cannot read %s: %s", path, strerror(errno));
    *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    if (file >= 0)
        close(file);
    return size == 0;
}

const char *components_hash(Arena *arena, const ComponentVec *components, Error *error) {
    size_t count = components->count;
    uint64_t *hashes = NEW_ARRAY(arena, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        if (!hash_file(components->items[i].path, &hashes[i], error))
            return NULL;
    return arena_printf(arena, "%016" PRIx64,
                        (uint64_t)XXH3_64bits(hashes, count * sizeof *hashes));
}

const char *file_hash(Arena *arena, const char *path, Error *error) {
    uint64_t hash;
    return hash_file(path, &hash, error) ? arena_printf(arena, "%016" PRIx64, hash) : NULL;
}
