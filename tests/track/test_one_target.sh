#!/usr/bin/env bash
# A campaign on both targets reduces a gcc bug that only one of them has. Each target has a gcc of
# its own, and the reducer opens only the one that fails.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

mkdir bin
cat >bin/gcc <<END
#!/usr/bin/env bash
for word; do
    if [[ \$word == *.c && " \$* " == *" -O2 "* ]] && grep -q _kernel "\$word"; then
        echo 'input.c:1:1: internal compiler error: in stand_in, at expr.cc:1' >&2
        exit 1
    fi
done
exec $(command -v gcc) "\$@"
END
chmod +x bin/gcc

PATH=$PWD/bin:$PATH expect 1 loopfuzz run --compiler 'gcc -O2' --seed 1 --count 1 --jobs 1 --db run.db
has err 'finding 1 is reduced to'
same "$(sqlite3 run.db 'SELECT targets, instructions < 5 FROM findings')" 'x86_64|1'
lacks err 'out of time'
