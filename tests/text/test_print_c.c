// The C printer. Its programs must print what the interpreter predicts, under the sanitizers and
// with optimization. C_PROGRAMS in the environment sets how many generated programs are tried.
#include "gen/loops/generate.h"
#include "ir/c/print.h"
#include "ir/core/edit/build.h"
#include "support/bits.h"
#include "tests/text/c_fixture.h"

#include <stdlib.h>
#include <string.h>

static const char *const corners = "text/data/c-corners.ll";

TEST(c_reads_naturally_where_that_is_safe) {
    Case *test = parse_case(arena, read_text(arena, corners));
    const char *text = c_text(arena, test, NULL);
    assert_contains(text, "struct outer { long f0; struct pair f1; };");
    assert_contains(text, "struct outer p[__restrict static 1]");
    assert_contains(text, "int plain = n + 1;");
    assert_contains(text, " p->f1.f1 = plain;");
    assert_contains(text, "records[i].f1.f0 = plain;");
    assert_contains(text, "int1[i] + ");
    assert_contains(text, "*(int *)short1"); // the object is too short for its struct
    assert_contains(text, "*(unaligned_i32 *)later");
    assert_contains(text, "static char *const str = \"\\077\\077/\\n\";");
    assert_contains(text, "static const signed char tail[2]"); // as a literal it could overlap
    assert_contains(text, "__builtin_expect_with_probability(");
    assert_contains(text, "over = n + 0x7fffffffu;");
    assert_lacks(text, "#include");

    test->inputs.count = 0;
    text = c_text(arena, test, NULL);
    assert_contains(text, "plain = n + 1u;");
    assert_lacks(text, "f1.f1");
}

TEST(corners_have_no_undefined_behaviour) {
    const char *printed = check_program(arena, parse_case(arena, read_text(arena, corners)));
    assert_contains(printed, "input 1\nreturned\n");
    assert_contains(printed, "input 2\nreturned\nresult at 0: 15 00 00 00\n");
    assert_contains(printed, "out at 16 points to object 0+0\nexit status 3\n");
}

TEST(a_driver_links_with_the_module_in_either_language) {
    const char *const paths[] = {corners, "text/data/case-format-1.ll"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Case *test = parse_case(arena, read_text(arena, paths[i]));
        case_adopt_c_abi(test);
        StrBuf driver = {.arena = arena};
        StrBuf expected = {.arena = arena};
        Error error;
        assert_true(print_c_driver(&driver, &expected, test, &(COptions){0}, &error));
        check_build(arena, optimizing_gcc, driver.data, "module.c", c_text(arena, test, NULL),
                    expected.data);
        check_build(arena, (const char *[]){clang_tool, NULL}, driver.data, "module.ll",
                    module_text(arena, test->module), expected.data);
    }
}

