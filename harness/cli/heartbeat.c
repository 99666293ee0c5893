#include "harness/cli/heartbeat.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { BEAT_SECONDS = 5 };

static _Atomic(const char *) current_stage = "starting";

static void say(const char *text) {
    (void)!write(STDERR_FILENO, text, strlen(text));
}

static void beat(int number) {
    (void)number;
    int saved = errno;
    say("loopfuzz: still ");
    say(current_stage);
    say("\n");
    errno = saved;
}

void heartbeat_start(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = beat, .sa_flags = SA_RESTART}, NULL);
    struct timeval period = {.tv_sec = BEAT_SECONDS};
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

void heartbeat_set_stage(const char *stage) {
    current_stage = stage;
}

void heartbeat_stop(void) {
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}
