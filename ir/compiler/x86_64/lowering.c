// The selector's primitive operations as x86-64 instructions.
#include "ir/compiler/x86_64/x86_64.h"

#include "support/bits.h"

enum { IMMEDIATE_BITS = 32, FLAGS_SEARCH_DISTANCE = 8 };

// Each pair is for 32 bits and for 64.
static const struct {
    X86Op registers[2];
    X86Op immediate[2];
} operations[OPCODE_COUNT] = {
    [OP_ADD] = {{X86_ADD32_R, X86_ADD64_R}, {X86_ADD32_I, X86_ADD64_I}},
    [OP_SUB] = {{X86_SUB32_R, X86_SUB64_R}, {X86_SUB32_I, X86_SUB64_I}},
    [OP_MUL] = {{X86_IMUL32_R, X86_IMUL64_R}, {X86_IMUL32_I, X86_IMUL64_I}},
    [OP_UDIV] = {.registers = {X86_DIV32, X86_DIV64}},
    [OP_SDIV] = {.registers = {X86_IDIV32, X86_IDIV64}},
    [OP_UREM] = {.registers = {X86_DIV32, X86_DIV64}},
    [OP_SREM] = {.registers = {X86_IDIV32, X86_IDIV64}},
    [OP_SHL] = {{X86_SHL32_R, X86_SHL64_R}, {X86_SHL32_I, X86_SHL64_I}},
    [OP_LSHR] = {{X86_SHR32_R, X86_SHR64_R}, {X86_SHR32_I, X86_SHR64_I}},
    [OP_ASHR] = {{X86_SAR32_R, X86_SAR64_R}, {X86_SAR32_I, X86_SAR64_I}},
    [OP_AND] = {{X86_AND32_R, X86_AND64_R}, {X86_AND32_I, X86_AND64_I}},
    [OP_OR] = {{X86_OR32_R, X86_OR64_R}, {X86_OR32_I, X86_OR64_I}},
    [OP_XOR] = {{X86_XOR32_R, X86_XOR64_R}, {X86_XOR32_I, X86_XOR64_I}},
    [OP_FADD] = {.registers = {X86_ADDSS_R, X86_ADDSD_R}},
    [OP_FSUB] = {.registers = {X86_SUBSS_R, X86_SUBSD_R}},
    [OP_FMUL] = {.registers = {X86_MULSS_R, X86_MULSD_R}},
    [OP_FDIV] = {.registers = {X86_DIVSS_R, X86_DIVSD_R}},
    [OP_FNEG] = {.registers = {X86_XORPS, X86_XORPS}},
    [OP_FABS] = {.registers = {X86_ANDPS, X86_ANDPS}},
    [OP_ICMP] = {{X86_CMP32_R, X86_CMP64_R}, {X86_CMP32_I, X86_CMP64_I}},
    [OP_FCMP] = {.registers = {X86_UCOMISS_R, X86_UCOMISD_R}},
    [OP_FPTRUNC] = {.registers = {X86_CVTSD2SS}},
    [OP_FPEXT] = {.registers = {[1] = X86_CVTSS2SD}},
    [OP_FPTOSI] = {.registers = {X86_CVTTSS2SI, X86_CVTTSD2SI}},
    [OP_SITOFP] = {.registers = {X86_CVTSI2SS, X86_CVTSI2SD}},
};

// ucomis reports a NaN as below and equal, with parity. Predicates that are missing here have their
// operands swapped, or need two tests.
static const ConditionCode condition_codes[PREDICATE_COUNT] = {
    [FCMP_OGT] = CC_ABOVE,         [FCMP_OGE] = CC_ABOVE_EQUAL, [FCMP_ONE] = CC_NOT_EQUAL,
    [FCMP_ORD] = CC_NO_PARITY,     [FCMP_UNO] = CC_PARITY,      [FCMP_UEQ] = CC_EQUAL,
    [FCMP_ULT] = CC_BELOW,         [FCMP_ULE] = CC_BELOW_EQUAL, [ICMP_EQ] = CC_EQUAL,
    [ICMP_NE] = CC_NOT_EQUAL,      [ICMP_UGT] = CC_ABOVE,       [ICMP_UGE] = CC_ABOVE_EQUAL,
    [ICMP_ULT] = CC_BELOW,         [ICMP_ULE] = CC_BELOW_EQUAL, [ICMP_SGT] = CC_GREATER,
    [ICMP_SGE] = CC_GREATER_EQUAL, [ICMP_SLT] = CC_LESS,        [ICMP_SLE] = CC_LESS_EQUAL,
};

