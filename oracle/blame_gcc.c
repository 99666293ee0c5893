// Blame for gcc, which cannot be bisected: the first pass whose switch makes the failure go.
#include "oracle/blame.h"

// Code motion comes first, since the later passes often only prepare or expose its work. All of
// these switches exist in gcc 11 and newer.
static const struct {
    const char *pass;
    const char *off;
} switches[] = {
    {"lim", "-fno-tree-loop-im"},
    {"loop2_invariant", "-fno-move-loop-invariants"},
    {"sink", "-fno-tree-sink"},
    {"lra-remat", "-fno-lra-remat"},
    {"code-hoisting", "-fno-code-hoisting"},
    {"pre", "-fno-tree-pre"},
    {"store_motion", "-fno-gcse-sm"},
    {"gcse", "-fno-gcse"},
    {"pcom", "-fno-predictive-commoning"},
    {"cselim", "-fno-tree-cselim"},
    {"unswitch", "-fno-unswitch-loops"},
    {"lsplit", "-fno-split-loops"},
    {"ldist", "-fno-tree-loop-distribute-patterns -fno-tree-loop-distribution"},
    {"vect", "-fno-tree-loop-vectorize"},
    {"slp", "-fno-tree-slp-vectorize"},
    {"ivopts", "-fno-ivopts"},
    {"sccp", "-fno-tree-scev-cprop"},
    {"ce", "-fno-if-conversion -fno-if-conversion2"},
    {"sched", "-fno-schedule-insns -fno-schedule-insns2"},
    {"store-merging", "-fno-store-merging"},
    {"phiprop", "-fno-tree-phiprop"},
    {"phiopt", "-fno-ssa-phiopt"},
    {"tail-merge", "-fno-tree-tail-merge"},
    {"modref", "-fno-ipa-modref"},
    {"dse", "-fno-tree-dse -fno-dse"},
    {"reassoc", "-fno-tree-reassoc"},
    {"slsr", "-fno-tree-slsr"},
    {"vrp", "-fno-tree-vrp"},
    {"loop", "-fno-tree-loop-optimize"},
    {"dom", "-fno-tree-dominator-opts"},
    {"fre", "-fno-tree-fre"},
    {"sra", "-fno-tree-sra"},
    {"forwprop", "-fno-tree-forwprop"},
    {"ccp", "-fno-tree-ccp"},
    {"ter", "-fno-tree-ter"},
    {"combine", "-fdisable-rtl-combine"},
};

bool blame_gcc(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame, Error *error) {
    for (size_t i = 0; i < COUNT_OF(switches) && !*blame->pass; i++) {
        ArenaMark mark = arena_mark(arena);
        const Compiler *without =
            compiler_with(arena, failed->compiler, TOOL_DRIVER, switches[i].off);
        Exam exam;
        if (!examine_with(oracle, arena, failed, without, &exam, error))
            return false;
        arena_rewind(arena, mark);
        if (!exam.failure && !exam.obstacle)
            *blame =
                (Blame){.pass = switches[i].pass,
                        .transformation = arena_printf(arena, "passes with %s", switches[i].off)};
    }
    return true;
}
