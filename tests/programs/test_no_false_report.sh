#!/usr/bin/env bash
# Under a compiler that is wrong on every program, those that leave it a choice get no finding.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

faulty wrong-gcc gcc
cat >wrong.h <<'END'
extern "C" int printf(const char *, ...);
#ifdef WRONG
#define SHOW(x) printf("%d wrong\n", x)
#else
#define SHOW(x) printf("%d\n", x)
#endif
END
# excused REASON SOURCE...: the sources are C++.
excused() {
    local reason=$1 files=()
    shift
    for source; do
        files+=("${#files[@]}.cpp")
        printf '#include "wrong.h"\n%b\n' "$source" >"${files[-1]}"
    done
    expect 4 loopfuzz check "${files[@]}" --compiler './wrong-gcc -O2' --target x86_64
    has out "$reason"
}

excused 'two files define _Z5limitv differently' \
    'inline int limit() { return 1; } int other(); int main() { SHOW(limit() + other()); }' \
    'inline int limit() { return 2; } int other() { return limit(); }'
excused 'initialization-order' \
    'extern int late; int early = late; int main() { SHOW(early); }' \
    'int five() { return 5; } int late = five();'
excused 'uninitialized' \
    'struct P { int x; P() {} }; int main() { P *p = new P; SHOW(p->x == 7); }'
excused 'replaces operator new' \
    'int n; char pool[64]; void *operator new(unsigned long) { n++; return pool; }
     void operator delete(void *, unsigned long) noexcept {} int main() { delete new char; SHOW(n); }'
excused 'with another type' \
    'extern "C" int get(int); int main() { SHOW(get(1)); }' \
    'extern "C" int get(int, int) { return 1; }'

# The real gcc drops this memset, and may.
cat >lifetime.cpp <<'END'
#include <cstring>
#include <new>
struct S { int x; S() {} };
alignas(S) char bytes[sizeof(S)];
int main() { std::memset(bytes, 1, sizeof bytes); return (new (bytes) S)->x != 0x01010101; }
END
expect 4 loopfuzz check lifetime.cpp --compiler 'gcc -O2' --target x86_64
has out 'before a constructor'
