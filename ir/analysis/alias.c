// A footprint is worked out once for an instruction, so that comparing two needs no walk.
#include "ir/analysis/alias.h"

#include "ir/compiler/analysis/effects.h"
#include "support/map.h"

struct AliasAnalysis {
    Arena *arena;
    Map origins;    // from a local object to its Origin
    Map reached_by; // from a pointer to the last object that was followed to it
    VEC(const Value *) work;
};

AliasAnalysis *alias_analysis_new(Arena *arena) {
    AliasAnalysis *analysis = NEW(arena, AliasAnalysis);
    analysis->arena = analysis->origins.arena = analysis->reached_by.arena = arena;
    return analysis;
}

// An object that nothing could point to before the function began.
static bool is_local_object(const Value *value) {
    return as_op(value, OP_ALLOCA) || as_op(value, OP_DYNAMIC_ALLOCA) ||
           (as_param(value) && param_has(as_param(value), ATTR_NOALIAS));
}

static bool use_leaks_pointer(const Use *use) {
    switch (use->user->op) {
    case OP_LOAD:
    case OP_ICMP:
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
    case OP_RET: // too late to matter here
        return false;
    case OP_STORE:
        return use_index(use) == 0;
    case OP_ATOMICRMW:
    case OP_CMPXCHG:
        return use_index(use) != 0;
    case OP_CALL: // unless it is an argument, and the callee has nowhere to put it
        return use->value->type->kind != TYPE_PTR ||
               use_index(use) >= inst_argument_count(use->user) ||
               (inst_memory_access(use->user) & ACCESS_WRITE) || inst_may_unwind(use->user) ||
               use->user->value.type->kind != TYPE_VOID;
    default:
        return true;
    }
}

static bool escapes(AliasAnalysis *analysis, const Value *object) {
    analysis->work.count = 0;
    VEC_PUSH(analysis->arena, &analysis->work, object);
    while (analysis->work.count) {
        const Value *pointer = VEC_POP(&analysis->work);
        FOR_EACH_USE (use, pointer) {
            const Value *derived = &use->user->value;
            if (!use_derives_pointer(use)) {
                if (use_leaks_pointer(use))
                    return true;
            } else if (map_get_pointer(&analysis->reached_by, derived) != object) {
                map_set_pointer(&analysis->reached_by, derived, object);
                VEC_PUSH(analysis->arena, &analysis->work, derived);
            }
        }
    }
    return false;
}

static Origin origin_of(AliasAnalysis *analysis, const Value *value) {
    if (!is_local_object(value))
        return (Origin){.value = value};
    Origin *origin = map_get_pointer(&analysis->origins, value);
    if (!origin) {
        origin = NEW(analysis->arena, Origin);
        *origin = (Origin){.value = value, .confined = !escapes(analysis, value)};
        map_set_pointer(&analysis->origins, value, origin);
    }
    return *origin;
}

static Location *add_location(AliasAnalysis *analysis, Footprint *footprint, Access access,
                              const Value *pointer, uint64_t size) {
    Location *location = &footprint->locations[footprint->location_count++];
    const Value *origins[MAX_ORIGINS];
    location->access = access;
    location->address = address_split(pointer);
    location->strided = address_strides(pointer);
    location->size = size;
    location->origin_count = pointer_origins(pointer, origins);
    location->unchanging = location->origin_count > 0;
    for (size_t i = 0; i < location->origin_count; i++) {
        location->origins[i] = origin_of(analysis, origins[i]);
        location->unchanging &= as_global(origins[i]) && as_global(origins[i])->constant;
    }
    return location;
}

static void add_access(AliasAnalysis *analysis, Footprint *footprint, const Inst *access) {
    Location *location = add_location(analysis, footprint, inst_memory_access(access),
                                      access_address(access), access_size(access));
    location->tag = access->tag;
    location->metadata = access->metadata;
    location->unchanging |= access->op == OP_LOAD && ((access->flags & FLAG_INVARIANT) ||
                                                      (access->tag && access->tag->immutable));
    if (access->ordering == ORDER_MONOTONIC && access->op == OP_LOAD)
        footprint->everything = ACCESS_READ;
    else if (access->ordering >= ORDER_MONOTONIC)
        footprint->everything = ACCESS_READ_WRITE;
}

