// The statements that write no branches, and the table of all statements.
#include "gen/loops/constructs/statement.h"

#include "gen/loops/arrays/array_statement.h"
#include "gen/loops/branches/similar_arms.h"
#include "gen/loops/branches/state_machine.h"
#include "gen/loops/calls/call.h"
#include "gen/loops/calls/exceptions.h"
#include "gen/loops/calls/rounding.h"
#include "gen/loops/constructs/bulk.h"
#include "gen/loops/constructs/condition.h"
#include "gen/loops/constructs/control.h"
#include "gen/loops/constructs/expression.h"
#include "gen/loops/constructs/memory.h"
#include "gen/loops/constructs/reassociation.h"
#include "gen/loops/constructs/siblings.h"
#include "gen/loops/constructs/vector.h"
#include "gen/loops/induction/companion.h"
#include "gen/loops/induction/endless.h"
#include "gen/loops/induction/shift_register.h"
#include "gen/loops/memory/clusters.h"
#include "gen/loops/memory/copies.h"
#include "gen/loops/memory/pieces.h"
#include "gen/loops/memory/storage.h"
#include "gen/loops/objects.h"
#include "gen/loops/scope.h"

enum { MAX_BRANCH_DEPTH = 2, FOCUS_FACTOR = 4, MAX_FROZEN = 3 };

static Value *gen_any_value(FunctionGen *g, const Type *type) {
    unsigned level = happens(g, P_VARYING_VALUE) ? current_level(g) : pick_level(g);
    return gen_value(g, type, level, draw(g, R_VALUE_DEPTH));
}

// A bit that is arbitrary on the invalid input, but the same at all its uses. The interpreter tries
// both values, so there are few of these, and none in a loop.
static Value *gen_frozen_poison(FunctionGen *g) {
    g->frozen_count++;
    Value *test = build_compare(&g->at, ICMP_ULT, gen_poison_if_invalid(g, g->secrets.few->type),
                                number(g, g->secrets.few->type, 1));
    return build_unary(&g->at, OP_FREEZE, test);
}

static Value *gen_reserved(FunctionGen *g, unsigned level) {
    if (!g->loop && g->frozen_count < MAX_FROZEN &&
        happens_with(g, WITH(FROZEN_POISON), P_RESERVE_FROZEN_POISON))
        return gen_frozen_poison(g);
    const Type *type = pick_type(g);
    return happens_with(g, WITH(CALLS) | WITH(HELPERS), P_RESERVE_CALL)
               ? gen_call(g, level, true)
               : gen_value(g, type, level, draw(g, R_RESERVED_DEPTH));
}

Value *reserve_value(FunctionGen *g, unsigned level) {
    const Known *scope = g->scope;
    Value *value = gen_reserved(g, level);
    g->scope = scope;
    remember(g, value, level)->reserved = true;
    return value;
}

static bool is_reserved(const Known *known, const void *unused) {
    (void)unused;
    return known->reserved;
}

// Only a branch makes the interpreter try both values of a frozen bit.
void use_reserved_value(FunctionGen *g, Value *value) {
    if (!as_op(value, OP_FREEZE) || value->type != type_int(1)) {
        consume(g, value);
        return;
    }
    Label *then = label_new(g, "then"), *join = label_new(g, "join");
    branch_to(g, (Condition){.value = value}, then, join);
    place_label(g, then);
    consume(g, g->secrets.few);
    jump_to(g, join);
    place_label(g, join);
}

void use_reserved(FunctionGen *g, unsigned level) {
    const Known *known = pick_known(g, level, is_reserved, NULL);
    if (known)
        use_reserved_value(g, known->value);
}

static bool accumulate(FunctionGen *g, size_t size) {
    (void)size;
    const Type *type = pick_type(g);
    consume(g, gen_any_value(g, type));
    return true;
}

// Makes the order of what is accumulated matter.
static bool scramble(FunctionGen *g, size_t size) {
    (void)size;
    Variable *variable = pick_variable(g, NULL);
    const Type *type = variable->value->type;
    if (type->kind != TYPE_INT || as_constant(variable->value))
        return false;
    Value *factor = number(g, type, 2 * between(g, 1, 20) + 1);
    variable->value = named(build_binary(&g->at, OP_MUL, variable->value, factor), variable->name);
    return true;
}

// Never to the first variable, which holds all that earlier loops computed.
static bool overwrite(FunctionGen *g, size_t size) {
    (void)size;
    Variable *variable = pick_variable(g, NULL);
    if (variable == g->variables)
        return false;
    const Type *type = variable->value->type;
    variable->value = happens(g, P_OVERWRITE_WITH_LEAF) ? gen_operand(g, type, pick_level(g), 0)
                                                        : gen_any_value(g, type);
    return true;
}

