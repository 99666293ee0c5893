// The half of the calling-convention test that gcc compiles; ours.ll is the other.
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#define MIXED                                                                              \
    int8_t a0, double a1, uint16_t a2, float a3, int32_t a4, double a5, bool a6, float a7, \
        int64_t a8, double a9, float a10, double a11, float a12, double a13, float a14,    \
        double a15, float a16, uint8_t a17, double a18, int16_t a19, float a20, int32_t a21

double our_mixed(MIXED);
double their_mixed(MIXED);
uint16_t our_narrow(int64_t x);
int8_t their_narrow(int64_t x);
void our_printf(int64_t n, double x);
void our_globals(void);
void our_frame(void);
void our_unreachable(void);
void our_pressure(int64_t *integer, double *real);
void note_address(void *address, uint64_t align);

extern int our_count;
extern const void *const our_table[2];
int their_count = 2;

double their_mixed(MIXED) {
    printf("%ld %ld %ld %ld %ld %ld %ld %ld\n", (long)a0, (long)a2, (long)a4, (long)a6, (long)a8,
           (long)a17, (long)a19, (long)a21);
    printf("%g %g %g %g %g %g %g %g %g %g %g %g %g %g\n", a1, a3, a5, a7, a9, a10, a11, a12, a13,
           a14, a15, a16, a18, a20);
    return a1 + a20;
}

int8_t their_narrow(int64_t x) {
    return (int8_t)x;
}

void note_address(void *address, uint64_t align) {
    if ((uintptr_t)address % align || (uintptr_t)__builtin_frame_address(0) % 16)
        puts("misaligned");
}

#define TWELVE(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12)
#define LOAD(n)                 \
    int64_t i##n = integer * n; \
    double r##n = real * n;
#define CHECK(n) kept &= i##n == integer * n && r##n == real * n;

static bool keeps_registers(void) {
    static volatile int64_t integer = 3;
    static volatile double real = 0.5;
    bool kept = true;
    TWELVE(LOAD)
    __asm__ volatile("" : "+r"(i1), "+r"(i2), "+r"(i3), "+r"(i4), "+r"(i5), "+r"(i6));
    __asm__ volatile("" : "+r"(i7), "+r"(i8), "+r"(i9), "+r"(i10), "+r"(i11), "+r"(i12));
    our_pressure(&(int64_t){-1}, &(double){-1});
    TWELVE(CHECK)
    return kept;
}

static void on_trap(int number) {
    _exit(number != SIGILL);
}

int main(void) {
    printf("%g\n",
           our_mixed(100, 1.5, 1, 3.5F, 2000000000, 5.5, false, 7.5F, -5000000001, 9.5, 10.5F, 11.5,
                     12.5F, 13.5, 14.5F, 15.5, 16.5F, 5, 18.5, 30000, 20.5F, 7));
    printf("%ld\n", (long)our_narrow(0x1234fe));
    our_printf(0x1ffffffff, 1.5);
    our_globals();
    printf("%d %d %s %d\n", our_count, their_count, (const char *)our_table[0],
           our_table[1] == &their_count);
    our_frame();
    puts(keeps_registers() ? "kept" : "clobbered");
    fflush(stdout);
    signal(SIGILL, on_trap);
    our_unreachable();
    return 1;
}
