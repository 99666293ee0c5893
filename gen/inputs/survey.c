// One walk over a function and its callees, then tables of numbers worth trying.
#include "gen/inputs/survey.h"

#include "gen/models/models.h"
#include "support/bits.h"
#include "support/map.h"

#include <math.h>

enum { LARGEST_SET_GLOBAL = 64 << 10 };

typedef struct Surveyor {
    Arena *arena;
    Survey survey;
    VEC(const Function *) pending;
    Map functions, reached, globals, integers; // those met so far
} Surveyor;

static void meet_function(Surveyor *surveyor, const Function *function) {
    if (!function || map_get_pointer(&surveyor->functions, function))
        return;
    map_set_pointer(&surveyor->functions, function, function);
    VEC_PUSH(surveyor->arena, &surveyor->pending, function);
}

static void meet_global(Surveyor *surveyor, const Global *global) {
    uint64_t size = global->memory_type->size;
    if (map_get_pointer(&surveyor->reached, global))
        return;
    map_set_pointer(&surveyor->reached, global, global);
    VEC_PUSH(surveyor->arena, &surveyor->survey.reached, global);
    if (global->internal || global->constant || !size || size > LARGEST_SET_GLOBAL ||
        map_get_string(&surveyor->globals, global->value.name))
        return;
    map_set_string(&surveyor->globals, global->value.name, global);
    if (strcmp(global->value.name, MODEL_DETOUR_GLOBAL) == 0)
        surveyor->survey.detour = global;
    if (strcmp(global->value.name, MODEL_COUNTDOWN_GLOBAL) == 0)
        surveyor->survey.countdown = global;
    else
        VEC_PUSH(surveyor->arena, &surveyor->survey.globals, global);
}

static void meet_constant(Surveyor *surveyor, const Constant *constant) {
    if (constant->value.type->kind == TYPE_FLOAT) {
        VEC_PUSH(surveyor->arena, &surveyor->survey.reals, constant);
    } else if (!map_get(&surveyor->integers, constant->bits)) {
        map_set(&surveyor->integers, constant->bits, constant);
        VEC_PUSH(surveyor->arena, &surveyor->survey.integers, constant);
    }
}

static void survey_inst(Surveyor *surveyor, const Inst *inst, bool is_model) {
    if (inst->op == OP_CALL)
        meet_function(surveyor, inst->callee);
    for (size_t i = 0; i < inst->operand_count; i++) {
        const Value *operand = inst_operand(inst, i);
        if (as_global(operand))
            meet_global(surveyor, as_global(operand));
        else if (as_constant(operand) && !is_model)
            meet_constant(surveyor, as_constant(operand));
    }
}

Survey survey_function(Arena *arena, const Case *test, const Function *function) {
    Surveyor surveyor = {.arena = arena,
                         .survey.function = function,
                         .functions.arena = arena,
                         .reached.arena = arena,
                         .globals.arena = arena,
                         .integers.arena = arena};
    meet_function(&surveyor, function);
    while (surveyor.pending.count) {
        const Function *next = VEC_POP(&surveyor.pending);
        if (!next->first && test->models)
            meet_function(&surveyor, module_find_function(test->models, next->name));
        FOR_EACH_BLOCK (block, next)
            FOR_EACH_INST (inst, block)
                survey_inst(&surveyor, inst, next->module != test->module);
    }
    return surveyor.survey;
}

static const Constant *draw_constant(Rng *rng, const ConstantVec *constants) {
    return constants->items[rng_below(rng, constants->count)];
}

static uint64_t draw_boundary(Rng *rng, unsigned width) {
    uint64_t lowest = UINT64_C(1) << (width - 1), power = UINT64_C(1) << rng_below(rng, width);
    const uint64_t boundaries[] = {0,          0,          0,      1,          UINT64_MAX,
                                   UINT64_MAX, lowest,     lowest, lowest - 1, lowest - 1,
                                   lowest + 1, lowest - 2, width,  power,      power - 1};
    return RNG_PICK(rng, boundaries);
}

static uint64_t draw_integer(Rng *rng, const Survey *survey, unsigned width, NumberStyle style) {
    if (width == 1)
        return rng_below(rng, 2);
    if (style == NUMBERS_TAME)
        return (uint64_t)rng_between(rng, 1, 7);
    if (style == NUMBERS_TINY)
        return rng_below(rng, 4);
    if (style == NUMBERS_VARIED)
        return (uint64_t)rng_between(rng, -20, 100);
    uint64_t choice = rng_below(rng, 100);
    if (choice < 20 && survey->integers.count) {
        const Constant *constant = draw_constant(rng, &survey->integers);
        static const int nudges[] = {0, 0, 0, 1, -1};
        return (uint64_t)bits_signed(constant->bits, constant->value.type->bits) +
               (uint64_t)RNG_PICK(rng, nudges);
    }
    if (choice < 60)
        return draw_boundary(rng, width);
    return choice < 92 ? (uint64_t)rng_between(rng, -3, 12) : rng_next(rng);
}

static double draw_real(Rng *rng, const Survey *survey, NumberStyle style) {
    static const double boundaries[] = {0.0,   -0.0,  1.0,   -1.0,     0.1,       0x1p31, 0x1p63,
                                        1e-40, -1e30, 1e308, INFINITY, -INFINITY, NAN};
    if (style == NUMBERS_TINY)
        return (double)rng_below(rng, 4);
    // Sevenths are inexact, so the order of operations shows.
    if (style == NUMBERS_TAME)
        return (double)rng_between(rng, 1, 50) / 7;
    if (style == NUMBERS_VARIED || rng_percent(rng, 45))
        return (double)rng_between(rng, -300, 1000) / 7;
    if (!survey->reals.count || rng_percent(rng, 65))
        return RNG_PICK(rng, boundaries);
    const Constant *constant = draw_constant(rng, &survey->reals);
    return constant->value.type->bits == 32 ? (double)float_of_bits(constant->bits)
                                            : double_of_bits(constant->bits);
}

uint64_t draw_number(Rng *rng, const Survey *survey, const Type *type, NumberStyle style) {
    if (type->kind != TYPE_FLOAT)
        return draw_integer(rng, survey, type->bits, style) & bits_mask(type->bits);
    double number = draw_real(rng, survey, style);
    return type->bits == 32 ? bits_of_float((float)number) : bits_of_double(number);
}
