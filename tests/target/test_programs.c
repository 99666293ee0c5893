// Switches, addresses, frames and whole generated programs, run against the interpreter.
#include "runners/platform/platform.h"
#include "tests/target/backend.h"

#include "gen/loops/generate.h"
#include "ir/core/edit/build.h"
#include "support/bits.h"

#include <inttypes.h>

static void assert_all_inputs_agree(Arena *arena, const Case *test) {
    assert_int_equal(assert_runs_as_interpreted(arena, test), test->inputs.count);
}

// Each case passes its own number to a phi, every third one straight from the switch.
static void check_switch(Arena *arena, unsigned bits, int count, int64_t first, int64_t stride) {
    StrBuf text = {.arena = arena};
    Case test = {0};
    strbuf_printf(&text, "define i64 @f(ptr %%out, i%u %%v) {\nentry:\n", bits);
    strbuf_printf(&text, "switch i%u %%v, label %%other [\n", bits);
    for (int i = 0; i < count; i++) {
        uint64_t number = (uint64_t)first + ((uint64_t)stride * i);
        strbuf_printf(&text, "i%u %" PRId64 ", label %%%s\n", bits, bits_signed(number, bits),
                      i % 3 == 1 ? "join" : arena_printf(arena, "case%d", i));
        for (int near = stride == 1 && i ? 1 : -1; near <= 1; near++)
            ADD_INPUT(arena, &test, "f", 1, (number + near) & bits_mask(bits));
    }
    ADD_INPUT(arena, &test, "f", 1, 0);
    strbuf_puts(&text, "]\nother: br label %join\n");
    for (int i = 0; i < count; i++)
        if (i % 3 != 1)
            strbuf_printf(&text, "case%d: br label %%join\n", i);
    strbuf_puts(&text, "join: %r = phi i64 [-1, %other]");
    for (int i = 0; i < count; i++)
        strbuf_puts(&text,
                    i % 3 == 1 ? ", [-2, %entry]" : arena_printf(arena, ", [%d, %%case%d]", i, i));
    strbuf_puts(&text, "\nret i64 %r\n}");
    test.module = parse_module(arena, text.data);
    assert_all_inputs_agree(arena, &test);
}

TEST(switches_find_their_case) {
    check_switch(arena, 32, 0, 0, 1);
    check_switch(arena, 1, 2, 0, 1);
    check_switch(arena, 3, 8, 0, 1);
    check_switch(arena, 8, 20, 120, 1);
    check_switch(arena, 32, 9, INT32_MAX - 8, 2);
    check_switch(arena, 40, 7, -3, INT64_C(1) << 36);
    check_switch(arena, 64, 9, INT64_MAX - 4, 1);
    check_switch(arena, 32, 1000, -300, 1);
}

TEST(far_offsets_and_large_frames_work) {
    Case test = {
        .module = parse_module(
            arena, "@grid = internal global [40 x [300 x i64]] zeroinitializer\n"
                   "@shared = global [3000 x i16] zeroinitializer\n"
                   "define i64 @f(ptr %out, i64 %i, i8 %j) {\n"
                   "  %big = alloca [70000 x i8]\n"
                   "  %aligned = alloca { i8, [9 x i32] }, align 256\n"
                   "  %cell = getelementptr [40 x [300 x i64]], ptr @grid, i64 0, i64 %i, i8 %j\n"
                   "  %next = getelementptr i64, ptr %cell, i64 5000\n"
                   "  store i64 %i, ptr %next\n"
                   "  %half = getelementptr [3000 x i16], ptr @shared, i64 0, i64 2999\n"
                   "  store atomic i16 -2, ptr %half seq_cst, align 2\n"
                   "  fence acq_rel\n"
                   "  %read = load atomic i16, ptr %half seq_cst, align 2\n"
                   "  %away = getelementptr i8, ptr %big, i64 6000000000\n"
                   "  %moved = getelementptr i8, ptr %away, i64 %i\n"
                   "  %back = getelementptr i8, ptr %moved, i64 -5999931000\n"
                   "  call void @llvm.memset.p0.i64(ptr %big, i8 -3, i64 70000, i1 false)\n"
                   "  store i8 %j, ptr %back\n"
                   "  %end = getelementptr i8, ptr %big, i64 68999\n"
                   "  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %end, i64 24, i1 false)\n"
                   "  %out1 = getelementptr i8, ptr %out, i64 1\n"
                   "  call void @llvm.memmove.p0.p0.i64(ptr %out1, ptr %out, i64 %i, i1 false)\n"
                   "  %field = getelementptr { i8, [9 x i32] }, ptr %aligned, i64 0, i32 1, i64 8\n"
                   "  store volatile i16 %read, ptr %field, align 4\n"
                   "  %kept = load i16, ptr %field\n"
                   "  %again = load i64, ptr %next\n"
                   "  %wide = sext i16 %kept to i64\n"
                   "  %sum = add i64 %wide, %again\n"
                   "  ret i64 %sum\n"
                   "}")};
    ADD_INPUT(arena, &test, "f", 24, 0, 0);
    ADD_INPUT(arena, &test, "f", 24, 1, 0xf0);
    ADD_INPUT(arena, &test, "f", 24, 20, 127);
    assert_all_inputs_agree(arena, &test);
}