// As sorting and Euclid's algorithm do. The phis that follow have the same inputs, crosswise.
static bool swap_variables(FunctionGen *g, size_t size) {
    (void)size;
    Variable *first = pick_variable(g, NULL), *second = pick_variable(g, first->value->type);
    if (first == second || first->value->type != second->value->type)
        return false;
    Label *join = label_new(g, "join"), *swap = label_new(g, "swap");
    branch_to(g, (Condition){.value = gen_counter_test(g)}, swap, join);
    place_label(g, swap);
    Value *value = first->value;
    first->value = second->value;
    second->value = value;
    jump_to(g, join);
    place_label(g, join);
    return true;
}

static bool compute_for_exit(FunctionGen *g, size_t size) {
    (void)size;
    return g->loop && reserve_value(g, current_level(g));
}

static bool store(FunctionGen *g, size_t size) {
    (void)size;
    Place place;
    unsigned level = pick_level(g);
    if (!gen_place(g, level, ACCESS_WRITE, &place))
        return false;
    store_to(g, &place, gen_operand(g, place.type, coin(g) ? level : current_level(g), 2));
    return true;
}

static bool update_at(FunctionGen *g, unsigned level) {
    Place place;
    if (!gen_place(g, level, ACCESS_READ_WRITE, &place))
        return false;
    if (place.atomic && coin(g)) {
        consume(g, update_atomically(g, &place, gen_operand(g, place.type, pick_level(g), 0)));
        return true;
    }
    Place source = place;
    bool has_own_type = place.type == place.pointee->shape->type;
    if (place.tag &&
        happens(g, g->reach == REACH_NEVER && has_own_type ? P_DEAD_HALF_TAGGED : P_HALF_TAGGED))
        (happens(g, P_UNTAGGED_HALF_IS_LOAD) ? &source : &place)->tag = NULL;
    Value *old = remember(g, load_from(g, &source), current_level(g))->value;
    store_to(g, &place, combine(g, old, gen_operand(g, place.type, current_level(g), 1)));
    return true;
}

static bool update(FunctionGen *g, size_t size) {
    (void)size;
    return update_at(g, pick_level(g));
}

static bool load(FunctionGen *g, size_t size) {
    (void)size;
    Place place;
    if (!gen_place(g, pick_level(g), ACCESS_READ, &place))
        return false;
    consume(g, load_from(g, &place));
    return true;
}

const Known *reserve_old_contents(FunctionGen *g) {
    const Known *object = pick_whole_object(g);
    if (!object)
        return NULL;
    const Known *cell = gen_scalar_pointer(g, object, 0);
    Place place = place_of(g, cell);
    remember(g, load_from(g, &place), current_level(g))->reserved = true;
    return happens(g, P_FOCUS_ON_CELL) ? cell : object;
}

// A few accesses to one object, each under its own name, and some under guards.
static bool crowd_object(FunctionGen *g, size_t size) {
    static bool (*const accesses[])(FunctionGen *, size_t) = {load, store, update, update};
    if (g->focus || !(g->focus = pick_whole_object(g)))
        return false;
    for (unsigned count = draw(g, R_CROWD_SIZE); count > 0; count--) {
        if (happens_with(g, WITH(DEAD_GUARDS) | WITH(VALID_GUARDS) | WITH(BRANCHES),
                         P_GUARDED_IN_CROWD))
            gen_if(g, 0);
        else if (g->focus->pointee->is_retyped)
            store(g, size); // a load would have no tag, and so keep every store in place
        else
            RNG_PICK(g->rng, accesses)(g, size);
    }
    g->focus = NULL;
    return true;
}