TEST(attributes_and_signatures) {
    Case *test = parse_case(
        arena, "declare i8 @a(i32 zeroext, i1 signext) willreturn memory(none)\n"
               "declare i64 @b() willreturn memory(argmem: read)\ndeclare i64 @c() memory(none)\n");
    case_adopt_c_abi(test);
    assert_string_equal(c_text(arena, test, "p_"),
                        "unsigned char p_a(int, _Bool) __attribute__((const));\nlong p_b(void) "
                        "__attribute__((pure));\nlong p_c(void);\n");
    assert_contains(module_text(arena, test->module),
                    "declare zeroext i8 @a(i32 signext, i1 zeroext)");

    static const char *const refused[][2] = {
        {"declare void @f(i24)", "@f: unsupported in C: an integer of an odd width"},
        {"declare void @\"f g\"()", "a name that assemblers do not take"},
        {"define void @f(ptr %p) { call void @llvm.memset(ptr %p, i8 0, i64 1, i1 true) ret void }",
         "volatile memcpy"},
        {"declare void @f(<4 x i32>)", "an external signature with type <4 x i32>"},
        {"define void @f(ptr %p) { load <vscale x 2 x i8>, ptr %p ret void }",
         "type <vscale x 2 x i8>"},
        {"define void @f(ptr %p) { load i256, ptr %p ret void }", "type i256"},
        {"define void @f(ptr %p) { load half, ptr %p ret void }", "type half"},
        {"define void @f() { call i128 @llvm.ctpop(i128 1) ret void }", "intrinsic llvm.ctpop"},
        {"define void @f() personality ptr @f { invoke void @f() to label %a unwind label %b\n"
         "a: ret void b: landingpad { ptr, i32 } cleanup ret void }",
         "instruction invoke"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        StrBuf text = {.arena = arena};
        Error error;
        assert_false(print_c(&text, parse_case(arena, refused[i][0]), &(COptions){0}, &error));
        assert_contains(error.message, refused[i][1]);
        assert_int_equal(text.length, 0);
    }
}

// Stores each result in an element of its own.
typedef struct Results {
    Builder at;
    Global *array;
    uint64_t count;
} Results;

static void keep(Results *results, Value *value) {
    Builder *at = &results->at;
    Value *index = build_constant(at, type_int(64), results->count++);
    Value *address = build_gep(at, type_int(64), &results->array->value, &index, 1);
    // Widening shows whether the value is in its proper form.
    if (value->type->kind == TYPE_INT && value->type->bits < 64)
        value = build_cast(at, results->count % 2 ? OP_ZEXT : OP_SEXT, value, type_int(64));
    build_store(at, value, address);
}

static void keep_integer_operations(Results *results, Value *a, Value *b) {
    Builder *at = &results->at;
    const Type *type = a->type;
    // Neither 0 nor -1, where the type has another value.
    Value *divisor =
        build_binary(at, OP_AND, build_binary(at, OP_OR, b, build_constant(at, type, 1)),
                     build_constant(at, type, ~UINT64_C(2)));
    for (Opcode op = 0; op < OPCODE_COUNT; op++) {
        if (!opcode_has(op, TRAIT_INT_BINARY) || (opcode_has(op, TRAIT_DIVIDES) && type->bits == 1))
            continue;
        Value *result = build_binary(at, op, a, opcode_has(op, TRAIT_DIVIDES) ? divisor : b);
        keep(results, result);
    }
    for (Predicate predicate = ICMP_EQ; predicate <= ICMP_SLE; predicate++)
        keep(results, build_compare(at, predicate, build_binary(at, OP_SUB, a, b), b));
    keep(results, build_unary(at, OP_ABS, a));
    keep(results, &build_inst(at, OP_FSHL, type, (Value *[]){a, divisor, b}, 3)->value);
    keep(results, &build_inst(at, OP_FSHR, type, (Value *[]){a, divisor, b}, 3)->value);
    keep(results, build_cast(at, OP_UITOFP, a, type_float()));
    keep(results, build_cast(at, OP_SITOFP, a, type_double()));
}

static Case *all_operations(Arena *arena) {
    static const unsigned widths[] = {1, 7, 8, 16, 24, 32, 40, 64};
    Case *test = NEW(arena, Case);
    test->module = module_new(arena);
    const Type *types[] = {type_int(64), type_int(64), type_double(), type_double()};
    Function *function = function_new(test->module, "f", type_void(), types, COUNT_OF(types));
    Results results = {
        builder_at_end(block_new(function, "entry")),
        global_new(test->module, "results", type_array(test->module->types, type_int(64), 320)), 0};
    Value *x = &function->params[2].value;
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const Type *type = type_int(widths[i]);
        Value *operands[2];
        for (size_t k = 0; k < 2; k++) {
            Value *param = &function->params[k].value;
            operands[k] = widths[i] < 64 ? build_cast(&results.at, OP_TRUNC, param, type) : param;
        }
        keep_integer_operations(&results, operands[0], operands[1]);
        keep(&results, build_cast(&results.at, OP_FPTOSI, x, type));
        keep(&results, build_cast(&results.at, OP_FPTOUI, x, type));
    }
    for (Predicate predicate = FCMP_FALSE; predicate <= FCMP_TRUE; predicate++)
        keep(&results, build_compare(&results.at, predicate, x, &function->params[3].value));
    build_ret(&results.at, NULL);
    return test;
}

