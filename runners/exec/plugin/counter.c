#include "runners/exec/plugin/counter.h"

#include "runners/process/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

EMBED_IMAGE(plugin, "plugin.so");

// qemu checks the version that a plugin claims before it says which it would take. These are the
// oldest that qemu 7.2, 9.0 and 11.1 take, of those whose interface the plugin knows.
static const char *const versions[] = {
    PLUGIN_VERSION_VARIABLE "=1",
    PLUGIN_VERSION_VARIABLE "=2",
    PLUGIN_VERSION_VARIABLE "=7",
};

static const char *assignment(Arena *arena, const char *variable, uint64_t value) {
    return arena_printf(arena, "%s=%" PRIu64, variable, value);
}

static uint64_t address_in(const Unit *executable, const char *name) {
    const UnitSymbol *symbol = map_get_string(&executable->exports, name);
    return symbol ? symbol->offset : 0;
}

PluginLink *counter_open(Arena *arena, const Unit *executable, const char *enter, const char *leave,
                         StringVec *command, Error *error) {
    PluginLink *link = NEW(arena, PluginLink);
    *link = (PluginLink){.image.fd = -1, .output.fd = -1};
    Image image = IMAGE(plugin);
    if (!memory_file_create(&link->image, image.start, image_size(image), error) ||
        !memory_file_create(&link->output, NULL, 0, error)) {
        counter_close(link);
        return NULL;
    }
    WORDS_ADD(arena, command, "-plugin", link->image.path);
    WORDS_ADD(arena, &link->environment, versions[0],
              assignment(arena, PLUGIN_OUTPUT_VARIABLE, (uint64_t)link->output.fd),
              assignment(arena, PLUGIN_ENTER_VARIABLE, address_in(executable, enter)),
              assignment(arena, PLUGIN_LEAVE_VARIABLE, address_in(executable, leave)));
    return link;
}

void counter_close(PluginLink *link) {
    if (!link)
        return;
    memory_file_close(&link->image);
    memory_file_close(&link->output);
}

bool counter_try_newer(PluginLink *link) {
    if (link->version + 1 == COUNT_OF(versions))
        return false;
    link->environment.items[0] = versions[++link->version];
    return true;
}

// The plugin appends, so it needs no word of this.
void counter_reset(PluginLink *link) {
    link->taken = ftruncate(link->output.fd, 0) == 0 ? 0 : link->taken;
}

static int by_address(const void *left, const void *right) {
    const CountRecord *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

bool counter_take(PluginLink *link, Arena *arena, ExecutionCounts *counts) {
    for (;;) {
        CountRecord records[256];
        ssize_t size = pread(link->output.fd, records, sizeof records, (off_t)link->taken);
        if (size < (ssize_t)sizeof *records)
            return false;
        for (size_t i = 0; i < (size_t)size / sizeof *records; i++) {
            link->taken += sizeof *records;
            if (records[i].address) {
                VEC_PUSH(arena, &counts->records, records[i]);
                continue;
            }
            if (counts->records.count)
                qsort(counts->records.items, counts->records.count, sizeof *records, by_address);
            return true;
        }
    }
}
