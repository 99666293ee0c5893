// Every row of both instruction tables is encoded with a spread of operands and held against two
// assemblers. The rows are enumerated, so a new one is covered, or fails here if its form is new.
#include "runners/platform/platform.h"
#include "tests/target/backend.h"

#include "ir/compiler/riscv64/riscv64.h"
#include "ir/compiler/x86_64/x86_64.h"
#include "support/bits.h"
#include "support/rng.h"

enum { SAMPLES_PER_ROW = 96 };

typedef struct Sampler {
    Module *module;
    MFunction *function;
    MBlock *block;
    Rng rng;
} Sampler;

#define ADD(sampler, op, ...) \
    minst_append(MINST((sampler)->function, op, __VA_ARGS__), (sampler)->block)

static Sampler sampler_new(Arena *arena, Arch arch) {
    Sampler sampler = {.rng = rng_new(1, arch)};
    sampler.module =
        parse_module(arena, "@plain = global [4 x i64] [i64 1, i64 0, i64 3, i64 0]\n"
                            "@\"odd name\" = global ptr getelementptr (i8, ptr @plain, i64 8)\n"
                            "@\"1st\" = constant { i8, ptr } { i8 7, ptr @plain }\n"
                            "@text = internal constant [3 x i8] c\"hi\\00\"\n"
                            "define void @f() { ret void }");
    sampler.function =
        mfunction_new(arena, platform_of(arch)->backend, sampler.module->functions.items[0]);
    sampler.block = mblock_new(sampler.function, "a name\nwith two lines");
    for (int64_t offset = 0; offset < 100000; offset = (offset * 4) + 8) {
        uint32_t index = frame_object_new(sampler.function, FRAME_SPILL, 8, 8);
        sampler.function->frame.items[index].offset = offset;
    }
    return sampler;
}

static Compiled emit(Arena *arena, const Sampler *sampler, const Assembler *assembler) {
    Compiled compiled = {.assembly = {.arena = arena}};
    emit_module(arena, arena, assembler, sampler->module, &sampler->function, 1,
                &(CodegenOutputs){.object = &compiled.object, .assembly = &compiled.assembly});
    return compiled;
}

static MOperand any_reg(Sampler *sampler, Reg first, unsigned count) {
    return mo_use(first + (Reg)rng_below(&sampler->rng, count));
}

// Mostly at the edges of a width up to `bits`.
static MOperand any_immediate(Sampler *sampler, unsigned bits) {
    static const unsigned widths[] = {2, 8, 12, 16, 32, 64};
    unsigned width = RNG_PICK(&sampler->rng, widths);
    uint64_t edge = (UINT64_C(1) << (width - 1)) - rng_below(&sampler->rng, 2);
    uint64_t choices[] = {0, 1, edge, ~edge, rng_next(&sampler->rng)};
    return mo_immediate(bits_signed(RNG_PICK(&sampler->rng, choices), bits));
}

static MOperand any_slot(Sampler *sampler) {
    return mo_frame((uint32_t)rng_below(&sampler->rng, sampler->function->frame.count), 0);
}

static MOperand any_symbol(Sampler *sampler, bool in_got) {
    Global **globals = sampler->module->globals.items;
    if (in_got)
        return mo_global(globals[rng_below(&sampler->rng, 3)], 0);
    if (rng_percent(&sampler->rng, 30))
        return mo_pool(pool_constant(sampler->function, rng_next(&sampler->rng)));
    return mo_global(globals[rng_below(&sampler->rng, 4)], any_immediate(sampler, 16).value);
}

static MOperand any_callee(Sampler *sampler) {
    return mo_symbol(rng_percent(&sampler->rng, 50) ? "f" : "called-elsewhere");
}

// A branch back to the start, or over the next few instructions.
static MOperand any_block(Sampler *sampler, MBlock *next) {
    return mo_block(rng_percent(&sampler->rng, 30) ? sampler->function->first : next, 0);
}

static void add_shared_samples(Sampler *sampler, Reg first_float, unsigned count) {
    for (int i = 0; i < SAMPLES_PER_ROW; i++) {
        Reg first = i % 2 ? first_float : 0;
        ADD(sampler, MOP_COPY, any_reg(sampler, first, count), any_reg(sampler, first, count));
        ADD(sampler, MOP_SPILL, any_reg(sampler, first, count), any_slot(sampler));
        ADD(sampler, MOP_RELOAD, any_reg(sampler, first, count), any_slot(sampler));
        ADD(sampler, MOP_UNDEF, any_reg(sampler, first, count));
        ADD(sampler, MOP_JUMP, any_block(sampler, sampler->block));
    }
}

