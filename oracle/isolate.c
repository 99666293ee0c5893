#include "oracle/isolate.h"

#include "runners/process.h"
#include "runners/scratch.h"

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
    set_limit(RLIMIT_CPU, isolation->cpu_seconds, isolation->cpu_seconds + 1);
    // AddressSanitizer has already reserved terabytes.
    if (!__has_feature(address_sanitizer))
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
        return error_set(error, ERROR_ENVIRONMENT, "the built-in compiler was ended by %s",
                         signal_name(number));
    isolation->timed_out = number == SIGXCPU;
    isolation->death = isolation->timed_out ? "out of CPU time" : signal_name(number);
    return true;
}

bool isolate(Arena *arena, Isolation *isolation, Error *error) {
    MemoryFile log;
    if (!memory_file_create(&log, NULL, 0, error))
        return false;
    size_t size = isolation->shared_size;
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = -1;
    if (shared != MAP_FAILED) {
        memcpy(shared, isolation->shared, size);
        child = fork();
    }
    if (child == 0)
        run_child(isolation, shared, log.fd);
    StrBuf text = {.arena = arena};
    bool ok = child > 0 ? await_child(arena, child, isolation, error) &&
                              memory_file_read(&log, LOG_LIMIT, &text, error)
                        : error_set(error, ERROR_ENVIRONMENT, "cannot start a child process: %s",
                                    strerror(errno));
    isolation->log = strbuf_text(&text);
    if (shared != MAP_FAILED) {
        memcpy(isolation->shared, shared, size);
        munmap(shared, size);
    }
    memory_file_close(&log);
    return ok;
}
