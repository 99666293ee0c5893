// Where a pointer comes from. The walks are bounded, so they take constant time.
#ifndef IR_ANALYSIS_ADDRESS_H
#define IR_ANALYSIS_ADDRESS_H

#include "ir/core/ir.h"

// Any bytes of the object, before or after the address.
#define UNKNOWN_SIZE UINT64_MAX

// The bytes that a load, store, atomicrmw or cmpxchg touches.
static inline uint64_t access_size(const Inst *access) {
    return access_type(access)->scalable ? UNKNOWN_SIZE : type_store_size(access_type(access));
}

// A pointer as another pointer plus a constant, which wraps around.
typedef struct Address {
    const Value *base;
    uint64_t offset;
} Address;

Address address_split(const Value *pointer);

// A pointer as another pointer, plus a constant, plus some multiple of a stride.
typedef struct StridedAddress {
    const Value *root;
    uint64_t offset;
    uint64_t stride; // 0 if no index varies
    bool may_wrap;   // some step is not inbounds
} StridedAddress;

StridedAddress address_strides(const Value *pointer);

// Whether bytes at the two are apart whatever the indices are, as are a[i].x and a[j].y.
bool strides_keep_apart(const StridedAddress *a, uint64_t a_size, const StridedAddress *b,
                        uint64_t b_size);

enum { MAX_ORIGINS = 4 };

// Lists what the pointer may be based on, looking through address arithmetic, phis and selects.
// Returns the number of origins, or 0 if there are too many to follow.
size_t pointer_origins(const Value *pointer, const Value *origins[MAX_ORIGINS]);

// Whether the user's result is based on the pointer in this operand.
bool use_derives_pointer(const Use *use);

#endif
