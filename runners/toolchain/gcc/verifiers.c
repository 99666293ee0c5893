#include "runners/toolchain/gcc/verifiers.h"

#include "support/arena.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

// Each speaks of something that exists only inside the compiler. A word stands with a space beside
// it, so that a user's identifier, which gcc quotes, does not match.
static const char *const COMPLAINTS[] = {
    // verify_ssa
    "definition in block *",
    "missing definition",
    "SSA_NAME*",
    "* SSA_NAME*",
    "* SSA name*",
    "PHI *",
    "* PHI *",
    "invalid 'PHI' *",
    "missing 'PHI' def",
    "incompatible types in 'PHI' argument *",
    "*immediate?use list",
    "*virtual definition*",
    "virtual use *",
    "* VUSE*",
    "stmt (*",
    "statement volatile flag *",
    "*use operand for statement",
    // verify_gimple
    "* gimple *",
    "gimple_bb *",
    "* GIMPLE *",
    "non-trivial conversion *",
    "type mismatch in *",
    "mismatching comparison operand types",
    "invalid types in * conversion*",
    "invalid types in conversion *",
    "invalid conversion in return statement",
    "invalid operand in *",
    "invalid operands in * operation",
    "invalid address operand in *",
    "incorrect sharing of tree nodes",
    "location references block not in block tree",
    "statement marked for throw*",
    "dead statement in EH table",
    // verify_flow_info and verify_dominators
    "verify_flow_info: *",
    "*basic block*",
    "* in bb [0-9]*",
    "* of bb [0-9]*",
    "* from bb [0-9]*",
    "bb [0-9]*",
    "BB [0-9]*",
    "fallthru edge *",
    "missing barrier after block *",
    "wrong amount of branch edges *",
    "dominator of [0-9]*",
    // verify_loop_structure
    "loop [0-9]*",
    "*loop with header *",
    "removed loop [0-9]*",
    "* of loop [0-9]*",
    "* recorded for loop [0-9]*",
    "edge from [0-9]*",
    "loop verification *",
    "corrupt loop tree *",
    "exit [0-9]*",
    // RTL and the call graph
    "invalid rtl sharing *",
    "insn does not satisfy its constraints*",
    "unrecognizable insn*",
    "insn [0-9]*",
    "cgraph_node *",
    "cgraph count *",
    "edge points to *",
    "missing callgraph edge *",
    "caller edge count *",
};

// The C front end says this too.
static const char AMBIGUOUS[] = "type mismatch in conditional expression";

bool is_gcc_verifier_complaint(const char *complaint) {
    char line[256];
    snprintf(line, sizeof line, "%.*s", (int)strcspn(complaint, "\n"), complaint);
    for (size_t i = 0; i < COUNT_OF(COMPLAINTS); i++)
        if (fnmatch(COMPLAINTS[i], line, 0) == 0)
            return strcmp(line, AMBIGUOUS) != 0;
    return false;
}
