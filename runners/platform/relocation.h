// Relocation types: which value each one wants, and how it goes into the bytes.
#ifndef RUNNERS_PLATFORM_RELOCATION_H
#define RUNNERS_PLATFORM_RELOCATION_H

#include "support/bits.h"

// Puts the value into the bytes at the place, which are read into `word`. False if it does not fit.
typedef bool RelocationField(uint64_t *word, uint64_t value);

typedef struct RelocationRule {
    RelocationField *field; // NULL for a type that is not known
    unsigned size;          // bytes
    bool relative;          // to the place
    bool through_got; // the address of a word that holds the symbol's, in place of the symbol's
    bool from_base;   // less the base address, which stands for the start of the GOT
    // The symbol's distance from the thread pointer stands for its address.
    bool is_tls;
    bool whole_module; // the start of its module's thread-local data stands for the symbol
    bool got_pair;     // the GOT's word is the second of two, as __tls_get_addr takes them
    bool paired;       // the value of the relocation at the symbol, which is one that `leads`
    bool leads;
} RelocationRule;

typedef struct RelocationTable {
    const RelocationRule *rules; // by type
    size_t count;
} RelocationTable;

static inline RelocationRule relocation_rule(const RelocationTable *table, uint32_t type) {
    return type < table->count ? table->rules[type] : (RelocationRule){0};
}

// Cut to the rule's size. With a size of 0 it is a hint for relaxation, which we never do.
static inline bool field_bytes(uint64_t *word, uint64_t value) {
    *word = value;
    return true;
}

static inline bool field_signed_32(uint64_t *word, uint64_t value) {
    *word = value;
    return fits_signed((int64_t)value, 32);
}

static inline bool field_unsigned_32(uint64_t *word, uint64_t value) {
    *word = value;
    return value <= UINT32_MAX;
}

#endif
