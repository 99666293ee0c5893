// The support functions that gcc and clang call for operations that a target lacks, mostly after
// recognizing a loop as an idiom. clang expands the builtins used here in line.
#include <stdint.h>

#pragma clang diagnostic ignored "-Wmissing-prototypes"

typedef unsigned __int128 Wide;

#define BIT_COUNTERS(mode, Type, suffix)         \
    int __clz##mode##2(Type bits) {              \
        return __builtin_clz##suffix(bits);      \
    }                                            \
    int __ctz##mode##2(Type bits) {              \
        return __builtin_ctz##suffix(bits);      \
    }                                            \
    int __ffs##mode##2(Type bits) {              \
        return __builtin_ffs##suffix(bits);      \
    }                                            \
    int __clrsb##mode##2(Type bits) {            \
        return __builtin_clrsb##suffix(bits);    \
    }                                            \
    int __parity##mode##2(Type bits) {           \
        return __builtin_parity##suffix(bits);   \
    }                                            \
    int __popcount##mode##2(Type bits) {         \
        return __builtin_popcount##suffix(bits); \
    }

BIT_COUNTERS(si, uint32_t, )
BIT_COUNTERS(di, uint64_t, l)

uint32_t __bswapsi2(uint32_t bits) {
    return __builtin_bswap32(bits);
}

uint64_t __bswapdi2(uint64_t bits) {
    return __builtin_bswap64(bits);
}

Wide __multi3(Wide left, Wide right) {
    return left * right;
}

Wide __ashlti3(Wide bits, int count) {
    return bits << count;
}

Wide __lshrti3(Wide bits, int count) {
    return bits >> count;
}

__int128 __ashrti3(__int128 bits, int count) {
    return bits >> count;
}

Wide __udivti3(Wide dividend, Wide divisor) {
    Wide quotient = 0;
    for (int bit = 127; bit >= 0; bit--) {
        if (dividend >> bit >= divisor) {
            dividend -= divisor << bit;
            quotient |= (Wide)1 << bit;
        }
    }
    return quotient;
}

Wide __umodti3(Wide dividend, Wide divisor) {
    return dividend - __udivti3(dividend, divisor) * divisor;
}

static Wide magnitude(__int128 number) {
    return number < 0 ? -(Wide)number : (Wide)number;
}

Wide __divti3(__int128 dividend, __int128 divisor) {
    Wide quotient = __udivti3(magnitude(dividend), magnitude(divisor));
    return (dividend < 0) != (divisor < 0) ? -quotient : quotient;
}

Wide __modti3(__int128 dividend, __int128 divisor) {
    return (Wide)dividend - __divti3(dividend, divisor) * (Wide)divisor;
}
