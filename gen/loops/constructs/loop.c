// The forms of a loop, and the nests that they make. induction/counter.h writes the counter, which
// nothing else assigns.
#include "gen/loops/constructs/loop.h"

#include "gen/loops/arrays/array.h"
#include "gen/loops/constructs/condition.h"
#include "gen/loops/constructs/control.h"
#include "gen/loops/constructs/expression.h"
#include "gen/loops/constructs/memory.h"
#include "gen/loops/constructs/statement.h"
#include "gen/loops/induction/counter.h"
#include "gen/loops/induction/endless.h"
#include "gen/loops/induction/result.h"
#include "gen/loops/memory/conflicts.h"
#include "gen/loops/objects.h"
#include "gen/loops/scope.h"

typedef enum LoopForm {
    FORM_WHILE,      // test, body, step
    FORM_STEP_FIRST, // test, step, body: any block of the body can be a latch
    FORM_MIDDLE,     // body, test, body, step
    FORM_DO,         // body, step, test
    FORM_GUARDED,    // the same, after a test that may skip it
} LoopForm;

// What keeps a compiler from vectorizing a loop, or from seeing an idiom in it.
static const Features vectorization_blockers =
    WITH(CALLS) | WITH(HELPERS) | WITH(VOLATILE) | WITH(ATOMICS) | WITH(BLOCK_COPIES) |
    WITH(LIFETIMES) | WITH(IRREDUCIBLE) | WITH(SWITCHES) | WITH(EXITS) | WITH(ENDLESS_LOOPS) |
    WITH(POINTER_CHOICE) | WITH(POINTER_SLOTS) | WITH(ADDRESS_CASTS) | WITH(PUNNING) |
    WITH(DEAD_GUARDS) | WITH(VALID_GUARDS) | WITH(EARLY_VALUES) | WITH(LIVE_OUTS) | WITH(NORETURN) |
    WITH(VECTORS);

static void test_and_go_on(FunctionGen *g, const LoopCounter *counter, const char *name) {
    Label *label = label_new(g, name);
    test_counter(g, counter, label);
    place_label(g, label);
}

static void gen_innermost_body(FunctionGen *g, size_t size) {
    size_t start = written(g);
    if (g->conflict)
        gen_conflict(g);
    if (g->partial_result)
        add_to_partial_result(g);
    if (size && happens_with(g, WITH(EARLY_VALUES), P_BODY_HAS_RARE_USE))
        gen_rare_use(g);
    if (size > written(g) - start || (size && !g->partial_result))
        gen_statements(g, size);
    g->work += (written(g) - start + LOOP_OVERHEAD) * g->loop->runs;
}

static void gen_inner_loop(FunctionGen *g, size_t size) {
    bool has_partial = size && !g->partial_result &&
                       happens_with(g, WITH(PARTIAL_RESULTS), P_LOOP_HAS_PARTIAL_RESULT);
    if (has_partial)
        open_partial_result(g);
    gen_loop(g, size);
    if (has_partial)
        close_partial_result(g);
}

static void gen_conditional_loop(FunctionGen *g, size_t size) {
    Label *then = label_new(g, "then"), *join = label_new(g, "join");
    branch_either_way(g, (Condition){.value = gen_test(g, pick_level(g))}, then, join);
    place_label(g, then);
    gen_inner_loop(g, size);
    jump_to(g, join);
    place_label(g, join);
}

// Over arrays, it often sweeps the same ranges as the first, as loop fusion needs.
static void gen_second_inner_loop(FunctionGen *g, size_t size) {
    ArrayNest *nest = g->arrays;
    bool repeats_first = nest && !nest->repeats_sweeps && coin(g);
    if (repeats_first)
        nest->repeats_sweeps = true;
    else if (size && happens(g, P_CODE_BETWEEN_INNER_LOOPS))
        gen_statements(g, 1);
    if (g->reach != REACH_NEVER)
        gen_inner_loop(g, size);
    if (repeats_first)
        nest->repeats_sweeps = false;
}

