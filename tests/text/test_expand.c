// Holds each expanded intrinsic against LLVM's constant folder. One module has a function for each
// call with constant arguments; it is interpreted once expanded, and after opt has folded it.
#include "ir/interp/interp.h"
#include "ir/legalize/legalize.h"
#include "support/bits.h"
#include "support/rng.h"
#include "tests/text/fixture.h"

#include <inttypes.h>
#include <math.h>

typedef struct Calls {
    StrBuf module;
    StringVec texts;
} Calls;

// With a `field`, the result is that of a with.overflow intrinsic.
static void add_call(Calls *calls, const char *type, const char *call, int field) {
    Arena *arena = calls->module.arena;
    const char *body = arena_printf(arena, "%%r = call %s @llvm.%s", type, call);
    if (field >= 0)
        body =
            arena_printf(arena, "%%p = call {%s, i1} @llvm.%s\n%%r = extractvalue {%s, i1} %%p, %d",
                         type, call, type, field);
    type = field == 1 ? "i1" : type;
    strbuf_printf(&calls->module, "define %s @f%zu() {\n%s\nret %s %%r\n}\n", type,
                  calls->texts.count, body, type);
    VEC_PUSH(arena, &calls->texts, body);
}

static const Module *expanded_module(Arena *arena, const char *text) {
    const Module *module =
        legalized(arena, parse_module(arena, text), &(AggregateAbi){0}, NULL, &(Error){0});
    assert_non_null(module);
    return module;
}

static void check_calls(Arena *arena, const Calls *calls) {
    StrBuf folded =
        OUTPUT_OF(arena, calls->module.data, LLVM_TOOL("opt"), "-S", "-passes=instsimplify");
    assert_lacks(folded.data, " = call ");
    Interpreter *expanded =
        interpreter_new(arena, expanded_module(arena, calls->module.data), NULL);
    Interpreter *reference = interpreter_new(arena, parse_module(arena, folded.data), NULL);
    for (size_t i = 0; i < calls->texts.count; i++) {
        Input input = {.function = arena_printf(arena, "f%zu", i)};
        InterpOptions options = {.fuel = 1000};
        Observation *ours = interpret(expanded, &input, &options);
        Observation *theirs = interpret(reference, &input, &options);
        StrBuf difference = {.arena = arena};
        if (!observation_refines(theirs, ours, &difference))
            fail_msg("%s: %s", calls->texts.items[i], difference.data);
    }
}

static const char *edgy_integer(Arena *arena, Rng *rng, unsigned bits) {
    uint64_t edges[] = {0, UINT64_C(1) << (bits - 1), UINT64_C(1) << bits / 2, rng_next(rng),
                        rng_next(rng) >> rng_below(rng, 64)};
    uint64_t value = RNG_PICK(rng, edges) + rng_between(rng, -1, 1);
    return arena_printf(arena, "i%u %" PRId64, bits, bits_signed(value, bits));
}

static void add_integer_calls(Arena *arena, Calls *calls, Rng *rng, unsigned bits) {
    const char *type = arena_printf(arena, "i%u", bits);
    const char *a = edgy_integer(arena, rng, bits);
    const char *b = edgy_integer(arena, rng, bits);
    add_call(calls, type, arena_printf(arena, "ctpop(%s)", a), -1);
    add_call(calls, type, arena_printf(arena, "bitreverse(%s)", a), -1);
    add_call(calls, type, arena_printf(arena, "ctlz(%s, i1 false)", a), -1);
    add_call(calls, type, arena_printf(arena, "cttz(%s, i1 true)", a), -1);
    if (bits % 16 == 0)
        add_call(calls, type, arena_printf(arena, "bswap(%s)", a), -1);
    for (const char *sign = "su"; *sign; sign++) {
        static const char *const operations[] = {"add", "sub", "mul"};
        add_call(calls, "i8", arena_printf(arena, "%ccmp(%s, %s)", *sign, a, b), -1);
        for (size_t i = 0; i < COUNT_OF(operations); i++) {
            const char *call =
                arena_printf(arena, "%c%s.with.overflow(%s, %s)", *sign, operations[i], a, b);
            add_call(calls, type, call, 0);
            add_call(calls, type, call, 1);
            if (i < 2)
                add_call(calls, type,
                         arena_printf(arena, "%c%s.sat(%s, %s)", *sign, operations[i], a, b), -1);
        }
    }
}

TEST(integer_intrinsics_agree_with_llvm) {
    static const unsigned widths[] = {1, 5, 16, 32, 33, 48, 64};
    Calls calls = {.module = {.arena = arena}};
    Rng rng = rng_new(1, 0);
    for (size_t i = 0; i < 20 * COUNT_OF(widths); i++)
        add_integer_calls(arena, &calls, &rng, widths[i % COUNT_OF(widths)]);
    check_calls(arena, &calls);
}