// The mnemonic tells the register file: fcvt.l.d writes an integer and reads a double.
static MOperand riscv_reg(Sampler *sampler, RiscvOp op, bool first_operand) {
    const char *name = riscv64_target.opcodes[op].name;
    bool is_float = name[0] == 'f';
    if (!strncmp(name, "fcvt", 4) || !strncmp(name, "fmv", 3)) {
        char type = (first_operand ? strchr(name, '.') : strrchr(name, '.'))[1];
        is_float = type != 'l' && type != 'x';
    } else if (first_operand && op >= RV_FLE_S && op <= RV_FEQ_D) {
        is_float = false;
    }
    return any_reg(sampler, is_float ? RV_F0 : 0, 32);
}

static void add_riscv_sample(Sampler *sampler, RiscvOp op, MBlock *next) {
    MOperand first = riscv_reg(sampler, op, true);
    MOperand second = riscv_reg(sampler, op, false);
    MOperand base = rng_percent(&sampler->rng, 20) ? any_slot(sampler) : any_reg(sampler, 0, 32);
    unsigned shift_limit = strchr(riscv64_target.opcodes[op].name, 'w') ? 32 : 64;
    int64_t constant =
        (int64_t)((uint64_t)any_immediate(sampler, 32).value << rng_below(&sampler->rng, 33));
    switch (riscv_encodings[op].format) {
    case RV_FORMAT_BINARY:
    case RV_FORMAT_UNARY:
    case RV_FORMAT_TRUNCATE:
    case RV_FORMAT_RESERVE:
    case RV_FORMAT_ATOMIC:
    case RV_FORMAT_BARE:
        ADD(sampler, op, first, second, riscv_reg(sampler, op, false));
        break;
    case RV_FORMAT_IMMEDIATE:
    case RV_FORMAT_LOAD:
    case RV_FORMAT_STORE:
        ADD(sampler, op, first, base, any_immediate(sampler, 12));
        break;
    case RV_FORMAT_SHIFT:
        ADD(sampler, op, first, second,
            mo_immediate((int64_t)rng_below(&sampler->rng, shift_limit)));
        break;
    case RV_FORMAT_SWAP_LOOP: {
        MOperand expected = riscv_reg(sampler, op, false);
        ADD(sampler, op, first, second, expected, riscv_reg(sampler, op, false));
        break;
    }
    case RV_FORMAT_UPPER:
        ADD(sampler, op, first, mo_immediate(any_immediate(sampler, 20).value & 0xfffff));
        break;
    case RV_FORMAT_BRANCH:
        ADD(sampler, op, first, second, any_block(sampler, next));
        break;
    case RV_FORMAT_CALL:
        ADD(sampler, op, any_callee(sampler));
        break;
    case RV_FORMAT_CONSTANT:
        ADD(sampler, op, first, mo_immediate(constant));
        break;
    case RV_FORMAT_SYMBOL:
        ADD(sampler, op, first, any_symbol(sampler, op == RV_LD_GOT));
        break;
    }
}

static MOperand x86_reg(Sampler *sampler, unsigned size) {
    return any_reg(sampler, size > 8 ? X86_XMM0 : 0, 16);
}

static void any_x86_address(Sampler *sampler, X86Op op, MOperand *address) {
    MOperand index = x86_reg(sampler, 8);
    bool symbolic = op == X86_MOV_GOT || rng_percent(&sampler->rng, 15);
    bool in_frame = rng_percent(&sampler->rng, 15);
    bool indexed = !symbolic && index.reg != X86_RSP && rng_percent(&sampler->rng, 50);
    address[ADDRESS_BASE] = in_frame ? any_slot(sampler) : x86_reg(sampler, 8);
    if (symbolic)
        address[ADDRESS_BASE] = any_symbol(sampler, op == X86_MOV_GOT);
    address[ADDRESS_INDEX] = indexed ? index : mo_none();
    address[ADDRESS_SCALE] = mo_immediate(1 << rng_below(&sampler->rng, 4));
    address[ADDRESS_OFFSET] = op == X86_MOV_GOT
                                  ? mo_immediate(0)
                                  : any_immediate(sampler, symbolic || in_frame ? 16 : 32);
}

static MOperand any_x86_immediate(Sampler *sampler, const X86Encoding *row) {
    unsigned bits = row->rm_size * 8U;
    if (row->opcode == x86_encodings[X86_SHL32_I].opcode)
        return mo_immediate((int64_t)rng_below(&sampler->rng, bits));
    return any_immediate(sampler, row->form == X86_FORM_CONSTANT || bits < 32 ? bits : 32);
}

