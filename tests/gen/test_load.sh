#!/usr/bin/env bash
# Which functions of a file get inputs, and what is changed so that they can.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

cat >reduced.ll <<'END'
define void @f(i32 %x) {
entry:
  br label %loop
loop:
  store i32 %x, ptr undef
  br i1 undef, label %loop, label %exit
exit:
  ret void
}
END
expect 0 loopfuzz check reduced.ll --target x86_64
has out 'replaced by inputs in @f'
# The second file of a pair may rely on the undefined behaviour.
expect 4 loopfuzz check reduced.ll --after reduced.ll --target x86_64

echo 'define i32 @f() { ret i32 undef }' >defined.ll
expect 0 loopfuzz check defined.ll --target x86_64 --json
same "$(jq .replaced_undef out)" null

echo 'define internal i32 @f(i32 %x) { ret i32 %x }' >internal.ll
expect 0 loopfuzz check internal.ll --target x86_64
has out '@f: ok'

# No C runtime calls this, so it is a function like any other.
echo 'define i32 @main(i1 %c, ptr %p) { ret i32 0 }' >odd-main.ll
expect 0 loopfuzz check odd-main.ll --target x86_64
has out '@main: ok'
lacks out 'inputs:         1'
