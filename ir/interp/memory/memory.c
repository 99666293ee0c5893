// Loads, stores and copies. An object keeps three arrays, for its bytes, their unknown bits and
// their states, and a scalar access handles one word of each.
#include "ir/interp/run.h"

#define EACH_BYTE(state) (UINT64_C(0x0101010101010101) * (state))
#define ADDRESS_STATES (EACH_BYTE(BYTE_TAIL) ^ BYTE_TAIL ^ BYTE_HEAD)

static uint64_t get_word(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static void put_word(uint8_t *at, uint64_t word, uint64_t mask) {
    word = (word & mask) | (get_word(at) & ~mask);
    memcpy(at, &word, sizeof word);
}

bool memory_holds_address(const MemoryObject *object, uint64_t offset) {
    return (get_word(object->states + offset) & EACH_BYTE(BYTE_HEAD | BYTE_TAIL)) == ADDRESS_STATES;
}

Scalar memory_get_address(const MemoryObject *object, uint64_t offset) {
    return (Scalar){.bits = get_word(object->bytes + offset),
                    .from = object->origins[offset / POINTER_SIZE]};
}

static bool reserve_origins(InterpRun *run, MemoryObject *object) {
    if (object->origins)
        return true;
    size_t size = (object->capacity / POINTER_SIZE + 1) * sizeof(Provenance);
    if (!charge(run, size))
        return false;
    object->origins = arena_alloc(run->arena, size);
    return true;
}

bool memory_put_address(InterpRun *run, MemoryObject *object, uint64_t offset,
                        const Scalar *address) {
    bool points = address->from.slot;
    if (!reserve_origins(run, object))
        return false;
    object->origins[offset / POINTER_SIZE] = address->from;
    put_word(object->bytes + offset, address->bits, UINT64_MAX);
    put_word(object->unknown + offset, points ? UINT64_MAX : 0, UINT64_MAX);
    put_word(object->states + offset, points ? ADDRESS_STATES : 0, UINT64_MAX);
    return true;
}

static void stop_at_bad_address(InterpRun *run, const Scalar *address) {
    if (address->definedness == POISON)
        undefined(run, "the address is poison");
    else if (address->unknown)
        stop_at_unknown(run, address, "the address is not known");
    else if (address->from.slot)
        invalid(run, VIOLATION_OPERATION, "access to a local of a call that has returned");
    else
        invalid(run, VIOLATION_OPERATION,
                address->bits < GUEST_PAGE_SIZE ? "access through a null pointer"
                                                : "the address belongs to no object");
}

static inline MemoryObject *locate(InterpRun *run, const Scalar *address, uint64_t size,
                                   bool write) {
    MemoryObject *object = object_of(run, address);
    if (!object) {
        stop_at_bad_address(run, address);
        return NULL;
    }
    if (object->demand) {
        object_demand(object, (int64_t)address->bits, size);
        *(write ? &object->demand->written : &object->demand->read) = true;
    }
    if (address->bits > object->size || size > object->size - address->bits)
        invalid(run, VIOLATION_OPERATION, "access out of bounds");
    else if (object->protection == MEMORY_UNMAPPED)
        invalid(run, VIOLATION_OPERATION,
                object->freed ? "access to freed memory" : "access to unmapped memory");
    else if (write && object->protection == MEMORY_READ_ONLY)
        invalid(run, VIOLATION_OPERATION, "write to read-only memory");
    else
        return object;
    return NULL;
}

MemoryObject *memory_locate(InterpRun *run, const Scalar *address, uint64_t size) {
    return locate(run, address, size, false);
}

// Finds the access's object, and checks all but the states of its bytes.
static inline bool begin_access(InterpRun *run, MemoryAccess *access, uint64_t align) {
    MemoryObject *object = locate(run, access->address, access->size, access->write);
    access->object = object;
    if (!object)
        return false;
    if ((object->misalign + access->address->bits) & (align - 1) & (object->align - 1) ||
        (align > object->align && !run->optimized))
        return undefined(run, "misaligned access");
    if (object->dead) {
        if (access->write || !run->optimized)
            return invalid(run, VIOLATION_OPERATION, "access to a local outside its lifetime");
        access->poisoned = true;
    }
    if (object->sharing &&
        !threads_note_access(run, object, access->address->bits, access->size, access->write))
        return false;
    bool constrained = access->tag || object->histories || object->claim_count ||
                       VEC_LAST(&run->frames).restricted;
    return !constrained || check_access_attributes(run, access);
}

static bool record_volatile(InterpRun *run, const MemoryAccess *access, const Scalar *value) {
    if (!check_side_effect_allowed(run))
        return false;
    if (!access->object->place)
        return true;
    uint64_t subject = hash_combine(access->object->place, access->address->bits);
    return record_event(run,
                        (Event){.kind = access->write ? EVENT_VOLATILE_STORE : EVENT_VOLATILE_LOAD,
                                .subject = hash_combine(subject, access->size),
                                .value = value->bits,
                                .unknown = value->from.slot ? UINT64_MAX : value->unknown}) &&
           (!access->write || volatile_stored(run));
}

static inline Scalar read_scalar(const InterpRun *run, const MemoryAccess *access, unsigned width) {
    const MemoryObject *object = access->object;
    uint64_t offset = access->address->bits, mask = bits_mask(8 * (unsigned)access->size);
    uint64_t unknown = get_word(object->unknown + offset) & mask;
    uint64_t bits = get_word(object->bytes + offset) & mask & ~unknown;
    if (access->poisoned)
        return scalar_poison(width);
    if (!unknown && bits <= bits_mask(width))
        return (Scalar){.bits = bits};
    uint64_t states = get_word(object->states + offset) & mask, each = EACH_BYTE(1) & mask;
    if (width == 64 && memory_holds_address(object, offset))
        return memory_get_address(object, offset);
    // Optimizers turn a copy of a partly poisoned struct into an integer load and store.
    uint64_t poisoned = states & each * BYTE_POISON;
    if (run->optimized ? poisoned == each * BYTE_POISON : poisoned)
        return scalar_poison(width);
    if ((states & each * BYTE_UNDEF) == each * BYTE_UNDEF)
        return scalar_undef(width);
    // Code generators assume that the bits beyond an odd width are as a store left them.
    bool padded = object->states[offset + access->size - 1] & BYTE_PADDED;
    if ((bits | (padded ? 0 : unknown)) > bits_mask(width))
        return scalar_unknown(width);
    return scalar_partly_known(bits, unknown, width);
}

static bool check_invariant_load(InterpRun *run, MemoryAccess *access) {
    uint8_t *states = access->object->states + access->address->bits;
    for (uint64_t i = 0; i < access->size; i++) {
        if (states[i] & BYTE_WRITTEN && !run->optimized)
            return undefined(run, "invariant load of memory that was written");
        access->poisoned |= states[i] & BYTE_WRITTEN;
        states[i] |= run->optimized ? 0 : BYTE_INVARIANT;
    }
    return true;
}

static uint64_t step_align(const DecodedInst *step) {
    return step->inst->align ? step->inst->align : 1;
}

static inline bool load_word(InterpRun *run, const Scalar *address, unsigned width, uint64_t align,
                             Scalar *value) {
    const DecodedInst *step = run->step;
    if (!width || width > WORD_BITS)
        return unsupported(run, "unsupported: load of several words");
    MemoryAccess access = {.address = address, .size = (width + 7) / 8, .tag = step->effect.tag};
    if (!begin_access(run, &access, align))
        return false;
    if (step->flags & FLAG_INVARIANT && !check_invariant_load(run, &access))
        return false;
    *value = read_scalar(run, &access, width);
    return !(step->flags & FLAG_VOLATILE) || record_volatile(run, &access, value);
}

bool memory_load(InterpRun *run, const Scalar *address, Scalar *value) {
    return load_word(run, address, run->step->width, step_align(run->step), value);
}

bool memory_load_lane(InterpRun *run, const Scalar *address, const Type *lane, uint64_t align,
                      Scalar *value) {
    return load_word(run, address, lane->bits, align, value);
}

bool memory_read_byte(InterpRun *run, const Scalar *address, Scalar *value) {
    MemoryAccess access = {.address = address, .size = 1};
    if (!begin_access(run, &access, 1))
        return false;
    *value = read_scalar(run, &access, 8);
    return true;
}

static uint8_t state_of(const Scalar *value) {
    static const uint8_t states[] = {[UNDEF] = BYTE_UNDEF, [POISON] = BYTE_POISON};
    return BYTE_WRITTEN | states[value->definedness];
}

static bool stop_at_invariant(InterpRun *run) {
    return invalid(run, VIOLATION_OPERATION, "write to memory that an invariant load has read");
}

static inline bool store_word(InterpRun *run, const Scalar *address, unsigned width, uint64_t align,
                              const Scalar *value) {
    const DecodedInst *step = run->step;
    if (!width || width > WORD_BITS)
        return unsupported(run, "unsupported: store of several words");
    MemoryAccess access = {
        .address = address, .size = (width + 7) / 8, .tag = step->effect.tag, .write = true};
    if (!begin_access(run, &access, align))
        return false;
    MemoryObject *object = access.object;
    uint64_t offset = address->bits, mask = bits_mask(8 * (unsigned)access.size);
    if (get_word(object->states + offset) & mask & EACH_BYTE(BYTE_INVARIANT))
        return stop_at_invariant(run);
    uint64_t states = EACH_BYTE(state_of(value));
    if (value->from.slot) {
        if (!memory_put_address(run, object, offset, value))
            return false;
        states |= ADDRESS_STATES;
    } else {
        put_word(object->bytes + offset, value->bits, mask);
        put_word(object->unknown + offset, value->unknown | ~bits_mask(width), mask);
    }
    put_word(object->states + offset, states, mask);
    if (width % 8)
        object->states[offset + access.size - 1] |= BYTE_PADDED;
    return !(step->flags & FLAG_VOLATILE) || record_volatile(run, &access, value);
}

bool memory_store(InterpRun *run, const Scalar *address, const Scalar *value) {
    return store_word(run, address, run->step->width, step_align(run->step), value);
}

bool memory_store_lane(InterpRun *run, const Scalar *address, const Type *lane, uint64_t align,
                       const Scalar *value) {
    return store_word(run, address, lane->bits, align, value);
}

static bool copy_origins(InterpRun *run, const MemoryAccess *to, const MemoryAccess *from) {
    if (!from->object->origins || to->size < POINTER_SIZE)
        return true;
    if (!reserve_origins(run, to->object))
        return false;
    uint64_t target = to->address->bits, source = from->address->bits;
    uint64_t last = to->size - POINTER_SIZE;
    for (uint64_t count = 0; count <= last; count++) {
        uint64_t i = target > source ? last - count : count;
        if (memory_holds_address(from->object, source + i))
            to->object->origins[(target + i) / POINTER_SIZE] =
                from->object->origins[(source + i) / POINTER_SIZE];
    }
    return true;
}

static void copy_bytes(const MemoryAccess *to, const MemoryAccess *from) {
    uint64_t target = to->address->bits, source = from->address->bits, size = to->size;
    uint8_t *states = to->object->states + target;
    memmove(to->object->bytes + target, from->object->bytes + source, size);
    memmove(to->object->unknown + target, from->object->unknown + source, size);
    memmove(states, from->object->states + source, size);
    for (uint64_t i = 0; i < size; i++)
        states[i] = (uint8_t)((states[i] & ~BYTE_INVARIANT) | BYTE_WRITTEN);
    // A piece of an address must not join its new neighbours.
    states[0] &= (uint8_t)~BYTE_TAIL;
    for (uint64_t i = 1; i < POINTER_SIZE && i <= size; i++)
        states[size - i] &= (uint8_t)~BYTE_HEAD;
}

static void set_bytes(const MemoryAccess *to, const Scalar *byte) {
    uint64_t offset = to->address->bits;
    memset(to->object->bytes + offset, (uint8_t)byte->bits, to->size);
    memset(to->object->unknown + offset, (uint8_t)byte->unknown, to->size);
    memset(to->object->states + offset, state_of(byte), to->size);
}

static bool overlap_partly(const MemoryAccess *a, const MemoryAccess *b) {
    uint64_t first = a->address->bits, second = b->address->bits;
    return a->object == b->object && first != second && first < second + b->size &&
           second < first + a->size;
}

bool memory_fill(InterpRun *run, Opcode op, const Scalar *const operands[3]) {
    if (!scalar_is_number(operands[2]))
        return stop_at_unknown(run, operands[2], "the size is not known");
    if (run->step->flags & FLAG_VOLATILE) {
        run->copied_volatile = true;
        if (!check_side_effect_allowed(run))
            return false;
    }
    MemoryAccess to = {.address = operands[0], .size = operands[2]->bits, .write = true};
    MemoryAccess from = {.address = operands[1], .size = to.size};
    if (!to.size)
        return true;
    if ((op != OP_MEMSET && !begin_access(run, &from, 1)) || !begin_access(run, &to, 1))
        return false;
    spend_fuel_on_bytes(run, to.size);
    uint8_t states = 0;
    for (uint64_t i = 0; i < to.size; i++)
        states |= to.object->states[to.address->bits + i];
    if (states & BYTE_INVARIANT)
        return stop_at_invariant(run);
    if (op == OP_MEMCPY && overlap_partly(&to, &from))
        return undefined(run, "memcpy between overlapping bytes");
    if (op == OP_MEMSET) {
        set_bytes(&to, operands[1]);
    } else if (from.poisoned) {
        // Perhaps only some of the bytes are.
        Scalar unknown = scalar_unknown(8);
        set_bytes(&to, &unknown);
    } else {
        if (!copy_origins(run, &to, &from))
            return false;
        copy_bytes(&to, &from);
    }
    return true;
}
