#!/usr/bin/env bash
# Small functions that reach far, and large modules, get a verdict in bounded CPU time. Each limit is
# several times what is needed.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

within_cpu_seconds() (
    ulimit -t "$1"
    "$LOOPFUZZ" "${@:2}"
)

# An address that is only computed may lie any distance from its object.
cat >address.ll <<'IR'
define ptr @at(ptr %p, i64 %n) {
  %q = getelementptr inbounds i32, ptr %p, i64 %n
  ret ptr %q
}
define ptr @far_below(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 -4611686018427387904
  ret ptr %q
}
define ptr @far_above(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 9223372036854775807
  ret ptr %q
}
IR
expect 0 within_cpu_seconds 10 check address.ll
has out "address.ll: ok"

# The search for inputs does not pay for a global that the function cannot reach, nor search on
# when each run sets up a large one.
cat >unreached.ll <<'IR'
@large = internal global [16000000 x i8] zeroinitializer
define void @unreached(ptr %p, i64 %n) {
  unreachable
}
define void @reached(i64 %n) {
  store i8 1, ptr @large
  unreachable
}
IR
expect 4 within_cpu_seconds 10 check unreached.ll

awk -v shape=live-across-calls -v size=100000 -f "$TESTS/../bench/large-inputs.awk" >live.ll
expect 0 within_cpu_seconds 10 compile live.ll --target x86_64 -o live.o
