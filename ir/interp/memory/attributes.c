// The attributes and metadata that span more than one instruction: TBAA tags, noalias, the memory
// effects of defined functions, and the attributes of parameters.
#include "ir/interp/run.h"

// How a call has touched a byte, through its noalias parameter and through other pointers.
enum { OWN_READ = 1, OWN_WRITE = 2, OTHER_READ = 4, OTHER_WRITE = 8, MARK_BITS = 4 };

#define CONFLICT UINT32_MAX

static uint32_t *new_byte_table(InterpRun *run, const MemoryObject *object) {
    if (!charge(run, object->capacity * sizeof(uint32_t)))
        return NULL;
    return NEW_ARRAY(run->arena, uint32_t, object->capacity);
}

static bool tags_may_alias(const InterpRun *run, uint32_t a, uint32_t b) {
    const TbaaTag *const *tags = run->interpreter->tags.items;
    return a == b || tbaa_may_alias(tags[a], tags[b]);
}

// The set `history` with the access added, or CONFLICT if a compiler may reorder the access with
// a member and either is a write.
static uint32_t extend_history(InterpRun *run, uint32_t history, const MemoryAccess *access) {
    bool present = false;
    for (uint32_t at = history; at; at = run->histories.items[at].earlier) {
        const History *member = &run->histories.items[at];
        if ((member->write || access->write) && !tags_may_alias(run, member->tag, access->tag))
            return CONFLICT;
        present |= member->tag == access->tag && member->write >= access->write;
    }
    if (present)
        return history;
    VEC_PUSH(run->arena, &run->histories, (History){history, access->tag, access->write});
    return (uint32_t)run->histories.count - 1;
}

static uint32_t next_history(InterpRun *run, uint32_t history, const MemoryAccess *access) {
    uint64_t key = (uint64_t)history << 32 | access->tag << 1 | access->write;
    uint32_t *next = map_get(&run->transitions, key);
    if (!next) {
        next = NEW(run->arena, uint32_t);
        *next = extend_history(run, history, access);
        map_set(&run->transitions, key, next);
    }
    return *next;
}

// In an original, a byte's history is the set of all tagged accesses to it.
static bool check_original_tags(InterpRun *run, const MemoryAccess *access, uint32_t *histories) {
    uint32_t before = CONFLICT, after = CONFLICT;
    for (uint64_t i = 0; i < access->size; i++) {
        if (histories[i] != before) {
            before = histories[i];
            after = next_history(run, before, access);
        }
        if (after == CONFLICT)
            return undefined(run, "accesses with incompatible type tags touch the same bytes");
        histories[i] = after;
    }
    return true;
}

// In optimized code, it is the tag of the last write.
static void check_optimized_tags(const InterpRun *run, MemoryAccess *access, uint32_t *histories) {
    for (uint64_t i = 0; i < access->size; i++) {
        if (access->write)
            histories[i] = access->tag;
        else if (i == 0 || histories[i] != histories[i - 1])
            access->poisoned |= !tags_may_alias(run, histories[i], access->tag);
    }
}

static bool check_tags(InterpRun *run, MemoryAccess *access) {
    MemoryObject *object = access->object;
    if (object->protection != MEMORY_WRITABLE ||
        (!access->tag && !(run->optimized && object->histories)))
        return true;
    if (!object->histories && !(object->histories = new_byte_table(run, object)))
        return false;
    uint32_t *histories = object->histories + access->address->bits;
    if (!run->optimized)
        return check_original_tags(run, access, histories);
    check_optimized_tags(run, access, histories);
    return true;
}

// The innermost of `scope` and what it is based on that is older than `limit`.
static uint32_t scope_before(const InterpRun *run, uint32_t scope, uint32_t limit) {
    while (scope >= limit)
        scope = run->scopes.items[scope].parent;
    return scope;
}

static bool check_claim(InterpRun *run, MemoryAccess *access, const NoaliasClaim *claim, bool own) {
    unsigned mark = (own ? OWN_READ : OTHER_READ) << access->write;
    unsigned rival_write = own ? OTHER_WRITE : OWN_WRITE, rival_read = rival_write >> 1;
    // An optimizer may add a read whose value it does not use.
    unsigned forbidden = access->write && !run->optimized ? rival_write | rival_read : rival_write;
    uint32_t *marks = claim->marks + access->address->bits, seen = 0;
    for (uint64_t i = 0; i < access->size; i++) {
        if (marks[i] >> MARK_BITS != claim->scope)
            marks[i] = claim->scope << MARK_BITS;
        seen |= marks[i];
        marks[i] |= mark;
    }
    if (!(seen & forbidden))
        return true;
    access->poisoned = true;
    return (run->optimized && !access->write) ||
           undefined(run, "memory behind a noalias parameter is reached through another pointer");
}

static bool check_noalias(InterpRun *run, MemoryAccess *access) {
    uint32_t scope = access->address->from.scope;
    for (size_t i = access->object->claim_count; i-- > 0;) {
        const NoaliasClaim *claim = &access->object->claims.items[i];
        scope = scope_before(run, scope, claim->scope + 1);
        if (!check_claim(run, access, claim, scope == claim->scope))
            return false;
    }
    return true;
}

// The depth of the next call out with limited memory effects, or 0.
static size_t next_restricted(const InterpRun *run, size_t depth) {
    return depth > 1 ? run->frames.items[depth - 2].restricted : 0;
}

