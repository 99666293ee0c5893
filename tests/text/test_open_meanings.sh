#!/usr/bin/env bash
# Where the importer picks one of the meanings that LLVM allows, an optimizer that picks another is
# not accused.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# excused CAUSE SYMBOLS BODY RESULT: @f's body, which gives %v, may become `ret i64 RESULT`.
excused() {
    printf '%s\ndefine i64 @f() {\n%b\nret i64 %%v\n}\n' "$2" "$3" >before.ll
    printf 'define i64 @f() {\nret i64 %s\n}\n' "$4" >after.ll
    expect 4 loopfuzz check before.ll --after after.ll
    has out "$1"
}

excused "undef or poison initializer" '@g = internal constant i64 undef' '%v = load i64, ptr @g' 7
excused available_externally '@g = available_externally constant i64 5' '%v = load i64, ptr @g' 5
excused available_externally 'define available_externally i64 @g() { ret i64 5 }' \
    '%v = call i64 @g()' 5
excused fmuladd '' \
    '%r = call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)\n%v = bitcast double %r to i64' \
    $((0x3c90000000000000))

# A visible variable may hold anything when the function is called, whatever its initializer.
printf '@g = global i64 undef\ndefine i64 @f() {\n%%v = load i64, ptr @g\nret i64 %%v\n}\n' >before.ll
printf '@g = global i64 undef\ndefine i64 @f() {\nret i64 7\n}\n' >after.ll
expect 1 loopfuzz check before.ll --after after.ll
