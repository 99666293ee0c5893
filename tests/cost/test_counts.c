// Short pieces of assembly, whose counts and missed hoists are known.
#include "ir/case/case_file.h"
#include "oracle/cost/measure.h"
#include "runners/exec/bare/executor.h"
#include "runners/platform/platform.h"
#include "runners/process/process.h"
#include "tests/common/test.h"

#include <string.h>

enum { TRIPS = 20 };

// Runs `f(TRIPS)` twice, where the body is followed by a function `g` and a constant `c`.
static const Cost *cost_of(Arena *arena, Arch arch, const char *body) {
    const char *text = arena_printf(arena,
                                    ".globl f\nf: %s\n.size f, .-f\ng: ret\n.size g, .-g\n"
                                    ".section .rodata\n.balign 16\nc: .quad 1, 2\n",
                                    body);
    const char *argv[] = {"llvm-mc",
                          "-filetype=obj",
                          "-triple",
                          platform_of(arch)->triple,
                          arch == ARCH_riscv64 ? "-mattr=+d" : NULL,
                          NULL};
    ProcessResult object;
    Error error = {0};
    assert_true(process_run(arena,
                            &(Command){.argv = argv, .input = text, .input_size = strlen(text)},
                            &object, &error));
    assert_string_equal(strbuf_text(&object.err), "");

    static const char declared[] = "define void @f(i64 %n) {\n  ret void\n}\n";
    Input input = {.function = "f"};
    VEC_PUSH(arena, &input.arguments, (InputValue){.bits = TRIPS});
    Job job = {
        .module = case_parse(arena, "f", declared, strlen(declared), &error)->module,
        .unit = unit_from_elf(arena, platform_of(arch), object.out.data, object.out.length, &error),
        .inputs = (Input[]){input, input},
        .input_count = 2,
        .cpu_milliseconds = 5000};
    Executor *executor = executor_start(platform_of(arch), true, &error);
    if (!executor || !executor_run(executor, arena, &job, 1, &error))
        fail_msg("%s", error.message);
    executor_stop(executor);
    assert_null(job.problem);
    assert_int_equal(job.observations[1]->ending, ENDED_RETURN);

    const InstructionSet *set = platform_of(arch)->instructions;
    Disassembler *disassembler =
        disassembler_open(platform_of(arch)->triple, set->features, set->intel_syntax);
    const Cost *costs = measure_runs(arena, disassembler, set, job.counts, 2, true);
    disassembler_close(disassembler);
    assert_memory_equal(&costs[0].counts, &costs[1].counts, sizeof(Counts));
    return costs;
}

static void assert_counts(Counts counts, Counts wanted) {
    assert_int_equal(counts.instructions, wanted.instructions);
    assert_int_equal(counts.stack_loads, wanted.stack_loads);
    assert_int_equal(counts.stack_stores, wanted.stack_stores);
    assert_int_equal(counts.constant_loads, wanted.constant_loads);
}

TEST(counts_a_nest_on_riscv64) {
    const Cost *cost = cost_of(arena, ARCH_riscv64,
                               "addi sp, sp, -16; lui a2, %hi(c);"
                               "1: sd a0, 0(sp); li a1, 3;"
                               "2: ld a3, %lo(c)(a2); ld a3, 0(sp); addi a1, a1, -1; bnez a1, 2b;"
                               "addi a0, a0, -1; bnez a0, 1b; addi sp, sp, 16; ret");
    assert_counts(cost->counts, (Counts){324, 60, 20, 60});
    assert_int_equal(cost->loops.count, 2);
    const LoopCost *outer = &cost->loops.items[0], *inner = &cost->loops.items[1];
    assert_counts(outer->counts, (Counts){320, 60, 20, 60});
    assert_counts(inner->counts, (Counts){240, 60, 0, 60});
    assert_int_equal(outer->entries, 1);
    assert_int_equal(inner->entries, TRIPS);
    assert_int_equal(inner->trips, 60);
    assert_int_equal(inner->depth, 2);
}

// The red zone is stack, and a 16-byte access counts once.
TEST(counts_the_red_zone_on_x86_64) {
    const Cost *cost = cost_of(arena, ARCH_x86_64,
                               "1: movaps c(%rip), %xmm1; movups %xmm1, -32(%rsp);"
                               "addq $1, -32(%rsp); dec %rdi; jnz 1b; ret");
    assert_counts(cost->counts, (Counts){101, 21, 40, 20});
    assert_int_equal(cost->functions.items[0].calls, 1);
}

