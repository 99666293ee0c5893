#!/usr/bin/env bash
# The tree keeps to its layout, and scripts/check-layout notices when it does not.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

check=$TESTS/../scripts/check-layout
expect 0 "$check"

mkdir -p tree/{support,ir/compiler/riscv64,results,gen,oracle,harness/commands}
mkdir -p tree/runners/{platform,toolchain,exec/guest}
cp "$TESTS/../runners/platform/arch.h" tree/runners/platform/
for folder in tree/*/; do echo 'int x;' >"$folder/x.c"; done

# gives STATUS FILE LINE
gives() {
    echo "$3" >"tree/$2"
    expect "$1" "$check" tree
    (($1 == 0)) || has out "$2:1:"
    rm "tree/$2"
}

gives 0 oracle/a.c '#include "runners/toolchain/toolchain.h"'
gives 1 ir/a.h '#include "runners/process/process.h"'
gives 1 oracle/a.c '#include "gen/load.h"'
gives 1 results/a.c '#include "ir/core/ir.h"'
gives 1 support/a.c '#include "../ir/core/ir.h"'

gives 0 harness/commands/a.c '#include "runners/toolchain/pair/pair.h"'
gives 0 runners/toolchain/a.c 'if (toolchain->ops == &pair_ops)'
gives 1 oracle/a.c '#include "runners/toolchain/pair/pair.h"'
gives 1 harness/commands/a.c '#include "runners/toolchain/external/external.h"'
gives 1 oracle/a.c 'if (toolchain->ops == &pair_ops)'
gives 1 harness/a.c 'if (has_prefix(toolchain->text, "gcc"))'

gives 0 oracle/a.c 'f("try --target riscv64"); // on x86_64'
gives 0 runners/exec/guest/a.c '#ifdef __riscv'
gives 0 ir/compiler/riscv64/a.c 'const Target riscv64_target;'
gives 1 oracle/a.c 'if (platform->arch == ARCH_x86_64)'
gives 1 gen/a.c 'if (strcmp(name, "riscv64") == 0)'
gives 1 runners/exec/a.c '#ifdef __riscv'
gives 1 ir/compiler/a.c 'header.e_machine = EM_RISCV;'

echo 'typedef struct Cursor {' >tree/gen/cursor.h
gives 0 oracle/a.c 'typedef struct Cursor Cursor;'
gives 0 oracle/a.c 'typedef VEC(Cursor) CursorVec;'
gives 1 oracle/a.c 'typedef enum Cursor { AT_END } Cursor;'
gives 1 oracle/a.c 'struct Cursor {'
gives 1 oracle/a.c 'typedef const char *Cursor;'
