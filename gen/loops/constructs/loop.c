// Every loop counts between zero and a small limit, and nothing else assigns its counter.
#include "gen/loops/constructs/loop.h"

#include "gen/loops/constructs/condition.h"
#include "gen/loops/constructs/control.h"
#include "gen/loops/constructs/expression.h"
#include "gen/loops/constructs/memory.h"
#include "gen/loops/constructs/statement.h"
#include "gen/loops/objects.h"
#include "gen/loops/scope.h"

typedef enum LoopForm {
    FORM_WHILE,      // test, body, step
    FORM_STEP_FIRST, // test, step, body: any block of the body can be a latch
    FORM_MIDDLE,     // body, test, body, step
    FORM_DO,         // body, step, test
    FORM_GUARDED,    // the same, after a test that may skip it
} LoopForm;

typedef struct LoopCounter {
    Value *limit;
    unsigned most;    // that the limit can be
    bool may_be_zero; // the limit
    Reachability if_entered;
    bool down;
    size_t variable;
    size_t walker;         // the variable of a pointer that steps along, if `walked`
    const Pointee *walked; // may be NULL
} LoopCounter;

static LoopCounter pick_limit(FunctionGen *g) {
    const Secrets *secrets = &g->secrets;
    unsigned level = current_level(g);
    if (sometimes(g, WITH(VALID_GUARDS), 25))
        return (LoopCounter){secrets->valid, MAX_FEW, true, .if_entered = REACH_VALID};
    if (!has(g, WITH(FEW_CONSTANTS)) && chance(g, has(g, WITH(IRREDUCIBLE)) ? 40 : 15)) {
        unsigned trips = between(g, 2, level ? 3 : 6);
        return (LoopCounter){number(g, secrets->few->type, trips), .most = trips};
    }
    const Known *outer = level && chance(g, 12) ? pick_bounded(g, level, 6) : NULL;
    if (outer)
        return (LoopCounter){outer->value, (unsigned)outer->bound - 1, .may_be_zero = true};
    bool is_long =
        has(g, WITH(LONG_LOOPS)) ? level + 1 == g->max_depth : level < 2 && chance(g, 70);
    if (is_long && (level == 0 || g->program->max_trips < 8 || has(g, WITH(LONG_LOOPS))))
        return (LoopCounter){secrets->trips, g->program->max_trips, .may_be_zero = true};
    return (LoopCounter){secrets->few, .most = MAX_FEW};
}

static LoopCounter open_counter(FunctionGen *g) {
    static const char *const names[MAX_LOOP_DEPTH] = {"i", "j", "k", "l"};
    LoopCounter counter = pick_limit(g);
    const Type *type = pick_int_type(g);
    if (type->bits >= 8 && chance(g, 30))
        counter.limit = convert(g, counter.limit, type);
    counter.down = chance(g, has(g, WITH(FEW_CONSTANTS)) ? 85 : 20);
    counter.variable = g->variable_count;
    Value *start = counter.down ? counter.limit : number(g, counter.limit->type, 0);
    variable_new(g, names[current_level(g) % MAX_LOOP_DEPTH], start)->is_counter = true;

    const Known *array =
        sometimes(g, WITH(INDEXING), 25) ? gen_pointer(g, current_level(g), ACCESS_READ, 1) : NULL;
    if (array && array->pointee->count > counter.most + 1) {
        counter.walker = g->variable_count;
        counter.walked = array->pointee;
        variable_new(g, "at", array->value)->is_counter = true;
    }
    return counter;
}

static void remember_counter(FunctionGen *g, const LoopCounter *counter) {
    remember(g, g->variables[counter->variable].value, g->loop->depth)->bound = counter->most + 1;
    if (counter->walked) {
        Pointee element = *counter->walked;
        element.count = 1;
        remember_pointer(g, g->variables[counter->walker].value, g->loop->depth, element);
    }
}

