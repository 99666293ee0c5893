#!/usr/bin/env bash
# A failure of the code generator as a whole gets a lit test of llc.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

llvm=$(dirname "$(readlink -f "$(command -v opt-22)")")
mkdir good
cat >good/llc <<'END'
#!/bin/bash
exec llc-22 "${@/#-global-isel/-fast-isel}"
END
chmod +x good/llc

# lit FILE FOLDER: the test's RUN line, with the folder's tools first.
lit() {
    local line
    line=$(sed -n 's/^; RUN: //p' "$1")
    PATH=$2:$llvm:$PATH bash -o pipefail -c "${line//%s/$1}" || return 1
}

expect 1 loopfuzz check "$TESTS/../docs/reproducers/gisel-wide-store.ll" --target x86_64 \
    --compiler 'llc-22 -O0 -global-isel' --db loopfuzz.db
expect 0 loopfuzz export 1 faulty
has faulty/test.ll '| not FileCheck'
expect 0 loopfuzz export 1 fixed --compiler good/llc
has fixed/test.ll '| FileCheck'
for test in faulty/test.ll fixed/test.ll; do
    expect 1 lit $test "$llvm"
    expect 0 lit $test "$PWD/good"
done

# Instruction selection cannot run alone. Here it gets what clang's optimizer has made.
expect 1 loopfuzz check "$TESTS/../docs/reproducers/isel-division-before-call.c" --target x86_64 \
    --compiler 'clang-22 -O2' --db isel.db
expect 0 loopfuzz export 1 isel --db isel.db
expect 1 lit isel/test.ll "$llvm"
has isel/test.ll div

# An error about the back end's own code is no rejection of the program, and its script needs no loopfuzz.
expect 1 loopfuzz check "$TESTS/../docs/reproducers/pipeliner-repeats-label.ll" --target riscv64 --db label.db \
    --compiler 'llc-22 -mcpu=sifive-u74 -relocation-model=pic -riscv-enable-pipeliner'
has out 'is already defined'
expect 0 loopfuzz export 1 label --db label.db
lacks label/reproduce.sh 'loopfuzz replay'
expect 1 sh label/reproduce.sh
