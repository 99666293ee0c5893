// The attributes that speak of what a call does through a pointer argument. Such an argument gets a
// Scope, which all pointers that are based on it carry. For noalias, initializes and dead_on_return
// it also lays a claim on its object, with a mark for each byte.
#include "ir/interp/memory/memory.h"

// How a call has touched a byte, through its argument and through other pointers.
enum {
    OWN_READ = 1,
    OWN_WRITE = 2,
    OTHER_READ = 4,
    OTHER_WRITE = 8,
    INITIALIZED = 16,
    MARK_BITS = 5
};

#define CLAIMING_ATTRIBUTES \
    (ATTR_NOALIAS | ATTR_INITIALIZES | ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND)

uint32_t scope_before(const InterpRun *run, uint32_t scope, uint32_t limit) {
    while (scope >= limit)
        scope = run->memory.scopes.items[scope].parent;
    return scope;
}

const Scope *running_scope(const InterpRun *run, uint32_t scope) {
    const Scope *scopes = run->memory.scopes.items;
    while (scopes[scope].finished)
        scope = scopes[scope].parent;
    return &scopes[scope];
}

Access scope_denies(const InterpRun *run, uint32_t scope) {
    const Scope *scopes = run->memory.scopes.items;
    Access denied = scopes[scope].denied;
    for (; scopes[scope].finished; denied |= scopes[scope].denied)
        scope = scopes[scope].parent;
    return denied;
}

// What a new scope inherits from the pointer. Its parent is the nearest that still matters.
static Scope scope_based_on(const InterpRun *run, const Scalar *address) {
    const Scope *scopes = run->memory.scopes.items;
    uint32_t parent = address->from.scope;
    while (scopes[parent].finished && !scopes[parent].denied)
        parent = scopes[parent].parent;
    const Scope *running = running_scope(run, parent);
    return (Scope){.parent = parent,
                   .group = scopes[address->from.scope].group,
                   .uncaptured = running->uncaptured,
                   .hides_address = running->hides_address,
                   .nofree = running->nofree,
                   .captured = CAPTURE_ALL};
}

static bool push_scope(InterpRun *run, Scope scope, Scalar *address) {
    if (!charge(run, 2 * sizeof scope))
        return false;
    address->from.scope = (uint32_t)run->memory.scopes.count;
    VEC_PUSH(run->arena, &run->memory.scopes, scope);
    return true;
}

bool address_launder(InterpRun *run, Scalar *address) {
    Scope scope = scope_based_on(run, address);
    scope.group = (uint32_t)run->memory.scopes.count;
    scope.finished = true;
    return !address->from.slot || push_scope(run, scope, address);
}

static bool claim_object(InterpRun *run, MemoryObject *object, AttributePair pair,
                         const Scalar *address) {
    if (object->claim_count == object->claims.count) {
        uint32_t *marks = byte_table_new(run, object);
        if (!marks)
            return false;
        VEC_PUSH(run->arena, &object->claims, (ArgumentClaim){.marks = marks});
    }
    ArgumentClaim *claim = &object->claims.items[object->claim_count++];
    *claim = (ArgumentClaim){.scope = (uint32_t)run->memory.scopes.count,
                             .flags = pair_flags(pair),
                             .offset = address->bits,
                             .initializes = {pair.site->initializes, pair.callee->initializes},
                             .marks = claim->marks};
    return true;
}

static bool keeps_nothing(unsigned captured) {
    return captured <= CAPTURE_NULLNESS;
}

static void limit_captures(const InterpRun *run, Scope *scope, AttributePair pair) {
    scope->captured_by_ret = CAPTURE_ALL;
    for (const Attributes *const *set = (const Attributes *[]){pair.site, pair.callee, NULL}; *set;
         set++) {
        if (attributes_have(*set, ATTR_CAPTURES)) {
            scope->captured &= (*set)->captured;
            scope->captured_by_ret &= (*set)->captured | (*set)->captured_by_ret;
        }
    }
    if (keeps_nothing(scope->captured)) {
        scope->uncaptured = VEC_LAST(&run->frames).state.started;
        scope->hides_address |= run->frames.count > 1;
    }
}

