// The IR beyond the basic: it is imported, verified, copied and printed without loss.
#include "ir/analysis/verify.h"
#include "ir/case/case_file.h"
#include "ir/core/unsupported.h"
#include "ir/llvm/print.h"
#include "tests/text/fixture.h"

#include <string.h>

static Module *load_whole(Arena *arena) {
    Module *module = load_module(arena, "text/data/whole.ll");
    Error error;
    if (module_unsupported(module))
        fail_msg("%s", module_unsupported(module)->message);
    if (!verify_module(arena, module, &error))
        fail_msg("%s", error.message);
    return module;
}

static StrBuf as_llvm_prints(Arena *arena, const char *text) {
    return OUTPUT_OF(arena, text, LLVM_TOOL("opt"), "-passes=verify", "-S");
}

// LLVM's own printing of the two texts tells whether anything was lost.
TEST(a_round_trip_loses_nothing) {
    Arena first = {0};
    Module *copy = module_clone(arena, load_whole(&first));
    arena_free(&first);
    assert_string_equal(as_llvm_prints(arena, module_text(arena, copy)).data,
                        as_llvm_prints(arena, read_text(arena, "text/data/whole.ll")).data);
}

TEST(older_versions_get_what_they_can_read) {
    StrBuf text = {.arena = arena};
    print_module(&text, load_whole(arena), &(PrintOptions){.llvm_version = 16});
    const char *lacking[] = {"captures", " range(",  "nofpclass", "nusw",
                             "errnomem", "writable", "splat"};
    for (size_t i = 0; i < COUNT_OF(lacking); i++)
        assert_null(strstr(text.data, lacking[i]));
    assert_contains(text.data, "nocapture");
    assert_contains(text.data, "(ptr align 4 %p, i32 4, <4 x i1> %mask");
    assert_null(module_unsupported(parse_module(arena, text.data)));
}

TEST(what_is_unknown_marks_one_symbol) {
    Module *module =
        parse_module(arena, "@table = global ptr @odd\n"
                            "define i8 @odd(ptr %p) {\nload x86_fp80, ptr %p\nret i8 0\n}\n"
                            "define void @lost(fp128 %x) { ret void }\n"
                            "define void @attribute() \"mine\" { ret void }\n"
                            "define void @metadata() { ret void, !mine !{} }\n"
                            "define ptr @reaches() { ret ptr @table }\n"
                            "define void @fine() { ret void }\n");
    const Function *odd = module_find_function(module, "odd");
    assert_string_equal(odd->unsupported->message, "unsupported: type x86_fp80");
    assert_string_equal(odd->unsupported->topic, "unsupported: type");
    assert_true(odd->unsupported->defined && !odd->first && odd->param_count == 1);
    assert_true(module_find_function(module, "lost")->unsupported->type_lost);
    assert_contains(module_find_function(module, "attribute")->unsupported->message,
                    "attribute mine");
    assert_contains(module_find_function(module, "metadata")->unsupported->message,
                    "metadata !mine");
    assert_ptr_equal(function_reaches_unsupported(module_find_function(module, "reaches")),
                     odd->unsupported);
    assert_null(function_reaches_unsupported(module_find_function(module, "fine")));
}

TEST(a_foreign_layout_is_recorded) {
    assert_string_equal(parse_module(arena, "target datalayout = \"E-p:32:32\"")->foreign_layout,
                        "E-p:32:32");
    assert_null(parse_module(arena, "target datalayout = \"e-i64:64\"")->foreign_layout);
    // Without "i64:64" an i64 is aligned to four bytes, which shows only in some types.
    assert_null(
        parse_module(arena, "target datalayout = \"e\"\n@g = global i64 0")->foreign_layout);
    assert_non_null(parse_module(arena, "target datalayout = \"e\"\n@g = external global {i8, i64}")
                        ->foreign_layout);
    assert_non_null(
        parse_module(arena, "target datalayout = \"e\"\n@g = global i72 0")->foreign_layout);
    assert_non_null(
        parse_module(arena, "target datalayout = \"e-i64:64\"\n@g = external global {i8, i128}")
            ->foreign_layout);
}

TEST(inputs_are_made_of_words) {
    const char *inputs =
        "\n;> input @f\n;>   vscale 2\n;>   choices 0x7\n;>   argument 1\n;>   argument poison\n"
        ";>   argument -1\n;>   argument undef\n;>   argument function @f\n;>   object 0 size 8\n"
        ";>     bytes 0 01000000 00000000\n;>     poison 1 size 2\n;>     undef 3 size 5\n";
    const Case *test = parse_case(
        arena,
        arena_printf(arena,
                     CASE_HEADER
                     "2\ndefine void @f(<vscale x 1 x i8> %%v, {i72, ptr} %%s) { ret void }\n%s",
                     inputs));
    StrBuf text = {.arena = arena};
    case_print(&text, case_clone(arena, test));
    assert_contains(text.data, CASE_HEADER "2");
    assert_contains(text.data, inputs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_trip_loses_nothing),
        cmocka_unit_test(older_versions_get_what_they_can_read),
        cmocka_unit_test(what_is_unknown_marks_one_symbol),
        cmocka_unit_test(a_foreign_layout_is_recorded),
        cmocka_unit_test(inputs_are_made_of_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
