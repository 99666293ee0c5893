#!/usr/bin/env bash
# The command chooses the target, the CPU and the vector length, and ordinary builds work.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

campaign() { loopfuzz run --count 2 --seed 1 --jobs 1 --no-reduce --json --compiler "$@"; }
# runs_on TARGETS COMPILER [OPTION...]
runs_on() {
    expect 0 campaign "${@:2}"
    same "$(jq -r '[.verdicts[] | select(.judged == 2) | .target] | join(",")' out)" "$1"
}
refused() {
    expect 2 campaign "${@:2}"
    has err "$1"
}

runs_on riscv64 'llc -O2 -mcpu=sifive-x280'
has err 'is tested on riscv64 only'
has err 'rvv_ta_all_1s=on,rvv_ma_all_1s=on,vlen=512'
runs_on x86_64 'gcc -O3 -march=x86-64-v3 -flto -mcmodel=large -fPIC -fstack-protector-all'
runs_on riscv64 'env -u NOTHING A=1 riscv64-linux-gnu-gcc -O2 -msave-restore -ftrapv'
runs_on riscv64 'clang -O2 -flto -mcmodel=large -fno-pic -fstack-protector-all' --target riscv64

refused 'accepted without -mtriple=aarch64' 'llc -mtriple=aarch64'
refused 'another machine' 'opt -mtriple=aarch64' --target x86_64
refused 'accepted without --target=riscv32' 'clang --target=riscv32' --target riscv64
refused 'accepted without -march=rv64gcv' 'gcc -march=rv64gcv' --target x86_64
refused 'not a recognized feature' 'llc -mattr=+nonsense' --target x86_64
refused 'extension avx512f' 'llc -mcpu=x86-64-v4' --target x86_64
refused 'vectors of 256 bits' 'VLEN=128 llc -mattr=+v,+zvl256b' --target riscv64
ln -s "$(command -v clang)" aarch64-linux-gnu-clang
refused 'is a compiler for aarch64' ./aarch64-linux-gnu-clang

# Whichever qemu is installed, this one lacks Zicond.
mkdir old
cat >old/qemu-riscv64 <<END
#!/bin/sh
case "\$2" in *icond*) echo "can't apply global \$2: Property not found" >&2 && exit 1 ;; esac
exec $(command -v qemu-riscv64) "\$@"
END
chmod +x old/qemu-riscv64
refused 'qemu 8.0 and newer have it' 'llc -mattr=+zicond' --target riscv64 --qemu-dir old

# Every model of thread-local data, in the executor.
cat >threads.c <<'END'
_Thread_local int seen = 5, zero;
static _Thread_local long own[4] = {1, 2, 3, 4}, more;
long count(int i) { own[i & 3] += seen++; more += i; return own[1] + more + zero++; }
END
for flags in -fno-pic '-fPIC -ftls-model=initial-exec' -fPIC; do
    expect 0 loopfuzz check threads.c --json --compiler "clang -O2 $flags"
    has out '"optimized"'
done

# A failure that needs long vectors replays with them, however they were asked for.
cat >long.c <<'END'
int printf(const char *, ...);
int main(void) {
    long bytes = 16;
#ifdef WRONG
    bytes = WRONG * __builtin_rvv_vsetvlimax(0, 0);
#endif
    printf("%ld\n", bytes);
}
END
sed -i '1i #pragma clang riscv intrinsic vector' long.c
faulty faulty-clang clang
vectors='./faulty-clang -O2 -march=rv64gcv'
expect 1 loopfuzz check long.c --target riscv64 --compiler "VLEN=256 $vectors" --db own.db
expect 1 loopfuzz replay 1 --db own.db --compiler ./faulty-clang
expect 0 loopfuzz export 1 bundle --db own.db
has bundle/reproduce.sh vlen=256
lacks bundle/reproduce.sh 'loopfuzz replay'
expect 1 loopfuzz check long.c --target riscv64 --compiler "$vectors" --db given.db \
    --qemu-cpu rv64,v=true,vlen=512,vext_spec=v1.0
expect 1 loopfuzz replay 1 --db given.db
