#!/usr/bin/env bash
# `report`, and its page as headless Chromium shows it.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# browse FILE: the document once its scripts have run.
browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update)
    ((EUID != 0)) || flags+=(--no-sandbox)
    HOME=$PWD TMPDIR=$PWD timeout 300 chromium "${flags[@]}" --user-data-dir="$PWD/profile" \
        --dump-dom "file://$PWD/$1" 2>browser.log || fail "chromium: $(cat browser.log)"
}

db="night's work.db"
expect 1 loopfuzz run --seed 3 --count 100 --jobs 1 --target riscv64 --inject hoist-division \
    --no-reduce --db "$db"
for id in $(sqlite3 "$db" 'SELECT id FROM findings WHERE id > 1'); do
    expect 0 loopfuzz triage 1 --merge "$id" --db "$db"
done
sqlite3 -bail "$db" <"$TESTS/report/history.sql"
markup=$(sqlite3 "$db" 'SELECT title FROM findings WHERE id = 101')
expect 0 loopfuzz triage 101 --note "$markup" --db "$db"
sqlite3 "$db" "UPDATE signatures SET url = 'javascript:document.title = 1' WHERE id = 101"

before=$(cksum <"$db")
expect 0 loopfuzz report --db "$db" -o page.html
same "$(cksum <"$db")" "$before"
(($(wc -c <page.html) < 300000)) || fail "two megabytes of compiler output were not cut short"
iconv -f utf-8 -t utf-8 page.html >/dev/null

{ cat page.html && echo "<script>$(cat "$TESTS/report/visit.js")</script>"; } >visit.html
encoded=$(browse visit.html | sed -n 's|^<html lang="en">\([^<]*\)</html>$|\1|p')
printf '%b\n' "${encoded//%/\\x}" | sed 's/^\(throughput: .*\)|[0-9,]*$/\1|tonight/' >seen
diff -u - seen <<EOF || fail "the page shows something else"
news: 1|1|1
pressing first: 101|1|102|103
status new: 1
kind miscompile: 1|102
pass loop-sink: 102
compiler cc <b>-O2</b>: 101|102|103
target x86_64: 101|103
words HANG 103: 103
two filters: 1
note: $markup
output: $markup\\x1b\\xff
command: loopfuzz replay 101 --db 'night'\\''s work.db'
links: 0
most hits: 102|101|103|1
fewest hits: 1|103|101|102
by pass: 1|102|101|103
removed: -   %q = udiv
added: +   %q = udiv
reproducer: small
closed: 0
findings by night: 2 first seen, 0 seen again|1 first seen, 0 seen again|0 first seen, 1 seen again|1 first seen, 0 seen again
throughput: 200|300|250|tonight
cost: 0.5 to 1: 30 programs|1 to 2: 60 programs|2 or more: 1 program
idle: true
remarks: licm.Hoisted|1,234
injected: 0
title: loopfuzz report
EOF

news() { sed -n 's|^<script id="data"[^>]*>\(.*\)</script>$|\1|p' out | jq -c '[.findings[].news]'; }
expect 0 loopfuzz report --db "$db" -o - --since 2000-01-01
same "$(news)" '["reopened","new","new","fixed"]'
expect 0 loopfuzz report --db "$db" -o - --since 9000-01-01
same "$(news)" '["reopened",null,null,null]'

expect 2 loopfuzz report --db "$db" -o - --since yesterday
has err "is not a date"
expect 2 loopfuzz report --db "$db"
expect 2 loopfuzz report --db "$db" -o "./$db"
same "$(cksum <"$db")" "$before"
expect 2 loopfuzz report --db missing.db -o other.html
expect 2 loopfuzz report --db page.html -o other.html
[[ ! -e other.html && ! -e missing.db ]] || fail "a refused report left a file"
expect 3 loopfuzz report --db "$db" -o /dev/full
