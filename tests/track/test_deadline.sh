#!/usr/bin/env bash
# `reduce` ends on request, even while it waits for a compiler that never does.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# It crashes on code that has the marker. As the file `mode` says, it sleeps for ever instead.
cat >clang <<END
#!/usr/bin/env bash
for argument; do
    [[ \$argument == *input.c ]] && grep -q 12345 "\$argument" || continue
    case \$(cat '$PWD/mode') in
    asleep) exec sleep 1000 ;;
    later) grep -q 777 "\$argument" || echo interrupt >'$PWD/mode' ;;
    interrupt) kill -INT "\$(cat '$PWD/pid')" && exec sleep 1000 ;;
    esac
    kill -SEGV \$\$
done
exec clang-22 "\$@"
END
chmod +x clang
cat >marked.c <<'END'
int kept, spare;
void mark(int a) { kept = a ^ 12345; spare = a ^ 777; }
END
compiler=(--compiler './clang -O1' --target x86_64)
# The limit only ends a test that has failed.
limited() { timeout --signal KILL 40 "$@"; }

echo crash >mode
expect 1 loopfuzz check marked.c "${compiler[@]}" --db loopfuzz.db

echo asleep >mode
expect 4 limited "$LOOPFUZZ" reduce marked.c "${compiler[@]}" --time 2s -o small.ll
has err 'confirming the failure'
has err 'out of time'
[[ ! -e small.ll ]] || fail "a file was written without a verdict"

# What has been gained by then is not lost.
echo later >mode
# shellcheck disable=SC2016
expect 0 limited bash -c 'echo $$ >pid && exec "$LOOPFUZZ" reduce 1 --jobs 1'
has err 'interrupted; this is the best so far'
has err "it fails with $PWD/./clang -O1"
has out 12345
lacks out 777

# A campaign says so too, when time ends a reduction. This gcc stalls on its first small files.
mkdir bin
cat >bin/gcc <<END
#!/usr/bin/env bash
for word; do
    [[ \$word == *.c && " \$* " == *" -O2 "* ]] && grep -q _kernel "\$word" || continue
    if ((\$(wc -c <"\$word") < 1000 && \$(wc -l <'$PWD/stalls') < 3)); then
        echo >>'$PWD/stalls' && sleep 3
    fi
    echo 'input.c:1:1: internal compiler error: in stand_in, at expr.cc:1' >&2
    exit 1
done
exec $(command -v gcc) "\$@"
END
chmod +x bin/gcc
touch stalls
expect 1 loopfuzz run --compiler 'bin/gcc -O2' --target x86_64 --seed 1 --count 1 --jobs 1 --time 5s --db late.db
has err 'out of time, so this is the best so far'