static void gen_inner_loops(FunctionGen *g, size_t size, bool is_plain) {
    bool has_second = !is_plain && happens(g, P_SECOND_INNER_LOOP);
    size_t each = has_second ? (size + 1) / 2 : size;
    if (!is_plain && happens_with(g, WITH(BRANCHES), P_INNER_LOOP_IS_CONDITIONAL))
        gen_conditional_loop(g, each);
    else
        gen_inner_loop(g, each);
    if (has_second && g->reach != REACH_NEVER)
        gen_second_inner_loop(g, each);
}

void gen_loop_body(FunctionGen *g, size_t size) {
    gen_idle_labels(g);
    if (g->loop->depth >= g->max_depth) {
        gen_innermost_body(g, size);
        return;
    }
    bool is_perfect = happens_with(g, WITH(ARRAYS) | WITH(TINY_BODIES), P_NEST_IS_PERFECT);
    size_t before = !is_perfect && happens(g, P_CODE_BEFORE_INNER_LOOP) ? size / 4 : 0;
    size_t after = !is_perfect && happens(g, P_CODE_AFTER_INNER_LOOP) ? size / 5 : 0;
    if (before)
        gen_statements(g, before);
    if (g->reach != REACH_NEVER)
        gen_inner_loops(g, size - before - after, is_perfect || g->conflict);
    if (after)
        gen_statements(g, after);
}

static void gen_body_and_step(FunctionGen *g, const LoopCounter *counter, size_t size) {
    Label *latch = g->loop->next = label_new(g, "latch");
    counter_in_body(g, counter);
    if (counter_guard(counter) != REACH_ANY && !g->conflict)
        exploit_guard(g);
    gen_loop_body(g, size);
    if (label_is_used(latch) ||
        happens(g, has(g, WITH(ONE_INPUT_PHIS)) ? P_LATCH_FOR_PHIS : P_LATCH_IS_OWN_BLOCK)) {
        jump_to(g, latch);
        place_label(g, latch);
    }
    step_counter(g, counter);
}

static void gen_step_and_body(FunctionGen *g, const LoopCounter *counter, Label *header,
                              size_t size) {
    counter_in_body(g, counter);
    step_counter(g, counter);
    g->loop->next = header;
    if (!happens_with(g, WITH(IRREDUCIBLE), P_BODY_ENDS_IRREDUCIBLY)) {
        gen_loop_body(g, size);
        jump_to(g, header);
        return;
    }
    if (g->loop->depth < g->max_depth || happens(g, P_CODE_BEFORE_IRREDUCIBLE_END))
        gen_loop_body(g, size / 2 + 1);
    gen_irreducible_to(g, size, header);
}

static void gen_iteration(FunctionGen *g, LoopForm form, const LoopCounter *counter, Label *header,
                          size_t size) {
    if (form == FORM_DO || form == FORM_GUARDED) {
        gen_body_and_step(g, counter, size);
        test_counter(g, counter, header);
        return;
    }
    if (form == FORM_MIDDLE && size) {
        gen_statements(g, size / 3);
        size -= size / 3;
    }
    test_and_go_on(g, counter, "body");
    if (form == FORM_STEP_FIRST) {
        gen_step_and_body(g, counter, header, size);
        return;
    }
    gen_body_and_step(g, counter, size);
    jump_to(g, header);
}

static LoopForm pick_form(FunctionGen *g) {
    if (happens_with(g, WITH(IRREDUCIBLE) | WITH(CONTINUES), P_STEP_FIRST_FOR_JUMPS))
        return FORM_STEP_FIRST;
    return choose(g, g->conflict ? W_CONFLICT_LOOP_FORM : W_LOOP_FORM);
}

static bool is_address_of_scalar(const FunctionGen *g, const Known *known) {
    const Pointee *pointee = known->pointee;
    return as_op(known->value, OP_GEP) && pointee->count == 1 && !pointee->shape->field_count &&
           pointee->readable <= g->reach;
}

static void consume_contents(FunctionGen *g, const Known *pointer) {
    Place place = place_of(g, pointer);
    consume(g, load_from(g, &place));
}