TEST(leaves_the_runtime_out) {
    const Cost *cost = cost_of(arena, ARCH_x86_64,
                               "push %rbx; mov %rdi, %rbx;"
                               "1: call g; call loopfuzz_log; dec %rbx; jnz 1b; pop %rbx; ret");
    assert_counts(cost->counts, (Counts){104, 22, 41, 0});
    assert_int_equal(cost->outside_calls, TRIPS);
    assert_int_equal(cost->loops.items[0].entries, 1);
}

#define RISCV64_LOOP(body) "lui a2, %hi(c); 1: " body "; addi a0, a0, -1; bnez a0, 1b; ret"
#define X86_64_LOOP(body) "1: " body "; dec %rdi; jnz 1b; ret"
#define USE_FA4 "fadd.d fa5, fa5, fa4"

TEST(reports_only_constants_that_could_move) {
    static const struct {
        Arch arch;
        bool missed;
        const char *body;
    } rows[] = {
        {ARCH_riscv64, true, RISCV64_LOOP("fld fa4, %lo(c)(a2);" USE_FA4)},
        {ARCH_riscv64, true, RISCV64_LOOP("lui a3, 5; addi a3, a3, 7; xor a4, a4, a3")},
        {ARCH_x86_64, true, X86_64_LOOP("movabs $1 << 40, %rcx; xor %rcx, %rsi")},
        {ARCH_x86_64, true, X86_64_LOOP("movsd c(%rip), %xmm2; addsd %xmm2, %xmm1")},
        {ARCH_riscv64, true, RISCV64_LOOP("fmv.d.x fa4, a2;" USE_FA4)},
        // No dearer than a copy.
        {ARCH_riscv64, false, RISCV64_LOOP("fmv.d.x fa4, zero;" USE_FA4)},
        {ARCH_riscv64, false, RISCV64_LOOP("li a3, 7; xor a4, a4, a3")},
        {ARCH_x86_64, false, X86_64_LOOP("addsd c(%rip), %xmm1")},
        // On a quarter of the trips.
        {ARCH_riscv64, false,
         RISCV64_LOOP("andi a3, a0, 3; bnez a3, 2f; fld fa4, %lo(c)(a2);" USE_FA4 "; 2: nop")},
        // An element of a table.
        {ARCH_riscv64, false,
         RISCV64_LOOP("andi a3, a0, 8; add a3, a3, a2; fld fa4, %lo(c)(a3);" USE_FA4)},
        // A copy would take its place: it meets another value, or is overwritten by its user.
        {ARCH_riscv64, false, RISCV64_LOOP("beqz a0, 2f; fld fa4, %lo(c)(a2); 2:" USE_FA4)},
        {ARCH_x86_64, false, X86_64_LOOP("movsd c(%rip), %xmm2; subsd %xmm1, %xmm2")},
        {ARCH_x86_64, false, X86_64_LOOP("movabs $1 << 40, %rax; mul %rsi")},
        // A call that never runs would clobber every register of the class.
        {ARCH_x86_64, false,
         X86_64_LOOP(
             "movsd c(%rip), %xmm9; addsd %xmm9, %xmm1; test %rdi, %rdi; jnz 2f; call g; 2: nop")},
        // Code that never runs uses the other registers.
        {ARCH_x86_64, false,
         X86_64_LOOP(
             "movsd c(%rip), %xmm2; addsd %xmm2, %xmm1; test %rdi, %rdi; jnz 2f\n"
             ".irp n, 3,4,5,6,7,8,9,10,11,12,13,14\n addsd %xmm\\n, %xmm1\n .endr\n 2: nop")},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if ((cost_of(arena, rows[i].arch, rows[i].body)->missed != NULL) != rows[i].missed)
            fail_msg("%s: %s", rows[i].missed ? "not reported" : "reported", rows[i].body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_a_nest_on_riscv64),
        cmocka_unit_test(counts_the_red_zone_on_x86_64),
        cmocka_unit_test(leaves_the_runtime_out),
        cmocka_unit_test(reports_only_constants_that_could_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
