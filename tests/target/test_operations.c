// Every operation at every width, on boundary operands, must give what the interpreter does.
// Operands are cut from 64-bit arguments, so their registers have arbitrary upper bits, and results
// are also stored extended, which exposes a wrong belief that they already are.
#include "tests/target/backend.h"

#include "ir/core/edit/build.h"
#include "support/bits.h"
#include "support/rng.h"

#include <math.h>

enum { BOUNDARY_COUNT = 9 };

// Builds `void name(ptr out, i64 a, i64 b, i64 c)`.
typedef struct Probe {
    Arena *arena;
    Function *function;
    Builder at;
    uint64_t size; // of what it stores through `out`
} Probe;

static Probe probe_new(Module *module, const char *name) {
    const Type *types[] = {type_ptr(), type_int(64), type_int(64), type_int(64)};
    Function *function = function_new(module, name, type_void(), types, COUNT_OF(types));
    return (Probe){module->arena, function, builder_at_end(block_new(function, "entry")), 0};
}

static Value *resize(Probe *probe, Value *value, unsigned bits, Opcode extension) {
    if (value->type->bits == bits)
        return value;
    return build_cast(&probe->at, bits < value->type->bits ? OP_TRUNC : extension, value,
                      type_int(bits));
}

static Value *argument(Probe *probe, size_t index, const Type *type) {
    Value *bits = resize(probe, &probe->function->params[1 + index].value, type->bits, OP_ZEXT);
    return type->kind == TYPE_FLOAT ? build_cast(&probe->at, OP_BITCAST, bits, type) : bits;
}

// The next `size` bytes of the output.
static Value *take_place(Probe *probe, uint64_t size) {
    Value *offset = build_constant(&probe->at, type_int(64), probe->size);
    probe->size += size;
    return build_gep(&probe->at, type_int(8), &probe->function->params[0].value, &offset, 1);
}

static void store(Probe *probe, Value *value) {
    build_store(&probe->at, value, take_place(probe, type_store_size(value->type)))->align = 1;
}

static void record(Probe *probe, Value *value) {
    if (value->type->kind != TYPE_INT || value->type->bits == 64) {
        store(probe, value);
        return;
    }
    store(probe, resize(probe, value, 64, OP_ZEXT));
    store(probe, resize(probe, value, 64, OP_SEXT));
}

static void record_branch(Probe *probe, Value *condition) {
    Value *place = take_place(probe, 1);
    Builder taken = builder_at_end(block_new(probe->function, NULL));
    Block *join = block_new(probe->function, NULL);
    build_branch(&probe->at, condition, taken.block, join);
    build_store(&taken, build_constant(&taken, type_int(8), 1), place);
    build_jump(&taken, join);
    probe->at = builder_at_end(join);
}

// As a value, folded into a select, and folded into a branch.
static void record_compare(Probe *probe, Predicate predicate, Value *left, Value *right) {
    store(probe, build_compare(&probe->at, predicate, left, right));
    store(probe,
          build_select(&probe->at, build_compare(&probe->at, predicate, left, right), left, right));
    record_branch(probe, build_compare(&probe->at, predicate, left, right));
}

static uint64_t boundary(unsigned bits, size_t index, Rng *rng) {
    uint64_t sign = UINT64_C(1) << (bits - 1);
    uint64_t values[BOUNDARY_COUNT] = {0,    1,        2,  bits - 1,     sign - 1,
                                       sign, sign + 1, -1, rng_next(rng)};
    return (values[index] & bits_mask(bits)) | (rng_next(rng) & ~bits_mask(bits));
}

static Value *any_constant(Probe *probe, const Type *type, Rng *rng) {
    uint64_t power = UINT64_C(1) << rng_below(rng, type->bits);
    uint64_t values[] = {boundary(type->bits, rng_below(rng, BOUNDARY_COUNT), rng),
                         power,
                         -power,
                         power - 1,
                         rng_below(rng, type->bits),
                         rng_between(rng, 2046, 2049),
                         rng_next(rng) >> 32 << rng_below(rng, 32)};
    return build_constant(&probe->at, type, RNG_PICK(rng, values));
}

static void finish_integer_probe(Probe *probe, Case *test, unsigned bits, Rng *rng) {
    build_ret(&probe->at, NULL);
    for (size_t a = 0; a < BOUNDARY_COUNT; a++)
        for (size_t b = 0; b < BOUNDARY_COUNT; b++)
            ADD_INPUT(probe->arena, test, probe->function->name, probe->size,
                      boundary(bits, a, rng), boundary(bits, b, rng),
                      boundary(bits, rng_below(rng, BOUNDARY_COUNT), rng));
}