static bool copy_block(FunctionGen *g, size_t size) {
    (void)size;
    unsigned level = pick_level(g);
    const Known *to = gen_pointer(g, level, ACCESS_WRITE, 1);
    if (!to)
        return false;
    uint64_t unit = to->pointee->shape->type->size;
    uint64_t bytes = unit * between(g, 1, to->pointee->count);
    const Known *from =
        happens(g, P_COPY_NOT_FILL) ? gen_pointer(g, level, ACCESS_READ, bytes) : NULL;
    Value *length = bytes >= MAX_FEW && happens(g, P_RUN_TIME_LENGTH)
                        ? convert(g, g->secrets.few, type_int(64))
                        : number(g, type_int(64), bytes);
    note_access(g, to->pointee->origins, ACCESS_WRITE);
    if (!from) {
        Value *byte = coin(g) ? convert(g, gen_below(g, 64, level), type_int(8))
                              : number(g, type_int(8), below(g, 64));
        write_block(g, OP_MEMSET, to->value, byte, length);
        return true;
    }
    bool is_apart = from->pointee->unchanging || !(from->pointee->origins & ORIGIN_LOCAL) !=
                                                     !(to->pointee->origins & ORIGIN_LOCAL);
    bool is_blurred = (from->pointee->origins | to->pointee->origins) & ORIGIN_ARGUMENT;
    note_access(g, from->pointee->origins, ACCESS_READ);
    write_block(g, is_apart && !is_blurred ? OP_MEMCPY : OP_MEMMOVE, to->value, from->value,
                length);
    return true;
}

static bool fence(FunctionGen *g, size_t size) {
    (void)size;
    gen_fence(g);
    return true;
}

static bool retarget(FunctionGen *g, size_t size) {
    (void)size;
    return retarget_pointer(g);
}

static bool call(FunctionGen *g, size_t size) {
    (void)size;
    Value *result = gen_call(g, pick_level(g), false);
    if (result->type != type_void())
        consume(g, result);
    return true;
}

static bool call_that_may_stop(FunctionGen *g, size_t size) {
    (void)size;
    if (!has(g, WITH(CALLS)) || g->reach != REACH_ANY)
        return false;
    Value *result = gen_stopping_call(g);
    if (result->type != type_void())
        consume(g, result);
    if (g->reach == REACH_VALID && happens(g, P_HAZARD_AFTER_STOP))
        consume(g, gen_hazard(g));
    else
        exploit_guard(g);
    return true;
}

// As a failed assertion or bounds check does, it ends the program.
static bool check(FunctionGen *g, size_t size) {
    (void)size;
    Label *passed = label_new(g, "passed"), *failed = label_new(g, "failed");
    if (happens(g, P_CHECK_NEVER_FAILS))
        branch_to(g, gen_never(g), failed, passed);
    else
        branch_to(g, gen_nonzero_valid(g), passed, failed);
    g->stops_input = true;
    place_label(g, failed);
    gen_noreturn_call(g);
    place_label(g, passed);
    exploit_guard(g);
    return true;
}

static bool assume(FunctionGen *g, size_t size) {
    (void)size;
    Value *nonzero = g->reach == REACH_ANY ? g->secrets.few : g->secrets.valid;
    Value *holds = build_compare(&g->at, ICMP_NE, nonzero, number(g, nonzero->type, 0));
    build_inst(&g->at, OP_ASSUME, type_void(), &holds, 1);
    g->opaque = true;
    return true;
}

void exploit_guard(FunctionGen *g) {
    if (g->reach == REACH_ANY)
        return;
    bool writes = g->focus ||
                  happens_with(g, WITH(UPDATES) | WITH(STORES) | WITH(CONSTANTS), P_GUARDED_UPDATE);
    if (writes && update_at(g, 0))
        return;
    if (happens_with(g, WITH(POISON), P_GUARDED_ASSUME))
        assume(g, 0);
    else if (happens(g, has(g, WITH(STORES) | WITH(UPDATES)) ? P_HAZARD_AMONG_STORES
                                                             : P_HAZARD_AFTER_GUARD))
        consume(g, gen_hazard(g));
}

typedef enum Standing {
    ANYWHERE,
    SHALLOW, // holds statements or ends blocks, so neither deep in branches nor in dead code
    BULKY,   // once in a nest, in an innermost loop
} Standing;