bool argument_open(InterpRun *run, AttributePair pair, Scalar *address) {
    MemoryObject *object = object_of(run, address);
    // In an original even null and undef have a scope, since keeping one captures its address.
    if (!object && (run->optimized || address->definedness == POISON))
        return true;
    Scope scope = scope_based_on(run, address);
    scope.denied = (uint8_t)(scope_denies(run, scope.parent) | attributes_denied(pair.site) |
                             attributes_denied(pair.callee));
    scope.nofree |= (pair_flags(pair) & ATTR_NOFREE) != 0;
    limit_captures(run, &scope, pair);
    if (object && pair_flags(pair) & CLAIMING_ATTRIBUTES) {
        if (!claim_object(run, object, pair, address))
            return false;
        scope.claimed = address->from.slot;
    }
    return push_scope(run, scope, address);
}

static uint32_t marks_at(const ArgumentClaim *claim, uint64_t byte) {
    return claim->marks[byte] >> MARK_BITS == claim->scope ? claim->marks[byte] : 0;
}

static bool awaits_initialization(const ArgumentClaim *claim, uint64_t byte) {
    int64_t offset = (int64_t)(byte - claim->offset);
    if (marks_at(claim, byte) & INITIALIZED)
        return false;
    for (size_t k = 0; k < COUNT_OF(claim->initializes); k++)
        for (size_t i = 0; i < claim->initializes[k].count; i++) {
            const Interval *range = &claim->initializes[k].items[i];
            if ((int64_t)range->low <= offset && offset < (int64_t)range->high)
                return true;
        }
    return false;
}

static bool check_initializes(InterpRun *run, MemoryAccess *access, const ArgumentClaim *claim) {
    bool early = false;
    for (uint64_t i = 0; i < access->size; i++)
        early |= awaits_initialization(claim, access->address->bits + i);
    if (!early || access->implied)
        return true;
    access->poisoned |= !access->write;
    return !access->write ||
           !(run->step->flags & FLAG_VOLATILE || run->step->inst->ordering != ORDER_NOT_ATOMIC) ||
           undefined(run, "a volatile or atomic store does what `initializes` promises");
}

static bool check_claim(InterpRun *run, MemoryAccess *access, const ArgumentClaim *claim,
                        bool own) {
    if (own && claim->flags & ATTR_INITIALIZES && !check_initializes(run, access, claim))
        return false;
    unsigned mark = (own ? OWN_READ : OTHER_READ) << access->write;
    if (access->write && !access->implied && (own || run->optimized))
        mark |= INITIALIZED;
    unsigned rival_write = own ? OTHER_WRITE : OWN_WRITE, rival_read = rival_write >> 1;
    unsigned forbidden = access->write && !run->optimized ? rival_write | rival_read : rival_write;
    uint32_t *marks = claim->marks + access->address->bits, seen = 0;
    for (uint64_t i = 0; i < access->size; i++) {
        if (marks[i] >> MARK_BITS != claim->scope)
            marks[i] = claim->scope << MARK_BITS;
        seen |= marks[i];
        marks[i] |= mark;
    }
    return !(seen & forbidden && claim->flags & ATTR_NOALIAS) ||
           forbid_access(run, access,
                         "memory behind a noalias parameter is reached through another pointer");
}

bool check_claims(InterpRun *run, MemoryAccess *access) {
    uint32_t scope = access->address->from.scope;
    for (size_t i = access->object->claim_count; i-- > 0;) {
        const ArgumentClaim *claim = &access->object->claims.items[i];
        scope = scope_before(run, scope, claim->scope + 1);
        if (!check_claim(run, access, claim, scope == claim->scope))
            return false;
    }
    return true;
}

bool note_stored_address(InterpRun *run, const MemoryObject *holder, uint64_t offset,
                         const Scalar *address) {
    MemoryObject *target = object_of(run, address);
    if (target && target != holder && !is_local(holder))
        target->escaped = true;
    uint32_t uncaptured = running_scope(run, address->from.scope)->uncaptured;
    if (!uncaptured || (is_local(holder) && holder->serial > uncaptured))
        return true;
    if (!charge(run, 2 * sizeof(StoredPointer)))
        return false;
    Provenance place = {.slot = (uint32_t)(holder - run->objects.items), .serial = holder->serial};
    VEC_PUSH(run->arena, &run->memory.stored, (StoredPointer){place, offset});
    return true;
}

