// Signals, clocks and /proc.
#include "harness/campaign/work/process_tree.h"

#include "support/file.h"
#include "support/vec.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PROC_FILE_LIMIT = 1 << 20 };

static _Atomic double stop_time;
static double inherited_seconds; // of a script that did other work and then became this process

static void request_stop(int number) {
    (void)number;
    if (stop_time == 0)
        stop_time = wall_clock();
}

double stop_requested_at(void) {
    return stop_time;
}

static double used_by(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

void process_tree_adopt(void) {
    inherited_seconds = used_by(RUSAGE_CHILDREN);
    struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) // as nohup leaves it
        sigaction(SIGHUP, &action, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

// Empty if the process has gone.
static char *read_proc(Arena *arena, long pid, const char *name) {
    StrBuf text = {.arena = arena};
    Error ignored;
    file_read(arena_printf(arena, "/proc/%ld/task/%ld/%s", pid, pid, name), PROC_FILE_LIMIT, &text,
              &ignored);
    return arena_strdup(arena, strbuf_text(&text));
}

// Its own, and those of the children that it has waited for.
static double cpu_seconds_of(Arena *arena, long pid) {
    enum { FIRST_TIME = 12, TIMES = 4 }; // counted from the end of the name, which may hold spaces
    char *rest = strrchr(read_proc(arena, pid, "stat"), ')');
    long ticks = 0;
    for (int field = 0; rest && field < FIRST_TIME + TIMES; field++) {
        const char *word = strsep(&rest, " ");
        ticks += field >= FIRST_TIME ? strtol(word, NULL, 10) : 0;
    }
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

double process_tree_cpu_seconds(void) {
    double seconds = used_by(RUSAGE_SELF) + used_by(RUSAGE_CHILDREN) - inherited_seconds;
    Arena arena = {0};
    VEC(long) parents = {0};
    VEC_PUSH(&arena, &parents, getpid());
    for (size_t i = 0; i < parents.count; i++) {
        char *rest = read_proc(&arena, parents.items[i], "children");
        for (long child; (child = strtol(rest, &rest, 10)) > 0;) {
            seconds += cpu_seconds_of(&arena, child);
            VEC_PUSH(&arena, &parents, child);
        }
    }
    arena_free(&arena);
    return seconds;
}

pid_t process_tree_ended_child(void) {
    siginfo_t info = {0};
    waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid;
}

void process_tree_await_children(void) {
    double deadline = wall_clock() + 0.5;
    for (pid_t pid; (pid = waitpid(-1, NULL, WNOHANG)) >= 0 && wall_clock() < deadline;)
        if (pid == 0)
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}
