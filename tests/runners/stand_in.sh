#!/bin/bash
# A compiler that misbehaves on a source file with a line "// do: ACT", and is otherwise the program
# that $REAL_COMPILER names.
input=${*: -3:1}
output=${*: -1}
act=
if [[ $input == *.c ]]; then act=$(sed -n 's|^// do: ||p' "$input"); fi

case $act in
spin-in-child) (while :; do :; done) || exit 1 ;;
crash) kill -SEGV $$ ;;
be-killed) kill -KILL $$ ;;
flood) yes >&2 ;;
flood-file) truncate -s 127M "$output" && yes >>"$output" ;;
garbage) echo "no object" >"$output" ;;
nothing) ;;
statistics)
    "$REAL_COMPILER" "$@"
    printf '{\n\t"gvn.NumGVNLoad": 2,\n\t"licm.NumHoisted": 7\n}\n' >"$output.stats"
    ;;
complain | complain-if-optimizing)
    if [[ $act != complain && " $* " == *" -O0 "* ]]; then exec "$REAL_COMPILER" "$@"; fi
    sed 1d "$input" >&2
    exit 1
    ;;
*) exec "$REAL_COMPILER" "$@" ;;
esac
