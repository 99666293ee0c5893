// Programs of two halves, callers and callees, print the same whether llc or the built-in back end
// compiles either half. This holds aggregates, indirect calls and atomics to LLVM's lowering.
#include "runners/platform/platform.h"
#include "runners/process/scratch.h"
#include "support/file.h"
#include "tests/target/backend.h"

static const char llc[] = LLVM_TOOL("llc");

typedef struct Halves {
    StrBuf callers, callees;
    StrBuf steps; // the body of main
} Halves;

static Halves halves_new(Arena *arena) {
    Halves halves = {{.arena = arena}, {.arena = arena}, {.arena = arena}};
    strbuf_puts(&halves.callers, "@format = constant [7 x i8] c\"%016lx\\00\"\n"
                                 "declare i32 @printf(ptr, ...)\n"
                                 "@noise = constant [64 x i8] c\"");
    for (unsigned i = 0; i < 64; i++)
        strbuf_printf(&halves.callers, "\\%02X", ((i * 89) + 7) % 251);
    strbuf_puts(&halves.callers, "\", align 16\n"
                                 "define void @show(ptr %p) {\n"
                                 "  br label %loop\n"
                                 "loop:\n"
                                 "  %i = phi i64 [ 0, %0 ], [ %next, %loop ]\n"
                                 "  %at = getelementptr i64, ptr %p, i64 %i\n"
                                 "  %word = load i64, ptr %at\n"
                                 "  call i32 (ptr, ...) @printf(ptr @format, i64 %word)\n"
                                 "  %next = add i64 %i, 1\n"
                                 "  %more = icmp ult i64 %next, 8\n"
                                 "  br i1 %more, label %loop, label %done\n"
                                 "done:\n"
                                 "  ret void\n"
                                 "}\n");
    return halves;
}

// Appends the pattern with each $A, $B and $C replaced by that one of `words`.
static void expand(StrBuf *out, const char *pattern, const char *const *words) {
    for (const char *c = pattern; *c; c++) {
        if (*c == '$')
            strbuf_puts(out, words[*++c - 'A']);
        else
            strbuf_putc(out, *c);
    }
}

typedef enum Maker { BY_LLC, PLAINLY, OPTIMIZED, CRAMPED, MAKER_COUNT } Maker;

static const char *object_by(Arena *arena, const Scratch *scratch, Arch arch, const char *name,
                             const StrBuf *text, Maker maker) {
    const char *object = scratch_path(arena, scratch, arena_printf(arena, "%s%d.o", name, maker));
    if (maker == BY_LLC) {
        Error error;
        assert_true(
            file_write(scratch_path(arena, scratch, "half.ll"), text->data, text->length, &error));
        RUN_TOOL(arena, scratch->path, llc, "-O1", "-mtriple", platform_of(arch)->triple,
                 arch == ARCH_riscv64 ? "-mattr=+m,+a,+d" : "-mattr=+sse2", "-relocation-model=pic",
                 "-filetype=obj", "half.ll", "-o", object);
        return object;
    }
    BuiltinOptions options = builtin_default_options();
    options.optimize = maker != PLAINLY;
    options.registers = maker == CRAMPED ? MIN_REGISTERS : 0;
    Compiled compiled = compile(arena, parse_module(arena, text->data), arch, &options);
    if (maker == OPTIMIZED)
        assert_assemblers_agree(arena, &compiled);
    write_object(arena, object, &compiled.object);
    return object;
}

static const char *output_of(Arena *arena, const Scratch *scratch, Arch arch, const char *callers,
                             const char *callees) {
    RUN_TOOL(arena, scratch->path, arena_printf(arena, "%s-gcc", platform_of(arch)->triple),
             callers, callees, "-lm", "-o", "program");
    return arch == ARCH_riscv64 ? RUN_TOOL(arena, scratch->path, "qemu-riscv64", "-L",
                                           "/usr/riscv64-linux-gnu", "./program")
                                : RUN_TOOL(arena, scratch->path, "qemu-x86_64", "./program");
}

