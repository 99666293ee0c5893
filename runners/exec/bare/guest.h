// The host's handle on a guest process and on the memory that they share.
#ifndef RUNNERS_EXEC_BARE_GUEST_H
#define RUNNERS_EXEC_BARE_GUEST_H

#include "runners/exec/bare/executor.h"
#include "runners/exec/guest/protocol.h"
#include "runners/exec/link/link.h"
#include "runners/exec/plugin/counter.h"
#include "runners/platform/platform.h"
#include "runners/process/process.h"
#include "runners/process/scratch.h"

// Private memory of the guest, with nothing mapped on either side.
typedef struct Region {
    uint64_t size;
    int protection;
} Region;

typedef struct Guest {
    const Platform *platform;
    StringVec command;
    const Unit *runtime; // its symbols
    Helpers helpers;
    MemoryFile image, shared;
    uint8_t *mapping;
    Window text, request;
    Reply *reply;
    PluginLink *plugin; // NULL unless it counts

    // These belong to one process.
    Process process; // its pid is 0 while there is none
    int socket;
    MemoryFile messages;
    Region data, objects[GUEST_OBJECT_SLOTS]; // as they will be after the steps planned so far
} Guest;

// Starts no process yet. Fails with ERROR_ENVIRONMENT; close the guest either way.
bool guest_open(Arena *arena, Guest *guest, const Platform *platform, bool counting, Error *error);
void guest_close(Guest *guest);

// Starts a process and waits until it is idle. Fails with ERROR_ENVIRONMENT.
bool guest_start(Guest *guest, Error *error);

typedef enum Loss {
    LOSS_OUTSIDE, // somebody killed or stopped it
    LOSS_WRECKED, // by the code that it ran
    LOSS_FAILED,  // qemu or the runtime gave up, and said why
} Loss;

// Ends the process. If it had died already, says why, with a line of text in `*reason`.
Loss guest_stop(Arena *arena, Guest *guest, const char **reason);

enum { WAKE_DEAD = -1, WAKE_SPINNING = -2, WAKE_ASLEEP = -3 };

// Lets the guest go on, and returns the Wake with which it next stops, or one of the above. It is
// spinning if it uses `cpu_seconds` without a word.
int guest_resume(Guest *guest, double cpu_seconds);

#endif
