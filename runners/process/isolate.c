#include "runners/process/isolate.h"

#include "runners/process/process.h"
#include "runners/process/scratch.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_LIMIT = 1 << 20, MEMORY_LIMIT_GIB = 4 };

static void set_limit(int resource, rlim_t soft, rlim_t hard) {
    setrlimit(resource, &(struct rlimit){soft, hard});
}

static _Noreturn void run_child(const Isolation *isolation, void *shared, int log) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(log, STDERR_FILENO);
    // The parent's handlers, such as a test runner's, must not hide a crash.
    for (int number = 1; number < SIGSYS; number++)
        if (number != SIGINT)
            signal(number, SIG_DFL);
    set_limit(RLIMIT_CORE, 0, 0);
    if (isolation->cpu_seconds)
        set_limit(RLIMIT_CPU, isolation->cpu_seconds, isolation->cpu_seconds + 1);
    // AddressSanitizer has already reserved terabytes.
    if (isolation->cpu_seconds && !__has_feature(address_sanitizer))
        set_limit(RLIMIT_DATA, (rlim_t)MEMORY_LIMIT_GIB << 30, (rlim_t)MEMORY_LIMIT_GIB << 30);
    isolation->work(isolation->argument, shared);
    _exit(0);
}

static bool await_child(Arena *arena, pid_t child, Isolation *isolation, Error *error) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return error_set(error, ERROR_ENVIRONMENT, "lost a child process: %s", strerror(errno));
    if (WIFEXITED(status)) {
        if (WEXITSTATUS(status) != 0)
            isolation->death = arena_printf(arena, "exit status %d", WEXITSTATUS(status));
        return true;
    }
    int number = WTERMSIG(status);
    if (number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP)
        return error_set(error, ERROR_ENVIRONMENT, "a child process was ended by %s",
                         signal_name(number));
    isolation->timed_out = number == SIGXCPU;
    isolation->death = isolation->timed_out ? "out of CPU time" : signal_name(number);
    return true;
}

typedef struct Child {
    pid_t pid;
    void *shared;
    MemoryFile log;
} Child;

static bool start_child(const Isolation *isolation, Child *child, Error *error) {
    if (!memory_file_create(&child->log, NULL, 0, error))
        return false;
    size_t size = isolation->shared_size;
    child->shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (child->shared != MAP_FAILED) {
        memcpy(child->shared, isolation->shared, size);
        child->pid = fork();
        if (child->pid == 0)
            run_child(isolation, child->shared, child->log.fd);
        if (child->pid > 0)
            return true;
        munmap(child->shared, size);
    }
    error_set(error, ERROR_ENVIRONMENT, "cannot start a child process: %s", strerror(errno));
    memory_file_close(&child->log);
    return false;
}

static bool finish_child(Arena *arena, Isolation *isolation, Child *child, Error *error) {
    StrBuf text = {.arena = arena};
    bool ok = await_child(arena, child->pid, isolation, error) &&
              memory_file_read(&child->log, LOG_LIMIT, &text, error);
    isolation->log = strbuf_text(&text);
    memcpy(isolation->shared, child->shared, isolation->shared_size);
    munmap(child->shared, isolation->shared_size);
    memory_file_close(&child->log);
    return ok;
}

bool isolate(Arena *arena, Isolation *isolations, size_t count, Error *error) {
    Child *children = NEW_ARRAY(arena, Child, count);
    size_t started = 0;
    while (started < count && start_child(&isolations[started], &children[started], error))
        started++;
    bool ok = started == count;
    for (size_t i = 0; i < started; i++)
        ok &= finish_child(arena, &isolations[i], &children[i], error);
    return ok;
}

const char *isolation_cause(Arena *arena, const Isolation *isolation) {
    const char *assertion = strstr(isolation->log, "Assertion");
    if (assertion)
        return arena_strndup(arena, assertion, strcspn(assertion, "\n"));
    const char *summary = strstr(isolation->log, "SUMMARY: ");
    if (!summary)
        return isolation->death;
    summary += strlen("SUMMARY: ");
    size_t tool = strcspn(summary, " \n");
    size_t kind = summary[tool] == ' ' ? 1 + strcspn(summary + tool + 1, " \n") : 0;
    return arena_strndup(arena, summary, tool + kind);
}
