// The campaign's process and all its descendants: their time, their orphans, and requests to stop.
#ifndef HARNESS_CAMPAIGN_WORK_PROCESS_TREE_H
#define HARNESS_CAMPAIGN_WORK_PROCESS_TREE_H

#include "runners/process/process.h"

// From now on SIGINT, SIGTERM and SIGHUP only ask to stop, and orphaned descendants become this
// process's children, so that their CPU time is counted.
void process_tree_adopt(void);
// When the first such signal came, by wall_clock; 0 if none has.
double stop_requested_at(void);

// Of this process and all its descendants, living or waited for.
double process_tree_cpu_seconds(void);

// A child that has ended and has not been waited for, or 0.
pid_t process_tree_ended_child(void);
// Waits for all children, which must be on their way out; for half a second at most.
void process_tree_await_children(void);

#endif
