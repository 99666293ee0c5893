// Formulas, safeguards, and what the profiles for counters, arrays and callers give.
#include "gen/loops/induction/formula.h"
#include "gen/loops/repair/safeguard.h"
#include "ir/analysis/cfg.h"
#include "ir/c/print.h"
#include "ir/core/call.h"
#include "support/bits.h"
#include "tests/common/test.h"
#include "tests/gen/inspect.h"

#include <string.h>

enum { SAMPLE = 300, OFTEN = SAMPLE / 30 };

// A generator at the start of `i64 @f(i64)`.
static FunctionGen open_function(Arena *arena, Rng *rng) {
    ModuleGen *program = NEW(arena, ModuleGen);
    program->module = module_new(arena);
    const Type *word = type_int(64);
    Function *function = function_new(program->module, "f", word, &word, 1);
    return (FunctionGen){.arena = arena,
                         .rng = rng,
                         .program = program,
                         .function = function,
                         .at = builder_at_end(block_new(function, "entry"))};
}

static uint64_t run(FunctionGen *g, uint64_t argument, const InterpOptions *options) {
    Input input = {.function = "f"};
    VEC_PUSH(g->arena, &input.arguments, (InputValue){.bits = argument});
    const Observation *seen =
        interpret(interpreter_new(g->arena, g->program->module, NULL), &input, options);
    assert_int_equal(seen->ending, ENDED_RETURN);
    assert_int_equal(seen->evidence, EVIDENCE_KNOWN);
    uint64_t result;
    memcpy(&result, seen->result.bytes, sizeof result);
    return result;
}

TEST(a_formula_computes_what_it_writes) {
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Rng rng = rng_new(seed, 0);
        FunctionGen g = open_function(arena, &rng);
        const Type *type = type_int(8U << seed % 4);
        Formula formula = draw_formula(&g, type);
        Value *argument = resize_as(&g, &g.function->params[0].value, type, false);
        build_ret(&g.at, resize_as(&g, formula_write(&g, &formula, argument), type_int(64), false));
        const uint64_t arguments[] = {0, bits_mask(type->bits), random_bits(&rng, type)};
        for (size_t i = 0; i < COUNT_OF(arguments); i++)
            assert_int_equal(run(&g, arguments[i], &(InterpOptions){.fuel = 100}),
                             formula_evaluate(&formula, arguments[i]));
        arena_reset(arena);
    }
}

// Of `nonzero(x % 10)`, after runs on 3 and on `other`.
static size_t instructions_left(Arena *arena, uint64_t other) {
    FunctionGen g = open_function(arena, NULL);
    Value *digit = safeguard_below(&g, &g.function->params[0].value, 10);
    build_ret(&g.at, safeguard_nonzero(&g, digit));
    SafeguardWatch *watch = safeguard_watch_new(arena, g.program);
    InterpOptions options = {.fuel = 100};
    watch_safeguards(watch, &options);
    run(&g, 3, &options);
    uint64_t before = run(&g, other, &options);
    remove_idle_safeguards(watch);
    assert_int_equal(run(&g, other, &(InterpOptions){.fuel = 100}), before);
    return function_instruction_count(g.function);
}

TEST(a_safeguard_stays_only_if_a_run_needs_it) {
    assert_int_equal(instructions_left(arena, 9), 1);
    assert_int_equal(instructions_left(arena, 12), 2);
    assert_int_equal(instructions_left(arena, 0), 3);
    assert_int_equal(instructions_left(arena, 20), 4);
}

typedef enum ProgramTrait {
    HAS_LONG_LOOP, // of more than 64 trips
    HAS_WRAPPING_COUNTER,
    HAS_NONLINEAR_COUNTER,
    HAS_SWITCH_EXIT,
    HAS_POINTER_EXIT,
    HAS_CAP,
    HAS_TWO_DIMENSIONS,
    HAS_BOOLEANS,
    LOADS_INVALID_BOOLEAN,
    HAS_INLINABLE_KERNEL,
    HAS_ENDLESS_LOOP,
    EXITS_ON_EVERY_INPUT,
    HAS_LABEL_IN_C,
    STARTS_FROM_RESULT, // a count of trips starts from what an earlier loop came to
    STORES_PARTIAL_RESULT,
    COPIES_STRUCT,
    COPIES_THROUGH_THIRD_STRUCT,
    HAS_SIBLING_LOOPS,
    PROGRAM_TRAIT_COUNT
} ProgramTrait;

typedef struct Inspection {
    bool has[PROGRAM_TRAIT_COUNT];
    const Inst *last_test;
    unsigned trips;
} Inspection;

static bool is_named(const Value *value, const char *name) {
    return value->name && strcmp(value->name, name) == 0;
}

// Whether a value is computed, by a few operations on their first operands, from one of that name.
static bool derives_from(const Value *value, const char *name) {
    for (const Inst *inst; (inst = as_inst(value)) && inst->operand_count;) {
        if (is_named(value, name) || inst->op == OP_PHI)
            return is_named(value, name);
        value = inst_operand(inst, 0);
    }
    return false;
}

