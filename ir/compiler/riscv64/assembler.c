// Expands each machine instruction into real ones, which are then either encoded or printed.
#include "ir/compiler/riscv64/riscv64.h"

#include "ir/compiler/object/globals.h"
#include "support/bits.h"

#include <elf.h>
#include <inttypes.h>

enum {
    INST_SIZE = 4,
    BRANCH_RANGE_BITS = 13,
    JUMP_RANGE_BITS = 21,
    JAL_BITS = 0x6f,
    JALR_BITS = 0x67,
    MAX_EXPANSION = 4,
};

// One real instruction. Unused registers are x0.
typedef struct Real {
    RiscvOp op;
    Reg rd, rs1, rs2;
    int64_t immediate;
    uint32_t relocation; // takes the place of the immediate, unless it is R_RISCV_NONE
} Real;

typedef struct PseudoExpansion {
    Real reals[MAX_EXPANSION];
    size_t count;
} PseudoExpansion;

static void add(PseudoExpansion *out, Real real) {
    out->reals[out->count++] = real;
}

static int64_t low_part(int64_t number) {
    return bits_signed(number, RV_IMMEDIATE_BITS);
}

static int64_t high_part(int64_t number) {
    return ((number - low_part(number)) >> RV_IMMEDIATE_BITS) & 0xfffff;
}

// Completes an instruction with a base and an offset of up to 32 bits.
static void add_with_offset(PseudoExpansion *out, const MInst *inst, Real real, int64_t offset) {
    const MOperand *base = &inst->operands[1];
    real.rs1 = base->kind == OPERAND_FRAME ? RV_SP : base->reg;
    if (base->kind == OPERAND_FRAME)
        offset += frame_offset(inst->block->function, base);
    if (high_part(offset)) {
        add(out, (Real){.op = RV_LUI, .rd = RV_SCRATCH, .immediate = high_part(offset)});
        add(out, (Real){.op = RV_ADD, .rd = RV_SCRATCH, .rs1 = RV_SCRATCH, .rs2 = real.rs1});
        real.rs1 = RV_SCRATCH;
    }
    real.immediate = low_part(offset);
    add(out, real);
}

static void expand_constant(PseudoExpansion *out, Reg rd, int64_t number) {
    ConstantPlan plan = riscv_plan_constant(number);
    for (size_t i = 0; i < plan.count; i++)
        add(out, (Real){.op = plan.steps[i].op,
                        .rd = rd,
                        .rs1 = i ? rd : RV_ZERO,
                        .immediate = plan.steps[i].immediate});
}

static void expand_symbol(PseudoExpansion *out, RiscvOp op, Reg rd) {
    static const RiscvOp completions[RV_OP_COUNT] = {[RV_LLA] = RV_ADDI,
                                                     [RV_LD_GOT] = RV_LD,
                                                     [RV_LD_POOL] = RV_LD,
                                                     [RV_FLW_POOL] = RV_FLW,
                                                     [RV_FLD_POOL] = RV_FLD};
    Reg upper = rd < RV_F0 ? rd : RV_SCRATCH;
    add(out, (Real){.op = RV_AUIPC,
                    .rd = upper,
                    .relocation = op == RV_LD_GOT ? R_RISCV_GOT_HI20 : R_RISCV_PCREL_HI20});
    add(out,
        (Real){.op = completions[op], .rd = rd, .rs1 = upper, .relocation = R_RISCV_PCREL_LO12_I});
}

// Nothing may come between the lr and the sc, such as a spill, or the sc could fail for ever.
static void expand_swap_loop(PseudoExpansion *out, const MInst *inst) {
    bool wide = inst->op == RV_CMPXCHG_D;
    Reg old = inst->operands[0].reg, address = inst->operands[1].reg;
    Reg expected = inst->operands[2].reg, replacement = inst->operands[3].reg;
    int64_t across = INT64_C(3) * INST_SIZE;
    add(out, (Real){.op = wide ? RV_LR_D : RV_LR_W, .rd = old, .rs1 = address});
    add(out, (Real){.op = RV_BNE, .rs1 = old, .rs2 = expected, .immediate = across});
    add(out,
        (Real){
            .op = wide ? RV_SC_D : RV_SC_W, .rd = RV_SCRATCH, .rs1 = address, .rs2 = replacement});
    add(out, (Real){.op = RV_BNE, .rs1 = RV_SCRATCH, .immediate = -across});
}

