// How a module is printed for an architecture: its triple and data layout.
#ifndef RUNNERS_PLATFORM_DATA_LAYOUT_H
#define RUNNERS_PLATFORM_DATA_LAYOUT_H

#include "ir/llvm/print.h"
#include "runners/platform/arch.h"

// An `llvm_version` of 0 means the newest.
static inline PrintOptions arch_print_options(Arch arch, unsigned llvm_version) {
    const char *layout =
        "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
    if (arch == ARCH_RISCV64)
        layout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128";
    else if (llvm_version && llvm_version < 18)
        layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128";
    return (PrintOptions){llvm_version, arch_triple(arch), layout};
}

#endif
