// The executor, on clang's code: under each qemu, and natively where that is possible.
#include "ir/compiler/codegen.h"
#include "runners/exec/guest/protocol.h"
#include "runners/platform/platform.h"
#include "support/bits.h"
#include "tests/runners/fixture.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Setting {
    Arena arena;
    Arch arch;
    bool native;
    Executor *executor;
    Job tame, wild;
} Setting;

static Setting setting;

#define TAME(...) RUN(setting.executor, &setting.tame, __VA_ARGS__)
#define WILD(...) RUN(setting.executor, &setting.wild, __VA_ARGS__)

static void assert_trap(const Observation *seen, const char *detail) {
    assert_int_equal(seen->ending, ENDED_TRAP);
    assert_contains(seen->detail, detail);
}

static InputObject text_object(Arena *arena, const char *text, Protection protection, bool guard) {
    return (InputObject){.size = strlen(text),
                         .bytes = (uint8_t *)arena_strdup(arena, text),
                         .protection = protection,
                         .ends_at_guard = guard};
}

static const ObservedObject *global_of(const Observation *seen, const char *name) {
    for (size_t i = 0; i < seen->objects.count; i++)
        if (seen->objects.items[i].global && strcmp(seen->objects.items[i].global, name) == 0)
            return &seen->objects.items[i];
    fail_msg("%s is not observed", name);
    return NULL;
}

TEST(globals_start_afresh_for_each_input) {
    int replaced = 1000;
    InputObject counter = {.global = "counter", .size = 4, .bytes = (uint8_t *)&replaced};
    Observation **seen =
        TAME(CALL("bump", 1), with_object(arena, CALL("bump", 3), counter), CALL("bump", 2));
    assert_int_equal(result_of(seen[0]), 8 + 101);
    assert_int_equal(result_of(seen[1]), 1003 + 103);
    assert_int_equal(result_of(seen[2]), 9 + 102);
    assert_int_equal(seen[1]->objects.count, 3);
    assert_memory_equal(seen[1]->objects.items[0].contents.bytes, &(int){1003}, 4);
    assert_memory_equal(global_of(seen[2], "zeroed")->contents.bytes, ((long[]){0, 2, 0}), 24);
    assert_int_equal(global_of(seen[2], "table")->contents.size, 0);
    assert_int_not_equal(global_of(seen[2], "table")->address, 0);
}

TEST(arguments_follow_the_abi) {
#define D bits_of_double
#define F bits_of_float
    Observation **seen = TAME(CALL("narrow", 0xff, 0xff, 0xffff, 0xffff, ~0U, ~0U, 1),
                              CALL("many", 1, D(2), F(3), D(4), D(5), D(6), D(7), D(8), F(9), F(10),
                                   D(11), (uint32_t)-12, 13, 14, 15, 16, (uint16_t)-17, D(18), 19),
                              CALL("halve", F(5)));
    assert_int_equal(result_of(seen[0]), -1 + 2L * 255 - 3 + 4L * 65535 - 5 + 6L * ~0U + 7);
    assert_string_equal(seen[1]->output, "1 2 3 4 5 6 7 8 9 10 11 -12 13 14 15 16 -17 18 19");
    assert_int_equal(result_of(seen[1]), D(4.5));
    assert_int_equal(result_of(seen[2]), F(2.5F));
    assert_int_equal(seen[2]->result.size, 4);
}

TEST(objects_have_their_protection_and_guards) {
    InputObject open = text_object(arena, "abc", MEMORY_WRITABLE, false);
    InputObject guarded = text_object(arena, "abc", MEMORY_WRITABLE, true);
    InputObject read_only = text_object(arena, "abc", MEMORY_READ_ONLY, false);
    InputObject unmapped = {.size = 8, .protection = MEMORY_UNMAPPED};
    InputObject large = {.size = 300000, .ends_at_guard = true};
    Observation **seen = TAME(with_object(arena, CALL("poke", 0, 299999), large),
                              with_object(arena, CALL("peek", 0, 3), guarded),
                              with_object(arena, CALL("peek", 0, 2), read_only),
                              with_object(arena, CALL("poke", 0, 2), read_only),
                              with_object(arena, CALL("poke", 0, 1), open),
                              with_object(arena, CALL("peek", 0, 0), unmapped),
                              with_object(arena, CALL("peek", 0, -1), open),
                              with_object(arena, CALL("peek", 0, 299999), large),
                              with_object(arena, CALL("peek", 0, 0), (InputObject){0}));
    assert_memory_equal(seen[0]->objects.items[0].contents.bytes + 299998, "\0x", 2);
    assert_trap(seen[1], "SIGSEGV at or near input object 0");
    assert_int_equal(seen[1]->objects.items[0].address % GUEST_PAGE_SIZE, GUEST_PAGE_SIZE - 3);
    assert_int_equal(result_of(seen[2]), 'c');
    assert_int_equal(seen[2]->objects.items[0].contents.size, 0);
    assert_trap(seen[3], "input object 0");
    assert_memory_equal(seen[4]->objects.items[0].contents.bytes, "axc", 3);
    assert_trap(seen[5], "input object 0");
    assert_trap(seen[6], "input object 0");
    assert_int_equal(result_of(seen[7]), 0);
    assert_trap(seen[8], "input object 0");
}