// Uses what the loop left for later, unless that is to wait for an outer loop's exit.
static void use_live_outs(FunctionGen *g, const Known *before_loop) {
    if (!(has(g, WITH(LIVE_OUTS)) || g->conflict) || (g->loop && happens(g, P_LIVE_OUTS_WAIT)))
        return;
    for (const Known *known = g->scope; known && known != before_loop; known = known->earlier)
        if (known->reserved)
            consume(g, known->value);
        else if (is_address_of_scalar(g, known) && happens(g, P_ADDRESS_IS_USED_AFTER))
            consume_contents(g, known);
    if (happens(g, P_ANY_VALUE_IS_USED_AFTER))
        consume(g, gen_value(g, g->usual_type, current_level(g), below(g, 2)));
}

// A repeated sweep is planned from the same random numbers as the first.
static const LoopCounter *plan_loop(FunctionGen *g, LoopFrame *loop, LoopForm *form) {
    ArrayNest *nest = g->arrays;
    Rng *rng = g->rng, replayed;
    if (nest && nest->repeats_sweeps && nest->is_planned[loop->depth]) {
        replayed = nest->plans[loop->depth];
        g->rng = &replayed;
    } else if (nest && !nest->is_planned[loop->depth]) {
        nest->plans[loop->depth] = *rng;
        nest->is_planned[loop->depth] = true;
    }
    *form = pick_form(g);
    const LoopCounter *counter = open_counter(g, loop, *form != FORM_DO);
    g->rng = rng;
    return counter;
}

void gen_loop(FunctionGen *g, size_t size) {
    if (happens_with(g, WITH(EARLY_VALUES), P_VALUES_BEFORE_LOOP))
        for (unsigned count = draw(g, R_VALUES_BEFORE_LOOP); count > 0; count--)
            reserve_value(g, current_level(g));
    // The loop is likely to change the cell, and to use its old value in some arm.
    const Known *focus = g->focus;
    if (!focus && has(g, WITH(STORES) | WITH(UPDATES) | WITH(CALLS) | WITH(HELPERS)) &&
        happens_with(g, WITH(EARLY_VALUES), P_OLD_CONTENTS_BEFORE_LOOP))
        g->focus = reserve_old_contents(g);
    LoopFrame *loop = NEW(g->arena, LoopFrame);
    *loop = (LoopFrame){g->loop, .depth = current_level(g) + 1};
    LoopForm form;
    const LoopCounter *counter = plan_loop(g, loop, &form);
    loop->exit = label_new(g, "exit");
    Label *header = label_new(g, "loop");
    const Known *before_loop = g->scope;

    g->loop = loop;
    guard_counter(g, counter);
    if (form == FORM_GUARDED && coin(g)) {
        test_counter(g, counter, header);
    } else {
        if (form == FORM_GUARDED)
            test_and_go_on(g, counter, "preheader");
        jump_to(g, header);
    }
    place_cycle_label(g, header);
    counter_at_header(g, counter);
    if (happens_with(g, WITH(LIVE_OUTS), P_VALUE_FOR_EXIT_AT_HEADER))
        reserve_value(g, loop->depth);
    gen_iteration(g, form, counter, header, size);
    g->focus = focus;
    loop->finished = true;
    g->loop = loop->parent;

    place_label(g, loop->exit);
    gen_idle_labels(g);
    close_counter(g, counter);
    use_live_outs(g, before_loop);
}

// Floating-point results go to memory where they can, as their bits are costly to get at safely.
static void publish(FunctionGen *g, Value *value) {
    if (value->type->kind != TYPE_FLOAT || !store_in_new_global(g, value))
        consume(g, value);
}

static void open_variables(FunctionGen *g) {
    const Type *last = g->program->types[g->program->type_count - 1];
    unsigned count = has(g, WITH(MANY_VARIABLES))        ? draw(g, R_MANY_VARIABLES)
                     : has(g, WITH(FLOATS)) || g->arrays ? 2
                                                         : draw(g, R_VARIABLES);
    for (unsigned i = 0; i < count; i++) {
        const Type *type = i == 0                           ? g->usual_type
                           : i == 1 && has(g, WITH(FLOATS)) ? last
                                                            : pick_type(g);
        variable_new(g, "v", gen_operand(g, type, 0, 0));
    }
}

