// What every cmocka test includes.
#ifndef TESTS_COMMON_TEST_H
#define TESTS_COMMON_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/core/ir.h"

// Defines a test whose body has an `arena`, which is freed afterwards.
#define TEST(name)                         \
    static void name##_body(Arena *arena); \
    static void name(void **state) {       \
        (void)state;                       \
        Arena arena = {0};                 \
        name##_body(&arena);               \
        arena_free(&arena);                \
    }                                      \
    static void name##_body(Arena *arena __attribute__((unused)))

// Each fails the test, with the message, if the module cannot be imported.
Module *parse_module(Arena *arena, const char *text);
Module *load_module(Arena *arena, const char *path);
const char *read_text(Arena *arena, const char *path);

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

#endif
