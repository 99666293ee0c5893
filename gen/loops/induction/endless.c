// The interpreter proves a run endless only if nothing that changes decides a branch or an address,
// so a loop that an input spins in has a plain body.
#include "gen/loops/induction/endless.h"

#include "gen/loops/calls/call.h"
#include "gen/loops/constructs/condition.h"
#include "gen/loops/constructs/control.h"
#include "gen/loops/constructs/expression.h"
#include "gen/loops/constructs/loop.h"
#include "gen/loops/constructs/statement.h"
#include "gen/loops/induction/planned.h"
#include "gen/loops/objects.h"
#include "gen/loops/scope.h"
#include "gen/models/models.h"

static Label *open_endless_loop(FunctionGen *g, Label *exit, unsigned trips) {
    LoopFrame *loop = NEW(g->arena, LoopFrame);
    *loop = (LoopFrame){g->loop, current_level(g) + 1, .exit = exit, .runs = loop_runs(g) * trips,
                        .dimension = NO_DIMENSION};
    Label *header = label_new(g, "forever");
    jump_to(g, header);
    place_cycle_label(g, header);
    g->loop = loop;
    g->opaque = true;
    return header;
}

static void close_endless_loop(FunctionGen *g, Label *header) {
    jump_to(g, header);
    g->loop->finished = true;
    g->loop = g->loop->parent;
}

// With as many loops inside as it draws, whatever the nest's depth.
static void gen_endless_body(FunctionGen *g, size_t size) {
    unsigned max_depth = g->max_depth, branch_depth = g->branch_depth;
    unsigned depth = current_level(g) + choose(g, W_LOOPS_IN_ENDLESS_LOOP);
    g->max_depth = depth < MAX_LOOP_DEPTH ? depth : MAX_LOOP_DEPTH;
    g->branch_depth = 0;
    gen_loop_body(g, happens(g, P_ENDLESS_LOOP_HAS_STATEMENTS) ? size : 0);
    g->max_depth = max_depth;
    g->branch_depth = branch_depth;
}

static bool has_room_for_loop(const FunctionGen *g) {
    return g->leave && current_level(g) < MAX_LOOP_DEPTH;
}

bool gen_unentered_loop(FunctionGen *g, size_t size) {
    if (!has_room_for_loop(g))
        return false;
    Label *enter = label_new(g, "dead"), *after = label_new(g, "after");
    // The body is written as if it could run, since dead code gets no loops or branches.
    branch_to(g, (Condition){.value = gen_never(g).value}, enter, after);
    place_label(g, enter);
    Features features = g->features;
    g->features &=
        ~(WITH(ENDLESS_LOOPS) | (happens(g, P_ENDLESS_LOOP_HAS_BREAKS) ? 0 : WITH(EXITS)));
    Label *header = open_endless_loop(g, after, 1);
    g->loop->next = header;
    gen_endless_body(g, size);
    close_endless_loop(g, header);
    g->features = features;
    place_label(g, after);
    return true;
}

static void gen_spinning_body(FunctionGen *g) {
    if (!happens(g, P_SPINNING_LOOP_STORES))
        return;
    Root cell = add_private_global(g, "spins", shape_of_type(&g->program->shapes, type_int(32)), 1);
    Place place = place_of_root(g, cell);
    place.is_volatile = happens_with(g, WITH(VOLATILE), P_SPINNING_LOOP_STORES);
    store_to(g, &place,
             build_binary(&g->at, OP_ADD, load_from(g, &place), number(g, place.type, 1)));
}

// What follows may rely on `valid`.
static void gen_spinning_loop(FunctionGen *g) {
    Label *after = label_new(g, "after"), *spin = label_new(g, "spin");
    Condition is_valid = gen_nonzero_valid(g);
    bool tests_in_loop = coin(g);
    Label *header = tests_in_loop ? open_endless_loop(g, after, 1) : NULL;
    branch_to(g, is_valid, after, spin);
    place_label(g, spin);
    if (!tests_in_loop)
        header = open_endless_loop(g, after, 1);
    gen_spinning_body(g);
    close_endless_loop(g, header);
    place_label(g, after);
    exploit_guard(g);
}

// What keeps a counter from its limit on the invalid input.
typedef enum Stall {
    STEP_IS_ZERO,
    STEP_IS_SKIPPED,
    LIMIT_IS_MISSED,
    LIMIT_IS_EXTREME,
    LIMIT_MOVES,
    TEST_IS_SKIPPED,
    TEST_NEVER_FAILS,
} Stall;

// The counter is a byte, so that the interpreter can follow it through all its values.
typedef struct StallingCounter {
    Value *start, *step, *limit, *is_valid;
    Opcode advance;
    Predicate stays;
} StallingCounter;

