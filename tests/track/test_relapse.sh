#!/usr/bin/env bash
# A fixed finding's reproducer fails again, in another way or only now and then.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

cat >clang <<END
#!/usr/bin/env bash
# A fault in preprocessing would change what the file means, for every witness.
[[ " \$* " != *' -E '* ]] || exec clang-22 "\$@"
for argument; do
    [[ \$argument == *input.c ]] && grep -q 12345 "\$argument" || continue
    case \$(cat '$PWD/mode') in
    wrong) [[ " \$* " == *' -O0 '* ]] || sed -i s/12345/12346/ "\$argument" ;;
    crash) kill -SEGV \$\$ ;;
    fatal) echo 'LLVM ERROR: Cannot select: frob' >&2 && exit 1 ;;
    once) echo right >'$PWD/mode' && kill -SEGV \$\$ ;;
    reject) echo 'error: not today' >&2 && exit 1 ;;
    esac
done
exec clang-22 "\$@"
END
chmod +x clang
echo 'int mark(int a) { return a ^ 12345; }' >marked.c
findings() { sqlite3 "$1" "SELECT group_concat(kind || ' ' || status, ', ') FROM findings"; }
regress_when() {
    echo "$1" >mode
    loopfuzz regress 1 --db "$2" --junit junit.xml
}

echo wrong >mode
expect 1 loopfuzz check marked.c --compiler './clang -O1' --target x86_64 --db fixed.db
expect 0 regress_when right fixed.db
same "$(findings fixed.db)" 'miscompile fixed'
for copy in crash once reject; do
    cp fixed.db $copy.db
done

expect 1 regress_when crash crash.db
same "$(findings crash.db)" 'miscompile could-not-run, compiler-crash open'
has junit.xml '<failure type="new-failure"'
expect 1 loopfuzz replay 2 --db crash.db
expect 4 regress_when crash crash.db
has junit.xml '<error type="could-not-run"'
# One crash is not another.
echo fatal >mode
expect 1 loopfuzz regress 2 --db crash.db --junit junit.xml
has junit.xml '<failure type="new-failure"'
has err 'stored as finding 3'

expect 1 regress_when once once.db
same "$(findings once.db)" 'miscompile flaky'
has junit.xml '<failure type="reopened"'

expect 4 regress_when reject reject.db
has junit.xml '<error type="could-not-run"'