static void step(FunctionGen *g, const LoopCounter *counter) {
    Variable *count = &g->variables[counter->variable];
    Value *by = number(g, count->value->type, counter->down ? UINT64_MAX : 1);
    count->value = named(build_binary(&g->at, OP_ADD, count->value, by), "next");
    if (counter->walked) {
        Variable *walker = &g->variables[counter->walker];
        Value *one = number(g, type_int(64), 1);
        walker->value = build_gep(&g->at, counter->walked->shape->type, walker->value, &one, 1);
    }
}

// `may_overshoot`: the counter may have stepped past its end.
static void test_counter(FunctionGen *g, const LoopCounter *counter, bool may_overshoot,
                         Label *more) {
    Value *count = g->variables[counter->variable].value;
    Value *end = counter->down ? number(g, count->type, 0) : counter->limit;
    Predicate predicate = counter->down ? ICMP_SGT : chance(g, 70) ? ICMP_SLT : ICMP_ULT;
    if (!may_overshoot && chance(g, 30))
        predicate = ICMP_NE;
    Condition condition = {named(build_compare(&g->at, predicate, count, end), "more"),
                           .if_true = counter->if_entered};
    if (chance(g, 20))
        branch_to(g, negate(g, condition), g->loop->exit, more);
    else
        branch_to(g, condition, more, g->loop->exit);
}

static void test_and_go_on(FunctionGen *g, const LoopCounter *counter, const char *name) {
    Label *label = label_new(g, name);
    test_counter(g, counter, false, label);
    place_label(g, label);
}

static void gen_body(FunctionGen *g, size_t size) {
    if (g->loop->depth >= g->max_depth) {
        if (sometimes(g, WITH(EARLY_VALUES), 30))
            gen_rare_use(g);
        gen_statements(g, size);
        return;
    }
    size_t before = chance(g, 50) ? size / 4 : 0, after = chance(g, 40) ? size / 5 : 0;
    if (before)
        gen_statements(g, before);
    if (g->reach != REACH_NEVER)
        gen_loop(g, size - before - after);
    if (after)
        gen_statements(g, after);
}

static void gen_body_and_step(FunctionGen *g, const LoopCounter *counter, size_t size) {
    Label *latch = g->loop->next = label_new(g, "latch");
    if (counter->if_entered != REACH_ANY)
        exploit_guard(g);
    gen_body(g, size);
    if (label_is_used(latch) || chance(g, has(g, WITH(ONE_INPUT_PHIS)) ? 60 : 15)) {
        jump_to(g, latch);
        place_label(g, latch);
    }
    step(g, counter);
}

static void gen_iteration(FunctionGen *g, LoopForm form, const LoopCounter *counter, Label *header,
                          size_t size) {
    if (form == FORM_DO || form == FORM_GUARDED) {
        gen_body_and_step(g, counter, size);
        test_counter(g, counter, form == FORM_DO && counter->may_be_zero, header);
        return;
    }
    if (form == FORM_MIDDLE) {
        gen_statements(g, size / 3);
        size -= size / 3;
    }
    test_and_go_on(g, counter, "body");
    if (form != FORM_STEP_FIRST) {
        gen_body_and_step(g, counter, size);
        jump_to(g, header);
        return;
    }
    step(g, counter);
    g->loop->next = header;
    if (!sometimes(g, WITH(IRREDUCIBLE), 70)) {
        gen_body(g, size);
        jump_to(g, header);
        return;
    }
    if (g->loop->depth < g->max_depth || chance(g, 40))
        gen_body(g, size / 2);
    gen_irreducible_to(g, size, header);
}

static LoopForm pick_form(FunctionGen *g) {
    const unsigned weights[] = {
        [FORM_WHILE] = 8,
        [FORM_STEP_FIRST] = 2 + weight_of(g, WITH(IRREDUCIBLE) | WITH(CONTINUES), 8),
        [FORM_MIDDLE] = 2,
        [FORM_DO] = 8,
        [FORM_GUARDED] = 6,
    };
    return (LoopForm)rng_weighted(g->rng, weights, COUNT_OF(weights));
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
    if (!has(g, WITH(LIVE_OUTS)) || (g->loop && chance(g, 55)))
        return;
    for (const Known *known = g->scope; known && known != before_loop; known = known->earlier)
        if (known->reserved)
            consume(g, known->value);
        else if (is_address_of_scalar(g, known) && chance(g, 25))
            consume_contents(g, known);
    if (chance(g, 40))
        consume(g, gen_value(g, g->usual_type, current_level(g), below(g, 2)));
}

