# shellcheck shell=bash
# What the scripts share: the checkout's root, the packages, and building.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# configure FOLDER [CMAKE-OPTION...]: quiet unless it fails.
configure() {
    local folder=$1 log
    shift
    log=$(cmake -S "$root" -B "$root/$folder" -G Ninja "-DLOOPFUZZ_LLVM_VERSION=$llvm" \
        "-DCMAKE_C_COMPILER=clang-$llvm" "$@" 2>&1) || {
        echo "$log" >&2
        exit 3
    }
}

# build FOLDER [TARGET...]: everything, if no target is named. Progress shows on a terminal.
build() {
    local folder=$1
    shift
    local quiet=(--quiet)
    [[ ! -t 2 ]] || quiet=()
    [[ -f $root/$folder/loopfuzz ]] || echo "Building in $folder/" >&2
    ninja -C "$root/$folder" "${quiet[@]}" "$@" >&2 || exit 3
}
