// One walk over a function and its callees, then tables of numbers worth trying.
#include "gen/inputs/summary.h"
#include "ir/core/call.h"

#include "gen/models/models.h"
#include "support/bits.h"
#include "support/map.h"

#include <math.h>

enum { LARGEST_SET_GLOBAL = 64 << 10 };

typedef struct Summarizer {
    Arena *arena;
    FunctionSummary summary;
    VEC(const Function *) pending;
    Map functions, reached, globals, integers; // those met so far
} Summarizer;

static void meet_function(Summarizer *summarizer, const Function *function) {
    if (!function || map_get_pointer(&summarizer->functions, function))
        return;
    map_set_pointer(&summarizer->functions, function, function);
    VEC_PUSH(summarizer->arena, &summarizer->pending, function);
}

static void meet_global(Summarizer *summarizer, const Global *global) {
    uint64_t size = global->memory_type->size;
    if (map_get_pointer(&summarizer->reached, global))
        return;
    map_set_pointer(&summarizer->reached, global, global);
    VEC_PUSH(summarizer->arena, &summarizer->summary.reached, global);
    if (global->internal || global->constant || !size || size > LARGEST_SET_GLOBAL ||
        map_get_string(&summarizer->globals, global->value.name))
        return;
    map_set_string(&summarizer->globals, global->value.name, global);
    if (strcmp(global->value.name, MODEL_REDIRECT_GLOBAL) == 0)
        summarizer->summary.redirect = global;
    if (strcmp(global->value.name, MODEL_COUNTDOWN_GLOBAL) == 0)
        summarizer->summary.countdown = global;
    else
        VEC_PUSH(summarizer->arena, &summarizer->summary.globals, global);
}

static void meet_constant(Summarizer *summarizer, const Constant *constant) {
    if (constant->value.type->kind == TYPE_FLOAT) {
        VEC_PUSH(summarizer->arena, &summarizer->summary.reals, constant);
    } else if (!map_get(&summarizer->integers, constant->bits)) {
        map_set(&summarizer->integers, constant->bits, constant);
        VEC_PUSH(summarizer->arena, &summarizer->summary.integers, constant);
    }
}

static void summarize_inst(Summarizer *summarizer, const Inst *inst, bool is_model) {
    if (inst->op == OP_CALL)
        meet_function(summarizer, call_callee(inst));
    for (size_t i = 0; i < inst->operand_count; i++) {
        const Value *operand = inst_operand(inst, i);
        if (as_global(operand))
            meet_global(summarizer, as_global(operand));
        else if (as_constant(operand) && !is_model)
            meet_constant(summarizer, as_constant(operand));
    }
}

FunctionSummary summarize_function(Arena *arena, const Case *test, const Function *function) {
    Summarizer summarizer = {.arena = arena,
                             .summary.function = function,
                             .functions.arena = arena,
                             .reached.arena = arena,
                             .globals.arena = arena,
                             .integers.arena = arena};
    meet_function(&summarizer, function);
    while (summarizer.pending.count) {
        const Function *next = VEC_POP(&summarizer.pending);
        if (!next->first && test->models)
            meet_function(&summarizer, module_find_function(test->models, next->name));
        FOR_EACH_BLOCK (block, next)
            FOR_EACH_INST (inst, block)
                summarize_inst(&summarizer, inst, next->module != test->module);
    }
    return summarizer.summary;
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

static uint64_t draw_integer(Rng *rng, const FunctionSummary *summary, unsigned width,
                             NumberStyle style) {
    if (width == 1)
        return rng_below(rng, 2);
    if (style == NUMBERS_TAME)
        return (uint64_t)rng_between(rng, 1, 7);
    if (style == NUMBERS_TINY)
        return rng_below(rng, 4);
    if (style == NUMBERS_VARIED)
        return (uint64_t)rng_between(rng, -20, 100);
    uint64_t choice = rng_below(rng, 100);
    if (choice < 20 && summary->integers.count) {
        const Constant *constant = draw_constant(rng, &summary->integers);
        static const int nudges[] = {0, 0, 0, 1, -1};
        return (uint64_t)bits_signed(constant->bits, constant->value.type->bits) +
               (uint64_t)RNG_PICK(rng, nudges);
    }
    if (choice < 60)
        return draw_boundary(rng, width);
    return choice < 92 ? (uint64_t)rng_between(rng, -3, 12) : rng_next(rng);
}

static double draw_real(Rng *rng, const FunctionSummary *summary, NumberStyle style) {
    static const double boundaries[] = {0.0,   -0.0,  1.0,   -1.0,     0.1,       0x1p31, 0x1p63,
                                        1e-40, -1e30, 1e308, INFINITY, -INFINITY, NAN};
    if (style == NUMBERS_TINY)
        return (double)rng_below(rng, 4);
    // Sevenths are inexact, so the order of operations shows.
    if (style == NUMBERS_TAME)
        return (double)rng_between(rng, 1, 50) / 7;
    if (style == NUMBERS_VARIED || rng_percent(rng, 45))
        return (double)rng_between(rng, -300, 1000) / 7;
    if (!summary->reals.count || rng_percent(rng, 65))
        return RNG_PICK(rng, boundaries);
    const Constant *constant = draw_constant(rng, &summary->reals);
    return constant->value.type->bits == 32 ? (double)float_of_bits(constant->bits)
                                            : double_of_bits(constant->bits);
}

uint64_t draw_number(Rng *rng, const FunctionSummary *summary, const Type *type,
                     NumberStyle style) {
    if (type->kind != TYPE_FLOAT)
        return draw_integer(rng, summary, type->bits, style) & bits_mask(type->bits);
    double number = draw_real(rng, summary, style);
    return type->bits == 32 ? bits_of_float((float)number) : bits_of_double(number);
}