static void assert_all_makers_agree(Arena *arena, Halves *halves) {
    strbuf_printf(&halves->callers, "define i32 @main() {\n%s  ret i32 0\n}\n", halves->steps.data);
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        Scratch scratch;
        Error error;
        assert_true(scratch_create(arena, &scratch, &error));
        const char *callers[MAKER_COUNT], *callees[MAKER_COUNT];
        for (Maker maker = 0; maker < MAKER_COUNT; maker++) {
            callers[maker] = object_by(arena, &scratch, arch, "callers", &halves->callers, maker);
            callees[maker] = object_by(arena, &scratch, arch, "callees", &halves->callees, maker);
        }
        const char *expected = output_of(arena, &scratch, arch, callers[BY_LLC], callees[BY_LLC]);
        assert_true(*expected);
        for (Maker maker = PLAINLY; maker < MAKER_COUNT; maker++) {
            assert_string_equal(output_of(arena, &scratch, arch, callers[maker], callees[BY_LLC]),
                                expected);
            assert_string_equal(output_of(arena, &scratch, arch, callers[BY_LLC], callees[maker]),
                                expected);
        }
        scratch_remove(&scratch);
    }
}

// $A names the functions, and $B is the type. The third aggregate finds few registers or none.
static const char aggregate_callees[] =
    "define $B @third$A($B %a, i64 %i, $B %b, double %d, $B %c, i8 signext %last, ptr %out) {\n"
    "  store $B %a, ptr %out\n"
    "  %end = getelementptr i8, ptr %out, i64 63\n"
    "  store i8 %last, ptr %end\n"
    "  ret $B %c\n"
    "}\n"
    "define void @copy$A(ptr sret($B) %out, ptr byval(i8) align 1 %small, i64 %i,\n"
    "                    ptr byval($B) align 16 %big) {\n"
    "  %value = load $B, ptr %big\n"
    "  store $B %value, ptr %out\n"
    "  store $B zeroinitializer, ptr %big\n"
    "  store i8 0, ptr %small\n"
    "  ret void\n"
    "}\n"
    "@table$A = constant [2 x ptr] [ptr @copy$A, ptr @third$A]\n"
    "define ptr @address$A() {\n"
    "  ret ptr @copy$A\n"
    "}\n";

static const char aggregate_callers[] =
    "declare $B @third$A($B, i64, $B, double, $B, i8 signext, ptr)\n"
    "declare void @copy$A(ptr sret($B), ptr byval(i8) align 1, i64, ptr byval($B) align 16)\n"
    "declare ptr @address$A()\n"
    "@table$A = external constant [2 x ptr]\n"
    "@out$A = global [64 x i8] zeroinitializer, align 16\n"
    "define void @step$A() {\n"
    "  %a = load $B, ptr @noise\n"
    "  %c = load $B, ptr getelementptr (i8, ptr @noise, i64 16)\n"
    "  %r = call $B @third$A($B %a, i64 1, $B zeroinitializer, double 2.0, $B %c, i8 signext -3,\n"
    "                        ptr @out$A)\n"
    "  call void @show(ptr @out$A)\n"
    "  %third = load ptr, ptr getelementptr (ptr, ptr @table$A, i64 1)\n"
    "  %s = call $B %third($B %r, i64 1, $B %r, double 2.0, $B %a, i8 signext 4, ptr @out$A)\n"
    "  call void @show(ptr @out$A)\n"
    "  store $B %s, ptr @out$A\n"
    "  call void @show(ptr @out$A)\n"
    "  call void @copy$A(ptr sret($B) @out$A, ptr byval(i8) align 1 @noise, i64 5,\n"
    "                    ptr byval($B) align 16 getelementptr (i8, ptr @noise, i64 16))\n"
    "  call void @show(ptr @out$A)\n"
    "  %copy = call ptr @address$A()\n"
    "  call void %copy(ptr sret($B) @out$A, ptr byval(i8) align 1 @noise, i64 5,\n"
    "                  ptr byval($B) align 16 @noise)\n"
    "  call void @show(ptr @out$A)\n"
    "  ret void\n"
    "}\n";

