#!/usr/bin/env bash
# Running out of registers is the compiler's bug, unless assembly or a flag takes them away.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

check() { loopfuzz check --target x86_64 --json "$@"; }

cat >cramped <<'END'
#!/bin/bash
for word; do
    [[ $word == */input.* && " $* " != *" -"@(O0|E|emit-llvm)" "* ]] && grep -q crowd "$word" &&
        echo 'error: ran out of registers during register allocation' >&2 && exit 1
done
exec clang-22 "$@"
END
chmod +x cramped
echo 'int crowd; int main(void) { return crowd; }' >plain.c
expect 1 check plain.c --compiler './cramped -O1'
same "$(jq -r .verdict out)" compiler-crash
has out 'ran out of registers'
expect 4 check plain.c --compiler './cramped -O1 -mllvm -stress-regalloc=12'
has out 'runs out of registers'

mkdir include
echo '#define BARRIER __asm__ volatile("")' >include/barrier.h
printf '#include <barrier.h>\nint crowd; int main(void) { BARRIER; }\n' >hidden.c
expect 4 check hidden.c --compiler './cramped -O1 -Iinclude'
has out 'runs out of registers'