static void inspect_results(Inspection *seen, const Inst *inst) {
    if (inst->op == OP_PHI && is_named(&inst->value, "trips"))
        seen->has[STARTS_FROM_RESULT] |= derives_from(inst_operand(inst, 0), "i");
    if (inst->op != OP_STORE)
        return;
    const Inst *source = as_op(inst_operand(inst, 0), OP_LOAD);
    seen->has[STORES_PARTIAL_RESULT] |= derives_from(inst_operand(inst, 0), "s");
    seen->has[COPIES_STRUCT] |= access_type(inst)->kind == TYPE_STRUCT;
    seen->has[COPIES_THROUGH_THIRD_STRUCT] |=
        source && source->value.type->kind == TYPE_STRUCT && source->prev &&
        source->prev->op == OP_STORE && access_address(source->prev) == access_address(source);
}

static void inspect_execution(void *context, const Execution *execution) {
    Inspection *seen = context;
    const Inst *inst = execution->inst;
    inspect_results(seen, inst);
    if (is_named(&inst->value, "more")) {
        seen->trips = inst == seen->last_test ? seen->trips + 1 : 1;
        seen->last_test = inst;
        seen->has[HAS_LONG_LOOP] |= seen->trips > 64;
        seen->has[HAS_POINTER_EXIT] |= inst_operand(inst, 0)->type == type_ptr();
    }
    if (is_named(&inst->value, "next")) {
        seen->has[HAS_WRAPPING_COUNTER] |= inst->op == OP_ADD && execution->broken_flags & FLAG_NSW;
        seen->has[HAS_NONLINEAR_COUNTER] |= inst->op == OP_LSHR || inst->op == OP_SDIV;
    }
    seen->has[HAS_SWITCH_EXIT] |=
        inst->op == OP_SWITCH && strcmp(execution->target->name, "exit") == 0;
    seen->has[HAS_CAP] |= is_named(&inst->value, "capped");
    seen->has[HAS_TWO_DIMENSIONS] |=
        inst->op == OP_GEP && inst->operand_count > 3 && !as_constant(inst_operand(inst, 2));
    seen->has[HAS_BOOLEANS] |= inst->op == OP_STORE && access_type(inst) == type_int(1);
    seen->has[LOADS_INVALID_BOOLEAN] |=
        inst->op == OP_LOAD && access_type(inst) == type_int(1) && execution->poison;
    seen->has[HAS_INLINABLE_KERNEL] |= inst->op == OP_RET &&
                                       is_named(&inst->block->function->value, "kernel") &&
                                       !function_has(inst->block->function, ATTR_NOINLINE);
}

static Inspection inspect(Arena *arena, const Case *test) {
    Inspection seen = {.has[EXITS_ON_EVERY_INPUT] = true};
    Interpreter *interpreter = interpreter_new(arena, test->module, test->models);
    InterpOptions options = {GENERATED_FUEL, .on_execute = inspect_execution, .context = &seen};
    for (size_t i = 0; i < test->inputs.count; i++)
        seen.has[EXITS_ON_EVERY_INPUT] &=
            interpret(interpreter, &test->inputs.items[i], &options)->ending == ENDED_EXIT;
    const LoopForest *forest =
        cfg_with_loops(arena, module_find_function(test->module, "kernel"))->forest;
    for (size_t i = 0; i < forest->loop_count; i++) {
        const Loop *loop = forest->loops[i];
        seen.has[HAS_ENDLESS_LOOP] |= loop->exits.count == 0;
        seen.has[HAS_SIBLING_LOOPS] |= loop->parent && loop->index > loop->parent->index + 1;
    }
    StrBuf text = {.arena = arena};
    Error error;
    if (seen.has[HAS_ENDLESS_LOOP] && print_c(&text, test, &(COptions){0}, &error))
        seen.has[HAS_LABEL_IN_C] = strstr(text.data, "label:;");
    return seen;
}

// How many programs of a sample have each trait.
static void count_traits(Arena *arena, const char *profile, unsigned counts[PROGRAM_TRAIT_COUNT]) {
    for (uint64_t seed = 0; seed < SAMPLE; seed++) {
        Rng rng = rng_new(seed, 0);
        Inspection seen = inspect(arena, generate_case(arena, &rng, profile_by_name(profile)));
        for (ProgramTrait trait = 0; trait < PROGRAM_TRAIT_COUNT; trait++)
            counts[trait] += seen.has[trait];
        arena_reset(arena);
    }
}

TEST(free_counters_vary_and_mostly_end_by_themselves) {
    unsigned counts[PROGRAM_TRAIT_COUNT] = {0};
    count_traits(arena, "induction", counts);
    assert_in_range(counts[HAS_WRAPPING_COUNTER], OFTEN, SAMPLE);
    assert_in_range(counts[HAS_NONLINEAR_COUNTER], OFTEN, SAMPLE);
    assert_in_range(counts[HAS_SWITCH_EXIT], OFTEN, SAMPLE);
    // A program has several loops.
    assert_in_range(counts[HAS_CAP], OFTEN, SAMPLE * 2 / 3);
}

