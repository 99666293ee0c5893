// Two trips take the counter to -1, and then to LONG_MIN.
#include <limits.h>

__attribute__((noinline)) long f(long limit) {
    long i = LONG_MAX - 1;
    while (i > limit)
        i -= LONG_MAX;
    return i;
}

int main(void) {
    volatile long limit = LONG_MIN;
    return f(limit) != LONG_MIN;
}
