#!/usr/bin/env bash
# An LLVM that is newer than loopfuzz's own has its IR read with its own library. Here that is
# "LLVM 99": our clang and libLLVM, behind a wrapper and a shim that put a mark before all IR.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

config=llvm-config-22
mkdir -p "new llvm/bin" "new llvm/lib"
new="$PWD/new llvm"
cat >"$new/bin/clang" <<'END'
#!/bin/bash
[[ $1 != --version ]] || exec echo "clang version 99.0.0git"
words=()
for word; do
    if [[ -f $word && $(head -c 8 "$word" | tr -dc BC9) == BCBC99 ]]; then
        tail -c +9 "$word" >"$word.plain.${word##*.}"
        word=$word.plain.${word##*.}
    fi
    words+=("$word")
done
clang-22 "${words[@]}" || exit
output=${*: -1}
[[ " $* " != *" -emit-llvm "* ]] || sed -i '1s/^/BC\xc0\xdeBC99/' "$output"
END
chmod +x "$new/bin/clang"
cat >shim.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
__attribute__((constructor)) static void count_start(void) {
    FILE *log = fopen(getenv("STARTS"), "a");
    fputs("started\n", log);
    fclose(log);
}
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) { *major = 99; }
LLVMBool LLVMParseIRInContext2(LLVMContextRef context, LLVMMemoryBufferRef in, LLVMModuleRef *out,
                               char **message) {
    const char *start = LLVMGetBufferStart(in), *end = start + LLVMGetBufferSize(in);
    const char *mark = memmem(start, end - start, "BC99", 4);
    if (memmem(start, end - start, "@fatal", 6))
        abort();
    start = mark ? mark + 4 : start;
    in = LLVMCreateMemoryBufferWithMemoryRangeCopy(start, end - start, "input");
    LLVMBool failed = NEXT(LLVMParseIRInContext2)(context, in, out, message);
    LLVMDisposeMemoryBuffer(in);
    return failed;
}
// To it, the `lshr exact` in @unknown has a flag that we have never heard of.
char *LLVMPrintValueToString(LLVMValueRef value) {
    char *text = NEXT(LLVMPrintValueToString)(value), *flag = strstr(text, "lshr exact");
    if (flag && strstr(text, "@unknown"))
        memcpy(flag, "lshr novel", 10);
    return text;
}
LLVMIntPredicate LLVMGetICmpPredicate(LLVMValueRef inst) {
    return NEXT(LLVMGetICmpPredicate)(inst) - !!getenv("RENUMBERED");
}
END
clang-22 -shared -fPIC -I"$($config --includedir)" shim.c -o "$new/lib/libshim.so"
export STARTS=$PWD/starts
with_new() { loopfuzz "$@" --target x86_64 --compiler "'$new/bin/clang' -O2 -g"; }

# Without its libraries the campaign is inconclusive, and says what to do.
expect 4 with_new run --count 2 --seed 1 --jobs 1 --db none.db
has out 'its optimized IR cannot be read'
has out 'build llvm-config beside'

cat >"$new/bin/llvm-config" <<END
#!/bin/bash
case \$1 in
--version) echo 99.0.0git ;;
--libdir) echo "$new/lib" ;;
--libs) echo -lshim -L$($config --libdir) $($config --libs) ;;
esac
END
chmod +x "$new/bin/llvm-config"
expect 0 with_new run --count 20 --seed 1 --jobs 1 --db new.db --json
same "$(jq '.witnesses["optimized-ir"] > 0.8' out)" true
(($(wc -l <starts) <= 2)) || fail "a reader was started $(wc -l <starts) times for 20 programs"

# What is unknown costs one function its verdict.
cat >plain.ll <<'END'
define i32 @known(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
define i32 @unknown(i32 %x) {
  %y = lshr exact i32 %x, 1
  ret i32 %y
}
!llvm.ident = !{!0}
!0 = !{!"clang version 99.0.0git"}
END
{ printf BC99 && cat plain.ll; } >new.ll
{ printf 'BC\xc0\xdeBC99' && clang-22 -w -c -emit-llvm plain.ll -o -; } >new.bc
for file in new.ll new.bc; do
    with_new check $file >out || true
    has out '@known: ok'
    has out 'unsupported: flag novel on lshr'
done
expect 2 loopfuzz check new.ll
has err 'name that clang or opt with --compiler'

sed 's/%x, 1$/%x, 2/' new.ll >wrong.ll
expect 1 with_new check new.ll --after wrong.ll
has out '@known: miscompile'

echo 'BC99 @fatal' >fatal.ll
expect 2 with_new check fatal.ll
has err 'the reader of LLVM 99 gives up on it'

# A C API whose numbers have changed is not believed.
RENUMBERED=1 expect 2 with_new check new.ll
has err 'its C API has changed'

# A build tree with static libraries alone. They are LLVM 22's, so the version is all that differs.
echo 'void __wrap_LLVMGetVersion(unsigned *major) { *major = 99; }' | clang-22 -c -x c - -o version.o
sed -i "s|^--libs).*|--libs) echo $PWD/version.o -Wl,--wrap=LLVMGetVersion -L$($config --libdir) \$($config --link-static --libs irreader analysis target) -lz -l:libzstd.so.1 ;;|" \
    "$new/bin/llvm-config"
expect 0 with_new check plain.ll --after plain.ll
expect 2 with_new check new.ll
lacks err 'cannot read it with LLVM 99'
lacks err 'it needs LLVM 99'
