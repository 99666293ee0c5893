// Where the value so far is a divisor or a shift's amount, a safeguard keeps it valid.
#include "gen/loops/induction/formula.h"

#include "gen/loops/repair/safeguard.h"
#include "ir/core/opcodes/eval.h"
#include "support/bits.h"

#include <assert.h>

const Type *pick_counter_type(FunctionGen *g) {
    const Type *usual = g->program->counter_type;
    if (usual && happens(g, P_COUNTER_HAS_USUAL_TYPE))
        return usual;
    return type_int(8U << choose(g, W_COUNTER_WIDTH));
}

static Opcode cast_between(const Type *from, const Type *to, bool is_signed) {
    return from->bits > to->bits ? OP_TRUNC : is_signed ? OP_SEXT : OP_ZEXT;
}

Value *resize_as(FunctionGen *g, Value *value, const Type *type, bool is_signed) {
    if (value->type == type)
        return value;
    return build_cast(&g->at, cast_between(value->type, type, is_signed), value, type);
}

const Type *formula_type(const Formula *formula) {
    return formula->count ? formula->links[formula->count - 1].type : formula->from;
}

FormulaLink *formula_append(Formula *formula, Opcode op, uint64_t bits) {
    assert(formula->count < MAX_FORMULA_LINKS);
    const Type *type = formula_type(formula);
    formula->links[formula->count] = (FormulaLink){op, type, .bits = bits & bits_mask(type->bits)};
    return &formula->links[formula->count++];
}

void formula_resize(Formula *formula, const Type *type, bool is_signed) {
    const Type *from = formula_type(formula);
    if (from != type)
        formula_append(formula, cast_between(from, type, is_signed), 0)->type = type;
}

static uint64_t draw_addend(FunctionGen *g, const Type *type) {
    if (happens(g, P_LARGE_ADDEND))
        return random_bits(g->rng, type);
    uint64_t size = draw(g, coin(g) ? R_SMALL_FACTOR : R_ADDEND) - 1;
    return coin(g) ? size : -size;
}

static uint64_t draw_divisor(FunctionGen *g) {
    return draw(g, coin(g) ? R_SMALL_FACTOR : R_ADDEND);
}

static unsigned draw_shift(FunctionGen *g, unsigned width) {
    return coin(g) ? between(g, 1, 3) : coin(g) ? width - 1 : between(g, 1, width - 1);
}

// The rows of W_FORMULA_LINK.
typedef enum LinkKind {
    LINK_ADD,
    LINK_SUBTRACT_FROM,
    LINK_MULTIPLY,
    LINK_HALVE,
    LINK_SHIFT,
    LINK_DIVIDE,
    LINK_MASK,
    LINK_LOGIC,
    LINK_CLAMP,
    LINK_RESIZE,
    LINK_SQUARE,
    LINK_SHIFT_BY,
    LINK_DIVIDE_BY,
} LinkKind;

