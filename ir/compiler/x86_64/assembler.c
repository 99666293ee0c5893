// Sorts a machine instruction's operands into the fields of the x86 encoding, and then encodes or
// prints those. Where several encodings exist it takes the one that assemblers do: the shortest.
#include "ir/compiler/x86_64/x86_64.h"

#include "support/bits.h"

#include <elf.h>
#include <inttypes.h>

enum {
    REX = 0x40,
    REX_W = 8,
    REX_R = 4,
    REX_X = 2,
    REX_B = 1,
    MOD_NO_OFFSET = 0,
    MOD_OFFSET8 = 1,
    MOD_OFFSET32 = 2,
    MOD_REGISTER = 3,
    RM_SIB = 4,
    RM_RIP = 5,
    SIB_NO_INDEX = 4,
    SHORT_BRANCH_SIZE = 2,
};

// Which operand fills each field, counting from 1; 0 if the form lacks the field.
typedef struct OperandLayout {
    uint8_t reg, rm, address, immediate, condition;
    bool rm_is_first; // in the order of operands, which AT&T syntax reverses
} OperandLayout;

static const OperandLayout layouts[X86_FORM_COUNT] = {
    [X86_FORM_UNARY] = {.reg = 1, .rm = 2},
    [X86_FORM_UNARY_RM] = {.rm = 1, .reg = 2, .rm_is_first = true},
    [X86_FORM_UNARY_IMMEDIATE] = {.rm = 1, .immediate = 2},
    [X86_FORM_LOAD] = {.reg = 1, .address = 2},
    [X86_FORM_STORE] = {.reg = 1, .address = 2, .rm_is_first = true},
    [X86_FORM_STORE_IMMEDIATE] = {.immediate = 1, .address = 2},
    [X86_FORM_UPDATE] = {.reg = 1, .rm = 3},
    [X86_FORM_UPDATE_RM] = {.rm = 1, .reg = 3, .rm_is_first = true},
    [X86_FORM_UPDATE_MEMORY] = {.reg = 1, .address = 3},
    [X86_FORM_EXCHANGE] = {.reg = 1, .address = 3, .rm_is_first = true},
    [X86_FORM_UPDATE_IMMEDIATE] = {.rm = 1, .immediate = 3},
    [X86_FORM_UPDATE_ALONE] = {.rm = 1},
    [X86_FORM_SHIFT_BY_CL] = {.rm = 1},
    [X86_FORM_CONDITIONAL_MOVE] = {.reg = 1, .rm = 3, .condition = 4},
    [X86_FORM_SCALE] = {.reg = 1, .rm = 2, .immediate = 3},
    [X86_FORM_DIVIDE] = {.rm = 1},
    [X86_FORM_ZERO] = {.reg = 1, .rm = 1},
    [X86_FORM_SET] = {.rm = 1, .condition = 2},
    [X86_FORM_CONSTANT] = {.rm = 1, .immediate = 2},
    [X86_FORM_BRANCH] = {.condition = 2},
};

// An instruction with its operands in their fields. An absent register is NO_REG.
typedef struct EncodingFields {
    X86Op op;
    const X86Encoding *encoding;
    const OperandLayout *layout;
    Reg reg;
    Reg rm; // a register operand, or the base of an address
    Reg index;
    const MOperand *symbol; // takes the place of the base
    int64_t scale, offset, immediate;
    ConditionCode condition;
} EncodingFields;

static EncodingFields fields_for(X86Op op) {
    return (EncodingFields){.op = op,
                            .encoding = &x86_encodings[op],
                            .layout = &layouts[x86_encodings[op].form],
                            .reg = NO_REG,
                            .rm = NO_REG,
                            .index = NO_REG};
}

static void set_base(EncodingFields *fields, const MInst *inst, const MOperand *base) {
    if (base->kind == OPERAND_REG) {
        fields->rm = base->reg;
    } else if (base->kind == OPERAND_FRAME) {
        fields->rm = X86_RSP;
        fields->offset += frame_offset(inst->block->function, base);
    } else {
        fields->symbol = base;
    }
}

