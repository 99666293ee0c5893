// Switching passes off, dumps, errors, and functions of unusual size.
#include "ir/analysis/cfg.h"
#include "tests/passes/fixture.h"

#define ALL_PASSES "mem2reg,cleanup,loop-rotate,"

static Module *sample(Arena *arena) {
    return load_module(arena, "cases/placement/arithmetic.ll");
}

TEST(a_disabled_pass_changes_nothing) {
    assert_int_equal(run_command(arena, sample(arena), "licm")->transformations, 2);
    assert_int_equal(run_command(arena, sample(arena), "licm --disable licm")->transformations, 0);
    assert_int_equal(run_command(arena, sample(arena), "licm -O0")->transformations, 0);
}

TEST(bisection_names_the_last_transformation) {
    const PassContext *context = run_command(arena, sample(arena), "licm --bisect-limit 1");
    assert_int_equal(context->last_pass, PASS_LICM);
    assert_int_equal(context->last_rule, RULE_HOIST_SPECULATED);
    assert_contains(context->last_remark, "%m = mul");
}

TEST(only_the_chosen_passes_are_dumped) {
    const char *dumps =
        strbuf_text(run_command(arena, sample(arena), "licm --dump-after loop-form")->dumps);
    assert_contains(dumps, "; after loop-form\ndefine ");
    assert_lacks(dumps, "after licm");
}

static Error failure_of(Arena *arena, Module *module, Pass pass, Fault fault, Pass *blamed) {
    BuiltinOptions options = builtin_default_options();
    options.faults[fault] = true;
    Arena scratch = {0};
    PassContext *context = context_new(arena, &options);
    context->scratch = &scratch;
    Error error;
    assert_false(run_ir_passes(context, module, &pass, 1, &error));
    arena_free(&scratch);
    *blamed = context->pass;
    return error;
}

TEST(a_machine_pass_is_refused) {
    Pass blamed;
    Error error = failure_of(arena, sample(arena), PASS_REGALLOC, FAULT_HOIST_DIVISION, &blamed);
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, "regalloc is a machine pass");
}

TEST(the_verifier_blames_the_pass_that_broke_the_function) {
    Pass blamed;
    Error error = failure_of(arena, load_module(arena, "passes/rules/loop-form.ll"), PASS_ROTATE,
                             FAULT_ROTATE_STALE_EXIT_VALUE, &blamed);
    assert_int_equal(error.kind, ERROR_INVALID_IR);
    assert_int_equal(blamed, PASS_ROTATE);
    assert_contains(error.message, "after loop-rotate: @top_test");
}

// `depth` loops that test at the top, around a switch whose arms each add to a cell.
static const char *nest_around_switch(Arena *arena, int depth, int arms) {
    StrBuf text = {.arena = arena};
    strbuf_puts(&text, "define void @f(ptr align 4 dereferenceable(4) %p, i32 %a) {\n"
                       "before0:\n br label %head0\n");
    for (int i = 0; i < depth; i++)
        strbuf_printf(&text,
                      "head%d:\n %%i%d = phi i32 [0, %%before%d], [%%n%d, %%after%d]\n"
                      " %%c%d = icmp ult i32 %%i%d, 2\n"
                      " br i1 %%c%d, label %%before%d, label %%after%d\n"
                      "after%d:\n %%n%d = add i32 %%i%d, 1\n br label %%head%d\n"
                      "before%d:\n br label %%head%d\n",
                      i, i, i, i, i + 1, i, i, i, i + 1, i, i + 1, i, i, i, i + 1, i + 1);
    strbuf_printf(&text, "after0:\n ret void\nhead%d:\n switch i32 %%i0, label %%join [", depth);
    for (int i = 0; i < arms; i++)
        strbuf_printf(&text, " i32 %d, label %%arm%d", i, i);
    strbuf_puts(&text, " ]\n");
    for (int i = 0; i < arms; i++)
        strbuf_printf(&text, "arm%d:\n %%v%d = mul i32 %%a, %d\n br label %%join\n", i, i, i + 2);
    strbuf_puts(&text, "join:\n %v = phi i32 ");
    for (int i = 0; i < arms; i++)
        strbuf_printf(&text, "[%%v%d, %%arm%d], ", i, i);
    strbuf_printf(&text,
                  "[0, %%head%d]\n %%old = load i32, ptr %%p\n %%new = add i32 %%old, %%v\n"
                  " store i32 %%new, ptr %%p\n br label %%after%d\n}\n",
                  depth, depth);
    return text.data;
}

TEST(a_deep_nest_around_a_wide_switch_is_emptied) {
    const char *commands[] = {ALL_PASSES "licm,cleanup", ALL_PASSES "lnicm,cleanup"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Module *module = parse_module(arena, nest_around_switch(arena, 30, 1000));
        run_command(arena, module, commands[i]);
        const Function *function = module->functions.items[0];
        const Cfg *cfg = cfg_with_loops(arena, function);
        assert_int_equal(cfg->forest->loop_count, 30);
        size_t outside = 0;
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INST (inst, block)
                outside += !block_loop(cfg, block) &&
                           (inst->op == OP_MUL || inst->op == OP_LOAD || inst->op == OP_STORE);
        assert_int_equal(outside, 1002);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disabled_pass_changes_nothing),
        cmocka_unit_test(bisection_names_the_last_transformation),
        cmocka_unit_test(only_the_chosen_passes_are_dumped),
        cmocka_unit_test(a_machine_pass_is_refused),
        cmocka_unit_test(the_verifier_blames_the_pass_that_broke_the_function),
        cmocka_unit_test(a_deep_nest_around_a_wide_switch_is_emptied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
