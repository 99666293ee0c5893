#!/usr/bin/env bash
# A C file that fails only as C goes to cvise. A whole run of it takes minutes, so the real one only
# starts, and a stand-in offers the generated test a few candidates.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

mkdir tmp bin candidates
export TMPDIR=$PWD/tmp
options=(--compiler 'gcc -O2 -fallow-store-data-races' --target x86_64 --jobs 1)

# Assembly keeps it out of our IR.
cp "$TESTS/cases/known/gcc-sm-string-literal.c" candidates/smaller.c
echo '__asm__(".text");' >>candidates/smaller.c
cat candidates/smaller.c - >big.c <<<'int unused(int x) { return x / 7; }'
echo 'int main(void) { return 0; }' >candidates/passes.c
# This one still crashes only when it is optimized, but reads past an array first.
cat candidates/smaller.c - >candidates/undefined.c <<'END'
volatile int table[2], past = 2;
__attribute__((constructor)) static void first(void) { (void)table[past]; }
END

expect 0 loopfuzz reduce big.c "${options[@]}" --time 8s -o best.c
has err 'so cvise reduces it'
has err 'out of time'
(($(wc -c <best.c) <= $(wc -c <big.c))) || fail "it has grown: $(cat best.c)"
same "$(ls -A tmp)" ''

cat >bin/cvise <<END
#!/usr/bin/env bash
test=\${*: -2:1} file=\${*: -1}
for name in passes undefined smaller; do
    cp "$PWD/candidates/\$name.c" "\$file"
    if "\$test"; then echo \$name; fi
done >"$PWD/interesting"
END
chmod +x bin/cvise
PATH=$PWD/bin:$PATH
expect 0 loopfuzz reduce big.c "${options[@]}" -o small.c
same "$(cat interesting)" smaller
cmp small.c candidates/smaller.c

printf '#!/bin/sh\necho out of order; exit 1\n' >bin/cvise
expect 3 loopfuzz reduce big.c "${options[@]}"
has err 'out of order'