static const struct {
    bool (*write)(FunctionGen *g, size_t size); // false if it does not fit here
    Features needs;
    unsigned weight;
    Standing standing;
} statements[] = {
    {accumulate, 0, 14, ANYWHERE},
    {scramble, 0, 2, ANYWHERE},
    {overwrite, 0, 2, ANYWHERE},
    {compute_for_exit, WITH(LIVE_OUTS), 3, ANYWHERE},
    {store, WITH(STORES), 12, ANYWHERE},
    {update, WITH(UPDATES), 14, ANYWHERE},
    {copy_block, WITH(BLOCK_COPIES), 6, ANYWHERE},
    {fence, WITH(ATOMICS), 2, ANYWHERE},
    {retarget, WITH(POINTER_CHOICE) | WITH(POINTER_SLOTS), 5, ANYWHERE},
    {call, WITH(CALLS) | WITH(HELPERS), 9, ANYWHERE},
    {call_that_may_stop, WITH(VALID_GUARDS), 5, ANYWHERE},
    {call_that_may_stop, WITH(STOPS), 24, ANYWHERE},
    {gen_rounding_change, WITH(ROUNDING), 20, ANYWHERE},
    {gen_regroupable_statement, WITH(REASSOCIATION), 10, ANYWHERE},
    {gen_siblings, WITH(SIBLINGS), 12, ANYWHERE},
    {gen_vector_store, WITH(VECTORS), 6, ANYWHERE},
    {gen_struct_copy, WITH(STRUCT_COPIES), 30, ANYWHERE},
    {gen_overlay, WITH(OVERLAYS), 12, ANYWHERE},
    {gen_choice, WITH(CHOICES), 24, SHALLOW},
    {gen_pieces, WITH(PIECES), 16, SHALLOW},
    {check, WITH(NORETURN), 4, SHALLOW},
    {gen_try, WITH(EXCEPTIONS), 14, SHALLOW},
    {assume, WITH(POISON), 1, ANYWHERE},
    {crowd_object, WITH(UPDATES) | WITH(STORES), 14, SHALLOW},
    {gen_short_lived_local, WITH(LIFETIMES), 6, SHALLOW},
    {gen_dynamic_local, WITH(DYNAMIC_ALLOCAS), 14, SHALLOW},
    {gen_optional_symbol, WITH(WEAK_SYMBOLS), 8, SHALLOW},
    {swap_variables, WITH(SWAPS), 8, SHALLOW},
    {gen_if, WITH(BRANCHES), 8, SHALLOW},
    {gen_if, WITH(DEAD_GUARDS) | WITH(VALID_GUARDS), 10, SHALLOW},
    {gen_leave, WITH(EXITS) | WITH(CONTINUES), 8, SHALLOW},
    {gen_switch, WITH(SWITCHES), 6, SHALLOW},
    {gen_similar_arms, WITH(SIMILAR_ARMS), 20, SHALLOW},
    {gen_state_machine, WITH(STATE_MACHINES), 20, SHALLOW},
    {gen_irreducible, WITH(IRREDUCIBLE), 4, SHALLOW},
    {gen_counter_use, WITH(SEVERAL_COUNTERS) | WITH(FREE_COUNTERS), 12, ANYWHERE},
    {gen_array_statement, WITH(ARRAYS), 100, ANYWHERE},
    {gen_shift_register, WITH(SHIFT_REGISTERS), 16, SHALLOW},
    {gen_endless_loop, WITH(ENDLESS_LOOPS), 6, SHALLOW},
    {gen_stalling_loop, WITH(SPINS), 30, SHALLOW},
    {gen_many_invariants, WITH(MANY_INVARIANTS), 40, BULKY},
    {gen_update_all, WITH(MANY_VARIABLES), 40, BULKY},
    {gen_cold_arms, WITH(COLD_ARMS), 40, BULKY},
    {gen_chain, WITH(CHAINS), 40, BULKY},
    {gen_unrolled, WITH(UNROLLED), 40, BULKY},
    {gen_tallies, WITH(TALLIES), 120, BULKY},
};

static unsigned statement_weight(const FunctionGen *g, Features needs, unsigned usual) {
    bool is_in_focus = g->is_focused && needs & g->program->profile->always;
    return weight_of(g, needs, is_in_focus ? FOCUS_FACTOR * usual : usual);
}

static void gen_statement(FunctionGen *g, size_t size) {
    const bool allowed[] = {
        [ANYWHERE] = true,
        [SHALLOW] = g->branch_depth < MAX_BRANCH_DEPTH && g->reach != REACH_NEVER,
        [BULKY] = g->branch_depth == 0 && current_level(g) >= g->max_depth,
    };
    unsigned weights[COUNT_OF(statements)];
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        weights[i] = allowed[statements[i].standing]
                         ? statement_weight(g, statements[i].needs, statements[i].weight)
                         : 0;
    // The first row fits anywhere, so this ends.
    for (;;) {
        size_t chosen = rng_weighted(g->rng, weights, COUNT_OF(weights));
        if (statements[chosen].standing == BULKY)
            g->features &= ~statements[chosen].needs;
        if (statements[chosen].write(g, size))
            return;
        weights[chosen] = 0;
    }
}

void gen_statements(FunctionGen *g, size_t size) {
    size_t end = written(g) + size;
    // Counting statements as well ends the loop even if they write nothing.
    for (size_t left = size; gen_statement(g, left), left > 1 && written(g) < end;)
        left = end - written(g) < left ? end - written(g) : left - 1;
}