static EncodingFields shared_fields(const MInst *inst) {
    static const X86Op ops[FIRST_TARGET_MOP][REG_CLASS_COUNT] = {
        [MOP_COPY] = {X86_MOV64_R, X86_MOVAPS},
        [MOP_SPILL] = {X86_STORE64_R, X86_STORESD},
        [MOP_RELOAD] = {X86_MOV64_M, X86_MOVSD_M},
    };
    Reg first = inst->operands[0].reg;
    EncodingFields fields = fields_for(ops[inst->op][first >= X86_XMM0]);
    if (fields.op == X86_MOV64_R) {
        fields.rm = first;
        fields.reg = inst->operands[1].reg;
    } else {
        fields.reg = first;
        set_base(&fields, inst, &inst->operands[1]);
    }
    return fields;
}

static EncodingFields sort_operands(const MInst *inst) {
    if (inst->op < FIRST_TARGET_MOP)
        return shared_fields(inst);
    EncodingFields fields = fields_for(inst->op);
    const OperandLayout *layout = fields.layout;
    if (layout->reg)
        fields.reg = inst->operands[layout->reg - 1].reg;
    if (layout->rm)
        fields.rm = inst->operands[layout->rm - 1].reg;
    if (layout->immediate)
        fields.immediate = inst->operands[layout->immediate - 1].value;
    if (layout->condition)
        fields.condition = (ConditionCode)inst->operands[layout->condition - 1].value;
    if (layout->address) {
        const MOperand *address = &inst->operands[layout->address - 1];
        if (address[ADDRESS_INDEX].kind == OPERAND_REG)
            fields.index = address[ADDRESS_INDEX].reg;
        fields.scale = address[ADDRESS_SCALE].value;
        fields.offset = address[ADDRESS_OFFSET].value;
        set_base(&fields, inst, &address[ADDRESS_BASE]);
    }
    return fields;
}

// The opcode to use, which may be a shorter relative of the table's.
typedef struct OpcodeForm {
    uint32_t opcode;
    unsigned immediate_size;
    bool has_modrm;
} OpcodeForm;

static OpcodeForm choose_variant(const EncodingFields *fields) {
    enum { ALU = 0x81, IMUL = 0x69, SHIFT = 0xc1, SHIFT_ONCE = 0xd1, TEST = 0xf7, TEST_RAX = 0xa9 };
    enum { BYTE_IMMEDIATE = 2, ALU_RAX = 5 };
    const X86Encoding *encoding = fields->encoding;
    uint32_t opcode = encoding->opcode;
    if (!fields->layout->immediate)
        return (OpcodeForm){opcode + fields->condition, 0,
                            fields->layout->rm || fields->layout->address};
    if (encoding->form == X86_FORM_CONSTANT)
        return (OpcodeForm){opcode + (fields->rm & 7), encoding->rm_size, false};
    if (opcode == SHIFT)
        return fields->immediate == 1 ? (OpcodeForm){SHIFT_ONCE, 0, true}
                                      : (OpcodeForm){SHIFT, 1, true};
    if ((opcode == ALU || opcode == IMUL) && fits_signed(fields->immediate, 8))
        return (OpcodeForm){opcode | BYTE_IMMEDIATE, 1, true};
    if ((opcode == ALU || opcode == TEST) && fields->rm == X86_RAX)
        return (OpcodeForm){opcode == TEST ? TEST_RAX : encoding->digit * 8U + ALU_RAX, 4, false};
    return (OpcodeForm){opcode, encoding->rm_size < 4 ? encoding->rm_size : 4, true};
}

static bool is_extended(Reg reg) {
    return reg != NO_REG && reg & 8;
}

