// The relocations of the two psABIs that code without thread-local data or a large model needs.
#include "runners/link/relocate.h"

#include "support/arena.h"
#include "support/bits.h"

#include <elf.h>

enum { RISCV_PLT32 = 59 }; // newer than Debian 12's <elf.h>

static const RelocationRule RISCV64_RULES[] = {
    [R_RISCV_NONE] = {.field = FIELD_NONE},
    [R_RISCV_RELAX] = {.field = FIELD_NONE},
    [R_RISCV_ALIGN] = {.field = FIELD_NONE},
    [R_RISCV_32] = {.field = FIELD_UNSIGNED, .size = 4},
    [R_RISCV_64] = {.field = FIELD_BYTES, .size = 8},
    [R_RISCV_32_PCREL] = {.field = FIELD_SIGNED, .size = 4, .relative = true},
    [RISCV_PLT32] = {.field = FIELD_SIGNED, .size = 4, .relative = true},
    [R_RISCV_ADD32] = {.field = FIELD_ADD, .size = 4},
    [R_RISCV_ADD64] = {.field = FIELD_ADD, .size = 8},
    [R_RISCV_SUB32] = {.field = FIELD_SUBTRACT, .size = 4},
    [R_RISCV_SUB64] = {.field = FIELD_SUBTRACT, .size = 8},
    [R_RISCV_BRANCH] = {.field = FIELD_RISCV_BRANCH, .size = 4, .relative = true},
    [R_RISCV_JAL] = {.field = FIELD_RISCV_JUMP, .size = 4, .relative = true},
    [R_RISCV_RVC_BRANCH] = {.field = FIELD_RISCV_SHORT_BRANCH, .size = 2, .relative = true},
    [R_RISCV_RVC_JUMP] = {.field = FIELD_RISCV_SHORT_JUMP, .size = 2, .relative = true},
    [R_RISCV_CALL] = {.field = FIELD_RISCV_CALL, .size = 8, .relative = true},
    [R_RISCV_CALL_PLT] = {.field = FIELD_RISCV_CALL, .size = 8, .relative = true},
    [R_RISCV_HI20] = {.field = FIELD_RISCV_UPPER, .size = 4},
    [R_RISCV_LO12_I] = {.field = FIELD_RISCV_LOWER_I, .size = 4},
    [R_RISCV_LO12_S] = {.field = FIELD_RISCV_LOWER_S, .size = 4},
    [R_RISCV_PCREL_HI20] = {.field = FIELD_RISCV_UPPER, .size = 4, .relative = true},
    [R_RISCV_GOT_HI20] = {FIELD_RISCV_UPPER, 4, .relative = true, .through_got = true},
    [R_RISCV_PCREL_LO12_I] = {.field = FIELD_RISCV_LOWER_I, .size = 4, .paired = true},
    [R_RISCV_PCREL_LO12_S] = {.field = FIELD_RISCV_LOWER_S, .size = 4, .paired = true},
};

static const RelocationRule X86_64_RULES[] = {
    [R_X86_64_NONE] = {.field = FIELD_NONE},
    [R_X86_64_64] = {.field = FIELD_BYTES, .size = 8},
    [R_X86_64_32] = {.field = FIELD_UNSIGNED, .size = 4},
    [R_X86_64_32S] = {.field = FIELD_SIGNED, .size = 4},
    [R_X86_64_PC32] = {.field = FIELD_SIGNED, .size = 4, .relative = true},
    [R_X86_64_PLT32] = {.field = FIELD_SIGNED, .size = 4, .relative = true},
    [R_X86_64_PC64] = {.field = FIELD_BYTES, .size = 8, .relative = true},
    [R_X86_64_GOTPCREL] = {FIELD_SIGNED, 4, .relative = true, .through_got = true},
    [R_X86_64_GOTPCRELX] = {FIELD_SIGNED, 4, .relative = true, .through_got = true},
    [R_X86_64_REX_GOTPCRELX] = {FIELD_SIGNED, 4, .relative = true, .through_got = true},
};

RelocationRule relocation_rule(Arch arch, uint32_t type) {
    if (arch == ARCH_RISCV64 && type < COUNT_OF(RISCV64_RULES))
        return RISCV64_RULES[type];
    if (arch == ARCH_X86_64 && type < COUNT_OF(X86_64_RULES))
        return X86_64_RULES[type];
    return (RelocationRule){.field = FIELD_UNKNOWN};
}

// Moves bits `high` to `low` of `value` into `word`, with the lowest at `position`.
static void deposit(uint64_t *word, unsigned position, uint64_t value, unsigned high,
                    unsigned low) {
    uint64_t mask = bits_mask(high - low + 1);
    *word = (*word & ~(mask << position)) | (value >> low & mask) << position;
}

// The lower twelve bits are signed, so the upper twenty are rounded.
static bool deposit_upper(uint64_t *word, uint64_t value) {
    deposit(word, 12, value + 0x800, 31, 12);
    return fits_signed((int64_t)(value + 0x800), 32);
}

static bool fill_field(Field field, uint64_t *word, uint64_t value) {
    switch (field) {
    case FIELD_UNKNOWN:
    case FIELD_NONE:
        break;
    case FIELD_BYTES:
        *word = value;
        break;
    case FIELD_SIGNED:
        *word = value;
        return fits_signed((int64_t)value, 32);
    case FIELD_UNSIGNED:
        *word = value;
        return value <= UINT32_MAX;
    case FIELD_ADD:
        *word += value;
        break;
    case FIELD_SUBTRACT:
        *word -= value;
        break;
    case FIELD_RISCV_UPPER:
        return deposit_upper(word, value);
    case FIELD_RISCV_LOWER_I:
        deposit(word, 20, value, 11, 0);
        break;
    case FIELD_RISCV_LOWER_S:
        deposit(word, 25, value, 11, 5);
        deposit(word, 7, value, 4, 0);
        break;
    case FIELD_RISCV_CALL:
        deposit(word, 32 + 20, value, 11, 0);
        return deposit_upper(word, value);
    case FIELD_RISCV_BRANCH:
        deposit(word, 31, value, 12, 12);
        deposit(word, 25, value, 10, 5);
        deposit(word, 8, value, 4, 1);
        deposit(word, 7, value, 11, 11);
        return fits_signed((int64_t)value, 13);
    case FIELD_RISCV_JUMP:
        deposit(word, 31, value, 20, 20);
        deposit(word, 21, value, 10, 1);
        deposit(word, 20, value, 11, 11);
        deposit(word, 12, value, 19, 12);
        return fits_signed((int64_t)value, 21);
    case FIELD_RISCV_SHORT_BRANCH:
        deposit(word, 12, value, 8, 8);
        deposit(word, 10, value, 4, 3);
        deposit(word, 5, value, 7, 6);
        deposit(word, 3, value, 2, 1);
        deposit(word, 2, value, 5, 5);
        return fits_signed((int64_t)value, 9);
    case FIELD_RISCV_SHORT_JUMP:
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
    return true;
}

bool relocation_apply(RelocationRule rule, uint8_t *place, int64_t value) {
    uint64_t word = 0;
    memcpy(&word, place, rule.size);
    bool fits = fill_field(rule.field, &word, (uint64_t)value);
    memcpy(place, &word, rule.size);
    return fits;
}