#define ADDRESS(address)                                                             \
    (address).base, (address).index == NO_REG ? mo_none() : mo_use((address).index), \
        mo_immediate((address).index == NO_REG ? 1 : (address).scale),               \
        mo_immediate((address).offset)

static AddressMode address_of(MOperand base) {
    return (AddressMode){.base = base, .index = NO_REG};
}

static bool is_immediate(RegOrImm word) {
    return word_is_constant(word) && fits_signed(word.number, IMMEDIATE_BITS);
}

static Reg lower_constant(Selector *selector, int64_t number) {
    if (number == 0)
        return minst_result(selector_compute(selector, X86_ZERO, REG_CLASS_INT, NULL, 0));
    X86Op op = fits_signed(number, IMMEDIATE_BITS) ? X86_MOV64_I : X86_MOVABS;
    return COMPUTE_INT(selector, (uint64_t)number <= UINT32_MAX ? X86_MOV32_I : op,
                       mo_immediate(number));
}

static Reg lower_float_constant(Selector *selector, unsigned bits, uint64_t pattern) {
    if (pattern == 0)
        return minst_result(selector_compute(selector, X86_FLOAT_ZERO, REG_CLASS_FLOAT, NULL, 0));
    AddressMode entry = address_of(mo_pool(pool_constant(selector_function(selector), pattern)));
    return constant_load_result(
        COMPUTE(selector, bits == 32 ? X86_MOVSS_M : X86_MOVSD_M, REG_CLASS_FLOAT, ADDRESS(entry)),
        MEMORY_POOL);
}

static Reg lower_address(Selector *selector, AddressMode address) {
    MInst *lea = COMPUTE(selector, X86_LEA64, REG_CLASS_INT, ADDRESS(address));
    if (address.base.kind != OPERAND_REG && address.index == NO_REG)
        lea->traits |= MTRAIT_REMAT;
    return minst_result(lea);
}

static MInst *lower_got_load(Selector *selector, MOperand symbol) {
    AddressMode entry = address_of(symbol);
    return COMPUTE(selector, X86_MOV_GOT, REG_CLASS_INT, ADDRESS(entry));
}

static Reg lower_division(Selector *selector, Opcode op, unsigned bits, Reg dividend, Reg divisor) {
    EMIT(selector, MOP_COPY, mo_def(X86_RAX), mo_use(dividend));
    if (op == OP_SDIV || op == OP_SREM)
        EMIT(selector, bits == 64 ? X86_CQTO : X86_CLTD, mo_def(X86_RDX), mo_use(X86_RAX));
    else
        EMIT(selector, X86_ZERO, mo_def(X86_RDX));
    EMIT(selector, operations[op].registers[bits == 64], mo_use(divisor), mo_use(X86_RAX),
         mo_use(X86_RDX), mo_def(X86_RAX), mo_def(X86_RDX));
    Reg result = op == OP_UDIV || op == OP_SDIV ? X86_RAX : X86_RDX;
    return minst_result(DEFINE(selector, MOP_COPY, REG_CLASS_INT, mo_use(result)));
}

static Reg lower_binary(Selector *selector, Opcode op, unsigned bits, RegOrImm left,
                        RegOrImm right) {
    if (op == OP_SUB && word_equals(left, 0))
        return COMPUTE_INT(selector, bits == 64 ? X86_NEG64 : X86_NEG32, word_use(selector, right));
    Reg first = word_reg(selector, left);
    X86Op with_immediate = operations[op].immediate[bits == 64];
    if (with_immediate != X86_NONE && is_immediate(right))
        return COMPUTE_INT(selector, with_immediate, mo_use(first), mo_immediate(right.number));
    Reg second = word_reg(selector, right);
    if (opcode_has(op, TRAIT_DIVIDES))
        return lower_division(selector, op, bits, first, second);
    X86Op with_register = operations[op].registers[bits == 64];
    if (x86_encodings[with_register].form != X86_FORM_SHIFT_BY_CL)
        return COMPUTE_INT(selector, with_register, mo_use(first), mo_use(second));
    EMIT(selector, MOP_COPY, mo_def(X86_RCX), mo_use(second));
    return minst_result(
        DEFINE(selector, with_register, REG_CLASS_INT, mo_use(first), mo_use(X86_RCX)));
}

