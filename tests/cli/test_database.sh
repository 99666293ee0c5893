#!/usr/bin/env bash
# A finding's way through the database: run, list, show, sql, triage.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

db='résultats du soir.db'
on_db() { loopfuzz "$@" --db "$db"; }
campaign=(run --count 24 --seed 1 --jobs 1 --profile guards --inject hoist-division
    --compiler 'builtin --disable=lnicm' --compiler 'builtin --pic' --label builtin --label built-pic)

expect 1 on_db "${campaign[@]}" --revision r1 --json
has err "finding 1 (new): miscompile in licm"
found=$(jq .findings out)
((found >= 2)) || fail "two compilers gave $found findings"
same "$(jq .new_findings out)" "$found"
hits=$(on_db list --json | jq 'map(.hits) | add')
expect 0 on_db "${campaign[@]}" --json
has err "finding 1 (known)"
same "$(jq -c '[.findings, .new_findings]' out)" "[$found,0]"

expect 0 on_db list --json
same "$(jq 'map(.hits) | add' out)" $((2 * hits))
same "$(jq -c '.[0] | [.id, .kind, .status, .compiler, .pass, (.targets | type), .instructions > 0]' out)" \
    '[1,"miscompile","open","builtin","licm","array",true]'
count() { on_db list --json "$@" | jq length; }
same "$(count --status open --kind miscompile --compiler built --campaign 2 --since 2001-01-01)" "$found"
same "$(count --until "$(date -u +%F)")" "$found"
same "$(count --pass licm)" "$(jq 'map(select(.pass == "licm")) | length' out)"
for filter in --status=fixed --kind=compiler-hang --compiler=% --pass=remat --campaign=3 \
    --since=2999-01-01 --until=2001-01-01; do
    same "$(count $filter)" 0
done
expect 2 on_db list --since yesterday
expect 2 on_db list --kind typo

expect 0 on_db show 1
for part in "expected:" "actual:" "qemu-riscv64" "revision r1" "define "; do
    has out "$part"
done
expect 2 on_db show 999
expect 2 on_db show one
on_db show 1 --source >stored.ll
on_db show 1 --json >shown.json
expect 1 loopfuzz check stored.ll --compiler "$(jq -r .example.command shown.json)"
expect 0 loopfuzz check stored.ll
read -ra origin < <(jq -r .example.origin shown.json)
loopfuzz "${origin[@]}" >generated.ll
expect 1 loopfuzz check generated.ll --compiler "$(jq -r .example.command shown.json)"

note=$'=1+1, "quoted"\'); DROP TABLE hits; --\n\e[2J\xff é'
expect 0 on_db triage 1 --url https://example.org/1 --note "$note"
same "$(on_db list --json --status reported | jq -r '.[0].note')" "${note/$'\xff'/\\xff}"
expect 0 on_db list --csv
has out "\"'=1+1, \"\"quoted\"\""
for command in 'show 1' 'list --csv'; do
    read -ra words <<<"$command"
    expect 0 on_db "${words[@]}"
    has out '\x1b[2J\xff é'
done
expect 2 on_db triage 1
expect 2 on_db triage 1 --status fixed
expect 2 on_db triage 1 --merge 1
expect 0 on_db triage 1 --merge 2
same "$(count)" $((found - 1))
same "$(on_db show 2 --json | jq .id)" 1
expect 0 on_db triage 1 --split 2
same "$(count)" "$found"

cp "$db" before.db
same "$(on_db sql 'SELECT sum(hits) AS n FROM failing_passes;' --csv)" "n"$'\n'$((2 * hits))
for view in $(sqlite3 "$db" "SELECT name FROM sqlite_schema WHERE type = 'view'"); do
    expect 0 on_db sql "SELECT * FROM $view"
    has "$TESTS/../docs/reference/database.md" "\`$view\`"
done
for query in 'DELETE FROM hits' 'DROP VIEW findings' 'PRAGMA user_version = 9' "ATTACH 'new.db' AS n" \
    "VACUUM INTO 'new.db'" 'SELECT 1; DELETE FROM hits' 'SELEKT' ''; do
    expect 2 on_db sql "$query"
done
[[ ! -e new.db ]] || fail "sql created a file"
cmp "$db" before.db

echo 'not a database' >notes.txt
expect 2 loopfuzz run --count 1 --db notes.txt
expect 2 on_db merge notes.txt
same "$(cat notes.txt)" 'not a database'
cmp "$db" before.db
