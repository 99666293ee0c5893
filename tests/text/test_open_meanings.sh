#!/usr/bin/env bash
# Where LLVM allows several results, an optimizer may pick any.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# becomes STATUS SYMBOLS BODY RESULT: @f's body, which gives %v, becomes `ret i64 RESULT`.
becomes() {
    printf '%s\ndefine i64 @f() {\n%b\nret i64 %%v\n}\n' "$2" "$3" >before.ll
    printf 'define i64 @f() {\nret i64 %s\n}\n' "$4" >after.ll
    expect "$1" loopfuzz check before.ll --after after.ll
}

becomes 0 '@g = internal constant i64 undef' '%v = load i64, ptr @g' 7
becomes 0 '@g = available_externally constant i64 5' '%v = load i64, ptr @g' 5
becomes 1 '@g = available_externally constant i64 5' '%v = load i64, ptr @g' 6
becomes 0 'define available_externally i64 @g() { ret i64 5 }' '%v = call i64 @g()' 5
fused='%r = call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)\n%v = bitcast double %r to i64'
becomes 0 '' "$fused" $((0x3c90000000000000))
becomes 0 '' "$fused" 0

# A visible variable may hold anything when the function is called, whatever its initializer.
printf '@g = global i64 undef\ndefine i64 @f() {\n%%v = load i64, ptr @g\nret i64 %%v\n}\n' >before.ll
printf '@g = global i64 undef\ndefine i64 @f() {\nret i64 7\n}\n' >after.ll
expect 1 loopfuzz check before.ll --after after.ll
