// The selector's primitive operations as riscv64 instructions.
#include "ir/compiler/riscv64/riscv64.h"

#include "support/bits.h"

enum { PC_RELATIVE_COST = 2, SWAP_LOOP_COST = 4 };

// Each pair is for 32 bits and for 64.
static const struct {
    RiscvOp registers[2];
    RiscvOp immediate[2];
} operations[OPCODE_COUNT] = {
    [OP_ADD] = {{RV_ADDW, RV_ADD}, {RV_ADDIW, RV_ADDI}},
    [OP_SUB] = {.registers = {RV_SUBW, RV_SUB}},
    [OP_MUL] = {.registers = {RV_MULW, RV_MUL}},
    [OP_UDIV] = {.registers = {RV_DIVUW, RV_DIVU}},
    [OP_SDIV] = {.registers = {RV_DIVW, RV_DIV}},
    [OP_UREM] = {.registers = {RV_REMUW, RV_REMU}},
    [OP_SREM] = {.registers = {RV_REMW, RV_REM}},
    [OP_SHL] = {{RV_SLLW, RV_SLL}, {RV_SLLIW, RV_SLLI}},
    [OP_LSHR] = {{RV_SRLW, RV_SRL}, {RV_SRLIW, RV_SRLI}},
    [OP_ASHR] = {{RV_SRAW, RV_SRA}, {RV_SRAIW, RV_SRAI}},
    [OP_AND] = {{RV_AND, RV_AND}, {RV_ANDI, RV_ANDI}},
    [OP_OR] = {{RV_OR, RV_OR}, {RV_ORI, RV_ORI}},
    [OP_XOR] = {{RV_XOR, RV_XOR}, {RV_XORI, RV_XORI}},
    [OP_FADD] = {.registers = {RV_FADD_S, RV_FADD_D}},
    [OP_FSUB] = {.registers = {RV_FSUB_S, RV_FSUB_D}},
    [OP_FMUL] = {.registers = {RV_FMUL_S, RV_FMUL_D}},
    [OP_FDIV] = {.registers = {RV_FDIV_S, RV_FDIV_D}},
    [OP_FNEG] = {.registers = {RV_FSGNJN_S, RV_FSGNJN_D}},
    [OP_FABS] = {.registers = {RV_FSGNJX_S, RV_FSGNJX_D}},
    [OP_FPTRUNC] = {.registers = {RV_FCVT_S_D}},
    [OP_FPEXT] = {.registers = {[1] = RV_FCVT_D_S}},
    [OP_FPTOUI] = {.registers = {RV_FCVT_LU_S, RV_FCVT_LU_D}},
    [OP_FPTOSI] = {.registers = {RV_FCVT_L_S, RV_FCVT_L_D}},
    [OP_UITOFP] = {.registers = {RV_FCVT_S_LU, RV_FCVT_D_LU}},
    [OP_SITOFP] = {.registers = {RV_FCVT_S_L, RV_FCVT_D_L}},
};

static bool is_immediate(RegOrImm word) {
    return word_is_constant(word) && fits_signed(word.number, RV_IMMEDIATE_BITS);
}

static MInst *pc_relative(Selector *selector, RiscvOp op, RegClass class, MOperand target) {
    MInst *inst = COMPUTE(selector, op, class, target);
    inst->cost = PC_RELATIVE_COST;
    return inst;
}

static Reg load_from_pool(Selector *selector, RiscvOp op, RegClass class, uint64_t bits) {
    MOperand entry = mo_pool(pool_constant(selector_function(selector), bits));
    return constant_load_result(pc_relative(selector, op, class, entry), MEMORY_POOL);
}

static Reg lower_constant(Selector *selector, int64_t number) {
    uint8_t steps = riscv_plan_constant(number).count;
    if (!steps)
        return load_from_pool(selector, RV_LD_POOL, REG_CLASS_INT, number);
    MInst *inst = COMPUTE(selector, RV_LI, REG_CLASS_INT, mo_immediate(number));
    inst->cost = steps;
    if (steps == 1)
        inst->traits |= MTRAIT_CHEAP;
    return minst_result(inst);
}

static Reg lower_float_constant(Selector *selector, unsigned bits, uint64_t pattern) {
    if (pattern)
        return load_from_pool(selector, bits == 32 ? RV_FLW_POOL : RV_FLD_POOL, REG_CLASS_FLOAT,
                              pattern);
    MInst *zero =
        COMPUTE(selector, bits == 32 ? RV_FMV_W_X : RV_FMV_D_X, REG_CLASS_FLOAT, mo_use(RV_ZERO));
    zero->traits |= MTRAIT_REMAT | MTRAIT_CHEAP;
    return minst_result(zero);
}

static Reg lower_address(Selector *selector, AddressMode address) {
    if (address.base.kind == OPERAND_GLOBAL)
        return minst_result(pc_relative(selector, RV_LLA, REG_CLASS_INT,
                                        mo_global(address.base.global, address.offset)));
    MInst *sum =
        COMPUTE(selector, RV_ADDI, REG_CLASS_INT, address.base, mo_immediate(address.offset));
    if (address.base.kind == OPERAND_FRAME)
        sum->traits |= MTRAIT_REMAT;
    return minst_result(sum);
}

