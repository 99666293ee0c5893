#!/usr/bin/env bash
# Whole programs: what lies outside our IR is judged, and undefined behaviour is never reported.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

check() { loopfuzz check --target x86_64 --json "$@"; }

# Function pointers and long double keep the interpreter out.
program() {
    cat <<END
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
volatile int large = 0x7fffffff;
int main(void) {
    int cells[] = {3, 1, 2};
    qsort(cells, 3, sizeof *cells, order);
    printf("%d %.3Lf\n", cells[0], sqrtl(cells[1]));
    $1
}
END
}

program '' >plain.c
expect 0 check plain.c --compiler 'clang-22 -O2'
same "$(jq -c '[.output, .witnesses]' out)" '["1 1.414\n",["baseline","optimized"]]'
expect 2 check plain.c
has err unsupported

# The optimizer folds the comparison, so the builds differ; but the overflow is the program's fault.
program 'int x = large; return x + 1 > x;' >overflow.c
expect 4 check overflow.c --compiler 'clang-22 -O2'
has out 'undefined behaviour'

program 'printf("%p\n", (void *)cells);' >address.c
expect 4 check address.c --compiler 'clang-22 -O2'
has out indeterminate

# A stand-in for a miscompile: a defined program that knows how it was built.
cat >differs.c <<'END'
#include <stdlib.h>
int main(void) {
#ifdef __OPTIMIZE__
    return atoi("3");
#endif
}
END
expect 1 check differs.c --compiler 'gcc -O2'
same "$(jq -r .verdict out)" miscompile
has out 'exit status 3 instead of exit status 0'
has out sanitizers

# The built-in compiler's builds get the real library too, unless something else is only declared.
cat >heap.c <<'END'
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int *cell = calloc(1, sizeof *cell), zero = atoi("0");
    for (int i = 0; i < 9; i++)
        *cell += zero ? 9 / zero : i;
    fprintf(stdout, "%g\n", sqrt(*cell));
    free(cell);
}
END
expect 0 loopfuzz check heap.c --json
same "$(jq -r .output out)" 6
expect 1 check heap.c --inject hoist-division
same "$(jq -r .pass out)" licm
echo 'int elsewhere(int); int main(void) { return elsewhere(1) & 1; }' >modelled.c
expect 0 check modelled.c
has out interpreter

# Inside our IR, the interpreter sees undefined behaviour before any compiler runs.
echo 'int a[2]; int main(void) { int s = 0; for (int i = 0; i < 3; i++) s += a[i]; return s; }' >past.c
expect 4 check past.c --compiler 'gcc -O2'
expect 4 check past.c

for file in "$TESTS"/cases/cost/{global-matrix.c,long-walk.ll}; do
    expect 0 check "$file"
done