static void expand_shared(PseudoExpansion *out, const MInst *inst) {
    Reg first = inst->operands[0].reg;
    Reg second = inst->operands[1].reg;
    bool integer = first < RV_F0;
    if (inst->op == MOP_SPILL)
        add_with_offset(out, inst, (Real){.op = integer ? RV_SD : RV_FSD, .rs2 = first}, 0);
    else if (inst->op == MOP_RELOAD)
        add_with_offset(out, inst, (Real){.op = integer ? RV_LD : RV_FLD, .rd = first}, 0);
    else if (integer)
        add(out, (Real){.op = RV_ADDI, .rd = first, .rs1 = second});
    else
        add(out, (Real){.op = RV_FSGNJ_D, .rd = first, .rs1 = second, .rs2 = second});
}

// For all but branches and calls.
static void expand(PseudoExpansion *out, const MInst *inst) {
    const MOperand *operands = inst->operands;
    RiscvOp op = inst->op;
    out->count = 0;
    if (inst->op < FIRST_TARGET_MOP) {
        expand_shared(out, inst);
        return;
    }
    switch (riscv_encodings[op].format) {
    case RV_FORMAT_BINARY:
    case RV_FORMAT_ATOMIC:
        add(out,
            (Real){
                .op = op, .rd = operands[0].reg, .rs1 = operands[1].reg, .rs2 = operands[2].reg});
        break;
    case RV_FORMAT_UNARY:
    case RV_FORMAT_TRUNCATE:
    case RV_FORMAT_RESERVE:
        add(out, (Real){.op = op, .rd = operands[0].reg, .rs1 = operands[1].reg});
        break;
    case RV_FORMAT_IMMEDIATE:
    case RV_FORMAT_SHIFT:
    case RV_FORMAT_LOAD:
        add_with_offset(out, inst, (Real){.op = op, .rd = operands[0].reg}, operands[2].value);
        break;
    case RV_FORMAT_STORE:
        add_with_offset(out, inst, (Real){.op = op, .rs2 = operands[0].reg}, operands[2].value);
        break;
    case RV_FORMAT_UPPER:
        add(out, (Real){.op = op, .rd = operands[0].reg, .immediate = operands[1].value});
        break;
    case RV_FORMAT_SWAP_LOOP:
        expand_swap_loop(out, inst);
        break;
    case RV_FORMAT_CONSTANT:
        expand_constant(out, operands[0].reg, operands[1].value);
        break;
    case RV_FORMAT_SYMBOL:
        expand_symbol(out, op, operands[0].reg);
        break;
    default:
        add(out, (Real){.op = op});
    }
}

// Bits `high` down to `low` of the number, moved to start at bit `to`.
static uint32_t field(int64_t number, unsigned high, unsigned low, unsigned to) {
    return (uint32_t)(((uint64_t)number >> low & bits_mask(high - low + 1)) << to);
}

static uint32_t register_fields(Reg rd, Reg rs1, Reg rs2) {
    return field(rd, 4, 0, 7) | field(rs1, 4, 0, 15) | field(rs2, 4, 0, 20);
}

static uint32_t real_bits(Real real) {
    const RiscvEncoding *encoding = &riscv_encodings[real.op];
    uint32_t bits = encoding->bits | register_fields(real.rd, real.rs1, real.rs2);
    int64_t number = real.immediate;
    switch (encoding->format) {
    case RV_FORMAT_UPPER:
        return bits | field(number, 19, 0, 12);
    case RV_FORMAT_STORE:
        return bits | field(number, 11, 5, 25) | field(number, 4, 0, 7);
    case RV_FORMAT_BRANCH:
        return bits | field(number, 12, 12, 31) | field(number, 10, 5, 25) |
               field(number, 4, 1, 8) | field(number, 11, 11, 7);
    default:
        return bits | field(number, 11, 0, 20);
    }
}

