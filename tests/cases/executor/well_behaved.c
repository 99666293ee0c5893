// Functions for test_executor.c that show how they were called.
int printf(const char *format, ...);
int puts(const char *text);
int putchar(int c);
void exit(int status);
void abort(void);
void loopfuzz_log(long call, long value);

int counter = 7;
long zeroed[3];
const int table[2] = {11, 22};
static int hidden = 100;
static int *volatile through = &hidden;

int bump(int by) {
    zeroed[1] += by;
    return (counter += by) + (*through += by);
}

long narrow(signed char a, unsigned char b, short c, unsigned short d, int e, unsigned f, _Bool g) {
    return a + 2L * b + 3L * c + 4L * d + 5L * e + 6L * f + 7L * g;
}

// More of each kind than there are registers for.
double many(long a, double b, float c, double d, double e, double f, double g, double h, float i,
            float j, double k, int l, long m, long n, long o, long p, short q, double r, int s) {
    printf("%ld %g %g %g %g %g %g %g %g %g ", a, b, c, d, e, f, g, h, i, j);
    printf("%g %d %ld %ld %ld %ld %d %g %d", k, l, m, n, o, p, q, r, s);
    return r / 4;
}

float halve(float x) {
    return x / 2;
}

char peek(const char *p, long at) {
    return p[at];
}

void poke(char *p, long at) {
    p[at] = 'x';
}

char *follow(char **p) {
    p[1][0]++;
    return p[1] + 1;
}

int talk(const char *unterminated, int ending) {
    loopfuzz_log(1, -2);
    puts("one");
    putchar('2');
    int length = printf("[%.3s|%*d|%.*s|%5.1f|%%]", unterminated, 4, 42, 1, unterminated, 2.25);
    loopfuzz_log(3, length);
    counter = 8;
    if (ending == 1)
        exit(-3);
    if (ending == 2)
        abort();
    return length;
}

void chatter(long events, long letters) {
    for (long i = 0; i < events; i++)
        loopfuzz_log(i, i * i);
    for (long i = 0; i < letters; i++)
        putchar('a' + i % 26);
}

// On both targets a 128-bit number travels as two words, and the low one comes back.
long __udivti3(long, long, long, long), __umodti3(long, long, long, long);
long __divti3(long, long, long, long), __modti3(long, long, long, long);
long __lshrti3(long, long, int), __bswapdi2(long);
int __clzdi2(long), __ctzdi2(long), __clrsbdi2(long), __paritydi2(long);

void call_helpers(long x) {
    printf("%ld %ld ", __udivti3(x, 1, 1L << 62, 0), __umodti3(x, 1, 1L << 62, 0));
    printf("%ld %ld ", __divti3(-x, -1, 7, 0), __modti3(-x, -1, 7, 0));
    printf("%ld %lx ", __lshrti3(x, 1, 60), __bswapdi2(x));
    printf("%d %d %d %d", __clzdi2(x), __ctzdi2(x), __clrsbdi2(-x), __paritydi2(x));
}

void shift(char *p, long to, long from, long size) {
    __builtin_memmove(p + to, p + from, size);
}
