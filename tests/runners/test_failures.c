// Compilers that misbehave, played by stand_in.sh.
#include "runners/platform/platform.h"
#include "runners/process/process.h"
#include "runners/process/scratch.h"
#include "support/file.h"
#include "tests/runners/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define STAND_IN "runners/stand_in.sh"

static const Toolchain *open_stand_in(Arena *arena, const char *path) {
    setenv("REAL_COMPILER", LLVM_TOOL("clang"), 1);
    return open_compiler(arena, path, 1 << ARCH_x86_64);
}

static bool try_act(Arena *arena, const Toolchain *compiler, const char *act, CompileResult *result,
                    Error *error) {
    const char *source = arena_printf(arena, "// do: %s\n", act);
    CompileRequest request = {.platform = platform_of(ARCH_x86_64),
                              .source = source,
                              .source_size = strlen(source),
                              .remarks = "licm",
                              .cpu_seconds = has_prefix(act, "spin") ? 1 : 0};
    return compile(arena, compiler, &request, result, error);
}

static CompileResult act_out(Arena *arena, const Toolchain *compiler, const char *act) {
    CompileResult result;
    Error error;
    require(try_act(arena, compiler, act, &result, &error), &error);
    return result;
}

TEST(each_misbehaviour_is_contained_and_named) {
    static const struct {
        const char *act;
        CompileStatus status;
    } cases[] = {
        {"spin-in-child", COMPILE_HUNG}, {"crash", COMPILE_CRASHED},
        {"be-killed", COMPILE_STALLED},  {"flood", COMPILE_FLOODED},
        {"flood-file", COMPILE_FLOODED}, {"garbage", COMPILE_GARBAGE},
        {"nothing", COMPILE_GARBAGE},    {"behave", COMPILE_OK},
    };
    const Toolchain *compiler = open_stand_in(arena, STAND_IN);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CompileResult result = act_out(arena, compiler, cases[i].act);
        if (result.status != cases[i].status)
            fail_msg("%s gives status %d: %s", cases[i].act, result.status, result.cause);
    }
}

