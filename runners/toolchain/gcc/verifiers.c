#include "runners/toolchain/gcc/verifiers.h"

#include "support/arena.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

// Each speaks of something that exists only inside the compiler.
static const char *const COMPLAINTS[] = {
    // verify_ssa
    "definition in block *",
    "missing definition",
    "*SSA_NAME*",
    "*SSA name*",
    "*PHI *",
    "*immediate?use list",
    "*virtual definition*",
    "*virtual operand*",
    "*virtual use*",
    "*VDEF*",
    "*VUSE*",
    "stmt (*",
    "stmt with *",
    "stmt volatile flag *",
    "*use operand for stm*",
    // verify_gimple
    "*gimple*",
    "*GIMPLE*",
    "non-trivial conversion *",
    "type mismatch in *",
    "mismatching comparison operand types",
    "invalid types in * conversion",
    "invalid operand in * operation",
    "invalid operands in * operation",
    "invalid address operand in *",
    "invalid ?HS for *",
    "incorrect sharing of tree nodes",
    "location references block not in block tree",
    "statement marked for throw*",
    "dead statement in EH table",
    "dead STMT in EH table",
    // verify_flow_info and verify_dominators
    "verify_flow_info: *",
    "*basic block*",
    "* in bb [0-9]*",
    "* of bb [0-9]*",
    "bb [0-9]*",
    "BB [0-9]*",
    "* edge flag*",
    "fallthru edge *",
    "missing barrier after block *",
    "wrong amount of branch edges *",
    "dominator of [0-9]*",
    // verify_loop_structure
    "loop [0-9]*",
    "loop with header *",
    "size of loop *",
    "* of loop [0-9]*",
    "edge from [0-9]*",
    "*loop verification *",
    "corrupt loop tree *",
    "exit [0-9]*",
    "corrupted exit*",
    // RTL and the call graph
    "invalid rtl sharing *",
    "insn does not satisfy its constraints*",
    "unrecognizable insn*",
    "insn [0-9]*",
    "*cgraph*",
    "edge points to *",
    "missing callgraph edge *",
    "caller edge count *",
};

bool is_gcc_verifier_complaint(const char *complaint) {
    char line[256];
    snprintf(line, sizeof line, "%.*s", (int)strcspn(complaint, "\n"), complaint);
    for (size_t i = 0; i < COUNT_OF(COMPLAINTS); i++)
        if (fnmatch(COMPLAINTS[i], line, 0) == 0)
            return true;
    return false;
}