static MInst *lower_got_load(Selector *selector, MOperand symbol) {
    return pc_relative(selector, RV_LD_GOT, REG_CLASS_INT, symbol);
}

// `with_immediate` may be RV_NONE.
static Reg operate(Selector *selector, RiscvOp with_register, RiscvOp with_immediate, RegOrImm left,
                   RegOrImm right) {
    MOperand first = word_use(selector, left);
    if (with_immediate != RV_NONE && is_immediate(right))
        return COMPUTE_INT(selector, with_immediate, first, mo_immediate(right.number));
    return COMPUTE_INT(selector, with_register, first, word_use(selector, right));
}

static Reg lower_binary(Selector *selector, Opcode op, unsigned bits, RegOrImm left,
                        RegOrImm right) {
    return operate(selector, operations[op].registers[bits == 64],
                   operations[op].immediate[bits == 64], left, right);
}

static Reg lower_extend(Selector *selector, Reg reg, unsigned bits, Extension extension) {
    if (extension == EXTEND_SIGN && bits == 32)
        return COMPUTE_INT(selector, RV_ADDIW, mo_use(reg), mo_immediate(0));
    if (extension == EXTEND_ZERO && bits < RV_IMMEDIATE_BITS)
        return COMPUTE_INT(selector, RV_ANDI, mo_use(reg), mo_immediate((int64_t)bits_mask(bits)));
    return NO_REG;
}

static Reg lower_float_math(Selector *selector, Opcode op, unsigned bits, Reg left, Reg right) {
    return COMPUTE_FLOAT(selector, operations[op].registers[bits == 64], mo_use(left),
                         mo_use(right == NO_REG ? left : right));
}

static Reg lower_convert(Selector *selector, Opcode op, unsigned bits, Reg reg) {
    RegClass class = op == OP_FPTOSI || op == OP_FPTOUI ? REG_CLASS_INT : REG_CLASS_FLOAT;
    return minst_result(
        COMPUTE(selector, operations[op].registers[bits == 64], class, mo_use(reg)));
}

static Reg lower_move_to(Selector *selector, RegClass class, unsigned bits, Reg reg) {
    static const RiscvOp moves[REG_CLASS_COUNT][2] = {{RV_FMV_X_W, RV_FMV_X_D},
                                                      {RV_FMV_W_X, RV_FMV_D_X}};
    return minst_result(COMPUTE(selector, moves[class][bits == 64], class, mo_use(reg)));
}

static MInst *lower_load(Selector *selector, MemoryType transfer, AddressMode address) {
    static const RiscvOp signed_loads[] = {[1] = RV_LB, [2] = RV_LH, [4] = RV_LW, [8] = RV_LD};
    static const RiscvOp unsigned_loads[] = {[1] = RV_LBU, [2] = RV_LHU, [4] = RV_LWU, [8] = RV_LD};
    RiscvOp op = (transfer.sign_extends ? signed_loads : unsigned_loads)[transfer.size];
    if (transfer.class == REG_CLASS_FLOAT)
        op = transfer.size == 4 ? RV_FLW : RV_FLD;
    return DEFINE(selector, op, transfer.class, address.base, mo_immediate(address.offset));
}

static MInst *lower_store(Selector *selector, MemoryType transfer, AddressMode address,
                          RegOrImm value) {
    static const RiscvOp stores[REG_CLASS_COUNT][9] = {
        {[1] = RV_SB, [2] = RV_SH, [4] = RV_SW, [8] = RV_SD}, {[4] = RV_FSW, [8] = RV_FSD}};
    return EMIT(selector, stores[transfer.class][transfer.size], word_use(selector, value),
                address.base, mo_immediate(address.offset));
}

static Reg lower_atomic_update(Selector *selector, RmwOperation operation, unsigned bits,
                               Reg address, Reg operand) {
    static const RiscvOp updates[][2] = {[RMW_XCHG] = {RV_AMOSWAP_W, RV_AMOSWAP_D},
                                         [RMW_ADD] = {RV_AMOADD_W, RV_AMOADD_D}};
    MInst *update = DEFINE(selector, updates[operation][bits == 64], REG_CLASS_INT, mo_use(address),
                           mo_use(operand));
    update->memory.kind = MEMORY_PROGRAM;
    return minst_result(update);
}

// lr.w extends the sign, and the comparison after it is of whole registers.
static Reg lower_compare_and_swap(Selector *selector, unsigned bits, Reg address, RegOrImm expected,
                                  Reg replacement) {
    MOperand extended = word_use(selector, word_extend(selector, expected, bits, EXTEND_SIGN));
    MInst *swap = DEFINE(selector, bits == 64 ? RV_CMPXCHG_D : RV_CMPXCHG_W, REG_CLASS_INT,
                         mo_use(address), extended, mo_use(replacement));
    swap->operands[0].early = true;
    swap->memory.kind = MEMORY_PROGRAM;
    swap->cost = SWAP_LOOP_COST;
    return minst_result(swap);
}