// Replaces a divisor by 1 where the division would be undefined.
static Value *safe_binary(Probe *probe, Opcode op, Value *left, Value *right) {
    Builder *at = &probe->at;
    const Type *type = left->type;
    if (!opcode_has(op, TRAIT_DIVIDES))
        return build_binary(at, op, left, right);
    if (type->bits == 1 && (op == OP_SDIV || op == OP_SREM))
        left = build_binary(at, OP_XOR, left, left);
    const Constant *constant = as_constant(right);
    if (constant && constant->bits != 0 && constant->bits != bits_mask(type->bits))
        return build_binary(at, op, left, right);
    Value *lowest = build_constant(at, type, UINT64_C(1) << (type->bits - 1));
    Value *overflows =
        build_binary(at, OP_AND, build_compare(at, ICMP_EQ, left, lowest),
                     build_compare(at, ICMP_EQ, right, build_constant(at, type, -1)));
    Value *bad = build_binary(at, OP_OR, overflows,
                              build_compare(at, ICMP_EQ, right, build_constant(at, type, 0)));
    return build_binary(at, op, left, build_select(at, bad, build_constant(at, type, 1), right));
}

static void record_integer_math(Probe *probe, const Type *type, Rng *rng) {
    Value *a = argument(probe, 0, type);
    Value *b = argument(probe, 1, type);
    for (Opcode op = 0; op < OPCODE_COUNT; op++) {
        if (!opcode_has(op, TRAIT_INT_BINARY))
            continue;
        record(probe, safe_binary(probe, op, a, b));
        record(probe, safe_binary(probe, op, a, any_constant(probe, type, rng)));
        record(probe, safe_binary(probe, op, any_constant(probe, type, rng), b));
    }
    record(probe, build_unary(&probe->at, OP_ABS, a));
    record(probe, build_unary(&probe->at, OP_FREEZE, a));
    Module *module = probe->function->module;
    record(probe,
           build_select(&probe->at, argument(probe, 1, type_int(1)), a, poison_new(module, type)));
    record(probe, build_unary(&probe->at, OP_FREEZE, undef_new(module, type)));
    for (Opcode op = OP_FSHL; op <= OP_FSHR; op++) {
        Value *variable[] = {a, b, argument(probe, 2, type)};
        Value *fixed[] = {a, b, any_constant(probe, type, rng)};
        record(probe, &build_inst(&probe->at, op, type, variable, 3)->value);
        record(probe, &build_inst(&probe->at, op, type, fixed, 3)->value);
    }
    for (Predicate predicate = ICMP_EQ; predicate < PREDICATE_COUNT; predicate++) {
        record_compare(probe, predicate, a, b);
        record_compare(probe, predicate, a, any_constant(probe, type, rng));
    }
}

static void record_conversions_and_memory(Probe *probe, const Type *type) {
    Builder *at = &probe->at;
    Value *a = argument(probe, 0, type);
    for (Opcode op = OP_UITOFP; op <= OP_SITOFP; op++) {
        record(probe, build_cast(at, op, a, type_float()));
        record(probe, build_cast(at, op, a, type_double()));
    }
    // Last, so that the bytes end at the guard page.
    Value *wide = take_place(probe, 8);
    Value *place = take_place(probe, type_store_size(type));
    build_store(at, a, place)->align = 1;
    Value *loaded[] = {build_load(at, type, place), build_load(at, type, place)};
    as_inst(loaded[0])->align = as_inst(loaded[1])->align = 1;
    Value *unsigned_half = build_binary(at, OP_MUL, resize(probe, loaded[0], 64, OP_ZEXT),
                                        build_constant(at, type_int(64), 3));
    Value *sum = build_binary(at, OP_ADD, unsigned_half, resize(probe, loaded[1], 64, OP_SEXT));
    build_store(at, sum, wide)->align = 1;
}

TEST(integer_operations_agree_at_every_width) {
    for (unsigned bits = 1; bits <= 64; bits++) {
        Rng rng = rng_new(2, bits);
        Case test = {.module = module_new(arena)};
        Probe probe = probe_new(test.module, arena_printf(arena, "i%u", bits));
        record_integer_math(&probe, type_int(bits), &rng);
        record_conversions_and_memory(&probe, type_int(bits));
        finish_integer_probe(&probe, &test, bits, &rng);
        assert_int_equal(assert_runs_as_interpreted(arena, &test), test.inputs.count);
        arena_reset(arena);
    }
}

