# shellcheck shell=bash
# Sourced by every test script. It moves to an empty folder that is removed on exit; $TESTS is the
# tests folder.
set -euo pipefail

TESTS=$PWD
export TESTS
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

loopfuzz() { "$LOOPFUZZ" "$@"; }

fail() {
    echo "FAIL at ${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# expect STATUS COMMAND...: runs the command, keeping its output in the files `out` and `err`.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [[ $status == "$wanted" ]] || fail "status $status, not $wanted, from: $*"$'\n'"$(cat out err)"
}

# has FILE TEXT and lacks FILE TEXT look for a fixed string.
has() { grep -qF -- "$2" "$1" || fail "'$2' is missing from $1:"$'\n'"$(cat "$1")"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "'$2' should not be in $1:"$'\n'"$(cat "$1")"; }

same() { [[ $1 == "$2" ]] || fail "got '$1', wanted '$2'"; }

# faulty NAME COMPILER: writes ./NAME, a stand-in that miscompiles whatever is under #ifdef WRONG.
faulty() {
    cat >"$1" <<END
#!/bin/bash
[[ " \$* " == *" -O0 "* || " \$* " == *" -E "* ]] || set -- "\$@" -DWRONG
exec $2 "\$@"
END
    chmod +x "$1"
}