TEST(aggregates_and_function_pointers_pass_as_llc_passes_them) {
    static const char *const types[] = {
        "{ i32 }",          "{ i64, i64 }", "{ double, i64 }",
        "{ float, float }", "[2 x double]", "{ i8, i16, i32 }",
        "[4 x i64]",        "[5 x float]",  "{ i64, { double, [2 x ptr] }, double }",
        "<{ i8, double }>",
    };
    Halves halves = halves_new(arena);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const char *words[] = {arena_printf(arena, "%zu", i), types[i]};
        expand(&halves.callees, aggregate_callees, words);
        expand(&halves.callers, aggregate_callers, words);
        expand(&halves.steps, "  call void @step$A()\n", words);
    }
    assert_all_makers_agree(arena, &halves);
}

// $A names the functions, $B is the type, and $C gives %old from %cell and the operands %x and %y.
// The operands are other cells, the cell itself, and zero.
static const char atomic_callee[] = "define void @update$A(ptr %cell, ptr %from, ptr %to) {\n"
                                    "  %x = load $B, ptr %from\n"
                                    "  %y = load $B, ptr %to\n"
                                    "  $C\n"
                                    "  store $B %old, ptr %to\n"
                                    "  ret void\n"
                                    "}\n";

static const char atomic_caller[] =
    "declare void @update$A(ptr, ptr, ptr)\n"
    "define void @step$A() {\n"
    "  %cells = alloca [64 x i8], align 8\n"
    "  call void @llvm.memcpy.p0.p0.i64(ptr %cells, ptr @noise, i64 64, i1 false)\n"
    "  %a = getelementptr $B, ptr %cells, i64 1\n"
    "  %b = getelementptr $B, ptr %cells, i64 2\n"
    "  %c = getelementptr $B, ptr %cells, i64 3\n"
    "  %d = getelementptr $B, ptr %cells, i64 4\n"
    "  %e = getelementptr $B, ptr %cells, i64 5\n"
    "  call void @update$A(ptr %a, ptr %b, ptr %cells)\n"
    "  call void @update$A(ptr %b, ptr %cells, ptr %e)\n"
    "  call void @update$A(ptr %c, ptr %c, ptr %d)\n"
    "  call void @show(ptr %cells)\n"
    "  store $B zeroinitializer, ptr %e\n"
    "  call void @update$A(ptr %e, ptr %d, ptr %c)\n"
    "  call void @show(ptr %cells)\n"
    "  ret void\n"
    "}\n";

static void add_atomic(Arena *arena, Halves *halves, const char *type, const char *pattern) {
    StrBuf operation = {.arena = arena};
    const char *words[] = {arena_printf(arena, "%zu", halves->steps.length), type, NULL};
    expand(&operation, pattern, words);
    words[2] = operation.data;
    expand(&halves->callees, atomic_callee, words);
    expand(&halves->callers, atomic_caller, words);
    expand(&halves->steps, "  call void @step$A()\n", words);
}

static bool takes_floats(RmwOperation operation) {
    return rmw_names[operation][0] == 'f';
}

TEST(atomics_compute_what_llc_computes) {
    static const char *const types[] = {"i8", "i16", "i32", "i64", "ptr", "float", "double"};
    Halves halves = halves_new(arena);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bool is_integer = types[i][0] == 'i', is_float = !is_integer && types[i][0] != 'p';
        for (RmwOperation op = 0; op < RMW_COUNT; op++)
            if (op == RMW_XCHG || (takes_floats(op) ? is_float : is_integer))
                add_atomic(arena, &halves, types[i],
                           arena_printf(arena, "%%old = atomicrmw %s ptr %%cell, $B %%x acq_rel",
                                        rmw_names[op]));
        if (!is_float)
            add_atomic(arena, &halves, types[i],
                       "%pair = cmpxchg ptr %cell, $B %x, $B %y seq_cst acquire\n"
                       "  fence seq_cst\n"
                       "  %seen = extractvalue { $B, i1 } %pair, 0\n"
                       "  %swapped = extractvalue { $B, i1 } %pair, 1\n"
                       "  %old = select i1 %swapped, $B zeroinitializer, $B %seen");
    }
    assert_all_makers_agree(arena, &halves);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aggregates_and_function_pointers_pass_as_llc_passes_them),
        cmocka_unit_test(atomics_compute_what_llc_computes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
