// Each rule of coalescing, splitting, spilling and rematerialization, where it fires and where it
// must not. Only caller-saved registers are allocatable here, so a call evicts everything.
#include "ir/compiler/machine/verify.h"
#include "ir/compiler/regalloc/regalloc.h"
#include "tests/machine/toy.h"

typedef struct Result {
    const MFunction *function;
    const uint32_t *fired; // by rule
} Result;

static Result allocate_with(Arena *arena, const char *options, RegSet extra, const char *text) {
    PassContext *context = toy_context(arena, options);
    MFunction *function = toy_parse(arena, text);
    function->allocatable &= function->target->call_clobbers | extra;
    Error error = {0};
    if (!mir_verify(context->scratch, function, &error) ||
        !allocate_registers(context, function, &error) ||
        !mir_verify(context->scratch, function, &error))
        fail_msg("%s", error.message);
    return (Result){function, context->rule_counts};
}

static Result allocate(Arena *arena, const char *text) {
    return allocate_with(arena, "", 0, text);
}

#define assert_block(result, label, opcodes) \
    assert_string_equal(toy_opcodes((result).function, label), opcodes)

static const char counting_loop[] =
    "entry: %0 = load $sp; %1 = li 0; jump loop;"
    "loop: %2 = phi %1, entry, %3, loop; %4 = load %0; %3 = add %4, %2; cmp %3; beq loop; jump end;"
    "end: store %3; ret";

TEST(a_running_sum_needs_no_copy) {
    Result result = allocate(arena, counting_loop);
    assert_block(result, "entry", "load li jump");
    assert_block(result, "loop", "load add cmp beq jump");
    assert_int_equal(result.function->block_id_limit, 3);
    assert_int_equal(result.fired[RULE_COALESCE_OVERLAP], 0);
    assert_true(result.fired[RULE_COALESCE] >= 2);
    assert_int_equal(result.function->frame.count, 0);
}

TEST(coalescing_can_be_switched_off) {
    Result result = allocate_with(arena, "--disable=coalesce", 0, counting_loop);
    assert_int_equal(result.fired[RULE_COALESCE], 0);
}

TEST(a_phi_that_outlives_its_input_is_copied_on_the_back_edge) {
    Result result = allocate(arena, "entry: %0 = li 0; jump loop;"
                                    "loop: %1 = phi %0, entry, %2, loop; %2 = addi %1, 1; cmp %2;"
                                    "  beq loop; jump end;"
                                    "end: store %1; ret");
    assert_int_equal(result.fired[RULE_COALESCE_OVERLAP], 1);
    assert_block(result, "loop", "addi cmp beq jump");
    assert_block(result, "edge", "copy jump");
}

TEST(a_tied_input_that_lives_on_is_copied) {
    Result result = allocate(
        arena, "entry: %0 = copy $r0; %1 = copy $r1; %2 = add %0, %1; store %0, %1, %2; ret");
    assert_block(result, "entry", "copy add store ret");
}

TEST(exchanging_arguments_takes_three_copies) {
    Result result = allocate(arena, "entry: %0 = copy $r0; %1 = copy $r1; $r0 = copy %1;"
                                    "$r1 = copy %0; call $r0, $r1; ret");
    assert_block(result, "entry", "copy copy copy call ret");
}

TEST(a_value_survives_a_call_in_a_callee_saved_register) {
    const char *text = "entry: %0 = load $sp; call; store %0; ret";
    Result saved = allocate_with(arena, "", REG_BIT(TOY_R4), text);
    assert_block(saved, "entry", "load call store ret");
    assert_true(saved.function->written & REG_BIT(TOY_R4));
    assert_int_equal(saved.fired[RULE_SPLIT_LOCAL] + saved.fired[RULE_SPILL_AT_DEFINITION], 0);

    Result spilled = allocate(arena, text);
    assert_block(spilled, "entry", "load spill call reload store ret");
    assert_int_equal(spilled.fired[RULE_SPILL_AT_DEFINITION], 1);
    assert_int_equal(spilled.fired[RULE_SPILL_ON_LEAVING], 0);
}

TEST(neighbouring_uses_share_a_reload) {
    Result result = allocate(arena, "entry: %0 = load $sp; call; store %0; store %0; ret");
    assert_block(result, "entry", "load spill call reload store store ret");
    assert_int_equal(result.fired[RULE_SPLIT_LOCAL], 1);
}

