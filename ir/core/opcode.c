#include "ir/core/opcode.h"

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define OPCODE(id, name, operands, traits, flags) [OP_##id] = {name, operands, traits, flags},
#include "ir/core/opcodes.def"
#undef OPCODE
};

static const char *const float_predicate_names[] = {
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
    "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true",
};

static const struct {
    const char *name;
    Predicate inverse, swapped;
} int_predicates[PREDICATE_COUNT] = {
    [ICMP_EQ] = {"eq", ICMP_NE, ICMP_EQ},     [ICMP_NE] = {"ne", ICMP_EQ, ICMP_NE},
    [ICMP_UGT] = {"ugt", ICMP_ULE, ICMP_ULT}, [ICMP_UGE] = {"uge", ICMP_ULT, ICMP_ULE},
    [ICMP_ULT] = {"ult", ICMP_UGE, ICMP_UGT}, [ICMP_ULE] = {"ule", ICMP_UGT, ICMP_UGE},
    [ICMP_SGT] = {"sgt", ICMP_SLE, ICMP_SLT}, [ICMP_SGE] = {"sge", ICMP_SLT, ICMP_SLE},
    [ICMP_SLT] = {"slt", ICMP_SGE, ICMP_SGT}, [ICMP_SLE] = {"sle", ICMP_SGT, ICMP_SGE},
};

const char *predicate_name(Predicate predicate) {
    return predicate >= ICMP_EQ ? int_predicates[predicate].name : float_predicate_names[predicate];
}

Predicate predicate_inverse(Predicate predicate) {
    return predicate >= ICMP_EQ ? int_predicates[predicate].inverse : predicate ^ FCMP_TRUE;
}

Predicate predicate_swapped(Predicate predicate) {
    if (predicate >= ICMP_EQ)
        return int_predicates[predicate].swapped;
    bool symmetric = !(predicate & RELATION_LESS) == !(predicate & RELATION_GREATER);
    return symmetric ? predicate : predicate ^ (RELATION_LESS | RELATION_GREATER);
}
