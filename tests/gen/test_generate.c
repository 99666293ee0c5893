// Properties of generated programs, over fixed ranges of seeds.
#include "gen/loops/generate.h"
#include "gen/loops/policy/profile.h"
#include "ir/analysis/cfg.h"
#include "ir/core/call.h"
#include "ir/interp/interp.h"
#include "ir/legalize/legalize.h"
#include "tests/common/test.h"
#include "tests/gen/inspect.h"

#include <string.h>

enum { SAMPLE = 2000 };

static Case *generate(Arena *arena, uint64_t seed, const Profile *profile) {
    Rng rng = rng_new(seed, 0);
    return generate_case(arena, &rng, profile);
}

TEST(a_seed_decides_the_case) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        const char *text = case_text(arena, generate(arena, seed, NULL));
        assert_string_equal(text, case_text(arena, generate(arena, seed, NULL)));
        assert_string_not_equal(text, case_text(arena, generate(arena, seed + 1, NULL)));
    }
}

TEST(every_profile_gives_valid_cases_with_defined_inputs) {
    for (size_t index = 0; profile_at(index); index++) {
        const Profile *profile = profile_at(index);
        assert_ptr_equal(profile_by_name(profile_name(profile)), profile);
        for (uint64_t seed = 0; seed < 100; seed++) {
            const Case *test = generate(arena, seed, profile);
            assert_true(test->inputs.count >= 4);
            assert_sound(arena, test, GENERATED_FUEL);
            if (seed < 15)
                assert_llvm_accepts(arena, test->module);
            arena_reset(arena);
        }
    }
    assert_null(profile_by_name("no-such-profile"));
}

// In the default mix, two rare features may meet only once in many thousands of programs.
TEST(any_features_combine) {
    enum { FORCED_PERCENT = 10 };
    for (uint64_t seed = 0; seed < SAMPLE; seed++) {
        Rng rng = rng_new(seed, 0);
        Profile profile = {"forced", .rarely = ~(Features)0};
        for (unsigned i = 0; i < FEATURE_COUNT; i++)
            profile.always |= (Features)rng_percent(&rng, FORCED_PERCENT) << i;
        assert_sound(arena,
                     generate_case_for(arena, &rng, &profile, LICENCE_NONE, ALL_CAPABILITIES),
                     GENERATED_FUEL);
        arena_reset(arena);
    }
}

// An endless loop has no counter for a chain to start from.
TEST(a_chain_may_be_drawn_in_an_endless_loop) {
    const Profile profile = {"forced", .always = WITH(ENDLESS_LOOPS) | WITH(CHAINS),
                             .rarely = ~(Features)0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        assert_sound(arena, generate(arena, seed, &profile), GENERATED_FUEL);
        arena_reset(arena);
    }
}

TEST(any_script_gives_a_valid_case) {
    uint8_t script[6000];
    for (unsigned seed = 0; seed < 512; seed++) {
        // One byte throughout, or two that alternate: the least random that choices can be.
        for (size_t i = 0; i < sizeof script; i++)
            script[i] = (uint8_t)(seed < 256 || i % 4 < 2 ? seed : 0);
        Rng rng = rng_new(seed, 0);
        rng.script = script;
        rng.script_size = sizeof script;
        assert_sound(arena, generate_case(arena, &rng, NULL), GENERATED_FUEL);
        arena_reset(arena);
    }
}

TEST(sizes_vary_around_a_median_above_150) {
    size_t at_least_150 = 0, over_200 = 0, under_40 = 0;
    for (uint64_t seed = 0; seed < SAMPLE; seed++) {
        size_t size = module_instruction_count(generate(arena, seed, NULL)->module);
        at_least_150 += size >= 150;
        over_200 += size > 200;
        under_40 += size < 40;
        arena_reset(arena);
    }
    assert_true(at_least_150 > SAMPLE / 2);
    assert_true(over_200 < SAMPLE / 3);
    assert_true(under_40 > 0);
}

TEST(the_scale_multiplies_the_size) {
    for (unsigned scale = 10; scale <= 100; scale *= 10) {
        Rng rng = rng_new(1, 0);
        const Case *test = generate_scaled_case(arena, &rng, profile_by_name("mixed"), scale);
        const Function *kernel = module_find_function(test->module, "kernel");
        assert_in_range(function_instruction_count(kernel), 140 * scale, 220 * scale);
        assert_sound(arena, test, (uint64_t)GENERATED_FUEL * scale);
    }
}

// What a sample of programs contains.
typedef struct SampleCounts {
    size_t opcodes[OPCODE_COUNT], widths[65], depths[5];
    size_t loops, entered_loops, irreducible, several_exits, several_latches;
    size_t one_input_phis, pointer_phis, field_tags, weighted, atomic, dead_stores;
    size_t protections[MEMORY_UNMAPPED + 1], guard_ended, overlapping;
    size_t must_progress;
    uint64_t attributes;
    unsigned flags, argument_effects;
} SampleCounts;

static void note_block(void *ran, const Execution *execution) {
    const Block *block = execution->inst->block;
    if (strcmp(block->function->name, "kernel") == 0)
        ((bool *)ran)[block->id] = true;
}

