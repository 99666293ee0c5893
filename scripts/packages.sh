# shellcheck shell=bash
# The Debian packages that loopfuzz needs, and how to get them. Sourced by the other scripts.

llvm=${LOOPFUZZ_LLVM_VERSION:-22}

# install_packages NAME...: installs those that are missing, and says which.
install_packages() {
    local package missing=() sudo=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing${sudo[*]:+ with sudo}: ${missing[*]}" >&2
    if ! { "${sudo[@]}" apt-get update -qq &&
        "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq -y --no-install-recommends "${missing[@]}"; } </dev/null >&2; then
        echo "Could not install these Debian packages: ${missing[*]}" >&2
        exit 3
    fi
}

install_product_packages() {
    install_packages cmake ninja-build pkg-config git \
        "clang-$llvm" "lld-$llvm" "llvm-$llvm"{,-dev,-tools} "libclang-rt-$llvm-dev" \
        libc6-dev libjansson-dev libpopt-dev libsqlite3-dev libxxhash-dev \
        qemu-user csmith libcsmith-dev cvise \
        gcc g++ gcc-riscv64-linux-gnu g++-riscv64-linux-gnu libc6-dev-riscv64-cross
}

# LLVM 19 is the older release against which findings are replayed.
install_test_packages() {
    install_packages libcmocka-dev sqlite3 jq procps clang-19 llvm-19 \
        chromium groff-base dpkg-dev file libxml2-utils
}

install_lint_packages() {
    install_packages "clang-format-$llvm" "clang-tidy-$llvm" shellcheck
}
