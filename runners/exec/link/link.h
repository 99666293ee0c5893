// A linker that works in memory. It takes only the sections that the wanted symbols reach, so one
// program comes out of a unit that holds many, with globals of its own.
#ifndef RUNNERS_EXEC_LINK_LINK_H
#define RUNNERS_EXEC_LINK_LINK_H

#include "runners/exec/counts.h"
#include "runners/exec/link/helpers.h"

// Memory that is written here and seen by the guest at `address`.
typedef struct Window {
    uint8_t *bytes;
    uint64_t address;
    uint64_t size;
    uint64_t used;
} Window;

// Returns the guest's address of `size` fresh bytes, or 0 if there is no room.
uint64_t window_take(Window *window, uint64_t size, uint64_t align);

static inline uint8_t *window_at(const Window *window, uint64_t address) {
    return window->bytes + (address - window->address);
}

// A name is looked for in the program, the models, the runtime and the helpers, in this order.
typedef struct LinkInputs {
    const Unit *program;
    const char *prefix; // comes before each name in `program`, but not in the others
    const Unit *models; // may be NULL
    const Unit *runtime;
    Helpers *helpers; // may be NULL
    Window *text;
    Window *constants; // also gets the initial image of the data
    uint64_t data_address;
    // The thread pointer, which also serves as the start of the GOT. Only distances from these two
    // matter, so thread-local data lies among the other data, and GOT entries among the constants.
    uint64_t base;
    Arena *listing; // if set, the program's functions are copied into it
} LinkInputs;

typedef struct Linked {
    uint64_t data_image;      // in the constants' window
    uint64_t data_image_size; // what follows it in the data starts as zero
    uint64_t data_size;
    uint64_t *addresses;         // of the wanted symbols
    LinkedFunctionVec functions; // by address, if a listing is asked for
} Linked;

// `wanted` are names without the prefix. Fails with ERROR_UNSUPPORTED: an undefined symbol, an
// unknown relocation, an unsupported object, no room.
bool link_program(Arena *arena, const LinkInputs *inputs, const StringVec *wanted, Linked *linked,
                  Error *error);

#endif