static const struct {
    const char *log;
    CompileStatus status;
    const char *cause, *pass;
} LAST_WORDS[] = {
    {"clang-22: /home/me/llvm/lib/Hoist.cpp:412: static bool *(anonymous "
     "namespace)::Mover<int, "
     "Set<4>>::move(llvm::Loop *) const: Assertion `depth > 0 && \"no loop\"' failed.\n"
     "Stack dump:\n0.\tProgram arguments: x\n1.\tRunning pass \"function<eager>(a,b)\" on "
     "module \"m\"\n2.\tRunning pass \"licm<allowspeculation>\" on loop \"l7\"",
     COMPILE_CRASHED, "Mover::move: Assertion `depth > 0 && \"no loop\"' failed.", "licm"},
    {"Stack dump:\n1.\tRunning pass \"loop-mssa(lnicm<allowspeculation>)\" on function \"f\"\n"
     "4  libLLVM.so 0x00007f0000001000 llvm::Value::print(int) + 5\n"
     "5  libLLVM.so 0x00007f0000002000 llvm::verifyFunction(llvm::Function const&) + 6",
     COMPILE_INVALID_IR, "crash in the IR verifier", "lnicm"},
    {"llvm.assume takes one operand\nLLVM ERROR: Broken function found after pass \"LCSSAPass\"",
     COMPILE_INVALID_IR, "llvm.assume takes one operand", "LCSSAPass"},
    {"odd opcode 77\nUNREACHABLE executed at /home/me/llvm/lib/Sink.cpp:90!", COMPILE_CRASHED,
     "UNREACHABLE executed at Sink.cpp:#! odd opcode #", NULL},
    {"Stack dump:\n1.\tRunning pass 'Machine code sinking' on function '@p3_f'\n"
     "0  libLLVM.so.22.1 0x00007f0000001000 llvm::sys::PrintStackTrace(int) + 54\n"
     "1  libc.so.6       0x00007f0000002000\n"
     "2  libLLVM.so.22.1 0x00007f0000003000 llvm::Tree<llvm::Block, false>::up(int) const + 9\n"
     " #3 0x00007f0000004000 (/usr/lib/libLLVM.so+0x4000)\n"
     " #4 0x00007f0000005000 (anonymous namespace)::Sinker::run(int) /src/Sink.cpp:12:3\n"
     "5  llc             0x0000550000006000 main + 33\n"
     "6  llc             0x0000550000007000 _start + 33",
     COMPILE_CRASHED, "crash in llvm::Tree::up, Sinker::run, main", "Machine code sinking"},
    {"fatal error: error in backend: Cannot select: 0x55ab12: i64 = frob t12", COMPILE_CRASHED,
     "Cannot select: #: i# = frob t#", NULL},
    {"during GIMPLE pass: lim\na.c:3:6: internal compiler error: in move_it, at loop-im.cc:88",
     COMPILE_CRASHED, "internal error in move_it", "lim"},
    {"during RTL pass: ira\na.c:3:6: internal compiler error: Segmentation fault\n"
     "0xd3a1 crash_signal\n\t../../gcc/toplev.cc:322\n0xab12 colour(loop*)\n\t../ira.cc:7",
     COMPILE_CRASHED, "Segmentation fault in colour", "ira"},
    {"a.c:3:6: error: definition in block 4 does not dominate use in block 17\n"
     "during GIMPLE pass: sink\na.c:3:6: internal compiler error: verify_ssa failed",
     COMPILE_INVALID_IR, "definition in block # does not dominate use in block #", "sink"},
    {"BISECT: running pass (1) x\nInstruction does not dominate all uses!\n  %v = mul i32 %i\n"
     "LLVM ERROR: Broken function found after pass \"LICMPass\", compilation aborted!\n"
     "Stack dump:",
     COMPILE_INVALID_IR, "Instruction does not dominate all uses!", "LICMPass"},
    {"\n# After Machine code sinking\n*** Bad machine code: Using an undefined physical "
     "register ***\n- function: p1_f\nLLVM ERROR: Found 1 machine code errors.",
     COMPILE_INVALID_IR, "bad machine code: Using an undefined physical register",
     "Machine code sinking"},
    {"error: ran out of registers during register allocation", COMPILE_CRASHED,
     "the register allocator ran out of registers", NULL},
    {"LLVM ERROR: out of memory\nStack dump:", COMPILE_OUT_OF_MEMORY, "out of memory", NULL},
    {"a.c: In function 'f':\na.c:1:2: error: no", COMPILE_REJECTED, "a.c:1:2: error: no", NULL},
    // gcc's release builds.
    {"a.c: In function 'f':\na.c:3:6: error: definition in block 4 does not dominate use in "
     "block 17\n    3 | void f(void)\n      |      ^\nfor SSA_NAME: x_1 in statement:\n"
     "a.c:3: confused by earlier errors, bailing out",
     COMPILE_INVALID_IR, "definition in block # does not dominate use in block #", NULL},
    {"a.c:3:6: error: type mismatch in binary expression\nduring GIMPLE pass: lim\n"
     "a.c:3: confused by earlier errors, bailing out",
     COMPILE_INVALID_IR, "type mismatch in binary expression", "lim"},
    {"a.c:9:1: error: loop 2's latch is missing\na.c:9: confused by earlier errors, bailing "
     "out",
     COMPILE_INVALID_IR, "loop #'s latch is missing", NULL},
    {"a.c:9:1: error: unable to find a register to spill\na.c:9:1: error: this is the insn:\n"
     "a.c:9: confused by earlier errors, bailing out",
     COMPILE_CRASHED, "unable to find a register to spill", NULL},
    {"a.c:2:9: error: 'x' undeclared\na.c:2: confused by earlier errors, bailing out",
     COMPILE_REJECTED, "a.c:2:9: error: 'x' undeclared", NULL},
    {"a.c:3:6: error: invalid 'PHI' argument\na.c:3: confused by earlier errors, bailing out",
     COMPILE_INVALID_IR, "invalid 'PHI' argument", NULL},
    {"a.c:3:6: error: missing 'PHI' def\na.c:3: confused by earlier errors, bailing out",
     COMPILE_INVALID_IR, "missing 'PHI' def", NULL},
    {"a.c:3:6: error: statement volatile flag not up to date\n"
     "a.c:3: confused by earlier errors, bailing out",
     COMPILE_INVALID_IR, "statement volatile flag not up to date", NULL},
    // The front end's own errors, and a user's names.
    {"a.c:2:9: error: type mismatch in conditional expression\n"
     "a.c:2: confused by earlier errors, bailing out",
     COMPILE_REJECTED, "a.c:2:9: error: type mismatch in conditional expression", NULL},
    {"a.c:2:9: error: redefinition of 'gimple'\na.c:2: confused by earlier errors, bailing out",
     COMPILE_REJECTED, "a.c:2:9: error: redefinition of 'gimple'", NULL},
    {"a.c:2:9: error: 'PHI' undeclared\na.c:2: confused by earlier errors, bailing out",
     COMPILE_REJECTED, "a.c:2:9: error: 'PHI' undeclared", NULL},
    // gcc's builds with checking.
    {"a.c:3:6: error: size of loop 1 should be 3, not 4\nduring RTL pass: loop2_invariant\n"
     "a.c:3:6: internal compiler error: in verify_loop_structure, at cfgloop.cc:1741",
     COMPILE_INVALID_IR, "size of loop # should be #, not #", "loop2_invariant"},
    {"a.c:3:6: error: invalid 'PHI' argument\nduring GIMPLE pass: pre\n"
     "a.c:3:6: \033[01;31m\033[Kinternal compiler error: \033[m\033[K'verify_gimple' failed",
     COMPILE_INVALID_IR, "invalid 'PHI' argument", "pre"},
    {"a.c:3:6: error: invalid rtl sharing found in the insn\na.c:3:6: error: shared rtx\n"
     "during RTL pass: hoist\na.c:3:6: internal compiler error: internal consistency failure",
     COMPILE_INVALID_IR, "invalid rtl sharing found in the insn", "hoist"},
    {"a.c:4:1: error: unrecognizable insn:\n(insn 7 6 8 2)\nduring RTL pass: vregs\n"
     "a.c:4:1: internal compiler error: in extract_insn, at recog.cc:2791",
     COMPILE_CRASHED, "internal error in extract_insn", "vregs"},
    {"a.c:3:6: internal compiler error: Segmentation fault\n"
     "0x25 diagnostics::context::diagnostic_impl(rich_location*)\n\t???:0\n"
     "0x26 internal_error(char const*, ...)\n\t???:0\n0x27 move_it(loop*)\n\t???:0",
     COMPILE_CRASHED, "Segmentation fault in move_it", NULL},
    {"Internal compiler error: Error reporting routines re-entered.", COMPILE_CRASHED,
     "Error reporting routines re-entered.", NULL},
    {"cc1: out of memory allocating 65536 bytes after a total of 4 bytes", COMPILE_OUT_OF_MEMORY,
     "out of memory", NULL},
    {"virtual memory exhausted: Cannot allocate memory", COMPILE_OUT_OF_MEMORY, "out of memory",
     NULL},
    // Fatal errors without a stack dump, and sanitizers.
    {"LLVM ERROR: unable to legalize instruction: %3:_(s7) = G_ADD %1, %2", COMPILE_CRASHED,
     "unable to legalize instruction: %(s#) = G_ADD %, %", NULL},
    {"LLVM ERROR: Cannot select: t5: i64 = frob t4", COMPILE_CRASHED,
     "Cannot select: t#: i# = frob t#", NULL},
    {"LLVM ERROR: Function Pass Manager needs a target", COMPILE_REJECTED,
     "LLVM ERROR: Function Pass Manager needs a target", NULL},
    {"==71==ERROR: AddressSanitizer: heap-use-after-free on address 0x60 at pc 0x55\n"
     "    #0 0x5501 in llvm::Value::getType() const /src/Value.h:255:34\n"
     "    #1 0x5502 in hoist /src/LICM.cpp:9:3",
     COMPILE_CRASHED, "heap-use-after-free in llvm::Value::getType, hoist", NULL},
    {"/src/LICM.cpp:9:3: runtime error: shift exponent 64 is too large\n"
     "SUMMARY: UndefinedBehaviorSanitizer: undefined-behavior /src/LICM.cpp:9:3",
     COMPILE_CRASHED, "shift exponent # is too large", NULL},
    {"==71==ERROR: AddressSanitizer: out of memory: allocator is trying to allocate 0x1 bytes",
     COMPILE_OUT_OF_MEMORY, "out of memory", NULL},
    {"Stack dump:\n"
     "3 libLLVM.so 0x7f01 llvm::SplitPass::run(llvm::Loop&) + 402\n"
     "4 libLLVM.so 0x7f02 llvm::PassManager<llvm::Loop>::runWithLoopNestPasses(llvm::Loop&) + 9\n"
     "5 libLLVM.so 0x7f03 llvm::runPassPipeline(llvm::Module&) + 9",
     COMPILE_CRASHED, "crash in llvm::SplitPass::run", NULL},
    // Assemblers.
    {"cc1.s: Assembler messages:\ncc1.s:40: Error: illegal operands `addi a0,a0,4096'",
     COMPILE_GARBAGE, "its code does not assemble: illegal operands", NULL},
    {"<unknown>:0: error: Undefined temporary symbol .LBB0_3", COMPILE_GARBAGE,
     "its code does not assemble: Undefined temporary symbol", NULL},
    {"cc1.s:40: Error: no such instruction: `vnew'", COMPILE_REJECTED,
     "cc1.s:40: Error: no such instruction: `vnew'", NULL},
    {"a.c:4: Error: illegal operands `addi'", COMPILE_REJECTED,
     "a.c:4: Error: illegal operands `addi'", NULL},
    // Quoted source is not the compiler's own words.
    {"a.c:1:2: error: no\n    1 | puts(\"internal compiler error: File too large\")\n      | ^",
     COMPILE_REJECTED, "a.c:1:2: error: no", NULL},
    {"a.c:1:2: error: no\nputs(\"Stack dump\")\n     ^~~~", COMPILE_REJECTED, "a.c:1:2: error: no",
     NULL},
    {"a.c:1:2: internal compiler error: in f, at g.cc:1\n    1 | die(\"out of memory\");",
     COMPILE_CRASHED, "internal error in f", NULL},
};