static void encode(Emitter *emitter, const MInst *inst) {
    if (inst->op == RV_CALL) {
        emit_relocation(emitter, R_RISCV_CALL_PLT, &inst->operands[0], 0);
        emit_bytes(emitter, real_bits((Real){.op = RV_AUIPC, .rd = RV_RA}), INST_SIZE);
        emit_bytes(emitter, riscv_encodings[RV_CALL].bits, INST_SIZE);
        return;
    }
    PseudoExpansion expansion;
    expand(&expansion, inst);
    for (size_t i = 0; i < expansion.count; i++) {
        Real real = expansion.reals[i];
        if (real.relocation == R_RISCV_PCREL_LO12_I)
            emit_label_relocation(emitter, real.relocation, INST_SIZE);
        else if (real.relocation != R_RISCV_NONE)
            emit_relocation(emitter, real.relocation, &inst->operands[1], 0);
        emit_bytes(emitter, real_bits(real), INST_SIZE);
    }
}

// A jump is a jal, or else an auipc and a jalr. A conditional branch that does not reach is
// inverted and skips a jump.
static unsigned branch_size(const MInst *branch, int64_t distance) {
    unsigned skip = branch->op == MOP_JUMP ? 0 : INST_SIZE;
    if (skip && fits_signed(distance, BRANCH_RANGE_BITS))
        return INST_SIZE;
    return skip + (fits_signed(distance - skip, JUMP_RANGE_BITS) ? INST_SIZE : 2 * INST_SIZE);
}

static Real conditional_part(const MInst *branch, unsigned size, int64_t distance) {
    bool reaches = size == INST_SIZE;
    return (Real){.op = reaches ? branch->op : riscv_inverse_branch(branch->op),
                  .rs1 = branch->operands[0].reg,
                  .rs2 = branch->operands[1].reg,
                  .immediate = reaches ? distance : size};
}

static void encode_branch(uint8_t *out, const MInst *branch, unsigned size, int64_t distance) {
    uint32_t words[MAX_BRANCH_SIZE / INST_SIZE];
    size_t count = 0;
    if (branch->op != MOP_JUMP) {
        words[count++] = real_bits(conditional_part(branch, size, distance));
        distance -= INST_SIZE;
    }
    if (size / INST_SIZE == count + 1) {
        words[count] = JAL_BITS | field(distance, 20, 20, 31) | field(distance, 10, 1, 21) |
                       field(distance, 11, 11, 20) | field(distance, 19, 12, 12);
    } else {
        words[count] =
            real_bits((Real){.op = RV_AUIPC, .rd = RV_SCRATCH, .immediate = high_part(distance)});
        words[count + 1] =
            JALR_BITS | register_fields(RV_ZERO, RV_SCRATCH, RV_ZERO) | field(distance, 11, 0, 20);
    }
    memcpy(out, words, size);
}

static void print_immediate(StrBuf *out, const MInst *inst, Real real) {
    if (real.relocation == R_RISCV_NONE) {
        strbuf_printf(out, "%" PRId64, real.immediate);
    } else if (real.relocation == R_RISCV_PCREL_LO12_I) {
        strbuf_puts(out, "%pcrel_lo(1b)");
    } else {
        strbuf_puts(out, real.relocation == R_RISCV_GOT_HI20 ? "%got_pcrel_hi(" : "%pcrel_hi(");
        print_reference(out, inst->block->function, &inst->operands[1], 0);
        strbuf_putc(out, ')');
    }
}

