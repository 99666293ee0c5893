#include "ir/core/opcodes/opcode.h"

#include <string.h>

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define OPCODE(id, name, operands, traits, flags) \
    [OP_##id] = {name, operands, traits, flags, OP_NONE, NULL},
#include "ir/core/opcodes/opcodes.def"
#undef OPCODE
#define INTRINSIC(id, name, signature, traits, flags, base) \
    [OP_##id] = {"llvm." name, ANY_COUNT, TRAIT_INTRINSIC | (traits), flags, OP_##base, signature},
#include "ir/core/opcodes/intrinsics.def"
#undef INTRINSIC
};

const char *const rmw_names[RMW_COUNT] = {
    "xchg", "add",       "sub",       "and",       "nand",     "or",       "xor",
    "max",  "min",       "umax",      "umin",      "fadd",     "fsub",     "fmax",
    "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
};

const char *const rounding_names[ROUND_COUNT] = {
    "round.towardzero", "round.tonearest",     "round.upward",
    "round.downward",   "round.tonearestaway", "round.dynamic",
};

const char *const exception_names[EXCEPT_COUNT] = {"fpexcept.ignore", "fpexcept.maytrap",
                                                   "fpexcept.strict"};

bool signature_is_operand(char letter) {
    return !strchr("frxqsaz*", letter);
}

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

int opcode_operand_count(Opcode op) {
    const char *signature = opcode_table[op].signature;
    if (!signature)
        return opcode_table[op].operand_count;
    int count = 0;
    for (const char *letter = signature + strlen("v:"); *letter; letter++)
        count += signature_is_operand(*letter);
    return count;
}
