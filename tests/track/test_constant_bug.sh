#!/usr/bin/env bash
# A bug that most programs hit neither hides another, nor passes for a test of the compiler.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# It crashes on every program. With the file `second`, the same words come from another bug, which
# switching off the pass that they name does not cure.
cat >cc <<'END'
#!/bin/bash
input=${*: -3:1}
[[ " $* " != *" -O0 "* && $input == *.c ]] && grep -q kernel "$input" || exec gcc-12 "$@"
echo "$*" >>"${0%/*}/calls"
[[ " $* " != *" -fno-tree-sink "* || -e ${0%/*}/second ]] || exec gcc-12 "$@"
echo 'during GIMPLE pass: sink' >&2
echo 'x.c:1:1: internal compiler error: in sink_code, at tree-ssa-sink.cc:1' >&2
exit 1
END
chmod +x cc
night() {
    : >calls
    expect "$1" loopfuzz run --compiler "$PWD/cc -O2" --seed 1 --count 12 --target x86_64 --jobs 1 \
        --no-reduce
}

night 1
same "$(sqlite3 loopfuzz.db 'SELECT pass, hits FROM findings')" 'sink|12'
cured=$(grep -c -- -fno-tree-sink calls)
((cured > 0)) || fail 'every hit was examined in full'

night 4
has out 'on 12 of 12 programs'

# Failures that the known bug's cure does not cure are all examined, however alike they look.
touch second
night 4
(($(grep -c -- -fno-tree-sink calls) > cured)) || fail 'failures were counted unexamined'
