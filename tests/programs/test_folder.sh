#!/usr/bin/env bash
# `check DIR`: a line for each test, and the gravest status.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

mkdir -p "my tests"/{sub/lib,read.data,.git}
cd "my tests"
echo 'int kernel(int x) { return x & 3; }' >kernel.c
echo 'define i8 @f(i8 %x) { ret i8 %x }' >plain.ll
echo 'int helper(void); int main(void) { return helper(); }' >sub/uses.c
echo 'int deeper(void); int helper(void) { return deeper(); }' >sub/helper.c
echo '/* For main(). */ char *note = "main()"; int deeper(void) { return 0; } // main()' >sub/lib/deeper.c
cat >read.c <<'END'
#include <stdio.h>
int main(int argc, char **argv) { return printf("%s%c%c", argv[1], getchar(), fgetc(fopen("in.c", "r"))) != 5; }
END
echo "'a b'" >read.args
echo c >read.stdin
echo d >read.data/in.c
echo junk | tee .git/x.c notes.txt >header.h
cd ..

check() { loopfuzz check "my tests" --target x86_64 "$@"; }
expect 0 check
same "$(cat out)" "my tests/kernel.c: ok
my tests/plain.ll: ok
my tests/read.c: ok
my tests/sub/uses.c and 2 more: ok

4 tests: 4 ok"
rm -r "my tests"/{sub,kernel.c}

echo 'int main(void) { int zero = 0; return 1 / zero; }' >"my tests/undefined.c"
expect 4 check
has out 'undefined.c: inconclusive: '
echo 'define oops' >"my tests/bad.ll"
expect 2 check
has out 'bad.ll: unusable: '
lacks out '\n'
has out 'read.c: ok'

cat >"my tests/wrong.c" <<'END'
int main(void) {
#ifdef WRONG
    return 1;
#endif
}
END
faulty wrong-clang clang
expect 1 check --compiler './wrong-clang -O2' --json --db found.db
same "$(jq -c '[.verdict, .counts.ok, .counts.finding, .counts.unusable, .counts.inconclusive]' out)" '["finding",2,1,1,1]'
same "$(jq -c '.tests[] | select(.file == "my tests/read.c") | [.status, .output]' out)" '[0,"a bcd"]'
same "$(jq -r '.tests[-1].verdict' out)" miscompile
same "$(sqlite3 found.db 'SELECT count(*) FROM campaigns')" 1
same "$(sqlite3 found.db 'SELECT json_valid(options) FROM campaigns')" 1

mkdir empty
expect 2 loopfuzz check empty
has err 'holds no test'
expect 2 check --args x
