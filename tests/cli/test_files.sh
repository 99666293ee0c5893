#!/usr/bin/env bash
# The commands that take or print one file: gen, opt, compile, check; and faults.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

expect 0 loopfuzz faults
has <(cut -d' ' -f1 out) hoist-division
same "$(wc -l <out)" "$(loopfuzz faults --json | jq length)"

loopfuzz gen --seed 5 >five.ll
same "$(loopfuzz gen --seed 5)" "$(cat five.ll)"
[[ $(loopfuzz gen --seed 5 --program 1) != "$(cat five.ll)" ]] || fail "programs 0 and 1 are equal"
opt -passes=verify -disable-output five.ll
loopfuzz gen --seed 5 --emit c -o five.c
clang -w -fsyntax-only five.c
expect 0 loopfuzz check five.ll --json
same "$(jq -c '[.verdict, .pass, .targets]' out)" '["ok",null,["riscv64","x86_64"]]'

cat >divide.ll <<'EOF'
define i32 @f(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %square = mul i32 %a, %a
  %zero = icmp eq i32 %b, 0
  br i1 %zero, label %latch, label %divide
divide:
  %quotient = udiv i32 %square, %b
  store volatile i32 %quotient, ptr @cell
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}
@cell = global i32 0
EOF
before_loop() { sed '/^loop:/q' out; }
expect 0 loopfuzz opt divide.ll --passes licm --remarks
has <(before_loop) "%square ="
lacks <(before_loop) "%quotient ="
has err "%square"
lacks out "hoisted"
cp out hoisted.ll
expect 0 loopfuzz opt divide.ll --passes licm --inject hoist-division
has <(before_loop) "%quotient ="
cp out wrong.ll
expect 0 loopfuzz opt divide.ll --compiler 'builtin --disable=licm'
lacks <(before_loop) "%square ="
expect 2 loopfuzz opt divide.ll --passes licm,regalloc
has err "'regalloc' is not an IR pass"

for target in riscv64 x86_64; do
    expect 0 loopfuzz compile divide.ll --target $target
    llvm-mc -triple $target -mattr=+m -filetype=null out 2>/dev/null
    expect 0 loopfuzz compile divide.ll --target $target -O0 -o divide.o
    has <(llvm-nm divide.o) "T f"
    expect 0 loopfuzz compile divide.ll --target $target --emit mir
    has out "loop"
done
expect 2 loopfuzz compile divide.ll
cat >frame.ll <<'EOF'
define void @f() {
  %a = alloca [1000000000 x i8]
  %b = alloca [1000000000 x i8]
  store volatile ptr %a, ptr %b
  ret void
}
EOF
expect 2 loopfuzz compile frame.ll -O0 --target riscv64
has err "loopfuzz: frame.ll: @f: unsupported"
expect 2 loopfuzz compile divide.ll --target riscv64,x86_64

expect 0 loopfuzz check divide.ll --after hoisted.ll
expect 1 loopfuzz check divide.ll --after wrong.ll --target riscv64
expect 1 loopfuzz check divide.ll --compiler builtin --compiler 'builtin --inject hoist-division' --json
same "$(jq -c '[.verdict, .pass, [.compilers[].verdict]]' out)" '["miscompile","licm",["ok","miscompile"]]'
[[ ! -e loopfuzz.db ]] || fail "check created a database without --db"
expect 1 loopfuzz check divide.ll --inject hoist-division --db own.db
same "$(loopfuzz list --db own.db --json | jq -c 'map([.kind, .hits])')" '[["miscompile",1]]'

echo 'define void @f() { unreachable }' >undefined.ll
expect 4 loopfuzz check undefined.ll --json
same "$(jq -r .verdict out)" inconclusive

mkdir 'dé jà'
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' divide.ll; } >'dé jà/a b.ll'
expect 0 loopfuzz check 'dé jà/a b.ll'
same "$(loopfuzz opt 'dé jà/a b.ll' --passes licm)" "$(cat hoisted.ll)"

{ echo '; a comment' && cat divide.ll; } | tr '\n' '\r' >returns.ll
same "$(loopfuzz opt returns.ll --passes licm)" "$(cat hoisted.ll)"
expect 0 loopfuzz check - <divide.ll
echo 'int twice(int x) { return x + x; }' >UPPER.C
expect 0 loopfuzz check UPPER.C
has <(loopfuzz opt UPPER.C) "@twice"

: >empty.ll
: >empty.c
echo 'static int f(void) { return 1; }' >unused.c
cp UPPER.C twice.cpp
echo 'define i32 @f( {' >malformed.ll
echo 'int f( {' >malformed.c
truncate -s 1G huge.ll
while read -r file cause; do
    for command in check opt 'compile --target x86_64'; do
        read -ra words <<<"$command"
        expect 2 loopfuzz "${words[@]}" "$file"
        has err "$file"
        has err "$cause"
    done
done <<'EOF'
empty.ll empty
empty.c no function
unused.c unused static
malformed.ll expected type
malformed.c error
huge.ll limit
missing.ll No such file
EOF

# What is unknown costs `check` one function. The other commands need the whole file.
echo 'define x86_fp80 @f(x86_fp80 %v) { ret x86_fp80 %v }' >unknown.ll
expect 4 loopfuzz check unknown.ll
has out 'unsupported: type x86_fp80'
for command in opt 'compile --target x86_64'; do
    read -ra words <<<"$command"
    expect 2 loopfuzz "${words[@]}" unknown.ll
    has err 'unknown.ll: @f: unsupported: type x86_fp80'
done
expect 2 loopfuzz opt twice.cpp
has err 'C++'