TEST(every_operation_at_every_width) {
    Case *test = all_operations(arena);
    const uint64_t integers[] = {
        0, 1, 5, 31, UINT64_MAX, 0x80, 0x8000, 0x80000000, UINT64_C(1) << 63, 0xfedcba9876543210};
    const double reals[] = {0, -0.5, 1.5, -128.5, 255.5, -0x1p63, 0x1p63, 1e300, __builtin_nan("")};
    Rng rng = rng_new(1, 0);
    for (int i = 0; i < 40; i++) {
        Input input = {.function = "f"};
        for (int k = 0; k < 4; k++) {
            uint64_t bits =
                k < 2 ? RNG_PICK(&rng, integers) : bits_of_double(RNG_PICK(&rng, reals));
            VEC_PUSH(arena, &input.arguments, (InputValue){.bits = bits});
        }
        VEC_PUSH(arena, &test->inputs, input);
    }
    assert_contains(check_program(arena, test), "input 39\nreturned\n");
}

// Each visible function takes two pointers: to arbitrary bytes, and to room for its results.
static void check_on_random_bytes(Arena *arena, const char *text) {
    enum { INPUTS_EACH = 4, SIZE = 128 };
    static const uint8_t edges[] = {0, 0, 1, 0x7f, 0x80, 0xff, 0xff};
    Case test = {.module = parse_module(arena, text)};
    Rng rng = rng_new(1, 0);
    for (size_t i = 0; i < test.module->functions.count * INPUTS_EACH; i++) {
        const Function *function = test.module->functions.items[i / INPUTS_EACH];
        if (function->internal)
            continue;
        Input input = {.function = function->name};
        uint8_t *bytes = arena_alloc(arena, SIZE);
        for (size_t k = 0; k < SIZE; k++)
            bytes[k] = i % 2 ? RNG_PICK(&rng, edges) : (uint8_t)rng_next(&rng);
        VEC_PUSH(arena, &input.objects, (InputObject){.size = SIZE, .bytes = bytes});
        VEC_PUSH(arena, &input.objects, (InputObject){.size = SIZE});
        for (uint32_t object = 0; object < 2; object++)
            VEC_PUSH(arena, &input.arguments, (InputValue){.points = true, .object = object});
        VEC_PUSH(arena, &test.inputs, input);
    }
    const char *printed = check_program(arena, &test);
    for (size_t i = 0; i < test.inputs.count; i++)
        if (!strstr(printed, arena_printf(arena, "input %zu\nreturned\n", i)))
            fail_msg("@%s is not run", test.inputs.items[i].function);
}

TEST(vectors_aggregates_and_atomics_agree_with_the_interpreter) {
    check_on_random_bytes(arena, read_text(arena, "text/data/c-whole.ll"));
}