void gen_loop(FunctionGen *g, size_t size) {
    for (unsigned count = sometimes(g, WITH(EARLY_VALUES), 80) ? between(g, 1, 2) : 0; count > 0;
         count--)
        reserve_value(g, current_level(g));
    // The loop is likely to change the cell, and to use its old value in some arm.
    const Known *focus = g->focus;
    if (!focus && has(g, WITH(STORES) | WITH(UPDATES) | WITH(CALLS) | WITH(HELPERS)) &&
        sometimes(g, WITH(EARLY_VALUES), 35))
        g->focus = reserve_old_contents(g);
    LoopFrame *loop = NEW(g->arena, LoopFrame);
    *loop = (LoopFrame){g->loop, current_level(g) + 1, .exit = label_new(g, "exit")};
    LoopForm form = pick_form(g);
    LoopCounter counter = open_counter(g);
    Label *header = label_new(g, "loop");
    const Known *before_loop = g->scope;

    g->loop = loop;
    if (form == FORM_GUARDED && chance(g, 50)) {
        test_counter(g, &counter, false, header);
    } else {
        if (form == FORM_GUARDED)
            test_and_go_on(g, &counter, "preheader");
        jump_to(g, header);
    }
    place_cycle_label(g, header);
    remember_counter(g, &counter);
    if (sometimes(g, WITH(LIVE_OUTS), 50))
        reserve_value(g, loop->depth);
    gen_iteration(g, form, &counter, header, size);
    g->focus = focus;
    loop->finished = true;
    g->loop = loop->parent;

    place_label(g, loop->exit);
    use_live_outs(g, before_loop);
}

// Floating-point results go to memory where they can, as their bits are costly to get at safely.
static void publish(FunctionGen *g, Value *value) {
    // A declared function may read any global, and must not find a NaN there.
    if (value->type->kind != TYPE_FLOAT || g->program->features & WITH(CALLS)) {
        consume(g, value);
        return;
    }
    Global *out = add_global(g, "out", shape_of_type(&g->program->shapes, value->type), 1);
    note_access(g, ORIGIN_GLOBAL, ACCESS_WRITE);
    build_store(&g->at, value, &out->value);
}

void gen_nest(FunctionGen *g, size_t size) {
    static const unsigned depths[] = {1, 2, 2, 2, 2, 3, 3, MAX_LOOP_DEPTH};
    const ModuleGen *program = g->program;
    g->features = profile_thin_features(program->profile, program->features, g->rng);
    g->max_depth = current_level(g) + (has(g, WITH(NESTS)) ? RNG_PICK(g->rng, depths) : 1);
    const Type *last = program->types[program->type_count - 1];
    g->usual_type = sometimes(g, WITH(FLOATS), 45) ? last : program->types[0];
    const Known *scope = g->scope;
    size_t outer_count = g->variable_count;
    unsigned count = has(g, WITH(MANY_VARIABLES)) ? between(g, 8, 26)
                     : has(g, WITH(FLOATS))       ? 2
                                                  : between(g, 1, 2);
    for (unsigned i = 0; i < count; i++) {
        const Type *type = i == 0                           ? g->usual_type
                           : i == 1 && has(g, WITH(FLOATS)) ? last
                                                            : pick_type(g);
        variable_new(g, "v", gen_operand(g, type, 0, 0));
    }
    RootVec hidden = open_objects(g);

    gen_loop(g, sometimes(g, WITH(TINY_BODIES), 80) ? 1 : size);

    for (size_t i = 0; i < hidden.count; i++)
        reveal_object(g, hidden.items[i]);
    while (g->variable_count > outer_count) {
        const Variable *variable = &g->variables[--g->variable_count];
        if (!variable->pointee)
            publish(g, variable->value);
    }
    g->scope = scope;
}