static void add_real_calls(Arena *arena, Calls *calls, const char *type) {
    static const char *const numbers[] = {"0.0",
                                          "-0.0",
                                          "1.5",
                                          "-0.5",
                                          "-129.0",
                                          "256.0",
                                          "0x43E0000000000000",
                                          "0x36A0000000000000",
                                          "0x7FF0000000000000",
                                          "0xFFF0000000000000",
                                          "0x7FF8000000000000"};
    static const char *const binary[] = {"copysign", "minimum", "maximum", "minimumnum",
                                         "maximumnum"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *a = arena_printf(arena, "%s %s", type, numbers[i]);
        for (int bit = 0; bit < 10; bit++)
            add_call(calls, "i1", arena_printf(arena, "is.fpclass(%s, i32 %d)", a, 1 << bit), -1);
        for (const char *sign = "su"; *sign; sign++) {
            add_call(calls, "i8", arena_printf(arena, "fpto%ci.sat(%s)", *sign, a), -1);
            add_call(calls, "i64", arena_printf(arena, "fpto%ci.sat(%s)", *sign, a), -1);
        }
        // A NaN's bits may differ, so those results are tested apart.
        for (size_t k = 0; i + 1 < COUNT_OF(numbers) && k + 1 < COUNT_OF(numbers); k++)
            for (size_t op = 0; op < COUNT_OF(binary); op++)
                add_call(calls, type,
                         arena_printf(arena, "%s(%s, %s %s)", binary[op], a, type, numbers[k]), -1);
    }
    add_call(calls, type, arena_printf(arena, "minnum(%s 2.0, %s 0x7FF8000000000000)", type, type),
             -1);
    add_call(calls, type, arena_printf(arena, "maxnum(%s 0x7FF8000000000000, %s 2.0)", type, type),
             -1);
    add_call(calls, type, arena_printf(arena, "fmuladd(%s 2.0, %s 3.0, %s 4.0)", type, type, type),
             -1);
}

static void add_rounding_calls(Arena *arena, Calls *calls, const char *type) {
    static const char *const names[] = {"floor", "ceil", "trunc", "round", "roundeven", "rint"};
    static const double sizes[] = {
        0,    0.25,         0x1.fffffep-2, 0.5,          1,          1.5,    2.5,
        2.75, 0x1p23 - 0.5, 0x1p23 + 1,    0x1p52 - 0.5, 0x1p52 + 1, 0x1p70, INFINITY};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        double size = *type == 'f' ? (float)sizes[i / 2] : sizes[i / 2];
        union {
            double real;
            uint64_t bits;
        } number = {i % 2 ? -size : size};
        for (size_t k = 0; k < COUNT_OF(names); k++)
            add_call(calls, type,
                     arena_printf(arena, "%s(%s 0x%016" PRIX64 ")", names[k], type, number.bits),
                     -1);
    }
}

TEST(floating_point_intrinsics_agree_with_llvm) {
    Calls calls = {.module = {.arena = arena}};
    add_real_calls(arena, &calls, "float");
    add_real_calls(arena, &calls, "double");
    add_rounding_calls(arena, &calls, "float");
    add_rounding_calls(arena, &calls, "double");
    check_calls(arena, &calls);
}

static uint64_t value_of(Arena *arena, const char *type, const char *body) {
    const char *text = arena_printf(arena, "define %s @f() {\n%s\nret %s %%r\n}", type, body, type);
    return result_of(call_with(arena, expanded_module(arena, text), "f", NULL, 0));
}

TEST(what_llvm_does_not_fold) {
    assert_int_equal(value_of(arena, "i8", "%r = call i8 @llvm.ushl.sat(i8 3, i8 6)"), 192);
    assert_int_equal(value_of(arena, "i8", "%r = call i8 @llvm.ushl.sat(i8 3, i8 7)"), 255);
    assert_int_equal(value_of(arena, "i8", "%r = call i8 @llvm.sshl.sat(i8 3, i8 6)"), 127);
    assert_int_equal(value_of(arena, "i8", "%r = call i8 @llvm.sshl.sat(i8 -3, i8 6)"), 128);
    assert_int_equal(value_of(arena, "i8",
                              "%m = call float @llvm.minimum(float 0x7FF8000000000000, float 1.0)\n"
                              "%nan = fcmp uno float %m, %m\n%r = zext i1 %nan to i8"),
                     1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_intrinsics_agree_with_llvm),
        cmocka_unit_test(floating_point_intrinsics_agree_with_llvm),
        cmocka_unit_test(what_llvm_does_not_fold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