// Folds the results of all integer operations on the type into one, so that none may be poison.
static void add_operations(StrBuf *text, const char *type, const char *five, const char *flag) {
    static const char *const binary[] = {"add",  "sub",  "mul",  "and", "or",   "udiv",
                                         "sdiv", "urem", "srem", "shl", "lshr", "ashr"};
    static const char *const intrinsics[] = {"smin", "smax", "umin", "umax"};
    Arena *arena = text->arena;
    strbuf_printf(text,
                  "define void @f%zu(ptr %%in, ptr %%out) {\n%%far = getelementptr i8, ptr %%in, "
                  "i64 64\n%%a = load %s, ptr %%in\n%%b = load %s, ptr %%far\n"
                  "%%few = and %s %%b, %s\n%%small = or %s %%few, %s\n"
                  "%%less = icmp slt %s %%a, %%b\n%%r0 = select %s %%less, %s %%a, %s %%few\n",
                  text->length, type, type, type, five, type, five, type, flag, type, type);
    size_t count = COUNT_OF(binary) + COUNT_OF(intrinsics);
    for (size_t i = 0; i < count; i++) {
        const char *operation =
            i < COUNT_OF(binary)
                ? arena_printf(arena, "%s %s %%a, %%%s", binary[i], type, i < 5 ? "b" : "small")
                : arena_printf(arena, "call %s @llvm.%s(%s %%a, %s %%b)", type,
                               intrinsics[i - COUNT_OF(binary)], type, type);
        strbuf_printf(text,
                      "%%x%zu = %s\n%%m%zu = mul %s %%r%zu, %s\n%%r%zu = add %s %%m%zu, %%x%zu\n",
                      i, operation, i, type, i, five, i + 1, type, i, i);
    }
    strbuf_printf(text, "store %s %%r%zu, ptr %%out\nret void\n}\n", type, count);
}

TEST(operations_on_wide_integers_and_vectors) {
    StrBuf text = {.arena = arena};
    add_operations(&text, "i128", "5", "i1");
    add_operations(&text, "i72", "5", "i1");
    add_operations(&text, "<4 x i32>", "splat (i32 5)", "<4 x i1>");
    add_operations(&text, "<3 x i8>", "splat (i8 5)", "<3 x i1>");
    add_operations(&text, "<2 x i128>", "splat (i128 5)", "<2 x i1>");
    check_on_random_bytes(arena, text.data);
}

TEST(a_driver_needs_a_run_that_it_can_repeat) {
    Case *test = parse_case(arena, "define void @f() { call void @llvm.trap() ret void }");
    VEC_PUSH(arena, &test->inputs, (Input){.function = "f"});
    StrBuf text = {.arena = arena};
    Error error;
    assert_false(print_c_program(&text, NULL, test, &(COptions){0}, &error));
    assert_contains(error.message, "@f: unsupported in C: a run that halts the program");
    assert_int_equal(text.length, 0);
}

static Case *generated(Arena *arena, uint64_t seed) {
    Rng rng = rng_new(seed, 2);
    return generate_case(arena, &rng, NULL);
}

TEST(generated_programs_agree_with_the_interpreter) {
    const char *count = getenv("C_PROGRAMS");
    for (uint64_t seed = 0; seed < (count ? strtoull(count, NULL, 10) : 3); seed++) {
        print_message("seed %d\n", (int)seed);
        check_program(arena, generated(arena, seed));
        arena_reset(arena);
    }
}

TEST(programs_with_different_prefixes_concatenate) {
    StrBuf unit = {.arena = arena};
    for (unsigned seed = 0; seed < 100; seed++)
        strbuf_puts(&unit,
                    c_text(arena, generated(arena, seed), arena_printf(arena, "p%u_", seed)));
    OUTPUT_OF(arena, unit.data, "gcc", "-w", "-fsyntax-only", "-xc", "-");
    OUTPUT_OF(arena, unit.data, clang_tool, "-w", "-fsyntax-only", "-xc", "-");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_reads_naturally_where_that_is_safe),
        cmocka_unit_test(corners_have_no_undefined_behaviour),
        cmocka_unit_test(a_driver_links_with_the_module_in_either_language),
        cmocka_unit_test(attributes_and_signatures),
        cmocka_unit_test(every_operation_at_every_width),
        cmocka_unit_test(vectors_aggregates_and_atomics_agree_with_the_interpreter),
        cmocka_unit_test(operations_on_wide_integers_and_vectors),
        cmocka_unit_test(a_driver_needs_a_run_that_it_can_repeat),
        cmocka_unit_test(generated_programs_agree_with_the_interpreter),
        cmocka_unit_test(programs_with_different_prefixes_concatenate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