// A few loops in a row that only count, each perhaps from what the one before came to.
static void gen_counting_loops(FunctionGen *g) {
    g->features |= WITH(FREE_COUNTERS) | WITH(SEVERAL_COUNTERS);
    g->features &= ~(WITH(EARLY_VALUES) | WITH(LIVE_OUTS));
    if (!happens(g, P_COUNTING_LOOPS_NEST))
        g->max_depth = current_level(g) + 1;
    for (unsigned count = draw(g, R_COUNTING_LOOPS); count > 0; count--)
        gen_loop(g, 0);
}

// Returns the objects to reveal later.
static RootVec open_nest_data(FunctionGen *g) {
    bool is_usual = g->program->profile->always & WITH(CONFLICTS);
    if (!g->arrays &&
        happens_with(g, WITH(CONFLICTS), is_usual ? P_NEST_IS_USUAL_CONFLICT : P_NEST_IS_CONFLICT))
        return open_conflict(g);
    open_variables(g);
    return !g->arrays || happens(g, P_ARRAY_NEST_HAS_OBJECTS) ? open_objects(g) : (RootVec){0};
}

// Two nests over the same ranges, one after the other, are what loop fusion looks for.
static void gen_sweeping_loops(FunctionGen *g, size_t size) {
    gen_loop(g, size);
    if (g->work > KERNEL_WORK || !happens(g, P_SWEEPS_ARE_REPEATED))
        return;
    g->arrays->repeats_sweeps = true;
    gen_loop(g, size);
}

static void gen_loops_of_nest(FunctionGen *g, size_t size) {
    // A loop that an input enters matters most inside another, where it guards what follows.
    if (happens_with(g, WITH(ENDLESS_LOOPS),
                     has(g, WITH(SPINS)) ? P_NEST_IS_ENDLESS_AMONG_SPINS : P_NEST_IS_ENDLESS) &&
        gen_unentered_loop(g, size))
        return;
    if (g->arrays)
        gen_sweeping_loops(g, size);
    else if (happens_with(g, WITH(COUNTER_RESULTS),
                          has(g, WITH(SEARCHES)) ? P_NEST_ONLY_SEARCHES : P_NEST_ONLY_COUNTS))
        gen_counting_loops(g);
    else
        gen_loop(g, size);
}

void gen_nest(FunctionGen *g, size_t size) {
    const ModuleGen *program = g->program;
    g->is_focused = happens(g, P_NEST_IS_FOCUSED);
    g->features = profile_thin_features(program->profile, program->features, g->is_focused, g->rng);
    g->max_depth = current_level(g) + 1 + (has(g, WITH(NESTS)) ? choose(g, W_NEST_DEPTH) : 0);
    if (g->max_depth > MAX_LOOP_DEPTH)
        g->max_depth = MAX_LOOP_DEPTH;
    const Type *last = program->types[program->type_count - 1];
    g->usual_type = happens_with(g, WITH(FLOATS), P_NEST_IS_FLOATING) ? last : program->types[0];
    const Known *scope = g->scope;
    size_t outer_count = g->variable_count;
    open_arrays(g, &size);
    if (g->arrays && happens(g, P_ARRAY_NEST_IS_PLAIN))
        g->features &= ~vectorization_blockers;
    RootVec hidden = open_nest_data(g);

    if (g->conflict) {
        gen_loop(g, 0);
    } else if (happens_with(g, WITH(TINY_BODIES), P_BODY_IS_TINY)) {
        g->is_focused = true; // or its one statement would often not be the profile's
        gen_loops_of_nest(g, 1);
    } else {
        gen_loops_of_nest(g, size);
    }

    close_conflict(g);
    close_arrays(g);
    for (size_t i = 0; i < hidden.count; i++)
        reveal_object(g, hidden.items[i]);
    while (g->variable_count > outer_count) {
        const Variable *variable = &g->variables[--g->variable_count];
        if (!variable->pointee)
            publish(g, variable->value);
    }
    g->scope = scope;
}