static void add_block_access(AliasAnalysis *analysis, Footprint *footprint, const Inst *inst) {
    const Constant *length = as_constant(inst_operand(inst, 2));
    uint64_t size = length ? length->bits : UNKNOWN_SIZE;
    add_location(analysis, footprint, ACCESS_WRITE, inst_operand(inst, 0), size);
    if (inst->op != OP_MEMSET)
        add_location(analysis, footprint, ACCESS_READ, inst_operand(inst, 1), size);
}

static bool may_hold_pointers(const Type *type) {
    return type_is_aggregate(type) || type_lane(type)->kind == TYPE_PTR;
}

// Whatever a pointer in a vector or an aggregate is based on has escaped.
static void add_argument(AliasAnalysis *analysis, Footprint *footprint, Access access,
                         const Value *argument) {
    if (access && argument->type->kind == TYPE_PTR)
        add_location(analysis, footprint, access, argument, UNKNOWN_SIZE);
    else if (may_hold_pointers(argument->type))
        footprint->escaped |= access;
}

static Access access_through_argument(const Inst *call, size_t index, Access allowed) {
    if (call_argument_has(call, index, ATTR_BYVAL))
        return ACCESS_READ;
    const Function *callee = call_callee(call);
    if (callee && index < callee->param_count)
        allowed &= ~attributes_denied(&callee->params[index].attributes);
    return allowed & ~attributes_denied(call_argument_attributes(call, index));
}

static void add_call(AliasAnalysis *analysis, Footprint *footprint, const Inst *call) {
    MemoryEffects memory = call_memory(call);
    footprint->escaped = memory.other | memory.error_number;
    footprint->inaccessible = memory.inaccessible;
    for (size_t i = 0; i < inst_argument_count(call); i++)
        add_argument(analysis, footprint, access_through_argument(call, i, memory.argument),
                     inst_operand(call, i));
    // Whoever takes over after deoptimization may read anything, whatever the arguments say.
    if (call->site && call->site->bundle_count)
        footprint->escaped |= inst_memory_access(call) & ACCESS_READ;
}

static void add_intrinsic(AliasAnalysis *analysis, Footprint *footprint, const Inst *inst) {
    Access access = inst_memory_access(inst);
    if (inst_uses_float_environment(inst))
        footprint->inaccessible = access;
    else if (access == ACCESS_READ_WRITE)
        footprint->everything = access;
    else // a masked or predicated access
        for (size_t i = 0; i < inst_argument_count(inst); i++)
            add_argument(analysis, footprint, access, inst_operand(inst, i));
}

Footprint footprint_of(AliasAnalysis *analysis, const Inst *inst) {
    Footprint footprint = {0};
    if (inst_memory_access(inst) == ACCESS_NONE)
        return footprint;
    size_t room = inst->op == OP_STORE ? 1 : inst->operand_count;
    footprint.locations = NEW_ARRAY(analysis->arena, Location, room);
    switch (inst->op) {
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMICRMW:
    case OP_CMPXCHG:
        add_access(analysis, &footprint, inst);
        break;
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
        add_block_access(analysis, &footprint, inst);
        break;
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        add_location(analysis, &footprint, ACCESS_WRITE, inst_operand(inst, 0), UNKNOWN_SIZE);
        break;
    case OP_CALL:
    case OP_INVOKE:
        add_call(analysis, &footprint, inst);
        break;
    case OP_FENCE:
    case OP_VA_ARG:
        footprint.everything = ACCESS_READ_WRITE;
        break;
    default:
        add_intrinsic(analysis, &footprint, inst);
    }
    return footprint;
}

