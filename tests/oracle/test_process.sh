#!/usr/bin/env bash
# What counts in the run of a whole program, and what is said if there is none.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

check() { loopfuzz check --target x86_64 "$@"; }

# It takes a while to be sure that a program sleeps, so the other tests run meanwhile.
echo 'int pause(void); int main(void) { pause(); }' >sleeps.c
check sleeps.c --compiler 'clang-22 -O1' >sleeps.out 2>/dev/null &
sleeper=$!

faulty wrong-clang clang-22
# if_wrong STATUS STATEMENTS: only the optimized build has the statements.
if_wrong() {
    cat >p.c <<END
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
int main(void) {
    fprintf(stderr, "%d\n", atoi("1"));
#ifdef WRONG
    $2
#endif
}
END
    expect "$1" check p.c --compiler './wrong-clang -O1'
}
if_wrong 1 'fputs("more", stderr);'
has out 'standard error differs from byte 2 on'
if_wrong 4 'void missing(void); missing();'
has out 'only the unoptimized build links'
has out 'undefined symbol: missing; that is a bug in the compiler, unless'
# Too slow for the first limit, but not for the patient one.
if_wrong 0 'struct rlimit cpu; getrlimit(RLIMIT_CPU, &cpu); while (cpu.rlim_cur < 3);'

# A main runs as it is written, though it names a function that nobody defines.
cat >unlinked.c <<'END'
void link_error(void);
int never;
int main(void) {
    if (never)
        link_error();
#ifdef WRONG
    return 1;
#endif
}
END
expect 1 check unlinked.c --compiler './wrong-clang -O1'
expect 0 check unlinked.c --compiler 'clang-22 -O1' --json
same "$(jq .as_written out)" true
expect 0 check unlinked.c --compiler 'clang-22 -O1'
lacks out 'ran:'
# If it calls that function, only our printing of it can run, with a model.
sed -i 's/int never/int never = 1/' unlinked.c
expect 0 check unlinked.c --compiler 'clang-22 -O1' --json
same "$(jq .as_written out)" false
expect 0 check unlinked.c --compiler 'clang-22 -O1'
has out 'ran: '

expect 4 wait "$sleeper"
has sleeps.out 'sleeps'
