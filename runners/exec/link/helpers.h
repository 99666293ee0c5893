// The routines that compilers call for what a target lacks, such as __udivti3, __addvsi3 and
// __riscv_save_4. They come from a real libgcc, whose members are read when first needed.
#ifndef RUNNERS_EXEC_LINK_HELPERS_H
#define RUNNERS_EXEC_LINK_HELPERS_H

#include "runners/exec/link/unit.h"

// Set the first two fields. All that is read lives in the arena.
typedef struct Helpers {
    Arena *arena;
    const Platform *platform;
    const char *system_path; // of the system's libgcc; "" if there is none; NULL until it is asked
    Map archives;            // by path
} Helpers;

// The member that defines `name`, of the archive at `path` or, if that is NULL, of the system's
// libgcc. NULL if there is no such member or archive.
const Unit *helpers_find(Helpers *helpers, const char *path, const char *name);

#endif
