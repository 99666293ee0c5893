// Mutations keep a module valid but not defined: the inputs are made afterwards, to fit.
#include "gen/mutate/mutate.h"
#include "ir/core/call.h"

#include "gen/inputs/synthesize.h"
#include "gen/loops/kernel.h"
#include "gen/loops/poison_flags.h"
#include "gen/models/models.h"
#include "gen/mutate/mutation.h"

#include <string.h>

enum { ATTEMPTS = 3, MAX_MUTATIONS = 4, INPUT_COUNT = 4 };

// A seed's tags form a graph of their own, and its loops have no labels to jump to.
static const Features unfit_features =
    WITH(TYPE_TAGS) | WITH(EXITS) | WITH(CONTINUES) | WITH(NESTS) | WITH(ARGUMENTS);

static const struct {
    void (*apply)(Mutator *mutator, Inst *site);
    unsigned weight;
} mutations[] = {
    {change_flags, 3},       {change_operand, 5},    {change_operation, 3},
    {change_attributes, 2},  {change_weights, 2},    {repeat_access, 3},
    {insert_statements, 10}, {insert_exit, 3},       {insert_one_input_phi, 3},
    {wrap_block_in_loop, 2}, {wrap_body_in_loop, 2},
};

static bool is_testable(const Function *function) {
    return function->first && !function->internal;
}

bool case_is_mutable(const Case *seed) {
    for (size_t i = 0; i < seed->module->functions.count; i++)
        if (is_testable(seed->module->functions.items[i]))
            return true;
    return false;
}

static Function *pick_function(Arena *arena, Rng *rng, const Module *module) {
    VEC(Function *) testable = {0};
    for (size_t i = 0; i < module->functions.count; i++)
        if (is_testable(module->functions.items[i]))
            VEC_PUSH(arena, &testable, module->functions.items[i]);
    return testable.items[rng_below(rng, testable.count)];
}

// Test files hold dozens of functions, and the others would only be tested again unchanged.
static void keep_only_callees(Arena *arena, Function *root) {
    Module *module = root->module;
    bool *kept = NEW_ARRAY(arena, bool, module->functions.count);
    VEC(Function *) pending = {0};
    kept[root->id] = true;
    VEC_PUSH(arena, &pending, root);
    while (pending.count) {
        Function *caller = VEC_POP(&pending);
        FOR_EACH_BLOCK (block, caller)
            FOR_EACH_INST (inst, block)
                if (inst->op == OP_CALL && !kept[call_callee(inst)->id]) {
                    kept[call_callee(inst)->id] = true;
                    VEC_PUSH(arena, &pending, call_callee(inst));
                }
    }
    for (size_t i = module->functions.count; i-- > 0;)
        if (!kept[i])
            module_remove_function(module, module->functions.items[i]);
}

// A test's work is often in what its `main` calls.
static Function *pick_body(Rng *rng, Function *root) {
    const Module *module = root->module;
    Function *other = module->functions.items[rng_below(rng, module->functions.count)];
    return other->first ? other : root;
}

static void mutate_function(Arena *arena, Rng *rng, Function *function) {
    ModuleGen *program = NEW(arena, ModuleGen);
    *program = (ModuleGen){function->module, profile_draw(rng), .extends_module = true};
    program->features = profile_draw_features(program->profile, rng) & ~unfit_features;
    Mutator mutator = {.generator = begin_program(arena, rng, program)};
    mutator.generator.function = function;
    function_erase_unreachable(function);

    unsigned weights[COUNT_OF(mutations)];
    for (size_t i = 0; i < COUNT_OF(mutations); i++)
        weights[i] = mutations[i].weight;
    for (int64_t count = rng_between(rng, 1, MAX_MUTATIONS); count > 0; count--) {
        Inst *site = pick_site(&mutator);
        mutations[rng_weighted(rng, weights, COUNT_OF(weights))].apply(&mutator, site);
    }
    function_renumber(function);
}

// Synthesis can take as long as a thousand programs do, above all for a mutant that never ends. A
// function that comes with a short run of its own does without it.
static bool has_short_run(Arena *arena, const Case *seed, const char *function) {
    for (size_t i = 0; i < seed->inputs.count; i++) {
        const Input *input = &seed->inputs.items[i];
        if (strcmp(input->function, function) == 0)
            return observation_is_defined(
                interpret(interpreter_new(arena, seed->module, seed->models), input,
                          &(InterpOptions){.fuel = GENERATED_FUEL}));
    }
    return false;
}

// Drops the inputs that no longer apply or lack a defined run, and notes what the rest break.
static void drop_undefined_inputs(Arena *arena, Case *test, uint64_t fuel,
                                  BrokenFlags *broken_flags) {
    Interpreter *interpreter = interpreter_new(arena, test->module, test->models);
    InterpOptions options = {
        .fuel = fuel, .on_execute = broken_flags_record, .context = broken_flags};
    size_t kept = 0;
    for (size_t i = 0; i < test->inputs.count; i++) {
        const Input *input = &test->inputs.items[i];
        ArenaMark mark = arena_mark(arena);
        if (module_find_function(test->module, input->function) &&
            observation_is_defined(interpret(interpreter, input, &options)))
            test->inputs.items[kept++] = *input;
        arena_rewind(arena, mark);
    }
    test->inputs.count = kept;
}

static bool add_inputs(Arena *arena, Rng *rng, Case *test, bool synthesizes,
                       const char **skip_reason) {
    uint64_t fuel = synthesizes ? SYNTHESIS_FUEL : GENERATED_FUEL;
    Error error;
    if (!case_add_models(test, &error)) {
        *skip_reason = arena_strdup(arena, error.message);
        return false;
    }
    BrokenFlags *broken_flags = broken_flags_new(arena, test->module);
    drop_undefined_inputs(arena, test, fuel, broken_flags);
    bool adds_flags = rng_percent(rng, 25);
    if (!synthesizes) {
        *skip_reason = "the mutant is undefined or too slow on each input of its seed";
    } else if (test->inputs.count < INPUT_COUNT) {
        case_synthesize_inputs(test, rng_next(rng), INPUT_COUNT - test->inputs.count, skip_reason);
        if (adds_flags)
            drop_undefined_inputs(arena, test, fuel, broken_flags);
    }
    if (adds_flags)
        add_unbroken_flags(test->module, broken_flags, rng, 70);
    return test->inputs.count > 0;
}

Case *mutate_case(Arena *arena, Rng *rng, const Case *seed, const char **skip_reason) {
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        Case *test = case_clone(arena, seed);
        test->models = NULL;
        Function *root = pick_function(arena, rng, test->module);
        keep_only_callees(arena, root);
        mutate_function(arena, rng, pick_body(rng, root));
        if (add_inputs(arena, rng, test, !has_short_run(arena, seed, root->name), skip_reason))
            return test;
    }
    return NULL;
}