static void add_x86_sample(Sampler *sampler, X86Op op, MBlock *next) {
    const X86Encoding *row = &x86_encodings[op];
    MOperand reg = x86_reg(sampler, row->reg_size);
    MOperand rm = x86_reg(sampler, row->rm_size);
    MOperand immediate = row->rm_size ? any_x86_immediate(sampler, row) : mo_none();
    MOperand condition = mo_immediate((int64_t)rng_below(&sampler->rng, 16));
    MOperand at[ADDRESS_OPERANDS];
    any_x86_address(sampler, op, at);
    const MOperand samples[X86_FORM_COUNT][2 + ADDRESS_OPERANDS] = {
        [X86_FORM_UNARY] = {reg, rm},
        [X86_FORM_UNARY_RM] = {rm, reg},
        [X86_FORM_UNARY_IMMEDIATE] = {rm, immediate},
        [X86_FORM_LOAD] = {reg, at[0], at[1], at[2], at[3]},
        [X86_FORM_STORE] = {reg, at[0], at[1], at[2], at[3]},
        [X86_FORM_STORE_IMMEDIATE] = {immediate, at[0], at[1], at[2], at[3]},
        [X86_FORM_UPDATE] = {reg, reg, rm},
        [X86_FORM_UPDATE_RM] = {rm, rm, reg},
        [X86_FORM_UPDATE_MEMORY] = {reg, reg, at[0], at[1], at[2], at[3]},
        [X86_FORM_EXCHANGE] = {reg, reg, at[0], at[1], at[2], at[3]},
        [X86_FORM_UPDATE_IMMEDIATE] = {rm, rm, immediate},
        [X86_FORM_UPDATE_ALONE] = {rm, rm},
        [X86_FORM_SHIFT_BY_CL] = {rm, rm},
        [X86_FORM_CONDITIONAL_MOVE] = {reg, reg, rm, condition},
        [X86_FORM_SCALE] = {reg, rm, immediate},
        [X86_FORM_DIVIDE] = {rm},
        [X86_FORM_ZERO] = {reg},
        [X86_FORM_SET] = {rm, condition},
        [X86_FORM_CONSTANT] = {rm, immediate},
        [X86_FORM_BRANCH] = {any_block(sampler, next), condition},
        [X86_FORM_CALL] = {any_callee(sampler)},
        [X86_FORM_BARE] = {reg},
    };
    assert_int_not_equal(samples[row->form][0].kind, OPERAND_NONE);
    minst_append(minst_new(sampler->function, op, samples[row->form], COUNT_OF(samples[0])),
                 sampler->block);
}

TEST(every_riscv64_row_encodes_as_assemblers_do) {
    Sampler sampler = sampler_new(arena, ARCH_riscv64);
    add_shared_samples(&sampler, RV_F0, 32);
    for (unsigned op = FIRST_TARGET_MOP; op < RV_OP_COUNT; op++) {
        MBlock *next = mblock_new(sampler.function, NULL);
        for (int i = 0; i < SAMPLES_PER_ROW; i++)
            add_riscv_sample(&sampler, op, next);
        assert_int_equal(sampler.block->last->op, op);
        sampler.block = next;
    }
    Compiled compiled = emit(arena, &sampler, &riscv_assembler);
    assert_assemblers_agree(arena, &compiled);
}

TEST(every_x86_64_row_encodes_as_assemblers_do) {
    Sampler sampler = sampler_new(arena, ARCH_x86_64);
    add_shared_samples(&sampler, X86_XMM0, 16);
    for (unsigned op = FIRST_TARGET_MOP; op < X86_OP_COUNT; op++) {
        MBlock *next = mblock_new(sampler.function, NULL);
        for (int i = 0; i < SAMPLES_PER_ROW; i++)
            add_x86_sample(&sampler, op, next);
        sampler.block = next;
    }
    Compiled compiled = emit(arena, &sampler, &x86_assembler);
    assert_assemblers_agree(arena, &compiled);
}

// The start of the function branches to blocks on both sides of the limit of jal, and they jump
// back.
TEST(riscv64_branches_reach_beyond_a_mebibyte) {
    enum { FILLERS = ((1 << 20) / 12) - 96, BRANCHES = 64 };
    Sampler sampler = sampler_new(arena, ARCH_riscv64);
    MBlock *first = sampler.block;
    for (int i = 0; i < FILLERS + BRANCHES; i++) {
        if (i >= FILLERS) {
            sampler.block = first;
            MBlock *far = mblock_new(sampler.function, NULL);
            ADD(&sampler, i % 2 ? RV_BLT : RV_BEQ, mo_use(RV_A0), mo_use(RV_RA), mo_block(far, 0));
            sampler.block = far;
            ADD(&sampler, MOP_JUMP, mo_block(first, 0));
        } else if (i == 0) {
            sampler.block = mblock_new(sampler.function, NULL);
        }
        ADD(&sampler, RV_LI, mo_def(RV_A0), mo_immediate(INT64_C(0x12345679) << 20));
    }
    Compiled compiled = emit(arena, &sampler, &riscv_assembler);
    assert_contains(compiled.assembly.data, "\tj .L");
    assert_contains(compiled.assembly.data, "\tjump .L");
    assert_assemblers_agree(arena, &compiled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_riscv64_row_encodes_as_assemblers_do),
        cmocka_unit_test(every_x86_64_row_encodes_as_assemblers_do),
        cmocka_unit_test(riscv64_branches_reach_beyond_a_mebibyte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
