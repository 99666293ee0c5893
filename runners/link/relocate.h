// Relocation types: which value each one wants, and how it goes into the bytes.
#ifndef RUNNERS_LINK_RELOCATE_H
#define RUNNERS_LINK_RELOCATE_H

#include "runners/platform/arch.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum Field {
    FIELD_UNKNOWN,
    FIELD_NONE,  // a hint for relaxation, which we never do
    FIELD_BYTES, // the rest are cut to size; the next two must fit
    FIELD_SIGNED,
    FIELD_UNSIGNED,
    FIELD_ADD,
    FIELD_SUBTRACT,
    FIELD_RISCV_UPPER,
    FIELD_RISCV_LOWER_I,
    FIELD_RISCV_LOWER_S,
    FIELD_RISCV_CALL,
    FIELD_RISCV_BRANCH,
    FIELD_RISCV_JUMP,
    FIELD_RISCV_SHORT_BRANCH,
    FIELD_RISCV_SHORT_JUMP,
} Field;

typedef struct RelocationRule {
    Field field;
    unsigned size;    // bytes
    bool relative;    // to the place
    bool through_got; // the address of a word that holds the symbol's, in place of the symbol's
    bool paired;      // the value of the relocation at the symbol
} RelocationRule;

RelocationRule relocation_rule(Arch arch, uint32_t type);
// Returns false if the value does not fit.
bool relocation_apply(RelocationRule rule, uint8_t *place, int64_t value);

#endif
