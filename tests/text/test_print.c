// The LLVM printer, and round trips through it.
#include "gen/loops/generate.h"
#include "ir/core/edit/build.h"
#include "ir/core/unsupported.h"
#include "ir/llvm/import.h"
#include "ir/llvm/print.h"
#include "runners/platform/platform.h"
#include "tests/text/fixture.h"

#include <string.h>

TEST(every_construct_survives_a_round_trip) {
    const char *text = read_text(arena, "text/data/everything.ll");
    assert_string_equal(reprint(arena, text), text);
}

TEST(generated_modules_survive_a_round_trip) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        Rng rng = rng_new(seed, 0);
        const char *text = module_text(arena, generate_case(arena, &rng, NULL)->module);
        Error error;
        Module *again = import_trusted_module(arena, "generated.ll", text, strlen(text), &error);
        if (!again)
            fail_msg("seed %d: %s", (int)seed, error.message);
        assert_string_equal(module_text(arena, again), text);
        arena_reset(arena);
    }
}

static const char *for_version(Arena *arena, const Module *module, unsigned version) {
    StrBuf text = {.arena = arena};
    PrintOptions options = platform_print_options(platform_of(ARCH_x86_64), version);
    print_module(&text, module, &options);
    return text.data;
}

TEST(a_version_gets_only_what_it_reads) {
    static const struct {
        const char *text;
        unsigned since;
    } features[] = {
        {"or disjoint", 18}, {"zext nneg", 18},           {"i128:128", 18},
        {"trunc nuw", 19},   {"uitofp nneg", 19},         {"inbounds nuw", 19},
        {"samesign", 20},    {"lifetime.end.p0(ptr", 22}, {"add nuw nsw", 16},
    };
    Module *module = load_module(arena, "text/data/everything.ll");
    for (unsigned version = 16; version <= 22; version++) {
        const char *text = for_version(arena, module, version);
        for (size_t i = 0; i < COUNT_OF(features); i++)
            (version >= features[i].since ? assert_contains : assert_lacks)(text, features[i].text);
        parse_module(arena, text);
    }
    assert_contains(for_version(arena, module, 21), "@llvm.lifetime.start.p0(i64 16, ptr %slot)");
}

TEST(repeated_names_are_told_apart) {
    Module *module = module_new(arena);
    const Type *type = type_int(32);
    Function *function = function_new(module, "f", type, &type, 1);
    Builder at = builder_at_end(block_new(function, "x"));
    Value *value = &function->params[0].value;
    value->name = "x";
    const char *names[] = {"x", NULL, "x.1", ""};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        value = build_binary(&at, OP_ADD, value, value);
        value->name = names[i];
    }
    Inst *ret = build_ret(&at, value);
    assert_string_equal(reprint(arena, module_text(arena, module)),
                        "define dso_local i32 @f(i32 %x) {\nx.2:\n  %x.3 = add i32 %x, %x\n"
                        "  %0 = add i32 %x.3, %x.3\n  %x.1 = add i32 %0, %0\n"
                        "  %1 = add i32 %x.1, %x.1\n  ret i32 %1\n}\n");
    StrBuf line = {.arena = arena};
    print_inst(&line, ret);
    assert_string_equal(line.data, "ret i32 %1");
}

TEST(contents_that_a_type_cannot_express_are_kept) {
    Module *module = parse_module(arena, "@padded = global { i8, i32 } { i8 1, i32 2 }\n"
                                         "@bytes = global [10 x i8] zeroinitializer\n");
    module->globals.items[0]->bytes[1] = 9;
    VEC_PUSH(arena, &module->globals.items[1]->pointers,
             (GlobalPointer){2, &module->globals.items[0]->value, -1});
    Module *again = parse_module(arena, module_text(arena, module));
    assert_memory_equal(again->globals.items[0]->bytes, "\1\11\0\0\2\0\0\0", 8);
    assert_int_equal(again->globals.items[1]->memory_type->size, 10);
    assert_int_equal(again->globals.items[1]->pointers.items[0].offset, 2);
    assert_int_equal(again->globals.items[1]->pointers.items[0].addend, -1);
}

static Module *module_with_field(Arena *arena, const char *type) {
    return parse_module(
        arena,
        arena_printf(arena, "%%s = type { %s }\n%s", type,
                     "@hidden = internal global %s zeroinitializer\n@seen = global ptr @hidden\n"
                     "declare i32 @putchar(i32)\ndeclare i32 @g()\n"
                     "define i32 @f() {\n%c = call i32 @g()\n%r = call i32 @putchar(i32 %c)\nret "
                     "i32 %r\n}\n"));
}

TEST(a_unit_comes_apart_again) {
    const Module *modules[] = {module_with_field(arena, "i8"), module_with_field(arena, "i64")};
    const char *prefixes[] = {"p1_", "p10_", "p2_"};
    StrBuf unit = {.arena = arena};
    print_unit(&unit, modules, prefixes, 2, &(PrintOptions){0});
    assert_contains(unit.data, "declare i32 @p10_g()");
    strbuf_puts(&unit, "define fp128 @p2_f() { ret fp128 poison }\n");

    Module *parts[3];
    Error error;
    assert_true(import_parts(arena, "unit.ll", unit.data, unit.length, prefixes, 3, parts, &error));
    assert_string_equal(module_unsupported(parts[2])->message, "unsupported: type fp128");
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(parts[i]->globals.count, 2);
        assert_int_equal(parts[i]->functions.count, 3);
        assert_int_equal(module_find_global(parts[i], "hidden")->memory_type->size, i ? 8 : 1);
        assert_non_null(module_find_function(parts[i], "g"));
        assert_non_null(module_find_function(parts[i], "putchar"));
    }
    assert_false(import_parts(arena, "unit.ll", "define", 6, prefixes, 3, parts, &error));
}

TEST(a_part_keeps_its_names_apart_from_shared_ones) {
    const char *unit = "@.str = private constant i8 1\n@p_.str = private constant i8 2\n"
                       "@q_other = global i8 3\n@p_all = global [3 x ptr] [ptr @.str, ptr @p_.str, "
                       "ptr @q_other]\n";
    Module *part;
    Error error;
    assert_true(import_parts(arena, "unit.ll", unit, strlen(unit), (const char *[]){"p_"}, 1, &part,
                             &error));
    assert_int_equal(module_find_global(part, ".str")->bytes[0], 2);
    assert_true(module_find_global(part, "q_other")->internal);
    assert_int_equal(parse_module(arena, module_text(arena, part))->globals.count, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_construct_survives_a_round_trip),
        cmocka_unit_test(generated_modules_survive_a_round_trip),
        cmocka_unit_test(a_version_gets_only_what_it_reads),
        cmocka_unit_test(repeated_names_are_told_apart),
        cmocka_unit_test(contents_that_a_type_cannot_express_are_kept),
        cmocka_unit_test(a_unit_comes_apart_again),
        cmocka_unit_test(a_part_keeps_its_names_apart_from_shared_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
