// The host's handle on a guest process and on the memory that they share.
#ifndef RUNNERS_EXECUTOR_GUEST_H
#define RUNNERS_EXECUTOR_GUEST_H

#include "runners/executor.h"
#include "runners/executor/counter.h"
#include "runners/guest/protocol.h"
#include "runners/link/link.h"
#include "runners/platform/arch.h"
#include "runners/process.h"
#include "runners/scratch.h"

// Private memory of the guest, with nothing mapped on either side.
typedef struct Region {
    uint64_t size;
    int protection;
} Region;

typedef struct Guest {
    Arch arch;
    StringVec command;
    const Unit *runtime; // its symbols
    MemoryFile image, shared;
    uint8_t *mapping;
    Window text, request;
    Reply *reply;
    PluginLink *plugin; // NULL unless it counts
    double past_cpu_seconds;

    // These belong to one process.
    Process process; // its pid is 0 while there is none
    int socket;
    MemoryFile messages;
    Region data, objects[GUEST_OBJECT_SLOTS]; // as they will be after the steps planned so far
} Guest;

// Starts no process yet. Fails with ERROR_ENVIRONMENT; close the guest either way.
bool guest_open(Arena *arena, Guest *guest, Arch arch, const ExecutorOptions *options,
                Error *error);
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

// Of the running process.
double guest_cpu_seconds(const Guest *guest);

enum { WAKE_DEAD = -1, WAKE_SPINNING = -2, WAKE_ASLEEP = -3 };

// Lets the guest go on, and returns the Wake with which it next stops, or one of the above. It is
// spinning if it uses `cpu_seconds` without a word.
int guest_resume(Guest *guest, double cpu_seconds);

#endif
