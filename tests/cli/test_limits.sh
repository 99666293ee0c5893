#!/usr/bin/env bash
# Input past each stated limit is refused by name, within a cap on memory and on CPU time.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# AddressSanitizer reserves terabytes of address space, so it has to keep the cap itself.
caps=(--cpu=30)
grep -q __asan_init "$LOOPFUZZ" || caps+=(--as=$((1 << 30)))
capped() { ASAN_OPTIONS=hard_rss_limit_mb=2048 prlimit "${caps[@]}" "$LOOPFUZZ" "$@"; }

repeat() { awk -v text="$1" -v times="$2" 'BEGIN { while (times--) printf "%s", text }'; }
in_function() { printf 'define void @f(ptr %%p, i32 %%n) {\n%s\nret void\n}\n' "$(cat)"; }
with_inputs() {
    printf '; loopfuzz case, format 1\ndefine void @f() { ret void }\n'
    sed 's/^/;> /'
}

# refused CAUSE: about the file on standard input.
refused() {
    local cause=$1
    cat >input.ll
    expect 2 capped check input.ll
    has err input.ll
    has err "$cause"
    (($(wc -c <err) < 1000)) || fail "the message about '$cause' is too long to read"
}

# The cap leaves room for real work.
expect 0 capped opt "$TESTS/cases/placement/promotion.ll"

truncate -s 100G sparse.ll
ln -s /dev/zero endless.ll
for file in sparse.ll endless.ll; do
    expect 2 capped check $file
    has err limit
done
repeat '; one more line of comment\n' 700000 | refused limit

repeat 'fence acquire\n' 500001 | in_function | refused "number of instructions"
repeat 'load [64 x i8], ptr %p\n' 400000 | in_function | refused "number of instructions"
echo '@g = global [1000000000 x i8] zeroinitializer' | refused "size of all globals"
seq -f '@g%g = global [60000000 x i8] zeroinitializer' 100 | refused "size of all globals"
echo 'alloca [4294967296 x [4294967296 x i8]]' | in_function | refused "size of a type"
repeat 'alloca [1000000000 x i8]\n' 2 | in_function >frame.ll
expect 2 capped compile frame.ll -O0 --target riscv64
has err "stack frame of more than 1024 MiB"
echo "@g = global $(repeat '{' 1000000)" | refused nesting
echo 'load [100000000 x i8], ptr %p' | in_function >value.ll
expect 4 capped check value.ll
has out 'a value of over 4096 scalars'
echo 'alloca i8, align 4294967296' | in_function | refused "an alignment"
echo "getelementptr $(repeat '[1 x ' 16) i8 $(repeat ']' 16), ptr %p $(repeat ', i32 %n' 17)" |
    in_function | refused "indices of a getelementptr"

{ echo 'input @f' && seq -f 'object %g size 1' 0 4096; } | with_inputs | refused "objects of one input"
printf 'input @f\nobject 0 size 1000000000000\n' | with_inputs | refused "the inputs' objects"
repeat 'input @f\nobject 0 size 100000000\n' 100 | with_inputs | refused "the inputs' objects"

# Memory that a program needs only once it runs gives no verdict.
printf '%%a = alloca [900000000 x i8]\nstore volatile i8 1, ptr %%a\n' | in_function >stack.ll
expect 4 capped check stack.ll
