#!/usr/bin/env bash
# Whole programs: what lies outside our IR is judged, and undefined behaviour is never reported.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

check() { loopfuzz check --target x86_64 --json "$@"; }

# qsort and long double keep the interpreter out.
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

# Complex division calls libgcc, which every program is linked with.
echo 'volatile double _Complex z = 2; int main(void) { return z / z != 1; }' >complex.c
expect 0 check complex.c --compiler 'gcc -O2'
same "$(jq -c .witnesses out)" '["baseline","optimized"]'

# The optimizer folds the comparison, so the builds differ; but the overflow is the program's fault.
program 'int x = large; return x + 1 > x;' >overflow.c
expect 4 check overflow.c --compiler 'clang-22 -O2'
has out 'undefined behaviour'

program 'printf("%p\n", (void *)cells);' >address.c
expect 4 check address.c --compiler 'clang-22 -O2'
has out indeterminate

faulty wrong-gcc gcc
faulty wrong-clang clang-22
cat >differs.c <<'END'
#include <stdlib.h>
int main(void) {
#ifdef WRONG
    return atoi("3");
#endif
}
END
expect 1 check differs.c --compiler './wrong-gcc -O2'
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

# Differences that the program allows, and that no sanitizer sees.
allowed() {
    local file=$1 compiler=$2 hint=$3
    cat >"$file"
    expect 4 check "$file" --compiler "$compiler"
    [[ $(jq -r .reason out) != null ]] || fail "no reason for $file"
    has out "$hint"
}
allowed restrict.c 'gcc -O2' 'without restrict' <<'END'
#include <stdlib.h>
__attribute__((noinline)) int f(int *restrict a, int *restrict b) { *a = 1; *b = 2; return *a; }
int main(void) { int *p = malloc(atoi("4")); return f(p, p); }
END
# Without atoi the interpreter can run it, and knows.
sed 's/atoi("4")/4/' restrict.c | allowed known.c 'gcc -O2' 'memory behind a noalias parameter'
allowed member.c 'gcc -O2' 'without restrict' <<'END'
struct Two { int *restrict a, *restrict b; };
__attribute__((noipa)) int f(struct Two *restrict t) { *t->a = 1; *t->b = 2; return *t->a; }
int main(void) { int x; return f(&(struct Two){&x, &x}); }
END
allowed const.c builtin 'without the attributes' <<'END'
int n, atoi(const char *);
__attribute__((const, noinline)) int f(int x) { return x + n++; }
int main(void) { int s = atoi("0"); for (int i = 0; i < 5; i++) s += f(1); return s; }
END
allowed jump.c 'gcc -O2' setjmp <<'END'
#include <setjmp.h>
jmp_buf back;
int main(void) { int n = 0; if (setjmp(back)) return n; n = 5; longjmp(back, 1); }
END
allowed fused.ll 'opt-22 -O2' fmuladd <<'END'
@zero = constant [2 x i8] c"0\00"
declare i32 @atoi(ptr)
define i32 @main() {
  call i32 @atoi(ptr @zero)
  %sum = call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)
  %exact = fcmp oeq double %sum, 0.0
  %status = zext i1 %exact to i32
  ret i32 %status
}
END

# The same faults in IR that the interpreter cannot run, for either target.
as_ir() {
    program "$2" | clang-22 -target "$1-linux-gnu" -O1 -Xclang -disable-llvm-passes -w -S -emit-llvm \
        -x c - -o -
}
as_ir x86_64 'int x = large; return x + 1 > x;' | allowed overflow.ll 'clang-22 -O2' 'such as nsw'
as_ir x86_64 'int *p = cells; volatile long a = (long)p; *p = 1; *(float *)a = 0; return *p;' |
    allowed punned.ll 'clang-22 -O2' '!tbaa'
as_ir x86_64 'int x; if (!large) x = 77; return x == 77;' |
    allowed unset.ll 'clang-22 -O2' use-of-uninitialized-value
cat >beyond.c <<'END'
static int a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8};
static int read(int i) { return a[i] + b[0]; }
int (*volatile reader)(int) = read;
int atoi(const char *);
int main(void) { return reader(atoi("4")); }
END
clang-22 -target riscv64-linux-gnu -Xclang -disable-O0-optnone -c -emit-llvm beyond.c
expect 4 loopfuzz check beyond.bc --compiler 'clang-22 -O2'
has out global-buffer-overflow

# A real bug in such a file is still reported.
{
    cat "$TESTS/cases/known/loopsink-writeonly-call.ll"
    echo 'define x86_fp80 @same(x86_fp80 %x) { ret x86_fp80 %x }'
    echo '@used = global ptr @same'
} >partly.ll
expect 1 check partly.ll --compiler 'opt-22 -passes=loop-sink'
has out interpreter
sed 's/^define .*@main(.*/&\n  store volatile ptr @same, ptr @used/' partly.ll >outside.ll
expect 1 check outside.ll --compiler 'opt-22 -passes=loop-sink'
has err 'interpreter is left out'

# Neither a NaN's sign, the file's name nor the status of a void main is compared.
cat >junk.c <<'END'
#include <stdio.h>
#include <stdlib.h>
void main(void) { double zero = 0; printf("%6f|%s\n", zero / zero, __FILE__); free(malloc(4)); }
END
expect 0 check junk.c --compiler 'clang-22 -O2'
echo 'int puts(const char *); int main(void) { puts(__FILE__); }' >name.c
expect 0 check name.c --compiler 'gcc -O2'
has out interpreter
expect 0 check modelled.c --compiler 'gcc -O2'

# C that only the tested command can compile is judged; what nobody can compile is bad input.
echo 'int main(void) { return STATUS; }' >macro.c
expect 0 check macro.c --compiler 'gcc -O2 -DSTATUS=3'
expect 2 check macro.c --compiler 'gcc -O2'
has err STATUS

# A front end's IR is tried on its own target only.
clang-22 -target riscv64-linux-gnu -S -emit-llvm name.c
expect 0 loopfuzz check name.ll --json --compiler 'llc-22 -O2'
same "$(jq -c .targets out)" '["riscv64"]'
expect 2 check name.ll --compiler 'llc-22 -O2'

# A stored program needs neither its headers nor its bitcode file. An unrelated promise hides nothing.
mkdir -p source/more
printf '#pragma once\n#include "more/b.h"\nstatic int twice = 2;' >source/a.h
printf '#ifndef B\n#define B 3\n#include "../a.h"\n#endif\n' >source/more/b.h
cat >source/main.c <<'END'
#include "a.h"
#include "a.h" /* A header in a comment stays out:
#include "main.c" */
_Static_assert(__LINE__ == 4, "");
int atoi(const char *restrict);
int main(void) {
#ifdef WRONG
    return atoi("1") * twice * B;
#endif
}
END
expect 1 check source/main.c --compiler './wrong-clang -O1' --db stored.db
llvm-as-22 "$TESTS/cases/known/loopsink-writeonly-call.ll" -o source/sink.bc
expect 1 check source/sink.bc --compiler 'opt-22 -passes=loop-sink' --db stored.db
rm -r source
expect 1 loopfuzz replay 1 --db stored.db
expect 1 loopfuzz replay 2 --db stored.db
