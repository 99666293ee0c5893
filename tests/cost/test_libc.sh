#!/usr/bin/env bash
# `cost` on whole programs that the interpreter cannot vouch for.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# The kernel's loop counts the same on the heap, with libc, as on a global in the executor.
cat >sum.c <<'END'
#include <stdio.h>
#include <stdlib.h>
static const long weights[4] = {3, 5, 7, 11};
long cells[40];
volatile long count = 40;
__attribute__((noinline)) long kernel(const long *cell, long n) {
  volatile long total = 0;
  for (long i = 0; i < n; i++)
    total += cell[i] + weights[i & 3];
  return total;
}
int main(void) { printf("%ld\n", kernel(MEMORY, count)); }
END
sed 's/MEMORY/cells/' sum.c >global.c
sed 's/MEMORY/calloc(count, 8)/' sum.c >heap.c
kernel_loops() { jq -c 'map(.loops[0] | [.trips, .instructions, .stack_stores, .constant_loads])' out; }
expect 0 loopfuzz cost global.c --against builtin --json
in_executor=$(kernel_loops)
same "$(jq -c 'map(.loops[0] | [.trips, .stack_stores, .constant_loads]) | unique' out)" '[[40,40,40]]'
expect 0 loopfuzz cost heap.c --against builtin --json
same "$(kernel_loops)" "$in_executor"

# A finding needs no import, and a -D flag is honoured.
cost() { loopfuzz cost --target riscv64 "$@"; }
{
    echo 'int NAME; __asm__("# This keeps the file out of our IR.");'
    cat "$TESTS/cases/cost/cold-arms.c"
} >arms.c
expect 1 cost arms.c --compiler 'clang -O2 -DNAME=v' --against 'clang -O2 -mllvm -opt-disable=licm'
has out "on riscv64: pessimization"
expect 2 cost arms.c --compiler 'clang -O2' --against builtin
has err "unsupported: "

printf '#include <stdio.h>\n#include <unistd.h>\nint main(void) { printf("%%d", getpid()); }\n' >pid.c
expect 4 cost pid.c --against builtin
has out "differs from the unoptimized one"
printf '#include <unistd.h>\nint main(void) { return fork() < 0; }\n' >fork.c
expect 4 cost fork.c --against builtin
has out "linked with fork"
