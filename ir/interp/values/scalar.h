// One word of a value: some bits known, some not, and perhaps an address. See words.h.
#ifndef IR_INTERP_SCALAR_H
#define IR_INTERP_SCALAR_H

#include "support/bits.h"

// The object that an address belongs to. All zero for a number.
typedef struct Provenance {
    uint32_t slot;   // where the run keeps the object; slots of finished calls are reused
    uint32_t serial; // tells the users of one slot apart
    uint32_t scope;  // the innermost parameter that the address is based on, or 0
} Provenance;

typedef enum Definedness { DEFINED, UNDEF, POISON } Definedness;

// A pointer or i64 with provenance stands for its object's address plus `bits`, and has no unknown
// bits. Unknown bits are 0 in `bits`, and poison has no others.
//
// DEFINED: the unknown bits are fixed, but correct builds differ on them, as after a freeze.
// UNDEF: they may differ at each use. In an original that may be some bits, and it says what may
// be so. In optimized code it is all bits, and it is certain, as POISON is.
typedef struct Scalar {
    uint64_t bits;
    uint64_t unknown;
    Provenance from;
    Definedness definedness;
} Scalar;

static inline bool scalar_is_number(const Scalar *scalar) {
    return !(scalar->unknown | scalar->from.slot);
}

static inline Scalar scalar_partly_known(uint64_t bits, uint64_t unknown, unsigned width) {
    return (Scalar){.bits = bits & ~unknown & bits_mask(width),
                    .unknown = unknown & bits_mask(width)};
}

static inline Scalar scalar_unknown(unsigned width) {
    return (Scalar){.unknown = bits_mask(width)};
}

static inline Scalar scalar_undef(unsigned width) {
    return (Scalar){.unknown = bits_mask(width), .definedness = UNDEF};
}

static inline Scalar scalar_poison(unsigned width) {
    return (Scalar){.unknown = bits_mask(width), .definedness = POISON};
}

// The exponent of a float or double.
static inline uint64_t exponent_mask(unsigned width) {
    return width == 32 ? 0x7f800000 : UINT64_C(0x7ff0000000000000);
}

static inline bool bits_are_nan(uint64_t bits, unsigned width) {
    return (bits & bits_mask(width - 1)) > exponent_mask(width);
}

#endif