static RegOrImm boolean(Reg reg) {
    return word_bounded(reg, 64, 1);
}

static RegOrImm negate(Selector *selector, RegOrImm truth) {
    return word_binary(selector, OP_XOR, 64, truth, word_constant(1));
}

static RegOrImm compare_floats(Selector *selector, Predicate predicate, unsigned bits,
                               RegOrImm left, RegOrImm right) {
    static const RiscvOp compares[][2] = {[FCMP_OEQ] = {RV_FEQ_S, RV_FEQ_D},
                                          [FCMP_OLT] = {RV_FLT_S, RV_FLT_D},
                                          [FCMP_OLE] = {RV_FLE_S, RV_FLE_D}};
    return boolean(COMPUTE_INT(selector, compares[predicate][bits == 64], mo_use(left.reg),
                               mo_use(right.reg)));
}

// The instructions are false for NaNs, so this tests the inverse of a predicate that is true then.
static RegOrImm test_ordered(Selector *selector, Comparison condition) {
    if (condition.predicate & RELATION_UNORDERED)
        condition.predicate = predicate_inverse(condition.predicate);
    if (condition.predicate == FCMP_OGT || condition.predicate == FCMP_OGE)
        condition = condition_swapped(condition);
    unsigned bits = condition.bits;
    RegOrImm left = condition.left;
    RegOrImm right = condition.right;
    if (condition.predicate == FCMP_ONE) {
        RegOrImm less = compare_floats(selector, FCMP_OLT, bits, left, right);
        RegOrImm greater = compare_floats(selector, FCMP_OLT, bits, right, left);
        return word_binary(selector, OP_OR, 64, less, greater);
    }
    if (condition.predicate == FCMP_ORD) {
        RegOrImm first = compare_floats(selector, FCMP_OEQ, bits, left, left);
        RegOrImm second = compare_floats(selector, FCMP_OEQ, bits, right, right);
        return left.reg == right.reg ? first : word_binary(selector, OP_AND, 64, first, second);
    }
    return compare_floats(selector, condition.predicate, bits, left, right);
}

// Leaves only the predicates that instructions have: equal, less than, and their inverses.
static Comparison orient(Comparison condition) {
    Predicate predicate = condition.predicate;
    bool reversed = predicate == ICMP_SGT || predicate == ICMP_SLE || predicate == ICMP_UGT ||
                    predicate == ICMP_ULE;
    return reversed ? condition_swapped(condition) : condition;
}

static RegOrImm test_equality(Selector *selector, Comparison condition) {
    RegOrImm difference = word_binary(selector, OP_XOR, 64, condition.left, condition.right);
    if (condition.predicate == ICMP_EQ)
        return boolean(operate(selector, RV_SLTU, RV_SLTIU, difference, word_constant(1)));
    return boolean(operate(selector, RV_SLTU, RV_NONE, word_constant(0), difference));
}

static RegOrImm lower_test(Selector *selector, Comparison condition) {
    if (condition_is_float(condition)) {
        RegOrImm ordered = test_ordered(selector, condition);
        return condition.predicate & RELATION_UNORDERED ? negate(selector, ordered) : ordered;
    }
    if (condition.predicate == ICMP_EQ || condition.predicate == ICMP_NE)
        return test_equality(selector, condition);
    condition = orient(condition);
    bool sign = predicate_is_signed(condition.predicate);
    RegOrImm less = boolean(operate(selector, sign ? RV_SLT : RV_SLTU, sign ? RV_SLTI : RV_SLTIU,
                                    condition.left, condition.right));
    bool inverse = condition.predicate == ICMP_SGE || condition.predicate == ICMP_UGE;
    return inverse ? negate(selector, less) : less;
}

static void lower_branch(Selector *selector, Comparison condition, MOperand target) {
    static const RiscvOp branches[PREDICATE_COUNT] = {
        [ICMP_EQ] = RV_BEQ,  [ICMP_NE] = RV_BNE,   [ICMP_SLT] = RV_BLT,
        [ICMP_SGE] = RV_BGE, [ICMP_ULT] = RV_BLTU, [ICMP_UGE] = RV_BGEU,
    };
    if (condition_is_float(condition))
        condition = (Comparison){condition.predicate & RELATION_UNORDERED ? ICMP_EQ : ICMP_NE, 64,
                                 test_ordered(selector, condition), word_constant(0)};
    condition = orient(condition);
    MOperand left = word_use(selector, condition.left);
    EMIT(selector, branches[condition.predicate], left, word_use(selector, condition.right),
         target);
}

const Lowering riscv_lowering = {
    .convention = &riscv_convention,
    .narrow_result = EXTEND_SIGN,
    .unsigned_conversions = true,
    .offset_bits = RV_IMMEDIATE_BITS,
    .zero = RV_ZERO,
    .call_op = RV_CALL,
    .indirect_call_op = RV_CALL_T1,
    .fence_op = RV_FENCE,
    .trap_op = RV_UNIMP,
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
};
