// The host's side of the counting plugin.
#ifndef RUNNERS_EXEC_PLUGIN_COUNTER_H
#define RUNNERS_EXEC_PLUGIN_COUNTER_H

#include "runners/exec/counts.h"
#include "runners/exec/link/unit.h"
#include "runners/process/scratch.h"

typedef struct PluginLink {
    MemoryFile image, output; // qemu must inherit both
    StringVec environment;    // for qemu; ends with NULL
    size_t version;           // which of the interface's versions the plugin claims
    uint64_t taken;           // bytes of the output
} PluginLink;

// Adds the words that load the plugin to qemu's `command`. A run lasts from `enter` to `leave`, two
// of the executable's global symbols. Fails with ERROR_ENVIRONMENT.
PluginLink *counter_open(Arena *arena, const Unit *executable, const char *enter, const char *leave,
                         StringVec *command, Error *error);
// Accepts NULL.
void counter_close(PluginLink *link);
// Claims a newer version, for a qemu that has refused the plugin. False if there is none.
bool counter_try_newer(PluginLink *link);
// Drops all output. The guest must be idle or gone.
void counter_reset(PluginLink *link);
// Adds the records of the next finished run. False if they are not there.
bool counter_take(PluginLink *link, Arena *arena, ExecutionCounts *counts);

#endif
