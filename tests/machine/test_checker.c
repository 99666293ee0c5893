// The checker against allocations made by hand, right and wrong.
#include "ir/compiler/regalloc/checker.h"
#include "tests/machine/toy.h"

typedef struct Allocation {
    MFunction *function;
    RegallocChecker *checker;
} Allocation;

// Puts %N in the register that digit N of `registers` names, and erases the phis.
static Allocation allocate(Arena *arena, const char *registers, const char *text) {
    MFunction *function = toy_parse(arena, text);
    RegallocChecker *checker = checker_new(arena, function);
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST_SAFE (inst, block) {
            FOR_EACH_OPERAND (operand, inst)
                if (operand_is_virtual(operand))
                    operand->reg = (Reg)(registers[vreg_index(operand->reg)] - '0');
            if (inst->op == MOP_PHI)
                minst_erase(inst);
        }
    return (Allocation){function, checker};
}

static const char *verdict(Allocation allocation) {
    Error error = {0};
    if (checker_check(allocation.checker, &error))
        return "ok";
    assert_int_equal(error.kind, ERROR_INVALID_IR);
    return arena_strdup(allocation.function->arena, error.message);
}

static MInst *at(Allocation allocation, size_t index) {
    return toy_inst(allocation.function, "entry", index);
}

TEST(two_live_values_cannot_share_a_register) {
    const char *text = "entry: %0 = li 1; %1 = li 2; store %0; store %1; ret";
    assert_string_equal(verdict(allocate(arena, "01", text)), "ok");
    assert_contains(verdict(allocate(arena, "00", text)), "$r0 must hold %1, but it must hold");
}

TEST(a_dead_result_still_overwrites) {
    assert_contains(verdict(allocate(arena, "00", "entry: %0 = li 1; %1 = li 2; store %0; ret")),
                    "$r0 = li 2: $r0 must hold %0, but this overwrites it");
}

TEST(calls_clobber) {
    const char *text = "entry: %0 = li 1; call; store %0; ret";
    assert_string_equal(verdict(allocate(arena, "4", text)), "ok");
    assert_contains(verdict(allocate(arena, "3", text)), "the call clobbers it");
}

TEST(an_argument_is_only_in_its_own_register) {
    Allocation moved = allocate(arena, "1", "entry: %0 = copy $r0; store %0; ret");
    minst_erase(at(moved, 0));
    assert_contains(verdict(moved), "$r1 must hold $r0 as on entry");
}

TEST(every_edge_must_feed_a_phi) {
    const char *text = "entry: %0 = li 0; jump loop;"
                       "loop: %1 = phi %0, entry, %2, loop; %2 = addi %1, 1; cmp %2; beq loop;"
                       "jump end; end: ret";
    assert_string_equal(verdict(allocate(arena, "000", text)), "ok");
    assert_contains(verdict(allocate(arena, "100", text)), "nothing puts it there");
    assert_contains(verdict(allocate(arena, "001", text)), "allocation checker");
}

TEST(a_reload_needs_its_own_slot) {
    for (uint32_t slot = 0; slot < 2; slot++) {
        Allocation made = allocate(arena, "0", "entry: %0 = load $sp; call; store %0; ret");
        frame_object_new(made.function, FRAME_SPILL, 8, 8);
        frame_object_new(made.function, FRAME_SPILL, 8, 8);
        minst_insert_before(minst_reload(made.function, TOY_R0, slot), at(made, 2));
        minst_insert_before(minst_spill(made.function, TOY_R0, 0), at(made, 1));
        assert_contains(verdict(made), slot ? "frame.1 must hold %0" : "ok");
    }
}

// Repeats instruction `original` just before instruction `use`.
static Allocation repeated(Allocation made, size_t original, size_t use) {
    minst_insert_before(minst_clone(made.function, at(made, original)), at(made, use));
    return made;
}

TEST(a_repetition_must_be_faithful) {
    const char *text = "entry: %0 = li 1; call; store %0; ret";
    assert_string_equal(verdict(repeated(allocate(arena, "0", text), 0, 2)), "ok");
    Allocation changed = repeated(allocate(arena, "0", text), 0, 2);
    at(changed, 2)->operands[1].value = 2;
    assert_contains(verdict(changed), "this may compute something else");
}

TEST(only_constant_memory_may_be_read_again) {
    Allocation constant =
        allocate(arena, "0", "entry: %0 = constant_load $sp; call; store %0; ret");
    assert_string_equal(verdict(repeated(constant, 0, 2)), "ok");
    Allocation changing = allocate(arena, "0", "entry: %0 = load $sp; call; store %0; ret");
    assert_contains(verdict(repeated(changing, 0, 2)), "this may compute something else");
}

TEST(a_repetition_needs_its_inputs) {
    const char *text = "entry: %0 = load $sp; %1 = addi %0, 1; call; store %1; ret";
    assert_string_equal(verdict(repeated(allocate(arena, "40", text), 1, 3)), "ok");
    assert_contains(verdict(repeated(allocate(arena, "10", text), 1, 3)), "$r1 must hold %0");
}

TEST(a_repetition_must_spare_the_flags) {
    const char *text = "entry: %0 = zero; %1 = li 1; cmp %1; %2 = cmov %1, %0; store %2; ret";
    assert_string_equal(verdict(repeated(allocate(arena, "011", text), 0, 2)), "ok");
    assert_contains(verdict(repeated(allocate(arena, "011", text), 0, 3)),
                    "$flags must hold a result of cmp");
}

TEST(effects_stay_as_they_were) {
    const char *text = "entry: store 1; store 2; ret";
    Allocation lost = allocate(arena, "", text);
    minst_erase(at(lost, 0));
    assert_contains(verdict(lost), "it was erased");
    Allocation exchanged = allocate(arena, "", text);
    minst_insert_before(at(exchanged, 1), at(exchanged, 0));
    assert_contains(verdict(exchanged), "it has moved");
    assert_contains(verdict(repeated(allocate(arena, "", text), 0, 1)), "no such instruction");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_live_values_cannot_share_a_register),
        cmocka_unit_test(a_dead_result_still_overwrites),
        cmocka_unit_test(calls_clobber),
        cmocka_unit_test(an_argument_is_only_in_its_own_register),
        cmocka_unit_test(every_edge_must_feed_a_phi),
        cmocka_unit_test(a_reload_needs_its_own_slot),
        cmocka_unit_test(a_repetition_must_be_faithful),
        cmocka_unit_test(only_constant_memory_may_be_read_again),
        cmocka_unit_test(a_repetition_needs_its_inputs),
        cmocka_unit_test(a_repetition_must_spare_the_flags),
        cmocka_unit_test(effects_stay_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
