// Arbitrary data seldom makes a comparison go both ways, so most tests look at counters and at
// single bits. Guards are built on the secrets.
#include "gen/loops/constructs/condition.h"

#include "gen/loops/constructs/expression.h"
#include "gen/loops/constructs/memory.h"
#include "gen/loops/scope.h"

static Predicate pick_int_predicate(FunctionGen *g) {
    return (Predicate)between(g, ICMP_EQ, ICMP_SLE);
}

static Value *is_nonzero(FunctionGen *g, Value *value) {
    return build_compare(&g->at, ICMP_NE, value, number(g, value->type, 0));
}

static Value *small_value(FunctionGen *g, unsigned level) {
    const Known *known = pick_bounded(g, level, UINT64_MAX);
    return known ? known->value : gen_below(g, 4, level);
}

static Value *test_small(FunctionGen *g, unsigned level) {
    Value *left = small_value(g, level);
    Value *right = convert(g, small_value(g, level), left->type);
    if (left == right || chance(g, 30))
        right = number(g, left->type, between(g, 1, 2));
    return build_compare(&g->at, pick_int_predicate(g), left, right);
}

static Value *test_bit(FunctionGen *g, unsigned level) {
    const Type *type = pick_int_type(g);
    Value *value = gen_value(g, type, level, below(g, 2));
    return is_nonzero(g, build_binary(&g->at, OP_AND, value, number(g, type, 1U << below(g, 2))));
}

static Value *test_data(FunctionGen *g, unsigned level) {
    const Type *type = pick_type(g);
    Value *left = gen_value(g, type, level, below(g, 2));
    Value *right = gen_other_operand(g, left, level, 0);
    Predicate predicate = type->kind == TYPE_FLOAT ? (Predicate)between(g, FCMP_OEQ, FCMP_UNE)
                                                   : pick_int_predicate(g);
    return build_compare(&g->at, predicate, left, right);
}

static Value *join_tests(FunctionGen *g, Value *first, Value *second) {
    bool both = chance(g, 55);
    if (chance(g, 60))
        return build_binary(&g->at, both ? OP_AND : OP_OR, first, second);
    Value *decided = number(g, type_int(1), !both);
    return build_select(&g->at, first, both ? second : decided, both ? decided : second);
}

// One varying value against two invariants: as an offset and a limit, or as two limits.
static Value *test_regroupable(FunctionGen *g, unsigned level) {
    Value *value = chance(g, 60) ? small_value(g, level) : gen_value(g, pick_int_type(g), level, 0);
    unsigned lower = level ? level - 1 : 0;
    Value *first = gen_operand(g, value->type, lower, 0);
    Value *second = gen_other_operand(g, first, lower, 0);
    Predicate predicate = pick_int_predicate(g);
    if (chance(g, 40)) {
        first = build_compare(&g->at, predicate, value, first);
        if (chance(g, 25))
            predicate = pick_int_predicate(g);
        return join_tests(g, first, build_compare(&g->at, predicate, value, second));
    }
    Opcode op = chance(g, 50) ? OP_ADD : OP_SUB;
    Value *moved = chance(g, 60) ? build_binary(&g->at, op, value, first)
                                 : build_binary(&g->at, op, first, value);
    return build_compare(&g->at, predicate, moved, second);
}

static Value *test_two(FunctionGen *g, unsigned level) {
    Value *first = test_small(g, level);
    return join_tests(g, first, test_data(g, below(g, level + 1)));
}

Value *gen_test(FunctionGen *g, unsigned level) {
    static Value *(*const tests[])(FunctionGen *, unsigned) = {test_small, test_bit, test_data,
                                                               test_two, test_regroupable};
    const Known *earlier =
        sometimes(g, WITH(SHARED_CONDITIONS), 60) ? pick_number(g, level, type_int(1)) : NULL;
    if (earlier)
        return earlier->value;
    const unsigned weights[] = {8, 4, 6, 1, weight_of(g, WITH(REASSOCIATION), 8)};
    Value *test = tests[rng_weighted(g->rng, weights, COUNT_OF(weights))](g, level);
    return remember(g, test, level)->value;
}

static Value *small_secret_sized(FunctionGen *g) {
    return convert(g, small_value(g, current_level(g)), g->secrets.zero->type);
}

Value *gen_counter_test(FunctionGen *g) {
    return remember(g, test_small(g, current_level(g)), current_level(g))->value;
}

Condition gen_rare(FunctionGen *g) {
    if (sometimes(g, WITH(DEAD_GUARDS), 30))
        return gen_never(g);
    Value *value = small_secret_sized(g);
    Value *other = value != g->secrets.few && chance(g, 60)
                       ? g->secrets.few
                       : number(g, value->type, between(g, 2, 4));
    return (Condition){.value = build_compare(&g->at, ICMP_EQ, value, other)};
}

static Value *never_true(FunctionGen *g) {
    Value *zero = g->secrets.zero;
    switch (below(g, 6)) {
    case 0:
        return is_nonzero(g, zero);
    case 1:
        return is_nonzero(g, load_zero(g));
    case 2:
        return build_compare(&g->at, ICMP_SGT, zero, small_secret_sized(g));
    case 3: {
        Value *beyond = build_binary(&g->at, OP_ADD, zero, number(g, zero->type, 100));
        return build_compare(&g->at, ICMP_EQ, small_secret_sized(g), beyond);
    }
    default:
        return is_nonzero(
            g, build_binary(&g->at, OP_AND, zero, gen_value(g, zero->type, current_level(g), 0)));
    }
}

Condition gen_never(FunctionGen *g) {
    return (Condition){named(never_true(g), "never"), .if_true = REACH_NEVER};
}

Condition gen_valid(FunctionGen *g) {
    Value *valid = g->secrets.valid;
    Value *test = chance(g, 35) ? is_nonzero(g, valid)
                                : build_compare(&g->at, ICMP_SGT, valid, small_secret_sized(g));
    return (Condition){named(test, "safe"), .if_true = REACH_VALID};
}

Condition gen_condition(FunctionGen *g) {
    bool live = g->reach != REACH_NEVER;
    const unsigned weights[] = {1 + weight_of(g, WITH(BRANCHES), 8),
                                live ? weight_of(g, WITH(DEAD_GUARDS), 8) : 0,
                                live ? weight_of(g, WITH(VALID_GUARDS), 8) : 0};
    size_t kind = rng_weighted(g->rng, weights, COUNT_OF(weights));
    if (kind > 0)
        return kind == 1 ? gen_never(g) : gen_valid(g);
    return (Condition){.value = gen_test(g, chance(g, 75) ? current_level(g) : pick_level(g))};
}

Condition negate(FunctionGen *g, Condition condition) {
    const Inst *compare = as_op(condition.value, OP_ICMP);
    Value *opposite =
        compare ? build_compare(&g->at, predicate_inverse(compare->predicate),
                                inst_operand(compare, 0), inst_operand(compare, 1))
                : build_binary(&g->at, OP_XOR, condition.value, number(g, type_int(1), 1));
    return (Condition){opposite, condition.if_false, condition.if_true};
}