TEST(initial_memory_holds_pointers) {
    InputObject holder = {.size = 16};
    VEC_PUSH(arena, &holder.pointers, (InputPointer){8, {.points = true, .object = 1, .bits = 1}});
    Input input = with_object(arena, with_object(arena, CALL("follow", 0), holder),
                              text_object(arena, "abc", MEMORY_WRITABLE, true));
    const Observation *seen = TAME(input)[0];
    assert_memory_equal(seen->objects.items[1].contents.bytes, "acc", 3);
    assert_int_equal(result_of(seen), seen->objects.items[1].address + 2);
}

TEST(output_events_and_endings_are_observed) {
    InputObject text = text_object(arena, "xyz", MEMORY_READ_ONLY, true);
    Observation **seen = TAME(with_object(arena, CALL("talk", 0, 0), text),
                              with_object(arena, CALL("talk", 0, 1), text),
                              with_object(arena, CALL("talk", 0, 2), text));
    for (int i = 0; i < 3; i++) {
        assert_string_equal(seen[i]->output, "one\n2[xyz|  42|x|  2.2|%]");
        assert_int_equal(seen[i]->events.count, 2);
        assert_int_equal(seen[i]->events.items[0].value, -2);
        assert_int_equal(seen[i]->events.items[1].subject, 3);
        assert_int_equal(seen[i]->events.items[1].value, 20);
        assert_memory_equal(global_of(seen[i], "counter")->contents.bytes, &(int){8}, 4);
    }
    assert_int_equal(result_of(seen[0]), 20);
    assert_int_equal(seen[1]->ending, ENDED_EXIT);
    assert_memory_equal(seen[1]->result.bytes, &(int){-3}, 4);
    assert_int_equal(seen[2]->ending, ENDED_ABORT);
}

TEST(answers_may_be_longer_than_a_channel) {
    Observation **seen = TAME(CALL("chatter", 20000, 300000), CALL("chatter", 1, 1));
    assert_int_equal(seen[0]->events.count, 20000);
    for (uint64_t i = 0; i < 20000; i++)
        assert_int_equal(seen[0]->events.items[i].value, i * i);
    assert_int_equal(seen[0]->output_size, 300000);
    for (size_t i = 0; i < 300000; i++)
        assert_int_equal(seen[0]->output[i], 'a' + i % 26);
    assert_string_equal(seen[1]->output, "a");
}

TEST(memmove_handles_overlap) {
    uint8_t bytes[400], expected[2][400];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = expected[0][i] = expected[1][i] = (uint8_t)(i * 7);
    memmove(expected[0] + 3, expected[0], 333);
    memmove(expected[1], expected[1] + 3, 333);
    InputObject object = {.size = sizeof bytes, .bytes = bytes};
    Observation **seen = TAME(with_object(arena, CALL("shift", 0, 3, 0, 333), object),
                              with_object(arena, CALL("shift", 0, 0, 3, 333), object));
    for (int i = 0; i < 2; i++)
        assert_memory_equal(seen[i]->objects.items[0].contents.bytes, expected[i], sizeof bytes);
}

TEST(the_compilers_support_functions_are_there) {
    assert_string_equal(TAME(CALL("call_helpers", 100))[0]->output,
                        "4 100 -14 -2 16 6400000000000000 57 2 56 1");
}

