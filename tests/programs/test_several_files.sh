#!/usr/bin/env bash
# C programs with several sources, arguments, input and data.
# shellcheck source=tests/common/lib.sh
source common/lib.sh
# shellcheck source=tests/programs/fixture.sh
source "$TESTS/programs/fixture.sh"

expect 0 loopfuzz check "${app[@]}" --compiler "gcc -O2 $app_flags" --json
same "$(jq -c '[.output, .targets, .ending]' out)" '["a b 1638\n",["riscv64","x86_64"],null]'
same "$(cat "my app/in put.txt")" 10
[[ ! -e result.txt ]] || fail "the program wrote outside its folder"

expect 0 loopfuzz cost "${app[@]}" --compiler "clang -O2 $app_flags" --against "clang -O0 $app_flags" \
    --target riscv64 --json
same "$(jq '.[0].ratio < 0.9' out)" true

on_host() { loopfuzz "$@" --target x86_64; }
expect 1 on_host check "${app[@]}" --compiler "./wrong-gcc -O2 $app_flags"
has out 'the file result.txt differs from byte 0 on'

# A program that cannot find its data passes, so the user is shown how it ended.
expect 0 on_host check "${app[@]:0:2}" --args 'a b c' --compiler "gcc -O2 $app_flags"
has out 'exit status 9'

# Missing symbols, and libraries.
expect 2 on_host check "${app[0]}" --args 'a b c' --compiler "gcc -O2 $app_flags"
has err 'missing symbol: nothing defines scaled'
echo 'int *table(void); int main(void) { int s = 0; for (int i = 0; i < 3; i++) s /= *table() & 0; return s; }' >lone.c
for compiler in builtin 'gcc -O2'; do
    expect 4 on_host check lone.c --compiler "$compiler"
    has out 'missing symbol: nothing defines table'
    lacks out 'undefined behaviour'
done
echo 'int answer(void) { return 42; }' >answer.c
printf '#include <stdio.h>\nint answer(void);\nint main(void) { printf("%%d", answer()); }\n' >ask.c
gcc -c answer.c && ar rc libanswer.a answer.o
expect 0 on_host check ask.c --compiler 'clang -O2 -L . -lanswer' --json
same "$(jq -r .output out)" 42
expect 4 on_host check ask.c --compiler 'clang -O2 -lnowhere'
has out 'unable to find library -lnowhere'

# The interpreter and the built-in compiler take several files too.
echo 'int answer(void); int main(void) { return answer(); }' >pure.c
expect 0 on_host check pure.c answer.c --json
same "$(jq '.witnesses | index("interpreter") != null' out)" true
printf '#include <stdio.h>\nint answer(void);\nint main(int n, char **v) { printf("%%s%%d", v[1], answer()); }\n' >echo.c
expect 0 on_host check echo.c answer.c --args x --json
same "$(jq -r .output out)" x42

# With -flto the call across the two files is inlined, so fewer instructions run.
echo 'int answer(void); int main(void) { int s = 0; for (int i = 0; i < 99; i++) s ^= answer(); return s; }' >loop.c
for compiler in clang gcc; do
    expect 0 on_host cost loop.c answer.c --compiler "$compiler -O2 -flto" --against "$compiler -O2" --json
    same "$(jq '.[0].ratio < 1' out)" true
done

# Bad input.
expect 2 on_host check pure.c answer.c answer.c --compiler 'gcc -O2'
has err 'duplicate symbol: answer'
echo 'int broken(void) { return 1 }' >broken.c
expect 2 on_host check pure.c broken.c --compiler 'gcc -O2'
has err 'broken.c:1:'
expect 2 on_host check answer.c --args x
has err 'no main'
expect 2 on_host check pure.c --data nowhere
has err nowhere
expect 2 on_host check pure.c --args "open\\"
has err 'quote'
echo 'define void @f() { ret void }' >f.ll
expect 2 on_host check f.ll f.ll
has err '--after'
expect 2 on_host reduce pure.c --stdin numbers.txt -o numbers.txt
has err "overwrite the program's data"
