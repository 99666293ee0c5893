#!/usr/bin/env bash
# What a pragma, loop metadata or -fno-math-errno allows is no finding, and hides none.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

check() { loopfuzz check --target x86_64 "$1" --compiler "$2"; }
allowed() {
    expect 4 check "$1" "$2"
    has out "does not show without the $3"
}

# sum DIRECTIVE: a sum that depends on its order.
sum() {
    cat >sum.c <<END
int printf(const char *, ...);
float terms[1000];
volatile int count = 1000;
int main(void) {
    float sum = 0;
    int n = count;
    for (int i = 0; i < n; i++)
        terms[i] = 1.0f / (i + 1);
    $1
    for (int i = 0; i < n; i++)
        sum += terms[i];
#ifdef WRONG
    sum++;
#endif
    printf("%a\n", sum);
}
END
}
sum '#pragma clang loop vectorize(enable)'
allowed sum.c 'clang-22 -O2' directives
clang-22 -O1 -Xclang -disable-llvm-passes -S -emit-llvm sum.c -o sum.ll
allowed sum.ll 'opt-22 -O2' directives
sum '_Pragma("omp simd reduction(+:sum)")'
allowed sum.c 'gcc -O2 -fopenmp-simd' directives

# Wrong unless a pass is switched off, so that blame ends with the first that it tries.
faulty wrong-gcc gcc
sed -i '2s/^/[[ $* == *-fno-tree-* ]] || /' wrong-gcc
expect 1 check sum.c './wrong-gcc -O2 -fopenmp-simd'

cat >dependent.c <<'END'
int cells[200];
volatile int count = 100, distance = 1;
int main(void) {
    int n = count, *to = cells + distance;
#pragma GCC ivdep
    for (int i = 0; i < n; i++)
        to[i] = cells[i] + 1;
    return cells[100];
}
END
allowed dependent.c 'gcc -O3' directives

cat >errno.c <<'END'
#include <errno.h>
#include <math.h>
volatile double negative = -1, root;
int main(void) {
    root = sqrt(negative);
    return errno;
}
END
allowed errno.c 'gcc -O2 -fno-math-errno' 'licence to leave errno unset'

# A write to a const local is undefined, though it works in every build here.
cat >const.c <<'END'
int main(void) {
    const int pair[] = {1, 2};
    *(int *)pair = 0;
#ifdef WRONG
    return 1;
#endif
}
END
expect 4 check const.c './wrong-gcc -O2'
has out 'undefined behaviour'
