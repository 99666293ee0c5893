#!/usr/bin/env bash
# Flags that change the ABI, the object format or the meaning of C give no finding against a correct
# compiler: each works, or is refused with its cause.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

campaign() { loopfuzz run --count 4 --seed 1 --jobs 1 --no-reduce --target "$1" --compiler "$2"; }
refused() {
    expect 2 campaign "$1" "$2"
    has err "$3"
}

refused x86_64 'gcc -O2 -mfpmath=387' 'excess precision'
refused x86_64 'gcc -O2 -fsingle-precision-constant' 'constants have single precision'
refused x86_64 'gcc -O2 -fpack-struct' 'structs are packed'
refused x86_64 'gcc -O2 -mx32' '32-bit ABI'
refused x86_64 'gcc -O2 -fcall-used-rbx' 'keep other registers'
refused x86_64 'gcc -O2 -fcall-saved-r10' 'keep other registers'
refused x86_64 'clang -O2 -fsanitize=unsigned-integer-overflow -fsanitize-trap=all' 'traps on'
refused x86_64 'llc -O2 -mattr=+soft-float' 'accepted without -mattr=+soft-float'
refused x86_64 'llc -O2 -mattr=-sse2' 'excess precision'
refused x86_64 'clang -O2 -mno-sse2' 'excess precision'
refused x86_64 'clang -O2 -mstack-alignment=32' 'more aligned'
refused x86_64 'gcc -O2 -pg' "undefined symbol 'mcount'"
has err 'accepted without -pg'
refused x86_64 'llc -O2 -filetype=asm' 'accepted without -filetype=asm'
refused riscv64 'llc -O2 -target-abi lp64' 'accepted without -target-abi lp64'
refused riscv64 'gcc -O2 -mabi=lp64' 'the ABI lp64,'
refused riscv64 'clang -O2 -march=rv64imafd_zca_zcmp' 'the extension zcmp'
refused riscv64 'llc -O2 -mattr=-c,+zcmt' 'the extension zcmt'

expect 0 loopfuzz run --count 4 --seed 3 --jobs 1 --target x86_64 --compiler 'gcc -O2 -std=c89'
has out '0 discarded'

# These would write into the current folder.
refused x86_64 'clang -O2 -save-temps' 'leave out -save-temps'
refused x86_64 'gcc -O2 -MD -MF mine.d' 'leave out -MF'
expect 0 campaign x86_64 'gcc -O2 -MD -save-temps=obj -Wall -Werror'
has err '-Werror has no effect'

# However a flag gets there.
echo -mfpmath=387 >hidden.rsp
refused x86_64 'gcc -O2 @hidden.rsp' 'excess precision'
printf '#!/bin/sh\nexec clang "$@" -freciprocal-math\n' >wrapper
chmod +x wrapper
refused x86_64 './wrapper -O2' 'rounded reciprocal'
# An optimizer's bug would look the same. A flag that also changes unoptimized code does not.
has err 'or it is a bug in the compiler'
refused x86_64 'gcc -O2 -mabi=ms' 'calling convention'
lacks err 'a bug'

# What depends on the CPU is asked of the CPU.
expect 2 loopfuzz run --count 1 --target riscv64 --qemu-cpu rv64,v=true,vlen=128,vext_spec=v1.0 \
    --compiler 'clang -O2 -march=rv64gcv_zvl256b'
has err 'another vector length'
expect 2 loopfuzz run --count 1 --target x86_64 --qemu-cpu qemu64 --compiler 'gcc -O2 -mlzcnt'
has err 'takes its instructions for others'

expect 0 campaign x86_64 'clang -O2 -Wa,--crel,--allow-experimental-crel'
expect 0 campaign riscv64 'llc -O2 -crel'
expect 0 campaign x86_64 'gcc -O2 -fshort-enums -ffixed-r12'

# A whole program means what the flags make of it. Functions would have to be printed again.
cat >tenth.c <<'END'
int printf(const char *, ...);
double tenth(double x) { return x * 0.1; }
int main(void) { printf("%.17g\n", tenth(3)); }
END
single='gcc -O2 -fsingle-precision-constant'
expect 0 loopfuzz check --target x86_64 --compiler "$single" tenth.c
grep -v main tenth.c >function.c
expect 4 loopfuzz check --target x86_64 --compiler "$single" function.c
has out 'constants have single precision'
expect 2 loopfuzz check --target x86_64 --compiler 'gcc -O2 -mfpmath=387' tenth.c

# A kind of section that the linker does not know may hold relocations.
echo '__asm__(".section .novel, \"\", @0x40000099; .text");' >novel.h
refused x86_64 "clang -O2 -include $PWD/novel.h" 'unknown type 0x40000099'
