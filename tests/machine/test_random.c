// Random machine IR, with any shape of control flow, must survive all machine passes under the
// checker and the verifier; and the checker must notice each seeded fault of the allocator.
#include "ir/compiler/machine/cfg.h"
#include "ir/compiler/machine/layout.h"
#include "ir/compiler/machine/liveness.h"
#include "ir/compiler/machine/motion/motion.h"
#include "ir/compiler/machine/verify.h"
#include "ir/compiler/regalloc/regalloc.h"
#include "tests/machine/toy.h"

#include <string.h>

typedef struct Maker {
    Rng *rng;
    MFunction *function;
    const MCfg *cfg;
    RegVec *defined; // by block id and class
    MBlock *block;
    MInst *position;
} Maker;

static RegVec *defined_in(const Maker *m, uint32_t block, RegClass class) {
    return &m->defined[block * REG_CLASS_COUNT + class];
}

// A value from the current block or one that dominates it.
static MOperand any_value(const Maker *m, RegClass class) {
    for (uint32_t block = m->block->id;; block = m->cfg->dominators->nodes[block].parent) {
        const RegVec *regs = defined_in(m, block, class);
        if (regs->count && (block == m->function->first->id || rng_below(m->rng, 2)))
            return mo_use(regs->items[rng_below(m->rng, regs->count)]);
    }
}

static void add(const Maker *m, MInst *inst) {
    minst_insert_before(toy_describe(inst), m->position);
    Reg result = minst_result(inst);
    if (result != NO_REG)
        VEC_PUSH(m->function->arena, defined_in(m, m->block->id, reg_class(m->function, result)),
                 result);
}

static MOperand result(const Maker *m, RegClass class) {
    return mo_def(vreg_new(m->function, class));
}

static void add_call(const Maker *m, RegClass class) {
    Reg first = class == REG_CLASS_INT ? TOY_R0 : TOY_F0;
    MOperand operands[5] = {mo_def(first)};
    size_t count = rng_below(m->rng, COUNT_OF(operands));
    for (Reg i = 0; i < count; i++) {
        add(m, MINST(m->function, MOP_COPY, mo_def(first + i), any_value(m, class)));
        operands[1 + i] = mo_use(first + i);
    }
    add(m, minst_new(m->function, TOY_CALL, operands, 1 + count));
    add(m, MINST(m->function, MOP_COPY, result(m, class), mo_use(first)));
}

static void add_operation(const Maker *m) {
    static const unsigned nullary[] = {TOY_LI, TOY_LONG_LI, TOY_ZERO, MOP_UNDEF};
    static const unsigned unary[] = {TOY_ADDI, TOY_LOAD, TOY_CONSTANT_LOAD, MOP_COPY};
    static const unsigned binary[] = {TOY_ADD, TOY_ADD, TOY_MUL, TOY_EARLY_MUL};
    MFunction *function = m->function;
    RegClass class = rng_below(m->rng, 4) ? REG_CLASS_INT : REG_CLASS_FLOAT;
    MOperand a = any_value(m, class), b = any_value(m, class), c = any_value(m, class);
    size_t pick = rng_below(m->rng, 4);
    switch (rng_below(m->rng, 10)) {
    case 0:
        add(m, MINST(function, nullary[pick], result(m, class), mo_immediate(a.reg)));
        break;
    case 1:
    case 2:
        add(m, MINST(function, unary[pick], result(m, class), a));
        break;
    case 3:
        add(m, MINST(function, TOY_STORE, a, b, c));
        break;
    case 4:
        add(m, MINST(function, TOY_CMP, a));
        add(m, MINST(function, TOY_CMOV, result(m, class), b, c));
        break;
    case 5:
        add_call(m, class);
        break;
    default:
        add(m, MINST(function, binary[pick], result(m, class), a, b));
    }
}

static void add_blocks(MFunction *function, Rng *rng, size_t count) {
    MBlock **blocks = NEW_ARRAY(function->arena, MBlock *, count);
    for (size_t i = 0; i < count; i++)
        blocks[i] = mblock_new(function, NULL);
    for (size_t i = 0; i + 1 < count; i++) {
        for (size_t branches = rng_below(rng, 5) / 2; branches > 0; branches--) {
            MOperand to = mo_block(blocks[1 + rng_below(rng, count - 1)], (int)rng_below(rng, 9));
            minst_append(MINST(function, TOY_BEQ, to), blocks[i]);
        }
        minst_append(MINST(function, MOP_JUMP, mo_block(blocks[i + 1], 4)), blocks[i]);
    }
    minst_append(minst_new(function, TOY_RET, NULL, 0), blocks[count - 1]);
    mir_update_cfg(function);
}

