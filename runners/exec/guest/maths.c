// The arithmetic of the C library. The host computes the floating-point functions, and errno stays
// as it is.
#include "runners/exec/guest/guest.h"

// As LibraryId, whose header needs the C library's.
enum {
    LIBRARY_NONE,
#define LIBRARY(name, shape) LIBRARY_##name,
#include "ir/case/library.def"
};

// Waking the host is slow, and a run's time limit does not reckon with it.
enum { CALLS_PER_TICK = 128, MOST_EXCUSED_CALLS = 8 * GUEST_MATHS_CALLS };

static double ask_host(GuestMaths call) {
    uint64_t count = ++STATE->maths_calls;
    if (count % CALLS_PER_TICK == 0 && count <= MOST_EXCUSED_CALLS)
        STATE->tick_limit++;
    begin_message();
    REPLY->maths = call;
    wake_host(WAKE_MATHS);
    end_message();
    return REPLY->maths.result;
}

// Each takes the registers of the most arguments that any has. Two must keep the bits of a NaN.
#define LIBRARY(name, shape)
#define MATHS(name, opcode, shape)                                                          \
    double name(double x, double y, double z, int exponent);                                \
    double name(double x, double y, double z, int exponent) {                               \
        return ask_host((GuestMaths){LIBRARY_##name, false, exponent, {x, y, z}, 0});       \
    }                                                                                       \
    float name##f(float x, float y, float z, int exponent);                                 \
    float name##f(float x, float y, float z, int exponent) {                                \
        if (LIBRARY_##name == LIBRARY_fabs || LIBRARY_##name == LIBRARY_copysign)           \
            return __builtin_copysignf(x, LIBRARY_##name == LIBRARY_fabs ? 1 : y);          \
        return (float)ask_host((GuestMaths){LIBRARY_##name, true, exponent, {x, y, z}, 0}); \
    }
#include "ir/case/library.def"

// Compilers join a sine and a cosine into these.
void sincos(double x, double *sine, double *cosine);
void sincosf(float x, float *sine, float *cosine);

void sincos(double x, double *sine, double *cosine) {
    *sine = sin(x, 0, 0, 0);
    *cosine = cos(x, 0, 0, 0);
}

void sincosf(float x, float *sine, float *cosine) {
    *sine = sinf(x, 0, 0, 0);
    *cosine = cosf(x, 0, 0, 0);
}

int abs(int x);
long labs(long x);
int ffs(int x);
int ffsl(long x);
int isdigit(int c);
int isascii(int c);
int toascii(int c);
int fegetround(void);

long labs(long x) {
    return (long)(x < 0 ? -(unsigned long)x : (unsigned long)x);
}

int abs(int x) {
    return (int)labs(x);
}

int ffsl(long x) {
    int position = x != 0;
    for (unsigned long bits = (unsigned long)x; bits && !(bits & 1); bits >>= 1)
        position++;
    return position;
}

int ffs(int x) {
    return ffsl(x);
}

long llabs(long x) __attribute__((alias("labs")));
int ffsll(long x) __attribute__((alias("ffsl")));

int isdigit(int c) {
    return c >= '0' && c <= '9';
}

int isascii(int c) {
    return c >= 0 && c < 128;
}

int toascii(int c) {
    return c & 127;
}

// To nearest: a run that sets another mode needs the interpreter.
int fegetround(void) {
    return 0;
}