TEST(a_copy_reaches_the_stack_directly) {
    Result result = allocate(arena, "entry: %0 = copy $r1; call; $r2 = copy %0; call $r2; ret");
    assert_block(result, "entry", "spill call reload call ret");
}

TEST(a_reload_stays_out_of_a_loop) {
    Result result = allocate(arena, "entry: %0 = load $sp; call; jump loop;"
                                    "loop: store %0; cmp 0; beq loop; jump end; end: ret");
    assert_block(result, "entry", "load spill call reload jump");
    assert_block(result, "loop", "store cmp beq jump");
    assert_int_equal(result.fired[RULE_SPLIT_LOOPS] + result.fired[RULE_SPLIT_COLD], 1);
}

TEST(each_loop_is_allocated_apart) {
    Result result = allocate(arena, "entry: %0 = load $sp; jump busy;"
                                    "busy: call; cmp 0; beq busy; jump between; between: jump loop;"
                                    "loop: store %0; cmp 0; beq loop; jump end; end: ret");
    assert_int_equal(result.fired[RULE_SPLIT_LOOPS], 1);
    assert_int_equal(result.fired[RULE_SPLIT_COLD], 0);
    assert_block(result, "busy", "call cmp beq jump");
    assert_block(result, "between", "reload jump");
    assert_block(result, "loop", "store cmp beq jump");
}

TEST(a_store_stays_out_of_a_loop) {
    Result result = allocate(arena, "entry: %0 = load $sp; jump loop;"
                                    "loop: %1 = phi %0, entry, %2, loop; %2 = addi %1, 1; cmp %2;"
                                    "  beq loop; jump end;"
                                    "end: call; store %2; ret");
    assert_block(result, "loop", "addi cmp beq jump");
    assert_block(result, "end", "spill call reload store ret");
    assert_int_equal(result.fired[RULE_SPILL_ON_LEAVING], 1);
}

static const char *loop_with_call(Arena *arena, int call_weight) {
    return arena_printf(arena,
                        "entry: %%0 = load $sp; jump loop;"
                        "loop: store %%0; cmp 0; beq calls/%d; jump latch/1;"
                        "calls: call; jump latch; latch: cmp 0; beq loop; jump end; end: ret",
                        call_weight);
}

TEST(a_rare_call_pays_for_its_own_reload) {
    Result result = allocate(arena, loop_with_call(arena, 0));
    assert_int_equal(result.fired[RULE_SPLIT_COLD], 1);
    assert_block(result, "loop", "store cmp beq jump");
    assert_contains(toy_opcodes(result.function, "calls"), "call reload jump");
}

TEST(a_rare_use_pays_for_its_own_reload) {
    Result result = allocate(arena, "entry: %0 = load $sp; jump loop;"
                                    "loop: call; cmp 0; beq uses/1; jump latch/99;"
                                    "uses: store %0; jump latch;"
                                    "latch: cmp 0; beq loop; jump end; end: ret");
    assert_int_equal(result.fired[RULE_SPLIT_COLD] + result.fired[RULE_SPLIT_LOOPS], 0);
    assert_block(result, "loop", "call cmp beq jump");
    assert_block(result, "uses", "reload store jump");
}

TEST(pressure_evicts_what_the_loop_does_not_use) {
    Result result = allocate(arena, "entry: %0 = load $sp; %1 = load $sp; %2 = load $sp;"
                                    "  %3 = load $sp; jump loop;"
                                    "loop: %4 = load %1; store %4, %2, %3; cmp 0; beq loop;"
                                    "  jump end;"
                                    "end: store %0; ret");
    assert_block(result, "loop", "load store cmp beq jump");
    assert_block(result, "end", "reload store ret");
}

static Result across_call(Arena *arena, const char *options, const char *definition) {
    return allocate_with(arena, options, 0,
                         arena_printf(arena, "entry: %%0 = %s; call; store %%0; ret", definition));
}