static StallingCounter plan_stalling_counter(FunctionGen *g, Stall stall) {
    static const Predicate strict[2][2] = {{ICMP_ULT, ICMP_UGT}, {ICMP_SLT, ICMP_SGT}};
    static const Predicate inclusive[2][2] = {{ICMP_ULE, ICMP_UGE}, {ICMP_SLE, ICMP_SGE}};
    const Type *byte = type_int(8);
    bool is_signed = coin(g), falls = coin(g);
    int direction = falls ? -1 : 1, stride = stall == LIMIT_IS_MISSED ? 2 << below(g, 2) : 1;
    int extreme = (falls ? 0 : UINT8_MAX) ^ (is_signed ? 1 << 7 : 0);
    bool ends_at_extreme = stall == LIMIT_IS_MISSED && coin(g);
    int end = ends_at_extreme ? extreme : (int)draw(g, R_STALLING_LIMIT);
    int start = end - direction * stride * (int)between(g, 1, MAX_FEW);
    Value *valid = convert(g, g->secrets.valid, byte);
    StallingCounter plan = {
        .start = number(g, byte, start),
        .step = stall == STEP_IS_ZERO ? valid : number(g, byte, stride),
        .limit = number(g, byte, end),
        .is_valid = build_compare(&g->at, ICMP_NE, valid, number(g, byte, 0)),
        .advance = falls ? OP_SUB : OP_ADD,
        .stays = strict[is_signed][falls],
    };
    if (stall == LIMIT_IS_MISSED) {
        plan.stays = ends_at_extreme ? plan.stays : ICMP_NE;
        plan.start =
            build_select(&g->at, plan.is_valid, plan.start, number(g, byte, start - direction));
    } else if (stall == LIMIT_IS_EXTREME) {
        plan.stays = inclusive[is_signed][falls];
        plan.limit = build_select(&g->at, plan.is_valid, plan.limit, number(g, byte, extreme));
    } else if (stall == TEST_NEVER_FAILS) {
        plan.stays = inclusive[is_signed][falls];
        plan.limit = number(g, byte, extreme);
    } else if (stall == LIMIT_MOVES) {
        plan.stays = ICMP_NE;
    }
    return plan;
}

static void test_stalling_counter(FunctionGen *g, Stall stall, const StallingCounter *plan,
                                  Value *counter, Value *limit) {
    Label *after = g->loop->exit, *body = label_new(g, "spin");
    if (stall == TEST_IS_SKIPPED || stall == TEST_NEVER_FAILS) {
        Label *testing = label_new(g, "test");
        Condition is_valid = {plan->is_valid, .if_true = REACH_VALID};
        if (stall == TEST_IS_SKIPPED)
            branch_either_way(g, is_valid, testing, body);
        else
            branch_either_way(g, is_valid, after, testing);
        place_label(g, testing);
    }
    if (coin(g)) {
        Value *stays = build_compare(&g->at, plan->stays, counter, limit);
        branch_to(g, (Condition){stays, .if_false = REACH_VALID}, body, after);
    } else {
        Value *leaves = build_compare(&g->at, predicate_inverse(plan->stays), counter, limit);
        branch_to(g, (Condition){leaves, .if_true = REACH_VALID}, after, body);
    }
    place_label(g, body);
}

bool gen_stalling_loop(FunctionGen *g, size_t size) {
    (void)size;
    if (!has_room_for_loop(g) || g->reach != REACH_ANY)
        return false;
    Stall stall = choose(g, W_STALL);
    StallingCounter plan = plan_stalling_counter(g, stall);
    Label *after = label_new(g, "after");
    Variable *counter = variable_new(g, "k", plan.start);
    Variable *limit = variable_new(g, "limit", plan.limit);
    counter->is_counter = limit->is_counter = true;
    Label *header = open_endless_loop(g, after, MAX_FEW);
    test_stalling_counter(g, stall, &plan, counter->value, limit->value);
    gen_spinning_body(g);
    if (stall == LIMIT_MOVES) {
        Value *moved = build_binary(&g->at, plan.advance, limit->value, plan.step);
        limit->value = build_select(&g->at, plan.is_valid, limit->value, moved);
    }
    // Either of the two latches may come first.
    Label *idle = stall == STEP_IS_SKIPPED && coin(g) ? label_new(g, "idle") : header;
    if (stall == STEP_IS_SKIPPED) {
        Label *stepping = label_new(g, "step");
        branch_to(g, (Condition){.value = plan.is_valid}, stepping, idle);
        place_label(g, stepping);
    }
    counter->value = named(build_binary(&g->at, plan.advance, counter->value, plan.step), "k");
    if (idle != header) {
        jump_to(g, header);
        place_label(g, idle);
    }
    close_endless_loop(g, header);
    place_label(g, after);
    g->stops_input = true;
    if (has(g, WITH(HAZARDS)) || coin(g))
        consume(g, gen_hazard(g));
    else
        exploit_guard(g);
    return true;
}

bool gen_endless_loop(FunctionGen *g, size_t size) {
    if (!has_room_for_loop(g))
        return false;
    if (g->reach != REACH_ANY || !happens_with(g, WITH(SPINS), P_ENDLESS_LOOP_IS_ENTERED))
        return gen_unentered_loop(g, size);
    gen_spinning_loop(g);
    return true;
}

static Function *declare_stopper(FunctionGen *g) {
    const Type *params[] = {g->secrets.few->type, type_int(64)};
    Function *function = add_function(g, symbol_name(g, "stop"), type_void(), params, 2);
    // Only the memory that the call may read is compared, but it must not find a NaN there.
    Access reads = g->program->features & WITH(FLOATS) ? ACCESS_NONE : ACCESS_READ;
    attributes_set_memory(
        &function->attributes,
        (MemoryEffects){.inaccessible = ACCESS_READ_WRITE, .other = reads, .error_number = reads});
    function->attributes.flags |= ATTR_NOUNWIND;
    return function;
}

void gen_loop_until_exit(FunctionGen *g, size_t size) {
    Value *few = g->secrets.few;
    Variable *key = variable_new(
        g, "key", build_binary(&g->at, OP_ADD, few, number(g, few->type, MODEL_EXIT_KEY)));
    key->is_counter = true;
    Label *header = open_endless_loop(g, g->leave, MAX_FEW);
    gen_nest(g, size);
    key->value = build_binary(&g->at, OP_SUB, key->value, number(g, few->type, 1));
    build_call(&g->at, declare_stopper(g), (Value *[]){key->value, g->variables[0].value}, 2);
    close_endless_loop(g, header);
}
