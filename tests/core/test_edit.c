#include "ir/analysis/verify.h"
#include "ir/core/edit/build.h"
#include "ir/llvm/print.h"
#include "tests/common/test.h"

static const char diamond[] = "define i32 @f(i32 %x) {\n"
                              "entry:\n"
                              "  switch i32 %x, label %join [i32 1, label %arm\n"
                              "                              i32 2, label %arm]\n"
                              "arm:\n"
                              "  %twice = add i32 %x, %x\n"
                              "  br label %join\n"
                              "join:\n"
                              "  %r = phi i32 [ %x, %entry ], [ %twice, %arm ]\n"
                              "  ret i32 %r\n"
                              "}\n";

static const char *verified_text(Arena *arena, const Module *module) {
    Error error;
    if (!verify_module(arena, module, &error))
        fail_msg("%s", error.message);
    StrBuf text = {.arena = arena};
    print_module(&text, module, &(PrintOptions){0});
    return text.data;
}

TEST(a_predecessor_stays_until_its_last_edge_goes) {
    Module *module = parse_module(arena, diamond);
    Function *function = module->functions.items[0];
    Block *arm = function->first->next;
    switch_remove_case(function->first->last, 1);
    assert_int_equal(arm->preds.count, 1);
    switch_remove_case(function->first->last, 1);
    assert_int_equal(arm->preds.count, 0);
    assert_true(function_erase_unreachable(function));
    assert_contains(verified_text(arena, module), "phi i32 [ %x, %entry ]\n");
}

TEST(splitting_updates_phis) {
    Module *module = parse_module(arena, diamond);
    Function *function = module->functions.items[0];
    block_split_before(function->first->next->first, "tail");
    assert_contains(verified_text(arena, module), "phi i32 [ %x, %entry ], [ %twice, %tail ]");
}

TEST(uses_survive_a_growing_operand_array) {
    Module *module = parse_module(arena, diamond);
    Function *function = module->functions.items[0];
    Value *x = &function->params[0].value;
    for (uint64_t i = 3; i < 40; i++) {
        Block *arm = block_new(function, NULL), *join = function->first->next->next;
        Builder at = builder_at_end(arm);
        build_jump(&at, join);
        switch_add_case(function->first->last, i, arm);
        phi_add(join->first, x, arm);
    }
    value_replace_uses(x, constant_new(module, type_int(32), 9));
    assert_null(x->uses);
    assert_lacks(verified_text(arena, module), "[ %x");
}

TEST(a_clone_outlives_its_original) {
    Arena first = {0};
    Module *original = parse_module(&first, "%pair = type { i8, [2 x i64] }\n"
                                            "@a = global %pair zeroinitializer\n"
                                            "@p = internal constant ptr @a\n"
                                            "define i8 @f() {\n"
                                            "  %v = load i8, ptr @a, !tbaa !0\n"
                                            "  %w = call i8 @f()\n"
                                            "  ret i8 %v\n"
                                            "}\n"
                                            "!0 = !{!1, !1, i64 0}\n"
                                            "!1 = !{!\"char\", !2, i64 0}\n"
                                            "!2 = !{!\"root\"}\n");
    const char *text = verified_text(arena, original);
    Module *clone = module_clone(arena, original);
    arena_free(&first);
    assert_string_equal(verified_text(arena, clone), text);
}

TEST(structs_are_laid_out_as_in_c) {
    TypeTable *types = module_new(arena)->types;
    const Type *fields[] = {type_int(8), type_int(24), type_double(), type_int(1)};
    const Type *padded = type_struct(types, NULL, fields, 4, false);
    assert_memory_equal(padded->offsets, ((uint64_t[]){0, 4, 8, 16}), 4 * sizeof(uint64_t));
    assert_int_equal(padded->size, 24);
    assert_int_equal(type_struct(types, NULL, fields, 4, true)->size, 14);
}

TEST(type_tags_follow_field_paths) {
    TbaaType root = {"root", NULL, 0};
    TbaaType byte = {"char", &(TagMember){&root, 0}, 1};
    TbaaType integer = {"int", &(TagMember){&byte, 0}, 1};
    TbaaType real = {"float", &(TagMember){&byte, 0}, 1};
    TbaaType inner = {"inner", (TagMember[]){{&integer, 0}, {&integer, 4}}, 2};
    TbaaType outer = {"outer", (TagMember[]){{&real, 0}, {&inner, 4}}, 2};
    TbaaTag any = {&byte, &byte, 0, false}, an_int = {&integer, &integer, 0, false},
            a_float = {&real, &real, 0, false};
    TbaaTag low = {&inner, &integer, 0, false}, high = {&inner, &integer, 4, false};
    TbaaTag outer_high = {&outer, &integer, 8, false};
    assert_true(tbaa_may_alias(&any, &outer_high));
    assert_true(tbaa_may_alias(&high, &an_int));
    assert_true(tbaa_may_alias(&high, &outer_high));
    assert_true(tbaa_may_alias(NULL, &low));
    assert_false(tbaa_may_alias(&low, &high));
    assert_false(tbaa_may_alias(&outer_high, &low));
    assert_false(tbaa_may_alias(&a_float, &outer_high));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_predecessor_stays_until_its_last_edge_goes),
        cmocka_unit_test(splitting_updates_phis),
        cmocka_unit_test(uses_survive_a_growing_operand_array),
        cmocka_unit_test(a_clone_outlives_its_original),
        cmocka_unit_test(structs_are_laid_out_as_in_c),
        cmocka_unit_test(type_tags_follow_field_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