// Leaves the line open.
static void print_real(StrBuf *out, const MInst *inst, Real real) {
    const char *const *names = riscv64_target.reg_names;
    RiscvFormat format = riscv_encodings[real.op].format;
    bool labelled = real.op == RV_AUIPC && real.relocation != R_RISCV_NONE;
    strbuf_printf(out, "%s\t%s", labelled ? "1:" : "", riscv64_target.opcodes[real.op].name);
    switch (format) {
    case RV_FORMAT_BINARY:
        strbuf_printf(out, " %s, %s, %s", names[real.rd], names[real.rs1], names[real.rs2]);
        break;
    case RV_FORMAT_UNARY:
    case RV_FORMAT_TRUNCATE:
        strbuf_printf(out, " %s, %s%s", names[real.rd], names[real.rs1],
                      format == RV_FORMAT_TRUNCATE ? ", rtz" : "");
        break;
    case RV_FORMAT_IMMEDIATE:
    case RV_FORMAT_SHIFT:
        strbuf_printf(out, " %s, %s, ", names[real.rd], names[real.rs1]);
        print_immediate(out, inst, real);
        break;
    case RV_FORMAT_UPPER:
        strbuf_printf(out, " %s, ", names[real.rd]);
        print_immediate(out, inst, real);
        break;
    case RV_FORMAT_LOAD:
    case RV_FORMAT_STORE:
        strbuf_printf(out, " %s, ", names[format == RV_FORMAT_LOAD ? real.rd : real.rs2]);
        print_immediate(out, inst, real);
        strbuf_printf(out, "(%s)", names[real.rs1]);
        break;
    case RV_FORMAT_RESERVE:
        strbuf_printf(out, " %s, (%s)", names[real.rd], names[real.rs1]);
        break;
    case RV_FORMAT_ATOMIC:
        strbuf_printf(out, " %s, %s, (%s)", names[real.rd], names[real.rs2], names[real.rs1]);
        break;
    case RV_FORMAT_BRANCH:
        strbuf_printf(out, " %s, %s, ", names[real.rs1], names[real.rs2]);
        break;
    default:
        break;
    }
}

static void print_branch(StrBuf *out, const MInst *branch, unsigned size) {
    unsigned jump_size = size;
    if (branch->op != MOP_JUMP) {
        print_real(out, branch, conditional_part(branch, size, 0));
        jump_size -= INST_SIZE;
        if (jump_size)
            strbuf_printf(out, ".+%u\n", size);
    }
    if (jump_size)
        strbuf_puts(out, jump_size == INST_SIZE ? "\tj " : "\tjump ");
    print_reference(out, branch->block->function, branch_target(branch), 0);
    if (jump_size > INST_SIZE)
        strbuf_printf(out, ", %s", riscv64_target.reg_names[RV_SCRATCH]);
    strbuf_putc(out, '\n');
}

// llvm-mc takes no quoted name after `call`, so that case is spelled out.
static void print_call(StrBuf *out, const char *callee) {
    bool spelled_out = assembly_needs_quotes(callee);
    strbuf_puts(out, spelled_out ? "\t.reloc ., R_RISCV_CALL_PLT, " : "\tcall ");
    assembly_print_symbol(out, callee, 0);
    strbuf_puts(out, spelled_out ? "\n\tauipc ra, 0\n\tjalr ra\n" : "\n");
}

static void print(StrBuf *out, const MInst *inst, unsigned size) {
    if (size) {
        print_branch(out, inst, size);
    } else if (inst->op == RV_CALL) {
        print_call(out, inst->operands[0].symbol);
    } else {
        PseudoExpansion expansion;
        expand(&expansion, inst);
        for (size_t i = 0; i < expansion.count; i++) {
            print_real(out, inst, expansion.reals[i]);
            if (expansion.reals[i].op == RV_BNE)
                strbuf_printf(out, ".%+" PRId64, expansion.reals[i].immediate);
            strbuf_putc(out, '\n');
        }
    }
}

const Assembler riscv_assembler = {
    .elf = {EM_RISCV, EF_RISCV_FLOAT_ABI_DOUBLE, R_RISCV_64},
    .preamble = "\t.attribute arch, \"rv64imafd\"\n\t.option norvc\n\t.option norelax\n",
    .function_align = INST_SIZE,
    .encode = encode,
    .branch_size = branch_size,
    .encode_branch = encode_branch,
    .print = print,
};