static void fill_block(Maker *m, MBlock *block) {
    m->block = block;
    m->position = block->first;
    if (block == m->function->first) {
        for (Reg reg = 0; reg < 4; reg++) {
            add(m, MINST(m->function, MOP_COPY, result(m, REG_CLASS_INT), mo_use(TOY_R0 + reg)));
            add(m, MINST(m->function, MOP_COPY, result(m, REG_CLASS_FLOAT), mo_use(TOY_F0 + reg)));
        }
    } else {
        for (size_t phis = rng_below(m->rng, 6); phis > 0; phis--)
            add(m, MINST(m->function, MOP_PHI, result(m, rng_below(m->rng, 4) == 0)));
    }
    for (size_t count = rng_below(m->rng, 10); count > 0; count--)
        add_operation(m);
    add(m, MINST(m->function, TOY_CMP, any_value(m, REG_CLASS_INT)));
}

static MFunction *random_function(Arena *arena, Rng *rng) {
    Maker m = {.rng = rng, .function = toy_function(arena)};
    size_t count = 1 + rng_below(rng, 12);
    add_blocks(m.function, rng, count);
    m.cfg = mir_cfg(m.function);
    m.defined = NEW_ARRAY(arena, RegVec, count * REG_CLASS_COUNT);
    FOR_EACH_MBLOCK (block, m.function)
        fill_block(&m, block);
    FOR_EACH_MBLOCK (block, m.function)
        FOR_EACH_MPHI (phi, block)
            for (size_t i = 0; i < block->preds.count; i++) {
                m.block = block->preds.items[i];
                RegClass class = reg_class(m.function, minst_result(phi));
                mphi_add(m.function, phi, any_value(&m, class).reg, m.block);
            }
    mir_mark_dead_defs(m.function);
    if (rng_below(rng, 2))
        m.function->allocatable &= ~(REG_BIT(TOY_R0 + 2) | REG_BIT(TOY_R4));
    return m.function;
}

static bool compiles(Arena *arena, uint64_t seed, const char *options, Error *error) {
    arena_reset(arena);
    Rng rng = rng_new(seed, 0);
    PassContext *context = toy_context(arena, options);
    MFunction *function = random_function(arena, &rng);
    if (!mir_verify(context->scratch, function, error))
        fail_msg("seed %d: %s", (int)seed, error->message);
    void (*const passes[])(PassContext *, MFunction *) = {sink_into_cycles, machine_licm,
                                                          machine_sink};
    for (size_t i = 0; seed % 2 && i < COUNT_OF(passes); i++) {
        passes[i](context, function);
        if (!mir_verify(context->scratch, function, error))
            return false;
    }
    if (!allocate_registers(context, function, error) ||
        !mir_verify(context->scratch, function, error))
        return false;
    post_ra_licm(context, function);
    lay_out_blocks(context, function);
    return mir_verify(context->scratch, function, error);
}

TEST(every_function_is_allocated_correctly) {
    const char *const options[] = {"",
                                   "-O0",
                                   "--disable=coalesce",
                                   "--disable=remat",
                                   "--bisect-limit=12",
                                   "--sink-policy=all",
                                   "--pressure=last-use"};
    Error error = {0};
    for (uint64_t seed = 0; seed < 3000; seed++)
        if (!compiles(arena, seed, options[seed % COUNT_OF(options)], &error))
            fail_msg("seed %d: %s", (int)seed, error.message);
}

TEST(the_checker_notices_every_fault) {
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        if (fault_table[fault].pass < PASS_COALESCE || fault_table[fault].pass > PASS_REMAT)
            continue;
        Arena names = {0};
        const char *option = arena_printf(&names, "--inject=%s", fault_table[fault].name);
        size_t noticed = 0;
        for (uint64_t seed = 0; seed < 200; seed++) {
            Error error = {0};
            if (!compiles(arena, seed, option, &error) && strstr(error.message, "checker"))
                noticed++;
        }
        if (!noticed)
            fail_msg("%s went unnoticed", fault_table[fault].name);
        arena_free(&names);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_is_allocated_correctly),
        cmocka_unit_test(the_checker_notices_every_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