// `other` is not the same value.
static bool is_apart_from(const Origin *origin, const Value *other) {
    if (is_local_object(origin->value))
        return origin->confined || is_local_object(other) || as_global(other) || as_param(other);
    return as_global(origin->value) && as_global(other);
}

static bool is_too_small_for(const Origin *origin, const Location *location) {
    const Global *global = as_global(origin->value);
    const Inst *local = as_op(origin->value, OP_ALLOCA);
    bool is_final = global && !global->declared && global->linkage == LINKAGE_EXTERNAL;
    const Type *type = local ? local->memory_type : is_final ? global->memory_type : NULL;
    return type && !type->scalable && location->size != UNKNOWN_SIZE && type->size < location->size;
}

static bool may_share_object(const Location *a, const Location *b) {
    for (size_t i = 0; i < a->origin_count; i++) {
        for (size_t j = 0; j < b->origin_count; j++) {
            const Origin *left = &a->origins[i], *right = &b->origins[j];
            if (left->value == right->value ||
                !(is_apart_from(left, right->value) || is_apart_from(right, left->value) ||
                  is_too_small_for(left, b) || is_too_small_for(right, a)))
                return true;
        }
    }
    return !a->origin_count || !b->origin_count;
}

static bool offsets_keep_apart(const Location *a, const Location *b) {
    return a->address.base == b->address.base && a->size != UNKNOWN_SIZE &&
           b->size != UNKNOWN_SIZE && b->address.offset - a->address.offset >= a->size &&
           a->address.offset - b->address.offset >= b->size;
}

static bool may_overlap(const Location *a, const Location *b) {
    if (offsets_keep_apart(a, b) || !may_share_object(a, b) ||
        strides_keep_apart(&a->strided, a->size, &b->strided, b->size))
        return false;
    // As in LLVM, accesses that plainly overlap do so whatever their metadata says.
    return a->address.base == b->address.base ||
           (tbaa_may_alias(a->tag, b->tag) && scopes_may_alias(a->metadata, b->metadata));
}

static bool may_have_escaped(const Location *location) {
    for (size_t i = 0; i < location->origin_count; i++)
        if (!location->origins[i].confined)
            return true;
    return !location->origin_count;
}

static bool may_write(const Footprint *writer, const Location *location) {
    if (location->unchanging)
        return false;
    if ((writer->everything & ACCESS_WRITE) ||
        ((writer->escaped & ACCESS_WRITE) && may_have_escaped(location)))
        return true;
    for (size_t i = 0; i < writer->location_count; i++)
        if ((writer->locations[i].access & ACCESS_WRITE) &&
            may_overlap(&writer->locations[i], location))
            return true;
    return false;
}

static bool may_write_escaped(const Footprint *writer) {
    for (size_t i = 0; i < writer->location_count; i++)
        if ((writer->locations[i].access & ACCESS_WRITE) && may_have_escaped(&writer->locations[i]))
            return true;
    return (writer->escaped | writer->everything) & ACCESS_WRITE;
}

static bool may_write_anything(const Footprint *writer) {
    Access all = writer->escaped | writer->inaccessible | writer->everything;
    for (size_t i = 0; i < writer->location_count; i++)
        all |= writer->locations[i].access;
    return all & ACCESS_WRITE;
}

bool footprint_clobbers(const Footprint *writer, const Footprint *other, Access kinds) {
    for (size_t i = 0; i < other->location_count; i++)
        if ((other->locations[i].access & kinds) && may_write(writer, &other->locations[i]))
            return true;
    return ((other->escaped & kinds) && may_write_escaped(writer)) ||
           ((other->inaccessible & kinds) &&
            ((writer->inaccessible | writer->everything) & ACCESS_WRITE)) ||
           ((other->everything & kinds) && may_write_anything(writer));
}

bool footprint_is_unchanging(const Footprint *footprint) {
    for (size_t i = 0; i < footprint->location_count; i++)
        if (!footprint->locations[i].unchanging)
            return false;
    return !(footprint->escaped | footprint->inaccessible | footprint->everything);
}