// Without a REX prefix, the byte registers from 4 on are ah, ch, dh and bh.
static bool is_uniform_byte(Reg reg, unsigned size) {
    return size == 1 && reg != NO_REG && reg >= X86_RSP;
}

static void encode_prefixes(Emitter *emitter, const EncodingFields *fields) {
    const X86Encoding *encoding = fields->encoding;
    unsigned rex = (encoding->reg_size == 8 || encoding->rm_size == 8 ? REX_W : 0) |
                   (is_extended(fields->reg) ? REX_R : 0) |
                   (is_extended(fields->index) ? REX_X : 0) | (is_extended(fields->rm) ? REX_B : 0);
    if (encoding->prefix)
        emit_bytes(emitter, encoding->prefix, 1);
    if (rex || is_uniform_byte(fields->reg, encoding->reg_size) ||
        (!fields->layout->address && is_uniform_byte(fields->rm, encoding->rm_size)))
        emit_bytes(emitter, REX | rex, 1);
}

// ModRM and SIB bytes both have fields of two, three and three bits.
static void emit_triple(Emitter *emitter, unsigned high, unsigned middle, unsigned low) {
    emit_bytes(emitter, high << 6 | (middle & 7) << 3 | (low & 7), 1);
}

static void encode_address(Emitter *emitter, const EncodingFields *fields, unsigned reg,
                           unsigned immediate_size) {
    if (fields->symbol) {
        emit_triple(emitter, MOD_NO_OFFSET, reg, RM_RIP);
        // rip is the end of the instruction.
        emit_relocation(emitter, fields->op == X86_MOV_GOT ? R_X86_64_GOTPCREL : R_X86_64_PC32,
                        fields->symbol, fields->offset - 4 - immediate_size);
        emit_bytes(emitter, 0, 4);
        return;
    }
    unsigned mod = fits_signed(fields->offset, 8) ? MOD_OFFSET8 : MOD_OFFSET32;
    if (fields->offset == 0 && (fields->rm & 7) != RM_RIP)
        mod = MOD_NO_OFFSET;
    bool indexed = fields->index != NO_REG;
    emit_triple(emitter, mod, reg, indexed ? RM_SIB : fields->rm);
    if (indexed)
        emit_triple(emitter, __builtin_ctzll(fields->scale), fields->index, fields->rm);
    else if ((fields->rm & 7) == RM_SIB)
        emit_triple(emitter, 0, SIB_NO_INDEX, fields->rm);
    emit_bytes(emitter, fields->offset, mod == MOD_OFFSET32 ? 4 : mod);
}

static void encode(Emitter *emitter, const MInst *inst) {
    EncodingFields fields = sort_operands(inst);
    OpcodeForm variant = choose_variant(&fields);
    encode_prefixes(emitter, &fields);
    for (int shift = 16; shift >= 0; shift -= 8)
        if (variant.opcode >> shift)
            emit_bytes(emitter, variant.opcode >> shift, 1);

    unsigned reg = fields.reg != NO_REG ? fields.reg : fields.encoding->digit;
    if (fields.layout->address)
        encode_address(emitter, &fields, reg, variant.immediate_size);
    else if (variant.has_modrm)
        emit_triple(emitter, MOD_REGISTER, reg, fields.rm);
    emit_bytes(emitter, fields.immediate, variant.immediate_size);
    if (fields.op == X86_CALL) {
        emit_relocation(emitter, R_X86_64_PLT32, &inst->operands[0], -4);
        emit_bytes(emitter, 0, 4);
    }
}

static unsigned branch_size(const MInst *branch, int64_t distance) {
    if (fits_signed(distance - SHORT_BRANCH_SIZE, 8))
        return SHORT_BRANCH_SIZE;
    return branch->op == MOP_JUMP ? 5 : 6;
}

