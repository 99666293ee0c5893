// What the host and the counting plugin agree on.
#ifndef RUNNERS_EXEC_PLUGIN_RECORDS_H
#define RUNNERS_EXEC_PLUGIN_RECORDS_H

#include <stdint.h>

// The plugin's settings are numbers in qemu's environment, since it needs the first of them before
// qemu passes any arguments.
#define PLUGIN_VERSION_VARIABLE "LOOPFUZZ_PLUGIN_VERSION" // of the interface, to claim
#define PLUGIN_OUTPUT_VARIABLE "LOOPFUZZ_PLUGIN_OUTPUT"   // a file descriptor
#define PLUGIN_ENTER_VARIABLE "LOOPFUZZ_PLUGIN_ENTER"     // the address at which a run begins
#define PLUGIN_LEAVE_VARIABLE "LOOPFUZZ_PLUGIN_LEAVE"     // and the one at which it ends

// An instruction that touches memory counts once in each direction, however qemu splits the access.
typedef struct Counts {
    uint64_t instructions;
    uint64_t stack_loads, stack_stores;
    uint64_t constant_loads;
} Counts;

// After each run the plugin writes these, and then one that is all zero. An address may come more
// than once, and then its counts add up.
typedef struct CountRecord {
    uint64_t address;
    // If set, `counts.instructions` is how often control went from `address` to here, and not to
    // the next instruction. What the runtime executes in between does not show.
    uint64_t target;
    Counts counts;
} CountRecord;

static inline void counts_add(Counts *sum, const Counts *more) {
    sum->instructions += more->instructions;
    sum->stack_loads += more->stack_loads;
    sum->stack_stores += more->stack_stores;
    sum->constant_loads += more->constant_loads;
}

#endif