TEST(traps_are_survived) {
    Observation **seen =
        WILD(CALL("recurse", 0), CALL_VOID("trap"), CALL_VOID("write_literal"), CALL("jump_to", 0),
             CALL("jump_to", JUNK + 1), CALL("scribble", JUNK, 1), CALL_VOID("write_own_code"),
             CALL_VOID("lose_register"), CALL("print_from", 8), CALL("divide", 1, 0),
             CALL("scribble", GUEST_DATA, 1 << 20), CALL_VOID("fine"));
    assert_trap(seen[0], "stack overflow");
    assert_trap(seen[1], "SIGILL");
    assert_trap(seen[2], "constant data");
    for (int i = 3; i <= 6; i++)
        assert_trap(seen[i], "SIGSEGV");
    assert_trap(seen[7], setting.arch == ARCH_riscv64 ? "restoring fs3" : "restoring r13");
    assert_trap(seen[8], "SIGSEGV");
    if (setting.arch == ARCH_x86_64)
        assert_trap(seen[9], "SIGFPE");
    assert_trap(seen[10], "SIGSEGV");
    assert_int_equal(result_of(seen[11]), 8);
}

TEST(an_endless_loop_ends_its_job_alone) {
    for (uint64_t how = 0; how < 3; how++) {
        Input inputs[] = {CALL_VOID("fine"), CALL("spin", how), CALL_VOID("fine")};
        Job jobs[] = {setting.wild, setting.wild};
        jobs[0].inputs = jobs[1].inputs = inputs;
        jobs[0].input_count = 3;
        jobs[0].cpu_milliseconds = 10;
        jobs[1].input_count = 1;
        Error error;
        require(executor_run(setting.executor, arena, jobs, 2, &error), &error);
        assert_int_equal(jobs[0].observations[1]->ending, ENDED_OUT_OF_FUEL);
        assert_null(jobs[0].observations[2]);
        assert_int_equal(result_of(jobs[1].observations[0]), 8);
        assert_int_equal(jobs[1].observations[0]->events.count, 0);
        assert_string_equal(jobs[1].observations[0]->output, "");
    }
}

TEST(only_the_run_that_wrecks_the_runtime_is_blamed) {
    Observation **seen = WILD(CALL_VOID("fine"), CALL_VOID("end_process"), CALL_VOID("fine"),
                              CALL("scribble", GUEST_REPLY, 4096), CALL_VOID("fine"),
                              CALL("scribble", GUEST_STATE, 4096), CALL_VOID("fine"));
    for (int i = 0; i < 7; i++)
        if (i % 2)
            assert_trap(seen[i], "wrecked");
        else
            assert_int_equal(result_of(seen[i]), 8);
}

TEST(an_unknown_instruction_is_a_problem_and_not_a_trap) {
    Observation **seen = WILD(CALL_VOID("fine"), CALL_VOID("unknown_instruction"));
    assert_contains(setting.wild.problem, "--qemu-cpu");
    assert_null(seen[0]);
}

TEST(what_is_too_large_is_a_problem) {
    TAME(with_object(arena, CALL("peek", 0, 0), (InputObject){.size = 1 << 30}));
    assert_contains(setting.tame.problem, "MiB");
    TAME(CALL("absent", 0));
    assert_contains(setting.tame.problem, "undefined symbol 'absent'");
    assert_int_equal(result_of(TAME(CALL("bump", 0))[0]), 107);
}

static const Unit *compile_plainly(Arena *arena, const Module *module, bool pic) {
    BuiltinOptions options = builtin_default_options();
    options.optimize = false;
    options.pic = pic;
    Arena scratch = {0};
    CodegenOutputs outputs = {.object = NEW(arena, Object)};
    Error error;
    require(codegen_module(arena, &(PassContext){.options = &options, .scratch = &scratch}, module,
                           platform_of(setting.arch)->backend, &outputs, &error),
            &error);
    arena_free(&scratch);
    return unit_from_object(arena, platform_of(setting.arch), outputs.object);
}

TEST(a_program_and_its_models_see_each_other) {
    const Module *module = parse_module(arena, "@mine = global i32 5\n"
                                               "declare i32 @outside()\n"
                                               "define i32 @f(i24 %junk_above) {\n"
                                               "  %a = call i32 @outside()\n"
                                               "  %b = zext i24 %junk_above to i32\n"
                                               "  %sum = add i32 %a, %b\n"
                                               "  ret i32 %sum\n"
                                               "}\n");
    const Module *models = parse_module(arena, "@mine = external global i32\n"
                                               "@theirs = global i32 30\n"
                                               "define i32 @outside() {\n"
                                               "  %a = load i32, ptr @mine\n"
                                               "  %b = load i32, ptr @theirs\n"
                                               "  %sum = add i32 %a, %b\n"
                                               "  store i32 %sum, ptr @theirs\n"
                                               "  ret i32 %sum\n"
                                               "}\n");
    for (int pic = 0; pic < 2; pic++) {
        Job job = {.module = module,
                   .unit = compile_plainly(arena, module, pic),
                   .models = compile_plainly(arena, models, pic),
                   .cpu_milliseconds = 5000};
        InputObject theirs = {.global = "theirs", .size = 4};
        Observation **seen =
            RUN(setting.executor, &job, CALL("f", 100), with_object(arena, CALL("f", 200), theirs));
        assert_int_equal(result_of(seen[0]), 135);
        assert_int_equal(result_of(seen[1]), 235);
        assert_memory_equal(seen[1]->objects.items[0].contents.bytes, &(int){35}, 4);
    }
}