TEST(causes_hold_nothing_that_varies) {
    const Toolchain *compiler = open_stand_in(arena, STAND_IN);
    for (size_t i = 0; i < COUNT_OF(LAST_WORDS); i++) {
        CompileResult result =
            act_out(arena, compiler, arena_printf(arena, "complain\n%s", LAST_WORDS[i].log));
        assert_string_equal(result.cause, LAST_WORDS[i].cause);
        assert_int_equal(result.status, LAST_WORDS[i].status);
        assert_string_equal(result.pass ? result.pass : "",
                            LAST_WORDS[i].pass ? LAST_WORDS[i].pass : "");
    }

    CompileResult result = act_out(arena, compiler, "statistics");
    assert_int_equal(result.remarks.count, 1);
    assert_string_equal(result.remarks.items[0].name, "NumHoisted");
    assert_int_equal(result.remarks.items[0].count, 7);

    Error error;
    assert_false(
        try_act(arena, compiler, "complain\nerror: No space left on device", &result, &error));
    assert_int_equal(error.kind, ERROR_ENVIRONMENT);
}

TEST(gcc_is_to_blame_for_bailing_out_of_a_source_that_it_can_compile) {
    const Toolchain *compiler = open_stand_in(arena, STAND_IN);
    const char *log = "// a.c:3:6: error: a novel check fails\n"
                      "// a.c:3: confused by earlier errors, bailing out";
    CompileResult result =
        act_out(arena, compiler, arena_printf(arena, "complain-if-optimizing\n%s", log));
    assert_int_equal(result.status, COMPILE_INVALID_IR);
    assert_string_equal(result.cause, "a novel check fails");
    result = act_out(arena, compiler, arena_printf(arena, "complain\n%s", log));
    assert_int_equal(result.status, COMPILE_REJECTED);
}

