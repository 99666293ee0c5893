#include "support/bitset.h"
#include "support/file.h"
#include "support/map.h"
#include "support/rng.h"
#include "tests/common/test.h"

#include <string.h>

TEST(rewound_memory_comes_back_zeroed) {
    arena_alloc(arena, 10);
    ArenaMark mark = arena_mark(arena);
    char *first = memset(arena_alloc(arena, 100), 1, 100);
    for (int i = 0; i < 100; i++)
        arena_alloc(arena, (size_t)i * 10000);
    arena_rewind(arena, mark);
    char *second = arena_alloc(arena, 100);
    assert_ptr_equal(first, second);
    assert_int_equal(second[99], 0);
}

TEST(text_of_any_length_is_kept_whole) {
    StrBuf text = {.arena = arena};
    for (int width = 1; width < 400; width++) {
        size_t before = text.length;
        strbuf_printf(&text, "%*d", width, 7);
        assert_int_equal(strlen(text.data), before + (size_t)width);
        assert_string_equal(text.data + before, arena_printf(arena, "%*d", width, 7));
    }
}

TEST(maps_and_sets_agree_with_an_array) {
    enum { SIZE = 1000 };
    Rng rng = rng_new(1, 0);
    const char *model[SIZE] = {0};
    Map numbers = {.arena = arena}, strings = {.arena = arena};
    BitSet set = bitset_new(arena, SIZE);
    for (int i = 0; i < SIZE; i++) {
        size_t key = rng_below(&rng, SIZE);
        model[key] = arena_printf(arena, "%zu", key);
        map_set(&numbers, key << 32, model[key]);
        map_set_string(&strings, model[key], model[key]);
        bitset_add(&set, key);
    }
    for (size_t key = SIZE; key-- > 0;) {
        assert_ptr_equal(map_get(&numbers, key << 32), model[key]);
        assert_ptr_equal(map_get_string(&strings, arena_printf(arena, "%zu", key)), model[key]);
        assert_int_equal(bitset_has(&set, key), model[key] != NULL);
    }
}

TEST(a_union_has_the_members_of_both) {
    BitSet a = bitset_new(arena, 130), b = bitset_new(arena, 130);
    bitset_add(&a, 3);
    bitset_add(&b, 129);
    bitset_unite(&a, &b);
    for (size_t i = 0; i < 130; i++)
        assert_int_equal(bitset_has(&a, i), i == 3 || i == 129);
}

TEST(a_script_steers_choices_until_it_is_spent) {
    Rng plain = rng_new(5, 6), steered = rng_new(5, 6), other = rng_new(5, 7);
    steered.script = (const uint8_t[]){13, 0, 2, 1, 9};
    steered.script_size = 5;
    assert_int_equal(rng_below(&steered, 10), 3);
    assert_int_equal(rng_below(&steered, 1000), 258);
    uint64_t first = rng_next(&plain);
    assert_int_equal(rng_next(&steered), first);
    assert_int_not_equal(rng_next(&other), first);
}

TEST(file_errors_name_the_file_and_the_cause) {
    StrBuf text = {.arena = arena};
    Error error;
    assert_false(file_read("/dev/zero", 1000, &text, &error));
    assert_string_equal(error.message, "/dev/zero: too large: the limit is 1000 bytes");
    assert_false(file_read("cases", 1000, &text, &error));
    assert_string_equal(error.message, "cases: cannot read: Is a directory");
    assert_false(file_write("/dev/full", "x", 1, &error));
    assert_int_equal(error.kind, ERROR_ENVIRONMENT);
    assert_contains(error.message, "No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewound_memory_comes_back_zeroed),
        cmocka_unit_test(text_of_any_length_is_kept_whole),
        cmocka_unit_test(maps_and_sets_agree_with_an_array),
        cmocka_unit_test(a_union_has_the_members_of_both),
        cmocka_unit_test(a_script_steers_choices_until_it_is_spent),
        cmocka_unit_test(file_errors_name_the_file_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
