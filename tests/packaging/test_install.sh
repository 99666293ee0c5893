#!/usr/bin/env bash
# The installed files work from another folder, after a move, for a user who is not root.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

umask 022
expect 0 cmake --install "$(dirname "$LOOPFUZZ")" --prefix "$PWD/first"
mv first 'moved prefix'
prefix="$PWD/moved prefix"

zcat "$prefix/share/man/man1/loopfuzz.1.gz" >page.1
expect 0 groff -man -ww -Tascii -P-cbou page.1
same "$(cat err)" ""
mv out manual
for command in $(loopfuzz --help | sed -n '/^Exit/q; s/^  \([a-z]\+\) .*/\1/p'); do
    has manual "loopfuzz $command"
    for option in $(loopfuzz "$command" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p'); do
        has manual "$option"
    done
done
has manual "--inject"
[[ -x $prefix/share/doc/loopfuzz/contrib/slurm/submit ]] || fail "the Slurm recipe is missing"

chmod 755 .
mkdir -m 777 work
cd work
user=()
((EUID != 0)) || user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
installed() { "${user[@]}" env -i PATH="$prefix/bin:/usr/bin:/bin" TMPDIR="$PWD" loopfuzz "$@"; }

expect 0 installed --version
same "$(cat out)" "$(loopfuzz --version)"
expect 0 installed run --count 20 --seed 1 --jobs 1 --json
same "$(jq '.programs + .discarded' out)" 20
[[ $(stat -c %u loopfuzz.db) != 0 ]] || fail "the campaign ran as root"
expect 0 installed fuzz --count 5 --seed 1 --jobs 1 --json
same "$(jq '.programs + .discarded' out)" 5
cp "$TESTS/cases/cost/long-walk.ll" .
installed cost long-walk.ll --json >out || (($? == 1))
same "$(jq -c 'map(.instructions > 0)' out)" '[true,true]'
expect 0 installed report -o report.html
has report.html "function barChart"