bool is_captured_number(const InterpRun *run, const MemoryObject *holder, const Scalar *word) {
    const Scope *scope = running_scope(run, word->from.scope);
    return !word->from.slot && scope->uncaptured && !scope->captured && !is_local(holder);
}

// The scope of the call's argument that the word is based on, or NULL.
static const Scope *argument_behind(const InterpRun *run, const CallState *call,
                                    const Scalar *word) {
    uint32_t scope = scope_before(run, word->from.scope, call->scope_end);
    return scope >= call->first_scope ? &run->memory.scopes.items[scope] : NULL;
}

// A pointer that outlives a call which may not capture it is poison.
static void spoil_captures(InterpRun *run, const CallState *call, Scalar *result, size_t count) {
    for (Scalar *word = result; word < result + count; word++) {
        const Scope *scope = argument_behind(run, call, word);
        if (scope &&
            (word->from.slot ? keeps_nothing(scope->captured_by_ret) : !scope->captured_by_ret))
            *word = scalar_poison(64);
    }
    for (size_t i = call->first_stored; i < run->memory.stored.count; i++) {
        const StoredPointer *stored = &run->memory.stored.items[i];
        MemoryObject *holder = object_of(run, &(Scalar){.from = stored->holder});
        if (!holder || !memory_holds_address(holder, stored->offset))
            continue;
        Scalar address = memory_get_address(holder, stored->offset);
        const Scope *scope = argument_behind(run, call, &address);
        if (scope && keeps_nothing(scope->captured))
            bytes_fill(holder, stored->offset, POINTER_SIZE, scalar_poison(8));
    }
}

static void fill_uninitialized(MemoryObject *object, const ArgumentClaim *claim,
                               IntervalList list) {
    for (const Interval *range = list.items; range < list.items + list.count; range++) {
        __int128 low = (__int128)(int64_t)claim->offset + (int64_t)range->low;
        __int128 high = (__int128)(int64_t)claim->offset + (int64_t)range->high;
        for (__int128 byte = low < 0 ? 0 : low; byte < high && byte < object->size; byte++)
            if (!(marks_at(claim, (uint64_t)byte) & INITIALIZED))
                bytes_fill(object, (uint64_t)byte, 1, scalar_undef(8));
        if (object->demand)
            object_demand(object, (int64_t)low, (uint64_t)(high - low));
    }
}

static void close_claim(InterpRun *run, MemoryObject *object, bool unwinding) {
    const ArgumentClaim *claim = &object->claims.items[--object->claim_count];
    if (object->protection != MEMORY_WRITABLE)
        return;
    for (size_t k = 0; !unwinding && k < COUNT_OF(claim->initializes); k++)
        fill_uninitialized(object, claim, claim->initializes[k]);
    if (!(claim->flags & (ATTR_DEAD_ON_RETURN | (unwinding ? ATTR_DEAD_ON_UNWIND : 0))))
        return;
    spend_fuel_on_bytes(run, object->size);
    for (uint64_t byte = 0; byte < object->size; byte++)
        if (marks_at(claim, byte) & OWN_WRITE)
            bytes_fill(object, byte, 1, scalar_poison(8));
}

void arguments_close(InterpRun *run, Scalar *result, size_t count, bool unwinding) {
    const CallState *call = &VEC_LAST(&run->frames).state;
    spoil_captures(run, call, result, count);
    for (uint32_t i = call->scope_end; i-- > call->first_scope;) {
        Scope *scope = &run->memory.scopes.items[i];
        unsigned kept = scope->captured_by_ret & CAPTURE_PROVENANCE;
        scope->finished = true;
        scope->denied = kept == CAPTURE_PROVENANCE ? ACCESS_NONE
                        : kept                     ? ACCESS_WRITE
                                                   : ACCESS_READ_WRITE;
        if (scope->claimed)
            close_claim(run, &run->objects.items[scope->claimed], unwinding);
    }
}