static Reg lower_extend(Selector *selector, Reg reg, unsigned bits, Extension extension) {
    static const X86Op moves[][5] = {
        [EXTEND_SIGN] = {[1] = X86_MOVSX8_R, [2] = X86_MOVSX16_R, [4] = X86_MOVSX32_R},
        [EXTEND_ZERO] = {[1] = X86_MOVZX8_R, [2] = X86_MOVZX16_R, [4] = X86_MOV32_R},
    };
    if (bits == 8 || bits == 16 || bits == 32)
        return COMPUTE_INT(selector, moves[extension][bits / 8], mo_use(reg));
    if (extension == EXTEND_ZERO && bits < 32)
        return COMPUTE_INT(selector, X86_AND32_I, mo_use(reg),
                           mo_immediate((int64_t)bits_mask(bits)));
    return NO_REG;
}

static Reg lower_float_math(Selector *selector, Opcode op, unsigned bits, Reg left, Reg right) {
    if (op == OP_FNEG || op == OP_FABS)
        right = lower_float_constant(selector, bits, bits_mask(bits - 1) + (op == OP_FNEG));
    return COMPUTE_FLOAT(selector, operations[op].registers[bits == 64], mo_use(left),
                         mo_use(right));
}

static Reg lower_convert(Selector *selector, Opcode op, unsigned bits, Reg reg) {
    RegClass class = op == OP_FPTOSI ? REG_CLASS_INT : REG_CLASS_FLOAT;
    return minst_result(
        COMPUTE(selector, operations[op].registers[bits == 64], class, mo_use(reg)));
}

// The bits above a float are arbitrary in both classes, so one width serves.
static Reg lower_move_to(Selector *selector, RegClass class, unsigned bits, Reg reg) {
    (void)bits;
    X86Op op = class == REG_CLASS_INT ? X86_MOVQ_FROM_XMM : X86_MOVQ_TO_XMM;
    return minst_result(COMPUTE(selector, op, class, mo_use(reg)));
}

static MInst *lower_load(Selector *selector, MemoryType transfer, AddressMode address) {
    static const X86Op loads[2][9] = {
        {[1] = X86_MOVZX8_M, [2] = X86_MOVZX16_M, [4] = X86_MOV32_M, [8] = X86_MOV64_M},
        {[1] = X86_MOVSX8_M, [2] = X86_MOVSX16_M, [4] = X86_MOVSX32_M, [8] = X86_MOV64_M},
    };
    X86Op op = loads[transfer.sign_extends][transfer.size];
    if (transfer.class == REG_CLASS_FLOAT)
        op = transfer.size == 4 ? X86_MOVSS_M : X86_MOVSD_M;
    return DEFINE(selector, op, transfer.class, ADDRESS(address));
}

static MInst *lower_store(Selector *selector, MemoryType transfer, AddressMode address,
                          RegOrImm value) {
    static const X86Op immediate_stores[] = {
        [1] = X86_STORE8_I, [2] = X86_STORE16_I, [4] = X86_STORE32_I, [8] = X86_STORE64_I};
    static const X86Op stores[REG_CLASS_COUNT][9] = {
        {[1] = X86_STORE8_R, [2] = X86_STORE16_R, [4] = X86_STORE32_R, [8] = X86_STORE64_R},
        {[4] = X86_STORESS, [8] = X86_STORESD},
    };
    if (word_is_constant(value))
        value = word_constant(bits_signed(value.number, transfer.size * 8));
    if (is_immediate(value))
        return EMIT(selector, immediate_stores[transfer.size], mo_immediate(value.number),
                    ADDRESS(address));
    return EMIT(selector, stores[transfer.class][transfer.size], word_use(selector, value),
                ADDRESS(address));
}

static Reg lower_atomic_update(Selector *selector, RmwOperation operation, unsigned bits,
                               Reg address, Reg operand) {
    static const X86Op updates[][2] = {[RMW_XCHG] = {X86_XCHG32, X86_XCHG64},
                                       [RMW_ADD] = {X86_XADD32, X86_XADD64}};
    AddressMode place = address_of(mo_use(address));
    MInst *update = DEFINE(selector, updates[operation][bits == 64], REG_CLASS_INT, mo_use(operand),
                           ADDRESS(place));
    update->memory.kind = MEMORY_PROGRAM;
    return minst_result(update);
}

static Reg lower_compare_and_swap(Selector *selector, unsigned bits, Reg address, RegOrImm expected,
                                  Reg replacement) {
    AddressMode place = address_of(mo_use(address));
    EMIT(selector, MOP_COPY, mo_def(X86_RAX), word_use(selector, expected));
    MInst *swap = EMIT(selector, bits == 64 ? X86_CMPXCHG64 : X86_CMPXCHG32, mo_use(replacement),
                       ADDRESS(place), mo_use(X86_RAX), mo_def(X86_RAX));
    swap->memory.kind = MEMORY_PROGRAM;
    return minst_result(DEFINE(selector, MOP_COPY, REG_CLASS_INT, mo_use(X86_RAX)));
}

