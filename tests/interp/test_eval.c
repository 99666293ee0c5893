// Holds evaluate against the definitions of the opcodes, in wider arithmetic.
#include "ir/core/edit/build.h"
#include "ir/core/opcodes/eval.h"
#include "support/bits.h"
#include "tests/common/test.h"

#include <math.h>

static const Inst *make(Arena *arena, Opcode op, const Type *result, const Type *operand) {
    Function *function = function_new(module_new(arena), "f", type_void(), NULL, 0);
    Builder at = builder_at_end(block_new(function, NULL));
    Value *zero = build_constant(&at, operand, 0);
    return build_inst(&at, op, result, (Value *[]){zero, zero, zero},
                      (size_t)opcode_operand_count(op));
}

static Evaluation of(const Inst *inst, uint64_t a, uint64_t b) {
    return evaluate(inst, (uint64_t[]){a, b});
}

static int exact_result(Opcode op, int a, int b) {
    return op == OP_ADD ? a + b : op == OP_SUB ? a - b : op == OP_MUL ? a * b : a * (1 << b);
}

TEST(wrapping_flags_hold_exactly_when_nothing_wraps) {
    static const Opcode ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_SHL};
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        const Inst *inst = make(arena, ops[i], type_int(5), type_int(5));
        for (int a = 0; a < 32; a++)
            for (int b = 0; b < (ops[i] == OP_SHL ? 5 : 32); b++) {
                int plain = exact_result(ops[i], a, b);
                int with_signs = exact_result(ops[i], (a ^ 16) - 16, (b ^ 16) - 16);
                Evaluation result = of(inst, a, b);
                assert_int_equal(result.bits, plain & 31);
                assert_int_equal(result.broken_flags,
                                 (plain < 0 || plain > 31 ? FLAG_NUW : 0) |
                                     (with_signs < -16 || with_signs > 15 ? FLAG_NSW : 0));
            }
    }
}

TEST(integers_at_their_limits) {
    const Type *i64 = type_int(64), *i8 = type_int(8), *i1 = type_int(1);
    uint64_t lowest = UINT64_C(1) << 63;
    assert_true(of(make(arena, OP_SDIV, i64, i64), lowest, UINT64_MAX).undefined);
    assert_true(of(make(arena, OP_SREM, i1, i1), 1, 1).undefined);
    assert_true(of(make(arena, OP_UREM, i8, i8), 1, 0).undefined);
    assert_int_equal(of(make(arena, OP_SREM, i8, i8), 0xf9, 2).bits, 0xff);
    assert_int_equal(of(make(arena, OP_SDIV, i8, i8), 0xf9, 2).broken_flags, FLAG_EXACT);
    assert_true(of(make(arena, OP_LSHR, i64, i64), 1, 64).poison);
    assert_int_equal(of(make(arena, OP_ASHR, i8, i8), 0x80, 3).bits, 0xf0);
    assert_int_equal(of(make(arena, OP_MUL, i64, i64), lowest, 1).broken_flags, 0);
    assert_int_equal(of(make(arena, OP_ABS, i8, i8), 0x80, 0).broken_flags, FLAG_NSW);
    assert_int_equal(of(make(arena, OP_TRUNC, i8, i64), 0x80, 0).broken_flags, FLAG_NSW);
    assert_int_equal(of(make(arena, OP_TRUNC, i8, i64), UINT64_MAX, 0).broken_flags, FLAG_NUW);
    assert_int_equal(evaluate(make(arena, OP_FSHL, i8, i8), (uint64_t[]){0x12, 0x34, 12}).bits,
                     0x23);
    assert_int_equal(evaluate(make(arena, OP_FSHR, i64, i64), (uint64_t[]){1, 2, 64}).bits, 2);
}

TEST(conversions_round_once_and_keep_to_their_range) {
    const Inst *to_signed = make(arena, OP_FPTOSI, type_int(8), type_double());
    const Inst *to_unsigned = make(arena, OP_FPTOUI, type_int(64), type_double());
    assert_int_equal(of(to_signed, bits_of_double(-128.9), 0).bits, 0x80);
    assert_true(of(to_signed, bits_of_double(128), 0).poison);
    assert_true(of(to_signed, bits_of_double(NAN), 0).poison);
    assert_false(of(to_unsigned, bits_of_double(-0.9), 0).poison);
    assert_true(of(to_unsigned, bits_of_double(0x1p64), 0).poison);
    // By way of a double, this would be a tie and round down.
    uint64_t above_tie = (UINT64_C(1) << 60) + (UINT64_C(1) << 36) + 1;
    assert_int_equal(of(make(arena, OP_SITOFP, type_float(), type_int(64)), above_tie, 0).bits,
                     bits_of_float(0x1.000002p60F));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrapping_flags_hold_exactly_when_nothing_wraps),
        cmocka_unit_test(integers_at_their_limits),
        cmocka_unit_test(conversions_round_once_and_keep_to_their_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
