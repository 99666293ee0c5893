#!/usr/bin/env bash
# Stand-in compilers: one that fails now and then, one that is gone, and an interrupted reduction.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# It crashes on code that has the marker, as the file `mode` says.
cat >clang <<END
#!/usr/bin/env bash
for argument; do
    [[ \$argument == *input.c ]] && grep -q 12345 "\$argument" || continue
    echo >>'$PWD/calls'
    case \$(cat '$PWD/mode') in
    always) kill -SEGV \$\$ ;;
    once) echo never >'$PWD/mode' && kill -SEGV \$\$ ;;
    interrupt)
        [[ \$(grep -c 777 "\$argument") != 0 ]] || kill -INT "\$(cat '$PWD/pid')"
        kill -SEGV \$\$ ;;
    esac
done
exec clang-22 "\$@"
END
chmod +x clang
cat >marked.c <<'END'
int kept, spare;
void mark(int a) { kept = a ^ 12345; spare = a ^ 777; }
END
status() { sqlite3 loopfuzz.db 'SELECT status FROM findings'; }

echo always >mode
expect 1 loopfuzz check marked.c --compiler './clang -O1' --target x86_64 --db loopfuzz.db

# The signal comes with the first candidate that has lost a store.
echo interrupt >mode
# shellcheck disable=SC2016
expect 0 bash -c 'echo $$ >pid && exec "$LOOPFUZZ" reduce 1 --jobs 1'
has err 'interrupted; this is the best so far'
has out 12345
lacks out 777
same "$(sqlite3 loopfuzz.db 'SELECT reduced_instructions < instructions FROM examples')" 1

echo once >mode
expect 0 loopfuzz regress
same "$(status)" flaky

mv clang gone
expect 3 loopfuzz regress
same "$(status)" could-not-run
expect 0 loopfuzz export 1 bundle
has bundle/report.md 'Not seen again'
expect 125 bundle/reproduce.sh

mv gone clang
expect 0 loopfuzz regress
same "$(status)" fixed