// Leaves the comparison out if the flags still hold its result.
static void set_flags(Selector *selector, X86Op op, MOperand left, MOperand right) {
    const MInst *inst = selector_block(selector)->last;
    for (int distance = 0; inst && distance < FLAGS_SEARCH_DISTANCE; distance++) {
        if (inst->op == op && operand_same(&inst->operands[0], &left) &&
            operand_same(&inst->operands[1], &right))
            return;
        if (minst_has(inst, MTRAIT_SETS_FLAGS | MTRAIT_CALL))
            break;
        inst = inst->prev;
    }
    EMIT(selector, op, left, right);
}

static void compare(Selector *selector, Comparison condition) {
    bool wide = condition.bits == 64;
    Opcode kind = condition_is_float(condition) ? OP_FCMP : OP_ICMP;
    MOperand left = word_use(selector, condition.left);
    RegOrImm right = condition.right;
    if (word_is_constant(right))
        right = word_constant(bits_signed(right.number, condition.bits));
    if (word_equals(right, 0))
        set_flags(selector, wide ? X86_TEST64_R : X86_TEST32_R, left, left);
    else if (is_immediate(right))
        set_flags(selector, operations[kind].immediate[wide], left, mo_immediate(right.number));
    else
        set_flags(selector, operations[kind].registers[wide], left, word_use(selector, right));
}

static bool needs_two_tests(Comparison condition) {
    return condition.predicate == FCMP_OEQ || condition.predicate == FCMP_UNE;
}

static RegOrImm read_flags(Selector *selector, ConditionCode code) {
    return word_in(minst_result(DEFINE(selector, X86_SETCC, REG_CLASS_INT, mo_immediate(code))));
}

static RegOrImm test_float_equality(Selector *selector, Comparison condition) {
    bool equal = condition.predicate == FCMP_OEQ;
    compare(selector, condition);
    RegOrImm by_value = read_flags(selector, equal ? CC_EQUAL : CC_NOT_EQUAL);
    RegOrImm by_order = read_flags(selector, equal ? CC_NO_PARITY : CC_PARITY);
    return word_binary(selector, equal ? OP_AND : OP_OR, 32, by_value, by_order);
}

// Sets the flags, and returns the code that holds if the condition does.
static ConditionCode evaluate_condition(Selector *selector, Comparison condition) {
    if (needs_two_tests(condition))
        condition = condition_of_bit(selector, test_float_equality(selector, condition));
    if (!condition_codes[condition.predicate])
        condition = condition_swapped(condition);
    compare(selector, condition);
    return condition_codes[condition.predicate];
}

static RegOrImm lower_test(Selector *selector, Comparison condition) {
    if (needs_two_tests(condition))
        return test_float_equality(selector, condition);
    return read_flags(selector, evaluate_condition(selector, condition));
}

static void lower_branch(Selector *selector, Comparison condition, MOperand target) {
    EMIT(selector, X86_JCC, target, mo_immediate(evaluate_condition(selector, condition)));
}

static Reg lower_choose(Selector *selector, Comparison condition, Reg if_true, Reg if_false) {
    return minst_result(DEFINE(selector, X86_CMOVCC, REG_CLASS_INT, mo_use(if_false),
                               mo_use(if_true),
                               mo_immediate(evaluate_condition(selector, condition))));
}

const Lowering x86_lowering = {
    .convention = &x86_convention,
    .narrow_result = EXTEND_ZERO,
    .narrow_logic = true,
    .complex_addresses = true,
    .ordered_memory = true,
    .offset_bits = IMMEDIATE_BITS,
    .zero = NO_REG,
    .call_op = X86_CALL,
    .indirect_call_op = X86_CALL_R11,
    .fence_op = X86_MFENCE,
    .trap_op = X86_UD2,
    .constant = lower_constant,
    .float_constant = lower_float_constant,
    .address = lower_address,
    .got_load = lower_got_load,
    .binary = lower_binary,
    .extend = lower_extend,
    .float_math = lower_float_math,
    .convert = lower_convert,
    .move_to = lower_move_to,
    .load = lower_load,
    .store = lower_store,
    .atomic_update = lower_atomic_update,
    .compare_and_swap = lower_compare_and_swap,
    .test = lower_test,
    .branch = lower_branch,
    .choose = lower_choose,
};
