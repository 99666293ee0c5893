// Processes and scratch folders: limits, and that nothing is left behind.
#include "runners/process/scratch.h"
#include "support/file.h"
#include "tests/runners/fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static ProcessResult run_script(Arena *arena, const char *script, Command command) {
    command.argv = (const char *[]){"bash", "-c", script, NULL};
    ProcessResult result;
    Error error;
    require(process_run(arena, &command, &result, &error), &error);
    return result;
}

TEST(input_folder_and_environment_arrive) {
    enum { SIZE = 1 << 20 };
    ProcessResult result =
        run_script(arena, "cat; echo \"$PWD $HOME $(ulimit -c)\" >&2; exit 3",
                   (Command){.input = arena_alloc(arena, SIZE),
                             .input_size = SIZE,
                             .folder = "/",
                             .environment = (const char *[]){"HOME=elsewhere", NULL}});
    assert_int_equal(result.out.length, SIZE);
    assert_string_equal(result.err.data, "/ elsewhere 0\n");
    assert_string_equal(process_describe_ending(arena, &result), "exit status 3");
}

TEST(each_limit_has_its_own_ending) {
    ProcessResult result =
        run_script(arena, "while :; do :; done", (Command){.limits.cpu_seconds = 1});
    assert_int_equal(result.ending, PROCESS_CPU_TIMEOUT);
    result = run_script(arena, "exec sleep 1000 >&- 2>&-", (Command){.limits.wall_seconds = 1});
    assert_int_equal(result.ending, PROCESS_WALL_TIMEOUT);
    result = run_script(arena, "yes", (Command){.limits.output_bytes = 1000});
    assert_int_equal(result.ending, PROCESS_FLOODED);
    assert_int_equal(result.out.length, 1000);
    result = run_script(arena, "dd if=/dev/zero of=/dev/null bs=200M count=1",
                        (Command){.limits.memory_bytes = 100 << 20});
    assert_contains(result.err.data, "memory exhausted");
    result = run_script(arena, "kill -ABRT $$", (Command){0});
    assert_string_equal(process_describe_ending(arena, &result), "SIGABRT");
}

TEST(only_sleep_is_a_deadlock) {
    Command command = {.limits = {.cpu_seconds = 2, .sleep_seconds = 1}};
    assert_int_equal(run_script(arena, "sleep 1000 | cat", command).ending, PROCESS_DEADLOCK);
    assert_int_equal(run_script(arena, "while :; do sleep 0.5; done", command).ending,
                     PROCESS_DEADLOCK);
    // The parent sleeps while its child works.
    assert_int_equal(run_script(arena, "(while :; do :; done); exit 1", command).ending,
                     PROCESS_CPU_TIMEOUT);
    // Like one on a busy machine, a stopped process gets no CPU time and yet does not sleep.
    command.limits.wall_seconds = 2;
    assert_int_equal(run_script(arena, "kill -STOP $$", command).ending, PROCESS_WALL_TIMEOUT);
}

TEST(a_tool_that_cannot_start_is_an_error) {
    Error error;
    ProcessResult result;
    Command command = {.argv = (const char *[]){"riscv64-linux-gnu-gcc-99", NULL}};
    assert_false(process_run(arena, &command, &result, &error));
    assert_int_equal(error.kind, ERROR_ENVIRONMENT);
    assert_contains(error.message, "package gcc-99-riscv64-linux-gnu");
    command = (Command){.argv = (const char *[]){"true", NULL}, .folder = "/absent"};
    assert_false(process_run(arena, &command, &result, &error));
    assert_contains(error.message, "cannot start");
}

// The pipe ends when the last process that holds it has gone.
static void await_end_of(int pipe[2]) {
    close(pipe[1]);
    assert_int_equal(read(pipe[0], &(char){0}, 1), 0);
    close(pipe[0]);
}

TEST(descendants_end_with_the_command) {
    int held[2];
    assert_int_equal(pipe2(held, O_CLOEXEC), 0);
    ProcessResult result = run_script(arena, "sleep 1000 & echo started",
                                      (Command){.descriptors = &held[1], .descriptor_count = 1});
    assert_string_equal(result.out.data, "started\n");
    await_end_of(held);
}

TEST(a_killed_owner_leaves_no_process_and_no_folder) {
    Scratch outer;
    Error error;
    require(scratch_create(arena, &outer, &error), &error);
    int held[2]; // every process below inherits it
    assert_int_equal(pipe(held), 0);
    pid_t owner = fork();
    if (owner == 0) {
        Scratch inner;
        setenv("TMPDIR", outer.path, 1);
        if (scratch_create(arena, &inner, &error))
            run_script(arena, "touch file; sleep 1000 & kill -KILL $PPID; wait",
                       (Command){.folder = inner.path});
        _exit(1);
    }
    int status;
    waitpid(owner, &status, 0);
    assert_true(WIFSIGNALED(status));
    await_end_of(held);
    assert_int_equal(rmdir(outer.path), 0);
    scratch_remove(&outer);
}

TEST(only_abandoned_folders_are_swept) {
    Scratch outer, used;
    Error error;
    require(scratch_create(arena, &outer, &error), &error);
    setenv("TMPDIR", outer.path, 1);
    require(scratch_create(arena, &used, &error), &error);
    const char *abandoned = scratch_path(arena, &outer, "loopfuzz-scratch-old");
    const char *foreign = scratch_path(arena, &outer, "other");
    mkdir(abandoned, 0700);
    mkdir(foreign, 0700);
    assert_int_equal(symlink(foreign, arena_printf(arena, "%s/link", abandoned)), 0);
    scratch_remove_abandoned();
    assert_int_not_equal(access(abandoned, F_OK), 0);
    assert_int_equal(access(foreign, F_OK), 0);
    assert_int_equal(access(used.path, F_OK), 0);
    scratch_remove(&used);
    scratch_remove(&outer);

    assert_false(scratch_create(arena, &used, &error));
    assert_contains(error.message, "TMPDIR");
    unsetenv("TMPDIR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_folder_and_environment_arrive),
        cmocka_unit_test(each_limit_has_its_own_ending),
        cmocka_unit_test(only_sleep_is_a_deadlock),
        cmocka_unit_test(a_tool_that_cannot_start_is_an_error),
        cmocka_unit_test(descendants_end_with_the_command),
        cmocka_unit_test(a_killed_owner_leaves_no_process_and_no_folder),
        cmocka_unit_test(only_abandoned_folders_are_swept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