TEST(constants_addresses_and_constant_loads_are_recomputed) {
    static const struct {
        const char *definition, *opcodes;
        Rule rule;
    } rows[] = {
        {"li 7", "call li store ret", RULE_REMAT_CONSTANT},
        {"zero", "call zero store ret", RULE_REMAT_CONSTANT},
        {"li frame", "call li store ret", RULE_REMAT_ADDRESS},
        {"constant_load $sp", "call constant_load store ret", RULE_REMAT_LOAD},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Result result = across_call(arena, "", rows[i].definition);
        assert_block(result, "entry", rows[i].opcodes);
        assert_int_equal(result.fired[rows[i].rule], 1);
        assert_int_equal(result.fired[RULE_REMAT_DELETE], 1);

        result = across_call(arena, "--disable=remat", rows[i].definition);
        assert_contains(toy_opcodes(result.function, "entry"), "spill call reload store");
        assert_int_equal(result.fired[rows[i].rule], 0);
    }
}

TEST(a_long_constant_is_reloaded) {
    Result result = across_call(arena, "", "long_li 7");
    assert_block(result, "entry", "long_li spill call reload store ret");
    assert_int_equal(result.fired[RULE_REMAT_COSTLY], 1);
}

TEST(an_original_that_is_still_read_stays) {
    Result result = allocate(arena, "entry: %0 = li 7; store %0; call; store %0; ret");
    assert_block(result, "entry", "li store call li store ret");
    assert_int_equal(result.fired[RULE_REMAT_DELETE], 0);
}

TEST(a_cheap_operation_is_recomputed_only_from_a_live_input) {
    Result live = allocate_with(arena, "", REG_BIT(TOY_R4),
                                "entry: %0 = load $sp; %1 = addi %0, 4; call; store %1; store %0;"
                                "store %0; store %0; ret");
    assert_block(live, "entry", "load call addi store store store store ret");
    assert_int_equal(live.fired[RULE_REMAT_CHEAP], 1);

    Result dead = allocate(arena, "entry: %0 = load $sp; %1 = addi %0, 4; call; store %1; ret");
    assert_block(dead, "entry", "load addi spill call reload store ret");
    assert_int_equal(dead.fired[RULE_REMAT_INPUT_GONE], 1);
}

TEST(live_flags_are_never_clobbered) {
    Result result = allocate(arena, "entry: %0 = zero; call; %1 = load $sp; cmp %1;"
                                    "%2 = cmov %1, %0; store %2; ret");
    assert_block(result, "entry", "zero spill call load cmp reload cmov store ret");
    assert_int_equal(result.fired[RULE_REMAT_FLAGS_LIVE], 1);
}

TEST(an_instruction_that_needs_too_many_registers_is_an_error) {
    MFunction *function = toy_parse(arena, "entry: %0 = li 0; %1 = li 1; store %0, %1; ret");
    function->allocatable = REG_BIT(TOY_R0);
    Error error = {0};
    assert_false(allocate_registers(toy_context(arena, ""), function, &error));
    assert_contains(error.message, "store %0, %1: it needs more registers than there are");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_running_sum_needs_no_copy),
        cmocka_unit_test(coalescing_can_be_switched_off),
        cmocka_unit_test(a_phi_that_outlives_its_input_is_copied_on_the_back_edge),
        cmocka_unit_test(a_tied_input_that_lives_on_is_copied),
        cmocka_unit_test(exchanging_arguments_takes_three_copies),
        cmocka_unit_test(a_value_survives_a_call_in_a_callee_saved_register),
        cmocka_unit_test(neighbouring_uses_share_a_reload),
        cmocka_unit_test(a_copy_reaches_the_stack_directly),
        cmocka_unit_test(a_reload_stays_out_of_a_loop),
        cmocka_unit_test(each_loop_is_allocated_apart),
        cmocka_unit_test(a_store_stays_out_of_a_loop),
        cmocka_unit_test(a_rare_call_pays_for_its_own_reload),
        cmocka_unit_test(a_rare_use_pays_for_its_own_reload),
        cmocka_unit_test(pressure_evicts_what_the_loop_does_not_use),
        cmocka_unit_test(constants_addresses_and_constant_loads_are_recomputed),
        cmocka_unit_test(a_long_constant_is_reloaded),
        cmocka_unit_test(an_original_that_is_still_read_stays),
        cmocka_unit_test(a_cheap_operation_is_recomputed_only_from_a_live_input),
        cmocka_unit_test(live_flags_are_never_clobbered),
        cmocka_unit_test(an_instruction_that_needs_too_many_registers_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