static void record_float_math(Probe *probe, const Type *type) {
    Builder *at = &probe->at;
    Value *a = argument(probe, 0, type);
    Value *b = argument(probe, 1, type);
    Value *constant = constant_real(probe->function->module, type, 1.5);
    for (Opcode op = OP_FADD; op <= OP_FDIV; op++) {
        record(probe, build_binary(at, op, a, b));
        record(probe, build_binary(at, op, constant, b));
        record(probe, build_binary(at, op, a, constant_real(probe->function->module, type, op)));
    }
    record(probe, build_unary(at, OP_FNEG, a));
    record(probe, build_unary(at, OP_FABS, a));
    record(probe, type->bits == 32 ? build_cast(at, OP_FPEXT, a, type_double())
                                   : build_cast(at, OP_FPTRUNC, a, type_float()));
    record(probe, build_cast(at, OP_BITCAST, a, type_int(type->bits)));
    for (Predicate predicate = FCMP_FALSE; predicate <= FCMP_TRUE; predicate++) {
        record_compare(probe, predicate, a, b);
        record_compare(probe, predicate, a, build_constant(at, type, 0));
    }
    for (unsigned bits = 1; bits <= 64; bits++) {
        record(probe, build_cast(at, OP_FPTOSI, a, type_int(bits)));
        record(probe, build_cast(at, OP_FPTOUI, a, type_int(bits)));
    }
    build_ret(at, NULL);
}

TEST(floating_point_operations_agree) {
    static const double numbers[] = {0,       -0.0,     -0.75,     1.5,    -128.9,
                                     0x1p31,  -0x1p31,  0x1p-140,  0x1p63, 0x1.fffp63,
                                     -0x1p63, INFINITY, -INFINITY, NAN};
    Case test = {.module = module_new(arena)};
    Probe singles = probe_new(test.module, "singles");
    Probe doubles = probe_new(test.module, "doubles");
    record_float_math(&singles, type_float());
    record_float_math(&doubles, type_double());
    for (size_t a = 0; a < COUNT_OF(numbers); a++) {
        for (size_t b = 0; b < COUNT_OF(numbers); b++) {
            ADD_INPUT(arena, &test, "singles", singles.size, bits_of_float((float)numbers[a]),
                      bits_of_float((float)numbers[b]), 0);
            ADD_INPUT(arena, &test, "doubles", doubles.size, bits_of_double(numbers[a]),
                      bits_of_double(numbers[b]), 0);
        }
    }
    assert_int_equal(assert_runs_as_interpreted(arena, &test), test.inputs.count);
}

static Value *any_operand(Probe *probe, const ValueVec *values, const Type *type, Rng *rng) {
    if (rng_percent(rng, 25))
        return any_constant(probe, type, rng);
    Value *value = values->items[rng_below(rng, values->count)];
    return resize(probe, value, type->bits, rng_percent(rng, 50) ? OP_SEXT : OP_ZEXT);
}

static Value *any_operation(Probe *probe, const ValueVec *values, Rng *rng) {
    static const unsigned widths[] = {1, 3, 8, 8, 16, 31, 32, 32, 32, 33, 64, 64};
    const Type *type = type_int(RNG_PICK(rng, widths));
    Value *left = any_operand(probe, values, type, rng);
    Value *right = any_operand(probe, values, type, rng);
    static const Opcode binary[] = {OP_ADD,  OP_SUB,  OP_MUL,  OP_UDIV, OP_SDIV, OP_UREM,
                                    OP_SREM, OP_SHL,  OP_LSHR, OP_ASHR, OP_AND,  OP_OR,
                                    OP_XOR,  OP_SMIN, OP_SMAX, OP_UMIN, OP_UMAX};
    Opcode op = RNG_PICK(rng, binary);
    if (rng_percent(rng, 15))
        return build_compare(&probe->at, (Predicate)rng_between(rng, ICMP_EQ, ICMP_SLE), left,
                             right);
    if (rng_percent(rng, 10))
        return build_select(&probe->at, any_operand(probe, values, type_int(1), rng), left, right);
    if (op >= OP_SHL && op <= OP_ASHR)
        right = as_constant(right) || type->bits == 1
                    ? build_constant(&probe->at, type, rng_below(rng, type->bits))
                    : build_binary(&probe->at, OP_UREM, right,
                                   build_constant(&probe->at, type, type->bits));
    return safe_binary(probe, op, left, right);
}

// What the selector knows about upper bits flows from one operation to the next.
TEST(chains_of_mixed_widths_agree) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        Rng rng = rng_new(3, seed);
        Case test = {.module = module_new(arena)};
        Probe probe = probe_new(test.module, arena_printf(arena, "chain%lu", seed));
        ValueVec values = {0};
        for (int i = 0; i < 150; i++) {
            if (i % 10 == 0)
                values.count = 0;
            if (values.count < 2)
                VEC_PUSH(arena, &values, argument(&probe, rng_below(&rng, 3), type_int(64)));
            Value *value = any_operation(&probe, &values, &rng);
            VEC_PUSH(arena, &values, value);
            record(&probe, value);
        }
        finish_integer_probe(&probe, &test, 8U << seed % 4, &rng);
        assert_int_equal(assert_runs_as_interpreted(arena, &test), test.inputs.count);
        arena_reset(arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_operations_agree_at_every_width),
        cmocka_unit_test(floating_point_operations_agree),
        cmocka_unit_test(chains_of_mixed_widths_agree),
    };
    return cmocka_run_group_tests(tests, start_executors, stop_executors);
}
