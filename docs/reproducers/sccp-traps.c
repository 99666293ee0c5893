// Only unsigned numbers are added, so -ftrapv has nothing to trap on.
__attribute__((noinline)) static long sum(unsigned count) {
    long total = 0;
    for (; count; count--)
        total = (long)((unsigned long)total + 0x4000000000000001UL);
    return total;
}

volatile unsigned count = 15;

int main(void) {
    return sum(count) != (long)0xc00000000000000fUL;
}
