// Each test damages one valid function in one way.
#include "ir/analysis/verify.h"
#include "ir/core/edit/edit.h"
#include "tests/common/test.h"

typedef struct Sample {
    Function *function;
    Block *entry, *arm, *join;
    Inst *sum, *phi, *product;
} Sample;

static Sample sample_new(Arena *arena) {
    Module *module = parse_module(arena, "define i32 @f(i32 %a, i1 %c) {\n"
                                         "entry: br i1 %c, label %arm, label %join\n"
                                         "arm:   %sum = add i32 %a, 1\n"
                                         "       br label %join\n"
                                         "join:  %phi = phi i32 [%a, %entry], [%sum, %arm]\n"
                                         "       %product = mul i32 %phi, %a\n"
                                         "       ret i32 %product\n"
                                         "}\n");
    Function *function = module->functions.items[0];
    Block *arm = function->first->next, *join = arm->next;
    return (Sample){.function = function,
                    .entry = function->first,
                    .arm = arm,
                    .join = join,
                    .sum = arm->first,
                    .phi = join->first,
                    .product = join->first->next};
}

static void assert_rejected(Arena *arena, const Sample *sample, const char *message) {
    Error error;
    assert_false(verify_function(arena, sample->function, &error));
    assert_int_equal(error.kind, ERROR_INVALID_IR);
    assert_contains(error.message, message);
}

#define ASSERT_REJECTS(damage, message)      \
    do {                                     \
        Sample s = sample_new(arena);        \
        damage;                              \
        assert_rejected(arena, &s, message); \
    } while (0)

TEST(unreachable_code_needs_no_dominance) {
    Sample s = sample_new(arena);
    Error error;
    assert_true(verify_function(arena, s.function, &error));
    block_redirect(s.entry, s.arm, s.join);
    inst_set_operand(s.sum, 0, &s.product->value);
    assert_true(verify_function(arena, s.function, &error));
}

TEST(definitions_dominate_their_uses) {
    ASSERT_REJECTS(inst_set_operand(s.product, 1, &s.sum->value),
                   "@f: mul %product in block %join uses a value that does not dominate it");
    ASSERT_REJECTS(inst_set_operand(s.phi, 0, &s.sum->value), "does not dominate");
    ASSERT_REJECTS(inst_set_operand(s.sum, 0, &s.sum->value), "does not dominate");
    ASSERT_REJECTS(inst_erase(s.sum), "not in the function");
}

TEST(blocks_have_their_shape) {
    ASSERT_REJECTS(inst_erase(s.arm->last), "does not end in a terminator");
    ASSERT_REJECTS(inst_prepend(s.product, s.join), "follows an instruction that is not a phi");
    ASSERT_REJECTS(phi_remove(s.phi, s.arm), "one entry for each predecessor");
    ASSERT_REJECTS(s.phi->blocks[1] = s.entry, "one entry for each predecessor");
    ASSERT_REJECTS(block_redirect(s.arm, s.join, s.entry), "is the entry");
}

TEST(types_and_flags_fit_the_opcode) {
    ASSERT_REJECTS(inst_set_operand(s.sum, 1, &s.function->params[1].value), "wrong type");
    ASSERT_REJECTS(s.function->return_type = type_void(), "wrong type");
    ASSERT_REJECTS(s.sum->flags = FLAG_EXACT, "a flag");
    ASSERT_REJECTS(s.sum->op = OP_ABS, "number of operands");
}

TEST(lists_agree_with_operands_and_edges) {
    ASSERT_REJECTS(s.join->preds.count--, "wrong list of predecessors");
    ASSERT_REJECTS(s.sum->value.uses = NULL, "missing from the uses");
    ASSERT_REJECTS(inst_clone(s.function, s.product), "wrong list of uses");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unreachable_code_needs_no_dominance),
        cmocka_unit_test(definitions_dominate_their_uses),
        cmocka_unit_test(blocks_have_their_shape),
        cmocka_unit_test(types_and_flags_fit_the_opcode),
        cmocka_unit_test(lists_agree_with_operands_and_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