static bool check_effects(InterpRun *run, const MemoryAccess *access) {
    const MemoryObject *object = access->object;
    uint32_t slot = access->address->from.slot, scope = access->address->from.scope;
    const Interpreter *interpreter = run->interpreter;
    if (slot < interpreter->globals.count && object->protection == MEMORY_READ_ONLY)
        return true;
    for (size_t depth = VEC_LAST(&run->frames).restricted; depth;
         depth = next_restricted(run, depth)) {
        const Frame *frame = &run->frames.items[depth - 1];
        if (slot >= frame->first_slot)
            return true;
        MemoryEffects effects = function_memory(frame->routine->function);
        scope = scope_before(run, scope, frame->scope_end);
        Access allowed = object->exposure == EXPOSURE_INACCESSIBLE ? effects.inaccessible
                         : scope >= frame->first_scope             ? effects.argument
                                                                   : effects.other;
        if (!(allowed & (access->write ? ACCESS_WRITE : ACCESS_READ)))
            return invalid(run, VIOLATION_OPERATION,
                           "the access breaks a running function's memory attribute");
    }
    return true;
}

bool check_access_attributes(InterpRun *run, MemoryAccess *access) {
    return check_tags(run, access) && check_noalias(run, access) && check_effects(run, access);
}

bool check_side_effect_allowed(InterpRun *run) {
    for (size_t depth = VEC_LAST(&run->frames).restricted; depth;
         depth = next_restricted(run, depth))
        if (function_memory(run->frames.items[depth - 1].routine->function).inaccessible !=
            ACCESS_READ_WRITE)
            return undefined(run, "the side effect breaks a running function's memory attribute");
    return true;
}

// Breaking nonnull or align gives poison. An original may not even do that, because the noundef
// that usually comes with them is dropped on import.
static bool check_pointer_param(InterpRun *run, const Param *param, Scalar *argument) {
    Scalar number = address_decay(run, argument);
    uint64_t low_bits = param->attributes.align ? param->attributes.align - 1 : 0;
    const MemoryObject *object = object_of(run, argument);
    bool is_null = scalar_is_number(argument) && !argument->bits;
    bool may_be_null = !number.bits && !(object && argument->bits <= object->size);
    if (run->optimized) {
        if ((param_has(param, ATTR_NONNULL) && is_null) || number.bits & low_bits)
            *argument = scalar_poison(64);
    } else if (param_has(param, ATTR_NONNULL) && may_be_null) {
        return undefined(run, "null is passed to a nonnull parameter");
    } else if ((number.bits | number.unknown) & low_bits) {
        return undefined(run, "an argument is less aligned than its parameter promises");
    }
    if (!param->attributes.dereferenceable ||
        memory_locate(run, argument, param->attributes.dereferenceable))
        return true;
    return stop(run, run->ending, "an argument is not dereferenceable as its parameter promises");
}

static bool claim_object(InterpRun *run, MemoryObject *object, uint32_t scope) {
    if (object->claim_count == object->claims.count) {
        uint32_t *marks = new_byte_table(run, object);
        if (!marks)
            return false;
        VEC_PUSH(run->arena, &object->claims, (NoaliasClaim){.marks = marks});
    }
    object->claims.items[object->claim_count++].scope = scope;
    return true;
}

static bool open_scope(InterpRun *run, Scalar *argument, bool noalias) {
    MemoryObject *object = object_of(run, argument);
    if (!object)
        return true;
    uint32_t parent = argument->from.scope, scope = (uint32_t)run->scopes.count;
    while (run->scopes.items[parent].finished)
        parent = run->scopes.items[parent].parent;
    if (!charge(run, 2 * sizeof(Scope)) || (noalias && !claim_object(run, object, scope)))
        return false;
    VEC_PUSH(run->arena, &run->scopes,
             (Scope){.parent = parent, .claimed = noalias ? argument->from.slot : 0});
    argument->from.scope = scope;
    return true;
}

bool attributes_enter(InterpRun *run, Scalar *arguments) {
    Frame *frame = &VEC_LAST(&run->frames);
    const Function *function = frame->routine->function;
    bool restricted = frame->restricted == run->frames.count;
    for (size_t i = 0; i < function->param_count; i++) {
        const Param *param = &function->params[i];
        if (param->value.type->kind != TYPE_PTR)
            continue;
        Scalar *argument = &arguments[frame->routine->code.params[i]];
        if ((param_has(param, ATTR_NONNULL) || param->attributes.align ||
             param->attributes.dereferenceable) &&
            !check_pointer_param(run, param, argument))
            return false;
        if ((param_has(param, ATTR_NOALIAS) || restricted) &&
            !open_scope(run, argument, param_has(param, ATTR_NOALIAS)))
            return false;
    }
    frame->scope_end = (uint32_t)run->scopes.count;
    return true;
}

void attributes_leave(InterpRun *run, const Frame *frame) {
    for (uint32_t i = frame->first_scope; i < frame->scope_end; i++) {
        Scope *scope = &run->scopes.items[i];
        scope->finished = true;
        if (scope->claimed)
            run->objects.items[scope->claimed].claim_count--;
    }
}

bool attributes_apply(InterpRun *run, const Attributes *set, const Type *type, Scalar *words) {
    (void)type;
    (void)words;
    return !set->flags || unsupported(run, "unsupported: attribute of an intrinsic");
}
