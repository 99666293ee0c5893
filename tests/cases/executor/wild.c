// Functions for test_executor.c that behave as wrongly compiled code might.
int printf(const char *format, ...);
void loopfuzz_log(long call, long value);

int counter = 7;

int fine(void) {
    return ++counter;
}

void spin(int how) {
    for (volatile int forever = 1; forever;) {
        if (how == 1)
            loopfuzz_log(0, 0);
        if (how == 2)
            printf("%d", how);
    }
}

long recurse(long depth) {
    volatile char frame[4000];
    frame[0] = 1;
    return recurse(depth + 1) + frame[0];
}

int divide(int a, int b) {
    return a / b;
}

void scribble(volatile char *at, long size) {
    for (long i = 0; i < size; i++)
        at[i] = 0x7f;
}

void write_literal(void) {
    scribble("abc", 1);
}

void print_from(const char *text) {
    printf("%s and %s", "this", text);
}

#ifdef ASSEMBLY
#define BODY(riscv64, x86_64) __asm__(ASSEMBLY(riscv64, x86_64))
#define ON_RISCV64(riscv64, x86_64) riscv64
#define ON_X86_64(riscv64, x86_64) x86_64
#define NAKED __attribute__((naked))
#else // the importer needs only the signatures
#define BODY(riscv64, x86_64)
#define NAKED
#endif

NAKED void jump_to(long place) {
    BODY("jr a0", "jmp *%rdi");
}

NAKED void lose_register(void) {
    BODY("fmv.d.x fs3, zero; ret", "xor %r13d, %r13d; ret");
}

NAKED void unknown_instruction(void) {
    BODY(".word 0x0000007b; ret", ".byte 0x06; ret");
}

NAKED void write_own_code(void) {
    BODY("auipc a0, 0; sb zero, 0(a0); ret", "movb $0, write_own_code(%rip); ret");
}

NAKED void end_process(void) {
    BODY("li a7, 94; ecall", "mov $231, %eax; syscall");
}

NAKED void trap(void) {
    BODY("unimp", "ud2");
}