TEST(arrays_have_long_rows_and_several_dimensions) {
    unsigned counts[PROGRAM_TRAIT_COUNT] = {0};
    count_traits(arena, "arrays", counts);
    assert_in_range(counts[HAS_LONG_LOOP], OFTEN, SAMPLE);
    assert_in_range(counts[HAS_POINTER_EXIT], OFTEN, SAMPLE);
    assert_in_range(counts[HAS_TWO_DIMENSIONS], OFTEN, SAMPLE);
    assert_in_range(counts[HAS_BOOLEANS], OFTEN, SAMPLE);
    assert_in_range(counts[STORES_PARTIAL_RESULT], OFTEN, SAMPLE);
    assert_int_equal(counts[LOADS_INVALID_BOOLEAN], 0);
}

TEST(a_search_starts_from_the_result_of_another) {
    unsigned counts[PROGRAM_TRAIT_COUNT] = {0};
    count_traits(arena, "searches", counts);
    assert_in_range(counts[STARTS_FROM_RESULT], OFTEN, SAMPLE);
}

TEST(structs_are_copied_by_way_of_others) {
    unsigned counts[PROGRAM_TRAIT_COUNT] = {0};
    count_traits(arena, "aggregates", counts);
    assert_in_range(counts[COPIES_STRUCT], SAMPLE * 4 / 5, SAMPLE);
    assert_in_range(counts[COPIES_THROUGH_THIRD_STRUCT], OFTEN, SAMPLE);
}

TEST(a_loop_may_hold_two_loops_side_by_side) {
    unsigned counts[PROGRAM_TRAIT_COUNT] = {0};
    count_traits(arena, "nests", counts);
    assert_in_range(counts[HAS_SIBLING_LOOPS], SAMPLE / 4, SAMPLE);
}

TEST(kernels_get_visible_callers) {
    unsigned counts[PROGRAM_TRAIT_COUNT] = {0};
    count_traits(arena, "known-values", counts);
    assert_in_range(counts[HAS_INLINABLE_KERNEL], SAMPLE / 4, SAMPLE);
}

TEST(endless_loops_are_skipped_or_left_by_a_call) {
    unsigned counts[PROGRAM_TRAIT_COUNT] = {0};
    count_traits(arena, "endless", counts);
    assert_in_range(counts[HAS_ENDLESS_LOOP], SAMPLE / 2, SAMPLE);
    assert_in_range(counts[EXITS_ON_EVERY_INPUT], OFTEN, SAMPLE / 2);
    assert_in_range(counts[HAS_LABEL_IN_C], OFTEN, SAMPLE);
}

static void count_stalled_steps(void *steps, const Execution *execution) {
    const Inst *inst = execution->inst;
    *(unsigned *)steps +=
        inst->op == OP_PHI && inst->value.type == type_int(8) && is_named(&inst->value, "k");
}

TEST(a_loop_that_looks_counted_holds_only_some_inputs_for_ever) {
    enum { MORE_THAN_A_BYTE_COUNTS = 300 };
    unsigned programs = 0;
    for (uint64_t seed = 0; seed < SAMPLE / 2; seed++) {
        Rng rng = rng_new(seed, 0);
        const Case *test = generate_case_for(arena, &rng, profile_by_name("endless"), LICENCE_NONE,
                                             CAN_IR_ONLY_RUNS);
        Interpreter *interpreter = interpreter_new(arena, test->module, test->models);
        bool holds = false, releases = false;
        for (size_t i = 0; i < test->inputs.count; i++) {
            unsigned steps = 0;
            InterpOptions options = {GENERATED_FUEL / 10, .on_execute = count_stalled_steps,
                                     .context = &steps};
            Ending ending = interpret(interpreter, &test->inputs.items[i], &options)->ending;
            holds |= ending == ENDED_NEVER && steps > MORE_THAN_A_BYTE_COUNTS;
            releases |= ending == ENDED_RETURN && steps;
        }
        programs += holds && releases;
        arena_reset(arena);
    }
    assert_in_range(programs, 5, SAMPLE / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_formula_computes_what_it_writes),
        cmocka_unit_test(a_safeguard_stays_only_if_a_run_needs_it),
        cmocka_unit_test(free_counters_vary_and_mostly_end_by_themselves),
        cmocka_unit_test(arrays_have_long_rows_and_several_dimensions),
        cmocka_unit_test(a_search_starts_from_the_result_of_another),
        cmocka_unit_test(structs_are_copied_by_way_of_others),
        cmocka_unit_test(a_loop_may_hold_two_loops_side_by_side),
        cmocka_unit_test(kernels_get_visible_callers),
        cmocka_unit_test(endless_loops_are_skipped_or_left_by_a_call),
        cmocka_unit_test(a_loop_that_looks_counted_holds_only_some_inputs_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