TEST(an_assembler_error_that_only_optimizing_gives_is_the_compilers) {
    const Toolchain *compiler = open_stand_in(arena, STAND_IN);
    static const struct {
        const char *act, *log;
        CompileStatus status;
    } cases[] = {
        {"complain-if-optimizing", "<unknown>:0: error: symbol '.L1' is already defined",
         COMPILE_GARBAGE},
        {"complain-if-optimizing", "error: symbol '.L1' is already defined", COMPILE_GARBAGE},
        {"complain-if-optimizing", "error: could not find corresponding %pcrel_hi",
         COMPILE_GARBAGE},
        {"complain-if-optimizing", "error: no licence is free", COMPILE_REJECTED},
        {"complain-if-optimizing", "error: unable to open output file 'a.o'", COMPILE_REJECTED},
        {"complain", "error: symbol 'f' is already defined", COMPILE_REJECTED},
        {"complain-if-optimizing", "a.c:3:1: error: call to 'f' declared with 'error' attribute",
         COMPILE_REJECTED},
        {"complain-if-optimizing", "<inline asm>:1:1: error: symbol 'l' is already defined",
         COMPILE_REJECTED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *script =
            arena_printf(arena, "%s\n#if 0\n%s\n#endif", cases[i].act, cases[i].log);
        assert_int_equal(act_out(arena, compiler, script).status, cases[i].status);
    }
}

TEST(a_real_crash_is_recognized) {
    CompileResult result = act_out(arena, open_stand_in(arena, STAND_IN),
                                   "behave\n#pragma clang __debug llvm_fatal_error");
    assert_int_equal(result.status, COMPILE_CRASHED);
    assert_string_equal(result.cause, "#pragma clang __debug llvm_fatal_error");
}

TEST(a_rebuilt_compiler_is_noticed) {
    Scratch scratch;
    Error error;
    require(scratch_create(arena, &scratch, &error), &error);
    const char *path = scratch_path(arena, &scratch, "my clang"),
               *script = read_text(arena, STAND_IN);
    const char *text = arena_printf(arena, "'%s' -O2", path);
    require(file_write(path, script, strlen(script), &error), &error);
    chmod(path, 0700);
    const Toolchain *before = open_stand_in(arena, text);
    const char *hash = external_content_hash(arena, before, &error);
    assert_string_equal(hash, external_content_hash(arena, before, &error));

    require(file_write(path, script, strlen(script) - 1, &error), &error);
    assert_false(try_act(arena, before, "behave", &(CompileResult){0}, &error));
    assert_int_equal(error.kind, ERROR_ENVIRONMENT);
    assert_contains(error.message, "my clang has changed");
    assert_string_not_equal(
        hash, external_content_hash(arena, open_stand_in(arena, before->text), &error));
    scratch_remove(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_misbehaviour_is_contained_and_named),
        cmocka_unit_test(causes_hold_nothing_that_varies),
        cmocka_unit_test(gcc_is_to_blame_for_bailing_out_of_a_source_that_it_can_compile),
        cmocka_unit_test(an_assembler_error_that_only_optimizing_gives_is_the_compilers),
        cmocka_unit_test(a_real_crash_is_recognized),
        cmocka_unit_test(a_rebuilt_compiler_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
