// Tells a process that waits for an event from one that waits for the machine.
#ifndef RUNNERS_PROCESS_ASLEEP_H
#define RUNNERS_PROCESS_ASLEEP_H

#include <stdbool.h>
#include <sys/types.h>

// Whether, just now, every living thread of the process and of its descendants sleeps. One that is
// runnable, waits for a disk or is stopped does not, so a busy machine never makes this true.
bool process_tree_is_asleep(pid_t root);

#endif