static void encode_branch(uint8_t *out, const MInst *branch, unsigned size, int64_t distance) {
    enum { SHORT_JCC = 0x70, SHORT_JMP = 0xeb, NEAR_JMP = 0xe9 };
    bool is_short = size == SHORT_BRANCH_SIZE;
    uint32_t opcode = is_short ? SHORT_JMP : NEAR_JMP;
    if (branch->op == X86_JCC)
        opcode = (is_short ? SHORT_JCC : x86_encodings[X86_JCC].opcode) +
                 (uint32_t)branch->operands[1].value;
    if (opcode >> 8)
        *out++ = (uint8_t)(opcode >> 8);
    *out++ = (uint8_t)opcode;
    int32_t displacement = (int32_t)(distance - size);
    memcpy(out, &displacement, is_short ? 1 : sizeof displacement);
}

static void print_register(StrBuf *out, Reg reg, unsigned size) {
    static const char *const low_names[][X86_R8] = {
        [1] = {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"},
        [2] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"},
        [4] = {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"},
    };
    static const char *const suffixes[] = {[1] = "b", [2] = "w", [4] = "d"};
    if (size < 8 && reg < X86_R8)
        strbuf_printf(out, "%%%s", low_names[size][reg]);
    else
        strbuf_printf(out, "%%%s%s", x86_64_target.reg_names[reg], size < 8 ? suffixes[size] : "");
}

static void print_rm(StrBuf *out, const MInst *inst, const EncodingFields *fields) {
    const char *const *names = x86_64_target.reg_names;
    if (!fields->layout->address) {
        print_register(out, fields->rm, fields->encoding->rm_size);
    } else if (fields->symbol) {
        print_reference(out, inst->block->function, fields->symbol, fields->offset);
        strbuf_puts(out, fields->op == X86_MOV_GOT ? "@GOTPCREL(%rip)" : "(%rip)");
    } else {
        if (fields->offset)
            strbuf_printf(out, "%" PRId64, fields->offset);
        strbuf_printf(out, "(%%%s", names[fields->rm]);
        if (fields->index != NO_REG)
            strbuf_printf(out, ",%%%s,%" PRId64, names[fields->index], fields->scale);
        strbuf_putc(out, ')');
    }
}

static void print_operands(StrBuf *out, const MInst *inst, const EncodingFields *fields) {
    const OperandLayout *layout = fields->layout;
    if (layout->immediate)
        strbuf_printf(out, "$%" PRId64 ", ", fields->immediate);
    if (fields->encoding->form == X86_FORM_SHIFT_BY_CL)
        strbuf_puts(out, "%cl, ");
    if (layout->reg && layout->rm_is_first) {
        print_register(out, fields->reg, fields->encoding->reg_size);
        strbuf_puts(out, ", ");
    }
    print_rm(out, inst, fields);
    if (layout->reg && !layout->rm_is_first) {
        strbuf_puts(out, ", ");
        print_register(out, fields->reg, fields->encoding->reg_size);
    }
}

// Assemblers relax branches as the emitter does, so the text need not give their size.
static void print(StrBuf *out, const MInst *inst, unsigned size) {
    static const char *const condition_names[] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                                  "s", "ns", "p", "np", "l", "ge", "le", "g"};
    if (inst->op == MOP_JUMP) {
        strbuf_puts(out, "\tjmp ");
    } else {
        EncodingFields fields = sort_operands(inst);
        strbuf_printf(out, "\t%s%s%s", fields.encoding->mnemonic,
                      fields.layout->condition ? condition_names[fields.condition] : "",
                      fields.encoding->form == X86_FORM_BARE ? "" : " ");
        if (fields.layout->rm || fields.layout->address)
            print_operands(out, inst, &fields);
    }
    if (size || inst->op == X86_CALL)
        print_reference(out, inst->block->function, &inst->operands[0], 0);
    strbuf_putc(out, '\n');
}

const Assembler x86_assembler = {
    .elf = {EM_X86_64, 0, R_X86_64_64},
    .preamble = "",
    .function_align = 16,
    .encode = encode,
    .branch_size = branch_size,
    .encode_branch = encode_branch,
    .print = print,
};
