// An archive begins with an index: a count, that many offsets of members, and as many names.
#include "runners/exec/link/helpers.h"

#include "runners/process/diagnostic.h"
#include "support/file.h"

#include <ar.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum { ARCHIVE_LIMIT = 64 << 20, ASK_SECONDS = 10 };

typedef struct Archive {
    StrBuf bytes;
    Map offsets; // from a symbol's name to its entry in the index
    Map units;   // by offset
} Archive;

static uint32_t read_big_endian(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return be32toh(word);
}

// The contents of the member whose header is at `offset`; NULL if they do not lie in the archive.
static const char *member_at(const Archive *archive, size_t offset, size_t *size) {
    size_t start = offset + sizeof(struct ar_hdr);
    if (start > archive->bytes.length)
        return NULL;
    *size = strtoul(archive->bytes.data + offset + offsetof(struct ar_hdr, ar_size), NULL, 10);
    return *size <= archive->bytes.length - start ? archive->bytes.data + start : NULL;
}

static void read_index(Archive *archive) {
    size_t size;
    const char *index = member_at(archive, SARMAG, &size);
    if (!index || !has_prefix(archive->bytes.data, ARMAG "/ ") || size < sizeof(uint32_t))
        return;
    size_t count = read_big_endian(index), name = (count + 1) * sizeof(uint32_t);
    for (size_t i = 1; i <= count && name < size; i++) {
        if (!map_get_string(&archive->offsets, index + name))
            map_set_string(&archive->offsets, index + name, index + i * sizeof(uint32_t));
        name += strlen(index + name) + 1;
    }
}

// One that cannot be read is empty.
static Archive *open_archive(Helpers *helpers, const char *path) {
    Arena *arena = helpers->archives.arena = helpers->arena;
    Archive *archive = map_get_string(&helpers->archives, path);
    if (archive)
        return archive;
    archive = NEW(arena, Archive);
    *archive = (Archive){.bytes.arena = arena, .offsets.arena = arena, .units.arena = arena};
    map_set_string(&helpers->archives, arena_strdup(arena, path), archive);
    if (file_read(path, ARCHIVE_LIMIT, &archive->bytes, &(Error){0}))
        read_index(archive);
    return archive;
}

// The one that whole programs are linked with.
static const char *system_path(Helpers *helpers) {
    if (helpers->system_path)
        return helpers->system_path;
    const char *clang = LLVM_TOOL("clang");
    Command command = {.argv = (const char *[]){clang, "-target", helpers->platform->triple,
                                                "-print-libgcc-file-name", NULL},
                       .limits = {.cpu_seconds = ASK_SECONDS}};
    ProcessResult result;
    if (!process_run(helpers->arena, &command, &result, &(Error){0}) || !process_succeeded(&result))
        return "";
    const char *text = strbuf_text(&result.out);
    return helpers->system_path = diagnostic_line_at(helpers->arena, text, text);
}

const Unit *helpers_find(Helpers *helpers, const char *path, const char *name) {
    Archive *archive = open_archive(helpers, path ? path : system_path(helpers));
    const char *entry = map_get_string(&archive->offsets, name);
    if (!entry)
        return NULL;
    size_t offset = read_big_endian(entry), size;
    const Unit *unit = map_get(&archive->units, offset);
    const char *bytes = unit ? NULL : member_at(archive, offset, &size);
    if (bytes &&
        (unit = unit_from_elf(helpers->arena, helpers->platform, bytes, size, &(Error){0})))
        map_set(&archive->units, offset, unit);
    return unit && map_get_string(&unit->exports, name) ? unit : NULL;
}