static pid_t only_child(Arena *arena) {
    return (pid_t)strtol(
        read_text(arena, arena_printf(arena, "/proc/self/task/%d/children", getpid())), NULL, 10);
}

TEST(a_killed_guest_is_replaced) {
    assert_true(only_child(arena) > 0);
    kill(only_child(arena), SIGKILL);
    assert_int_equal(result_of(WILD(CALL_VOID("fine"))[0]), 8);
}

TEST(the_guest_is_renewed_after_much_code) {
    enum { JOBS = 3000 };
    pid_t before = only_child(arena);
    Job *jobs = NEW_ARRAY(arena, Job, JOBS);
    for (uint64_t i = 0; i < JOBS; i++) {
        Input input = CALL("bump", i);
        jobs[i] = setting.tame;
        jobs[i].inputs = arena_copy(arena, &input, sizeof input);
        jobs[i].input_count = 1;
    }
    Error error;
    require(executor_run(setting.executor, arena, jobs, JOBS, &error), &error);
    for (uint64_t i = 0; i < JOBS; i++)
        assert_int_equal(result_of(jobs[i].observations[0]), 107 + 2 * i);
    assert_int_not_equal(only_child(arena), before);
}

TEST(a_missing_or_unwilling_qemu_is_an_error) {
    Error error;
    assert_null(executor_start(emulated(arena, setting.arch, (Emulator){.folder = "/absent"}),
                               false, &error));
    assert_int_equal(error.kind, ERROR_ENVIRONMENT);
    assert_contains(error.message, "qemu-user");
    assert_null(
        executor_start(emulated(arena, setting.arch, (Emulator){.cpu = "abacus"}), false, &error));
    assert_contains(error.message, "abacus");
}

static int set_up(void **state) {
    (void)state;
    Error error;
    setting.executor =
        executor_start(emulated(&setting.arena, setting.arch, (Emulator){.native = setting.native}),
                       false, &error);
    require(setting.executor, &error);
    setting.tame =
        job_from_c(&setting.arena, "cases/executor/well_behaved.c", setting.arch, "-fPIC");
    setting.wild =
        job_from_c(&setting.arena, "cases/executor/wild.c", setting.arch,
                   setting.arch == ARCH_riscv64 ? "-DASSEMBLY=ON_RISCV64" : "-DASSEMBLY=ON_X86_64");
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    executor_stop(setting.executor);
    arena_free(&setting.arena);
    return 0;
}

static int run_group(Arch arch, bool native) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(globals_start_afresh_for_each_input),
        cmocka_unit_test(arguments_follow_the_abi),
        cmocka_unit_test(objects_have_their_protection_and_guards),
        cmocka_unit_test(initial_memory_holds_pointers),
        cmocka_unit_test(output_events_and_endings_are_observed),
        cmocka_unit_test(answers_may_be_longer_than_a_channel),
        cmocka_unit_test(memmove_handles_overlap),
        cmocka_unit_test(the_compilers_support_functions_are_there),
        cmocka_unit_test(traps_are_survived),
        cmocka_unit_test(an_endless_loop_ends_its_job_alone),
        cmocka_unit_test(only_the_run_that_wrecks_the_runtime_is_blamed),
        cmocka_unit_test(an_unknown_instruction_is_a_problem_and_not_a_trap),
        cmocka_unit_test(what_is_too_large_is_a_problem),
        cmocka_unit_test(a_program_and_its_models_see_each_other),
        cmocka_unit_test(a_killed_guest_is_replaced),
        cmocka_unit_test(the_guest_is_renewed_after_much_code),
        cmocka_unit_test(a_missing_or_unwilling_qemu_is_an_error),
    };
    setting = (Setting){.arch = arch, .native = native};
    printf("%s%s\n", platform_of(arch)->name, native ? ", natively" : "");
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

int main(void) {
    int failures = 0;
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        failures += run_group(arch, false);
        if (platform_is_host(platform_of(arch)))
            failures += run_group(arch, true);
    }
    return failures;
}