static void count_inst(SampleCounts *sample, const Inst *inst, bool ran) {
    sample->opcodes[inst->op]++;
    if (inst->value.type->kind == TYPE_INT)
        sample->widths[inst->value.type->bits]++;
    sample->flags |= inst->flags;
    sample->one_input_phis += inst->op == OP_PHI && inst->operand_count == 1;
    sample->pointer_phis += inst->op == OP_PHI && inst->value.type == type_ptr();
    sample->field_tags += inst->tag && inst->tag->offset;
    sample->weighted += inst->weights != NULL;
    sample->must_progress +=
        inst->op == OP_RET && function_has(inst->block->function, ATTR_MUSTPROGRESS);
    sample->atomic += inst->op == OP_STORE && inst->ordering != ORDER_NOT_ATOMIC;
    sample->dead_stores += inst->op == OP_STORE && !ran;
    if (call_callee(inst)) {
        sample->attributes |= call_callee(inst)->attributes.flags;
        sample->argument_effects |= 1U << function_memory(call_callee(inst)).argument;
    }
}

static void count_input(SampleCounts *sample, const Input *input) {
    size_t pointers = 0;
    for (size_t i = 0; i < input->arguments.count; i++)
        pointers += input->arguments.items[i].points;
    sample->overlapping += pointers > input->objects.count;
    for (size_t i = 0; i < input->objects.count; i++) {
        sample->protections[input->objects.items[i].protection]++;
        sample->guard_ended += input->objects.items[i].ends_at_guard;
    }
}

static void count_case(Arena *arena, SampleCounts *sample, const Case *test) {
    const Function *kernel = module_find_function(test->module, "kernel");
    bool *ran = NEW_ARRAY(arena, bool, kernel->block_id_limit);
    Interpreter *interpreter = interpreter_new(arena, test->module, test->models);
    InterpOptions options = {.fuel = GENERATED_FUEL, .on_execute = note_block, .context = ran};
    for (size_t i = 0; i < test->inputs.count; i++) {
        interpret(interpreter, &test->inputs.items[i], &options);
        count_input(sample, &test->inputs.items[i]);
    }
    FOR_EACH_BLOCK (block, kernel)
        FOR_EACH_INST (inst, block)
            count_inst(sample, inst, ran[block->id]);
    const LoopForest *forest = cfg_with_loops(arena, kernel)->forest;
    assert_true(forest->loop_count > 0);
    for (size_t i = 0; i < forest->loop_count; i++) {
        const Loop *loop = forest->loops[i];
        sample->loops++;
        sample->entered_loops += ran[loop->latches.items[0]];
        sample->depths[loop->depth < 4 ? loop->depth : 4]++;
        sample->irreducible += loop->irreducible;
        sample->several_exits += loop->exits.count > 1;
        sample->several_latches += loop->latches.count > 1;
    }
}

TEST(the_default_mix_has_every_feature_and_runs_its_loops) {
    SampleCounts sample = {0};
    for (uint64_t seed = 0; seed < SAMPLE; seed++) {
        count_case(arena, &sample, generate(arena, seed, NULL));
        arena_reset(arena);
    }
    assert_true(sample.entered_loops * 100 >= sample.loops * 80);
    for (Opcode op = 0; op < OPCODE_COUNT; op++)
        if (opcode_is_basic(op) && !sample.opcodes[op])
            fail_msg("no %s", opcode_table[op].name);
    size_t width_count = 0;
    for (unsigned width = 1; width <= 64; width++)
        width_count += sample.widths[width] > 0;
    assert_true(width_count >= 56);
    assert_int_equal(sample.flags, BASIC_FLAGS | FAST_MATH_FLAGS | FLAG_INVARIANT_GROUP);
    assert_int_equal(sample.attributes, ATTR_MEMORY | ATTR_WILLRETURN | ATTR_NOUNWIND |
                                            ATTR_SPECULATABLE | ATTR_CONVERGENT | ATTR_NOINLINE |
                                            ATTR_NOBUILTIN | ATTR_NORETURN | ATTR_COLD |
                                            ATTR_NOSYNC | ATTR_NOFREE | ATTR_NORECURSE);
    assert_int_equal(sample.argument_effects, 0xf);
    const size_t counts[] = {
        sample.depths[4],      sample.irreducible,
        sample.several_exits,  sample.several_latches,
        sample.one_input_phis, sample.pointer_phis,
        sample.field_tags,     sample.weighted,
        sample.atomic,         sample.dead_stores,
        sample.guard_ended,    sample.protections[MEMORY_READ_ONLY],
        sample.overlapping,    sample.protections[MEMORY_UNMAPPED],
        sample.must_progress,
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i] < 20)
            fail_msg("count %zu is only %zu", i, counts[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_decides_the_case),
        cmocka_unit_test(every_profile_gives_valid_cases_with_defined_inputs),
        cmocka_unit_test(any_features_combine),
        cmocka_unit_test(a_chain_may_be_drawn_in_an_endless_loop),
        cmocka_unit_test(any_script_gives_a_valid_case),
        cmocka_unit_test(sizes_vary_around_a_median_above_150),
        cmocka_unit_test(the_scale_multiplies_the_size),
        cmocka_unit_test(the_default_mix_has_every_feature_and_runs_its_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
