// Tells the user every few seconds what a command is waiting for, however long that step takes.
#ifndef HARNESS_CLI_HEARTBEAT_H
#define HARNESS_CLI_HEARTBEAT_H

// The first line comes to standard error after five seconds.
void heartbeat_start(void);
// `stage` must outlive the heartbeat.
void heartbeat_set_stage(const char *stage);
void heartbeat_stop(void);

#endif
