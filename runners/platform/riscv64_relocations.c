// The relocations of every code model, and of thread-local data without descriptors.
#include "runners/platform/relocation.h"
#include "support/arena.h"

#include <elf.h>

enum { RISCV_PLT32 = 59 }; // newer than Debian 12's <elf.h>

// Moves bits `high` to `low` of `value` into `word`, with the lowest at `position`.
static void deposit(uint64_t *word, unsigned position, uint64_t value, unsigned high,
                    unsigned low) {
    uint64_t mask = bits_mask(high - low + 1);
    *word = (*word & ~(mask << position)) | (value >> low & mask) << position;
}

// The lower twelve bits are signed, so the upper twenty are rounded.
static bool field_upper(uint64_t *word, uint64_t value) {
    deposit(word, 12, value + 0x800, 31, 12);
    return fits_signed((int64_t)(value + 0x800), 32);
}

static bool field_add(uint64_t *word, uint64_t value) {
    *word += value;
    return true;
}

static bool field_subtract(uint64_t *word, uint64_t value) {
    *word -= value;
    return true;
}

static bool field_lower_i(uint64_t *word, uint64_t value) {
    deposit(word, 20, value, 11, 0);
    return true;
}

static bool field_lower_s(uint64_t *word, uint64_t value) {
    deposit(word, 25, value, 11, 5);
    deposit(word, 7, value, 4, 0);
    return true;
}

static bool field_call(uint64_t *word, uint64_t value) {
    deposit(word, 32 + 20, value, 11, 0);
    return field_upper(word, value);
}

static bool field_branch(uint64_t *word, uint64_t value) {
    deposit(word, 31, value, 12, 12);
    deposit(word, 25, value, 10, 5);
    deposit(word, 8, value, 4, 1);
    deposit(word, 7, value, 11, 11);
    return fits_signed((int64_t)value, 13);
}

static bool field_jump(uint64_t *word, uint64_t value) {
    deposit(word, 31, value, 20, 20);
    deposit(word, 21, value, 10, 1);
    deposit(word, 20, value, 11, 11);
    deposit(word, 12, value, 19, 12);
    return fits_signed((int64_t)value, 21);
}

static bool field_short_branch(uint64_t *word, uint64_t value) {
    deposit(word, 12, value, 8, 8);
    deposit(word, 10, value, 4, 3);
    deposit(word, 5, value, 7, 6);
    deposit(word, 3, value, 2, 1);
    deposit(word, 2, value, 5, 5);
    return fits_signed((int64_t)value, 9);
}

static bool field_short_jump(uint64_t *word, uint64_t value) {
    deposit(word, 12, value, 11, 11);
    deposit(word, 11, value, 4, 4);
    deposit(word, 9, value, 9, 8);
    deposit(word, 8, value, 10, 10);
    deposit(word, 7, value, 6, 6);
    deposit(word, 6, value, 7, 7);
    deposit(word, 3, value, 3, 1);
    deposit(word, 2, value, 5, 5);
    return fits_signed((int64_t)value, 12);
}

static const RelocationRule RULES[] = {
    [R_RISCV_NONE] = {.field = field_bytes},
    [R_RISCV_RELAX] = {.field = field_bytes},
    [R_RISCV_ALIGN] = {.field = field_bytes},
    [R_RISCV_32] = {.field = field_unsigned_32, .size = 4},
    [R_RISCV_64] = {.field = field_bytes, .size = 8},
    [R_RISCV_32_PCREL] = {.field = field_signed_32, .size = 4, .relative = true},
    [RISCV_PLT32] = {.field = field_signed_32, .size = 4, .relative = true},
    [R_RISCV_ADD32] = {.field = field_add, .size = 4},
    [R_RISCV_ADD64] = {.field = field_add, .size = 8},
    [R_RISCV_SUB32] = {.field = field_subtract, .size = 4},
    [R_RISCV_SUB64] = {.field = field_subtract, .size = 8},
    [R_RISCV_BRANCH] = {.field = field_branch, .size = 4, .relative = true},
    [R_RISCV_JAL] = {.field = field_jump, .size = 4, .relative = true},
    [R_RISCV_RVC_BRANCH] = {.field = field_short_branch, .size = 2, .relative = true},
    [R_RISCV_RVC_JUMP] = {.field = field_short_jump, .size = 2, .relative = true},
    [R_RISCV_CALL] = {.field = field_call, .size = 8, .relative = true},
    [R_RISCV_CALL_PLT] = {.field = field_call, .size = 8, .relative = true},
    [R_RISCV_HI20] = {.field = field_upper, .size = 4},
    [R_RISCV_LO12_I] = {.field = field_lower_i, .size = 4},
    [R_RISCV_LO12_S] = {.field = field_lower_s, .size = 4},
    [R_RISCV_PCREL_HI20] = {.field = field_upper, .size = 4, .relative = true, .leads = true},
    [R_RISCV_GOT_HI20] = {field_upper, 4, .relative = true, .through_got = true, .leads = true},
    [R_RISCV_PCREL_LO12_I] = {.field = field_lower_i, .size = 4, .paired = true},
    [R_RISCV_PCREL_LO12_S] = {.field = field_lower_s, .size = 4, .paired = true},
    [R_RISCV_TPREL_ADD] = {.field = field_bytes},
    [R_RISCV_TPREL_HI20] = {.field = field_upper, .size = 4, .is_tls = true},
    [R_RISCV_TPREL_LO12_I] = {.field = field_lower_i, .size = 4, .is_tls = true},
    [R_RISCV_TPREL_LO12_S] = {.field = field_lower_s, .size = 4, .is_tls = true},
    [R_RISCV_TLS_GOT_HI20] = {field_upper, 4, .relative = true, .through_got = true, .is_tls = true,
                              .leads = true},
    [R_RISCV_TLS_GD_HI20] = {field_upper, 4, .relative = true, .through_got = true, .is_tls = true,
                             .got_pair = true, .leads = true},
};

const RelocationTable riscv64_relocations = {RULES, COUNT_OF(RULES)};