static void draw_link(FunctionGen *g, Formula *formula) {
    static const Opcode shifts[] = {OP_SHL, OP_LSHR, OP_ASHR};
    static const Opcode divisions[] = {OP_UDIV, OP_UREM, OP_SDIV, OP_SREM};
    static const Opcode clamps[] = {OP_SMIN, OP_SMAX, OP_UMIN, OP_UMAX};
    const Type *type = formula_type(formula);
    uint32_t allowed = type == formula->from ? UINT32_MAX : ~(1U << LINK_SQUARE);
    LinkKind kind = choose_among(g, W_FORMULA_LINK, allowed);
    uint64_t addend = draw_addend(g, type);
    Opcode shift = RNG_PICK(g->rng, shifts), division = RNG_PICK(g->rng, divisions);
    switch (kind) {
    case LINK_ADD:
        formula_append(formula, OP_ADD, addend);
        break;
    case LINK_SUBTRACT_FROM:
        formula_append(formula, OP_SUB, coin(g) ? addend : 0)->operand = LINK_NUMBER_FIRST;
        break;
    case LINK_MULTIPLY:
        formula_append(formula, OP_MUL, coin(g) ? addend : draw(g, R_SMALL_FACTOR));
        break;
    case LINK_HALVE:
        if (coin(g))
            formula_append(formula, coin(g) ? OP_UDIV : OP_SDIV, 2);
        else
            formula_append(formula, shift == OP_SHL ? OP_LSHR : shift, 1);
        break;
    case LINK_SHIFT:
        formula_append(formula, shift, draw_shift(g, type->bits));
        break;
    case LINK_DIVIDE:
        formula_append(formula, division, draw_divisor(g));
        break;
    case LINK_MASK:
        formula_append(formula, OP_AND, bits_mask(draw_shift(g, type->bits)));
        break;
    case LINK_LOGIC:
        if (happens(g, P_LOGIC_IS_COMPLEMENT))
            formula_append(formula, OP_XOR, UINT64_MAX);
        else
            formula_append(formula, (Opcode[]){OP_AND, OP_OR, OP_XOR}[below(g, 3)], addend);
        break;
    case LINK_CLAMP:
        formula_append(formula, RNG_PICK(g->rng, clamps), addend);
        break;
    case LINK_RESIZE:
        type = type_int(8U << below(g, 4));
        formula_resize(formula, type, coin(g));
        break;
    case LINK_SQUARE:
        formula_append(formula, OP_MUL, 0)->operand = LINK_ARGUMENT;
        break;
    case LINK_SHIFT_BY:
        formula_append(formula, shift, coin(g) ? 1 : addend)->operand = LINK_NUMBER_FIRST;
        break;
    case LINK_DIVIDE_BY:
        formula_append(formula, division, draw(g, R_ADDEND))->operand = LINK_NUMBER_FIRST;
        break;
    }
}

Formula draw_formula(FunctionGen *g, const Type *from) {
    Formula formula = {.from = from};
    for (unsigned count = 1 + choose(g, W_FORMULA_LENGTH); count > 0; count--)
        draw_link(g, &formula);
    return formula;
}

static bool is_cast(const FormulaLink *link) {
    return opcode_has(link->op, TRAIT_RESIZE);
}

static bool is_shift(const FormulaLink *link) {
    return link->op == OP_SHL || link->op == OP_LSHR || link->op == OP_ASHR;
}

static uint64_t evaluate_link(const FormulaLink *link, const Type *from, uint64_t bits,
                              uint64_t argument) {
    uint64_t operands[] = {bits, link->operand == LINK_ARGUMENT ? argument : link->bits};
    if (link->operand == LINK_NUMBER_FIRST) {
        operands[0] = link->bits;
        operands[1] = is_shift(link) ? bits % from->bits : link->op == OP_SUB || bits ? bits : 1;
    }
    Operation operation = {link->op, .count = is_cast(link) ? 1 : 2, .from = from, .to = link->type,
                           .last = from};
    return evaluate_operation(&operation, operands).bits;
}

uint64_t formula_evaluate(const Formula *formula, uint64_t argument) {
    uint64_t bits = argument;
    for (size_t i = 0; i < formula->count; i++)
        bits = evaluate_link(&formula->links[i], i ? formula->links[i - 1].type : formula->from,
                             bits, argument);
    return bits;
}

static Value *write_link(FunctionGen *g, const FormulaLink *link, Value *value, Value *argument) {
    if (is_cast(link))
        return build_cast(&g->at, link->op, value, link->type);
    Value *other = link->operand == LINK_ARGUMENT ? argument
                   : link->value                  ? link->value
                                                  : number(g, link->type, link->bits);
    if (link->operand != LINK_NUMBER_FIRST)
        return build_binary(&g->at, link->op, value, other);
    if (link->op != OP_SUB)
        value = is_shift(link) ? safeguard_below(g, value, link->type->bits)
                               : safeguard_nonzero(g, value);
    return build_binary(&g->at, link->op, other, value);
}

Value *formula_write(FunctionGen *g, const Formula *formula, Value *argument) {
    Value *value = argument;
    for (size_t i = 0; i < formula->count; i++)
        value = write_link(g, &formula->links[i], value, argument);
    return value;
}

Value *gen_formula_of(FunctionGen *g, Value *argument) {
    unsigned width = argument->type->bits;
    if (width < 8 || width > 64)
        argument = resize_as(g, argument, type_int(32), false);
    Formula formula = draw_formula(g, argument->type);
    return formula_write(g, &formula, argument);
}