TEST(an_oversized_frame_is_refused) {
    Module *module = module_new(arena);
    Function *function = function_new(module, "f", type_void(), NULL, 0);
    Builder at = builder_at_end(block_new(function, NULL));
    build_alloca(function, type_array(function->module->types, type_int(64), UINT64_C(1) << 28));
    build_ret(&at, NULL);
    BuiltinOptions options = builtin_default_options();
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        Arena scratch = {0};
        PassContext context = {.options = &options, .scratch = &scratch};
        Error error = {0};
        assert_false(codegen_module(arena, &context, module, platform_of(arch)->backend,
                                    &(CodegenOutputs){0}, &error));
        assert_int_equal(error.kind, ERROR_UNSUPPORTED);
        assert_contains(error.message, "@f: unsupported: a stack frame of more than 1024 MiB");
        arena_free(&scratch);
    }
}

static bool defines(const Object *object, const char *name) {
    for (size_t i = 0; i < object->symbols.count; i++)
        if (strcmp(object->symbols.items[i].name, name) == 0)
            return object->symbols.items[i].section != SECTION_UNDEFINED;
    return false;
}

TEST(what_is_refused_costs_no_other_function_its_code) {
    const Module *module = parse_module(arena, "@mine = thread_local global i32 0\n"
                                               "@slot = global ptr @lanes\n"
                                               "define internal void @lanes(ptr %p) {\n"
                                               "  store <4 x i32> zeroinitializer, ptr %p\n"
                                               "  ret void\n"
                                               "}\n"
                                               "define void @caller(ptr %p) {\n"
                                               "  call void @lanes(ptr %p)\n"
                                               "  ret void\n"
                                               "}\n"
                                               "define void @other() { ret void }\n");
    BuiltinOptions options = builtin_default_options();
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        Arena scratch = {0};
        PassContext context = {.options = &options, .scratch = &scratch};
        const Target *target = platform_of(arch)->backend;
        Error error = {0};
        Object object;
        UnsupportedVec refused = {0};
        assert_false(codegen_module(arena, &context, module, target, &(CodegenOutputs){0}, &error));
        assert_contains(error.message, "@mine: unsupported: thread-local variable");
        assert_true(codegen_module(arena, &context, module, target,
                                   &(CodegenOutputs){.object = &object, .refused = &refused},
                                   &error));
        assert_int_equal(refused.count, 4);
        assert_string_equal(refused.items[1]->symbol, "lanes");
        assert_string_equal(refused.items[1]->message, "unsupported: vector type <4 x i32>");
        assert_string_equal(refused.items[3]->message,
                            "unsupported: vector type <4 x i32>, in @lanes");
        assert_true(defines(&object, "other"));
        assert_false(defines(&object, "caller") || defines(&object, "slot"));
        assert_false(defines(&object, "lanes") || defines(&object, "mine"));
        arena_free(&scratch);
    }
}

TEST(generated_programs_agree) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        Rng rng = rng_new(4, seed);
        Case *test = generate_case(arena, &rng, NULL);
        assert_all_inputs_agree(arena, test);
        BuiltinOptions options = builtin_default_options();
        options.pic = seed % 4 >= 2;
        if (seed < 4) {
            Compiled compiled = compile(arena, test->module, (Arch)(seed % 2), &options);
            assert_assemblers_agree(arena, &compiled);
        }
        arena_reset(arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(switches_find_their_case),
        cmocka_unit_test(far_offsets_and_large_frames_work),
        cmocka_unit_test(an_oversized_frame_is_refused),
        cmocka_unit_test(what_is_refused_costs_no_other_function_its_code),
        cmocka_unit_test(generated_programs_agree),
    };
    return cmocka_run_group_tests(tests, start_executors, stop_executors);
}
