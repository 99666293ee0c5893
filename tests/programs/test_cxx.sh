#!/usr/bin/env bash
# C++ with C, exceptions, static constructors and the standard library.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

echo 'small large round' >names
program=("$TESTS"/cases/programs/{areas.cpp,shapes.cpp,square.c} --stdin names)
expect 0 loopfuzz check "${program[@]}" --compiler 'g++ -O2 -std=c++17' --target riscv64 --json
same "$(jq -r .output out)" '4 81 no round'

# The sanitizers must not take what the library does for a fault of the program.
faulty wrong-g++ g++
expect 1 loopfuzz check "${program[@]}" --compiler './wrong-g++ -Og -ffp-contract=off' --target x86_64
has out 'the output differs'
has out sanitizers

# Functions without a main are called one by one.
echo 'template <class T> T larger(T a, T b) { return a < b ? b : a; } int clamp(int x) { return larger(x, 0); }' >kernel.cpp
expect 0 loopfuzz check kernel.cpp --target x86_64
has out '@_Z5clampi: ok'

# A compiler's own C++ library is linked, since it may be newer than the system's.
echo 'int only_in_newer_library() { return 7; }' | g++ -c -x c++ - -o newer.o
ar rc libnewer.a newer.o
cat >newer-gcc <<END
#!/bin/bash
[[ \$* != *-print-file-name=libstdc++.a* ]] || exec echo $PWD/libnewer.a
exec gcc "\$@"
END
chmod +x newer-gcc
echo 'int only_in_newer_library(); int main() { return only_in_newer_library(); }' >newer.cpp
expect 0 loopfuzz check newer.cpp --compiler './newer-gcc -O2' --target x86_64
has out 'exit status 7'
