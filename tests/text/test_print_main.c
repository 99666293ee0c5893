// The one-input `main`. It must exit with 0 for right code, and abort for each kind of wrong code.
// C_PROGRAMS in the environment sets how many generated programs are tried.
#include "gen/loops/generate.h"
#include "tests/text/c_fixture.h"

#include <stdlib.h>
#include <string.h>

static const char CASE[] =
    "; loopfuzz case, format 1\n"
    "@text = private constant [4 x i8] c\"%d\\0A\\00\"\n"
    "@last = global ptr null\n"
    "@scale = global i16 1\n"
    "declare i32 @printf(ptr, ...)\n"
    "declare void @exit(i32)\n"
    "declare void @visit(i64)\n"
    "define i8 @main(ptr %to, ptr %from, i1 %exits) {\n"
    "  %factor = load i16, ptr @scale\n"
    "  %first = load i16, ptr %from\n"
    "  %product = mul i16 %first, %factor\n"
    "  %sum = add i16 %product, 1001\n"
    "  store i16 %sum, ptr %to\n"
    "  store ptr %to, ptr @last\n"
    "  call void @visit(i64 1002)\n"
    "  call i32 (ptr, ...) @printf(ptr @text, i32 1003)\n"
    "  br i1 %exits, label %leave, label %done\n"
    "leave:\n  call void @exit(i32 104)\n  unreachable\n"
    "done:\n  ret i8 -105\n"
    "}\n"
    ";> input @main\n"
    ";>   object 0 size 8\n;>   object 1 size 2 read-only\n;>     bytes 0 0700\n"
    ";>   object 2 size 2 global @scale\n;>     bytes 0 0300\n"
    ";>   argument object 0 offset 2\n;>   argument object 1 offset 0\n;>   argument 0\n"
    ";> input @main\n"
    ";>   object 0 size 8\n"
    ";>   argument object 0 offset 2\n;>   argument object 0 offset 4\n;>   argument 1\n"
    ";| declare void @loopfuzz_log(i64, i64)\n"
    ";| define void @visit(i64 %x) {\n"
    ";|   call void @loopfuzz_log(i64 0, i64 %x)\n;|   ret void\n;| }\n";

static const char *const plain_gcc[] = {"gcc", "-w", NULL};

static const char *main_text(Arena *arena, const Case *test, CMainOptions options) {
    StrBuf text = {.arena = arena};
    Error error;
    if (!print_c_main(&text, test, &options, &(size_t){0}, &error))
        fail_msg("%s", error.message);
    return text.data;
}

// With `new` in place of the first `old`, and an abort that only says so.
static void assert_aborts(Arena *arena, const char *text, const char *old, const char *new) {
    assert_contains(text, old);
    const char *at = strstr(text, old);
    check_build(
        arena, plain_gcc,
        arena_printf(arena,
                     "long write(int, const void *, unsigned long);\n"
                     "#define __builtin_abort() (write(1, \"abort\", 5), __builtin__Exit(0))\n"
                     "%.*s%s%s",
                     (int)(at - text), text, new, at + strlen(old)),
        NULL, NULL, "abort");
}

TEST(each_kind_of_difference_aborts) {
    Case *test = parse_case(arena, CASE);
    const char *text = main_text(arena, test, (CMainOptions){.check_count = SIZE_MAX});
    check_build(arena, plain_gcc, text, NULL, NULL, "");
    assert_contains(text, "const short a2[1] = {7};");
    assert_contains(text, "short scale = 3;");
    assert_contains(text, "a1[1] != 1022");
    assert_aborts(arena, text, "1001", "1000");
    assert_aborts(arena, text, "1002", "1000");
    assert_aborts(arena, text, "1003", "1000");
    assert_aborts(arena, text, "last = to", "last = from");

    test->inputs.items[0] = test->inputs.items[1];
    text = main_text(arena, test, (CMainOptions){C_OBJECTS_GUARDED, .check_count = SIZE_MAX});
    check_build(arena, (const char *[]){clang_tool, "-w", NULL}, text, NULL, NULL, "");
    assert_aborts(arena, text, "exit(104)", "exit(0)");
    assert_aborts(arena, text, "1001", "1000");
}

TEST(what_no_check_needs_is_left_out) {
    const char *text = main_text(arena, parse_case(arena, CASE), (CMainOptions){.check_count = 1});
    assert_contains(text, "if ((signed char)original_main(");
    assert_lacks(text, "#include");
    assert_lacks(text, "calls");
    assert_lacks(text, "a1[1] !=");
}

TEST(a_byte_of_which_only_some_bits_are_settled_is_checked) {
    Case *test = parse_case(arena, "; loopfuzz case, format 1\n"
                                   "@flag = global i1 false\n@part = global i16 0\n"
                                   "define void @f(i32 %x) {\n"
                                   "  %odd = icmp eq i32 %x, 1001\n"
                                   "  store i1 %odd, ptr @flag\n"
                                   "  %high = xor i32 %x, 1024\n"
                                   "  %bits = trunc i32 %high to i12\n"
                                   "  store i12 %bits, ptr @part\n"
                                   "  ret void\n}\n"
                                   ";> input @f\n;>   argument 1001\n");
    const char *text = main_text(arena, test, (CMainOptions){.check_count = SIZE_MAX});
    check_build(arena, plain_gcc, text, NULL, NULL, "");
    assert_aborts(arena, text, "== 1001", "== 1000");
    assert_aborts(arena, text, "1024", "2048");
}

TEST(generated_programs_pass_in_every_form) {
    const char *count = getenv("C_PROGRAMS");
    unsigned built = 0;
    for (uint64_t seed = 0; built < (count ? strtoull(count, NULL, 10) : 3); seed++) {
        Rng rng = rng_new(seed, 0);
        Case *test = generate_case(arena, &rng, NULL);
        test->inputs.items[0] = test->inputs.items[seed % test->inputs.count];
        CMainOptions options = {built % (C_OBJECTS_GUARDED + 1), "noipa", .check_count = SIZE_MAX};
        StrBuf text = {.arena = arena};
        assert_true(seed < 10 * (built + 1));
        if (!print_c_main(&text, test, &options, &(size_t){0}, &(Error){0}))
            continue;
        print_message("seed %d\n", (int)seed);
        check_build(arena, built++ % 2 ? optimizing_gcc : plain_gcc, text.data, NULL, NULL, "");
        arena_reset(arena);
    }
}

TEST(a_refused_run_is_named) {
    static const char *const bodies_and_reasons[][2] = {
        {"call void @abort() unreachable", "a run that aborts"},
        {"unreachable", "a run without a defined result"},
        {"call void @llvm.trap() unreachable", "a run that halts the program"},
    };
    for (size_t i = 0; i < COUNT_OF(bodies_and_reasons); i++) {
        Case *test =
            parse_case(arena, arena_printf(arena, "declare void @abort() define void @f() { %s }",
                                           bodies_and_reasons[i][0]));
        VEC_PUSH(arena, &test->inputs, (Input){.function = "f"});
        Error error;
        assert_false(print_c_main(&(StrBuf){.arena = arena}, test, &(CMainOptions){0}, &(size_t){0},
                                  &error));
        assert_contains(error.message, bodies_and_reasons[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_difference_aborts),
        cmocka_unit_test(what_no_check_needs_is_left_out),
        cmocka_unit_test(a_byte_of_which_only_some_bits_are_settled_is_checked),
        cmocka_unit_test(generated_programs_pass_in_every_form),
        cmocka_unit_test(a_refused_run_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
