#!/usr/bin/env bash
# Bugs of released compilers are reported and blamed, and the controls pass.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# known FILE PASS FAULTY-COMPILER GOOD-COMPILER
known() {
    expect 1 loopfuzz check "$TESTS/cases/known/$1" --compiler "$3" --json
    same "$(jq -r '"\(.pass) \(.targets | join(","))"' out)" "$2 riscv64,x86_64"
    expect 0 loopfuzz check "$TESTS/cases/known/$1" --compiler "$4" --target riscv64
}

known promote-cond-tbaa.c licm 'clang-22 -O1' 'clang-22 -O1 -fno-strict-aliasing'
known gcc-sm-string-literal.c lim 'gcc-12 -O2 -fallow-store-data-races' 'gcc-12 -O2'
known lnicm-inloop-phi.ll lnicm 'opt-22 -passes=loop-mssa(lnicm)' 'opt-22 -passes=loop-mssa(licm)'
known loopsink-writeonly-call.ll loop-sink 'opt-22 -passes=loop-sink' 'opt-22 -passes=sink'
expect 1 loopfuzz check "$TESTS/../docs/reproducers/licm-past-endless-loop.ll" --target x86_64 \
    --compiler 'opt-22 -passes=loop-mssa(licm)'
has out 'should have run for ever'
expect 1 loopfuzz check "$TESTS/../docs/reproducers/instcombine-leaves-range.ll" --target x86_64 \
    --compiler 'opt-22 -passes=instcombine'
has out 'got poison'

# A driver need not call the function with the vector, so the script needs no loopfuzz.
cat >vector.ll <<'END'
@flag = global i32 1
define <2 x i32> @set() nounwind willreturn memory(write) {
  store i32 42, ptr @flag
  ret <2 x i32> splat (i32 1)
}
define i32 @work(i1 noundef %rare) !prof !0 {
entry:
  %t = call <2 x i32> @set()
  br label %loop
loop:
  br i1 %rare, label %cold, label %latch, !prof !1
cold:
  %s = extractelement <2 x i32> %t, i64 0
  br label %latch
latch:
  %r = phi i32 [ %s, %cold ], [ 0, %loop ]
  br i1 false, label %loop, label %out
out:
  ret i32 %r
}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 1, i32 100000}
END
expect 1 loopfuzz check vector.ll --target x86_64 --compiler 'opt-22 -passes=loop-sink' --db vector.db
expect 0 loopfuzz export 1 vector --db vector.db
has out 'without loopfuzz'

# Two bugs of one pass stay apart, and a second hit of either adds no finding.
licm() {
    expect 1 loopfuzz check "$TESTS/../docs/reproducers/$1.ll" --compiler "$2" --label opt \
        --target riscv64 --db licm.db
}
licm licm-trusts-dead-tag 'opt-22 -O1'
licm licm-keeps-samesign 'opt-22 -passes=loop-mssa(licm)'
licm licm-trusts-dead-tag 'opt-22 -O1'
same "$(sqlite3 licm.db 'SELECT pass, hits FROM findings ORDER BY id' | xargs)" 'licm|2 licm|1'

expect 1 loopfuzz check "$TESTS/../docs/reproducers/sccp-traps.c" --target x86_64 \
    --compiler 'gcc-12 -O2 -ftrapv'
has out 'SIGABRT instead of'
