#!/usr/bin/env bash
# Each input is judged by the witnesses that can run it, and what none can judge does not pass.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

check() { loopfuzz check --target x86_64 --json "$@"; }
verdicts() { jq -r '[.functions[] | .name + "=" + .verdict] | join(" ")' out; }

# The executor cannot pass a vector, so only optimized IR can judge @lanes. gcc gives none.
cat >mixed.ll <<'END'
define <4 x i32> @lanes(<4 x i32> %v) { %r = add <4 x i32> %v, %v  ret <4 x i32> %r }
define i32 @plain(i32 noundef %x) { %r = mul i32 %x, 3  ret i32 %r }
define x86_fp80 @unknown(x86_fp80 %x) { ret x86_fp80 %x }
END
for compiler in builtin 'opt-22 -O2' 'clang-22 -O2'; do
    expect 0 check mixed.ll --compiler "$compiler"
    same "$(verdicts)" 'lanes=ok plain=ok unknown=inconclusive'
done
head -n 1 mixed.ll >lanes.ll
expect 0 check lanes.ll --compiler 'opt-22 -O2'
same "$(jq -c .witnesses out)" '["interpreter","optimized-ir"]'
expect 4 check lanes.ll --compiler 'llc-22 -O2'
has out 'gives no IR to interpret'

# The llc that a lone opt brings along is not under test, unless it is named.
cat >windows.ll <<'END'
declare i32 @__CxxFrameHandler3(...)
declare void @work()
define void @cleans() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %clean
clean:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}
define i32 @plain(i32 noundef %x) { ret i32 %x }
END
mkdir tools
printf '#!/bin/sh\nexec opt-22 "$@"\n' >tools/opt
cat >tools/llc <<'END'
#!/usr/bin/env bash
for file; do
    [[ $file != *.ll ]] || ! grep -qs cleanuppad "$file" || kill -SEGV $$
done
exec llc-22 "$@"
END
chmod +x tools/*
expect 0 check windows.ll --compiler 'tools/opt -O2'
same "$(verdicts)" 'cleans=inconclusive plain=ok'
expect 1 check windows.ll --compiler 'tools/opt -O2 | tools/llc -O0'

# A pair is about IR, so it needs no machine code.
echo 'define i32 @f(i32 %x) { ret i32 %x }' >before.ll
echo 'define i32 @f(i32 %x) { %v = bitcast i32 %x to <1 x i32>  %r = extractelement <1 x i32> %v, i32 0  ret i32 %r }' >after.ll
expect 0 check before.ll --after after.ll
[[ $(jq -r .only_as_ir out) != null ]] || fail "it is not said that no code ran"

# Functions are tested under our data layout, and the output says so.
cat >foreign.ll <<'END'
target datalayout = "e-p:32:32"
define ptr @next(ptr %p) { %q = getelementptr ptr, ptr %p, i32 1  %r = load ptr, ptr %q  ret ptr %r }
END
expect 0 check foreign.ll --compiler 'opt-22 -O2'
same "$(jq -r .replaced_layout out)" e-p:32:32

# A main that never ends is held to what it does first, and no process waits for it.
cat >endless.ll <<'END'
@cell = global i32 0
define i32 @main() {
  store volatile i32 1, ptr @cell
  br label %spin
spin:
  br label %spin
}
END
expect 0 check endless.ll --compiler 'opt-22 -O2'
same "$(jq -c .witnesses out)" '["interpreter","optimized-ir"]'

# The interpreter knows what fast-math flags allow, so they excuse nothing else.
cat >fast.ll <<'END'
@x = global double 3.0
define i32 @main() {
  %x = load volatile double, ptr @x
  %y = fmul fast double %x, 2.0
  %status = fptosi double %y to i32
  ret i32 %status
}
END
cat >wrong-opt <<'END'
#!/usr/bin/env bash
for file; do
    [[ $file != *.ll || ! -f $file ]] || sed -i 's/fmul fast/fadd fast/' "$file"
done
exec opt-22 "$@"
END
chmod +x wrong-opt
expect 0 check fast.ll --compiler 'opt-22 -O2'
expect 1 check fast.ll --compiler './wrong-opt -O2'

# In C a store gives heap memory a new type, also once the case is stored.
cat >retyped.c <<'END'
#include <stdlib.h>
int f(int n) {
    void *cell = malloc(8);
    if (!cell)
        return 0;
    *(float *)cell = 1;
    int sum = (int)*(float *)cell;
    *(int *)cell = n & 7;
    sum += *(int *)cell;
    free(cell);
    return sum;
}
END
expect 0 check retyped.c --compiler 'clang-22 -O2'
{
    echo '; loopfuzz case, format 2'
    clang-22 -O1 -Xclang -disable-llvm-passes -S -emit-llvm retyped.c -o -
    printf ';> input @f\n;> argument 5\n'
} >retyped.ll
expect 4 check retyped.ll
echo ';> c-heap' >>retyped.ll
expect 0 check retyped.ll
