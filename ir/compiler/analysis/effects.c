// Effects come from the opcode table, narrowed by the attributes of a call and its callee.
#include "ir/compiler/analysis/effects.h"

#include "ir/analysis/address.h"
#include "support/bits.h"

#include <string.h>

static Access any_access(MemoryEffects memory) {
    return memory.argument | memory.inaccessible | memory.other | memory.error_number;
}

// The copy is made by the call, whatever the callee does.
static bool copies_an_argument(const Inst *call) {
    for (size_t i = 0; i < inst_argument_count(call); i++)
        if (call_argument_has(call, i, ATTR_BYVAL))
            return true;
    return false;
}

Access inst_memory_access(const Inst *inst) {
    if (!opcode_has(inst->op, TRAIT_READS | TRAIT_WRITES))
        return ACCESS_NONE;
    if (inst_is_call(inst))
        return any_access(call_memory(inst)) | (copies_an_argument(inst) ? ACCESS_READ : 0);
    // It reads the rounding mode, and writes the exception flags only if they matter.
    if (opcode_has(inst->op, TRAIT_CONSTRAINED) && inst->exceptions == EXCEPT_IGNORE)
        return ACCESS_READ;
    return (opcode_has(inst->op, TRAIT_READS) ? ACCESS_READ : ACCESS_NONE) |
           (opcode_has(inst->op, TRAIT_WRITES) ? ACCESS_WRITE : ACCESS_NONE);
}

bool inst_may_never_return(const Inst *inst) {
    if (inst_is_call(inst))
        return !call_has_attribute(inst, ATTR_WILLRETURN);
    return opcode_has(inst->op, TRAIT_MAY_STOP) ||
           ((inst->flags & FLAG_VOLATILE) && inst->op != OP_LOAD);
}

bool inst_has_side_effects(const Inst *inst) {
    return (inst_memory_access(inst) & ACCESS_WRITE) || inst_is_ordered(inst) ||
           !inst_always_continues(inst) || inst->op == OP_ASSUME || inst->op == OP_LANDINGPAD ||
           opcode_has(inst->op, TRAIT_TERMINATOR);
}

typedef struct Extent {
    uint64_t size;
    uint64_t align;
} Extent;

static bool has_lifetime_markers(const Inst *alloca) {
    FOR_EACH_USE (use, &alloca->value)
        if (use->user->op == OP_LIFETIME_START || use->user->op == OP_LIFETIME_END)
            return true;
    return false;
}

// The bytes from `base` on that exist throughout the function.
static Extent readable_extent(const Value *base) {
    const Param *param = as_param(base);
    const Global *global = as_global(base);
    const Inst *alloca = as_op(base, OP_ALLOCA);
    if (param)
        return (Extent){param->attributes.dereferenceable, param->attributes.align};
    if (global && global->linkage != LINKAGE_EXTERN_WEAK)
        return (Extent){global->memory_type->size, global->align};
    if (alloca && !has_lifetime_markers(alloca))
        return (Extent){alloca->memory_type->size, alloca->align};
    return (Extent){0};
}

// A step that leaves the object makes an inbounds address poison, even if a later one comes back.
static bool steps_stay_inside(const Value *address, const Value *base, uint64_t size) {
    for (; address != base; address = inst_operand(as_inst(address), 0)) {
        GepStep steps[GEP_MAX_INDICES];
        size_t count = gep_steps(as_inst(address), steps);
        for (size_t i = 0; i < count && as_inst(address)->flags; i++)
            if ((uint64_t)steps[i].offset > size)
                return false;
        if (address_split(address).offset > size)
            return false;
    }
    return true;
}

bool address_is_readable(const Value *address, uint64_t size, uint64_t align) {
    Address split = address_split(address);
    Extent extent = readable_extent(split.base);
    return size <= extent.size && split.offset <= extent.size - size &&
           (align == 1 || align <= extent.align) && split.offset % align == 0 &&
           steps_stay_inside(address, split.base, extent.size);
}

// The lowest word is enough to tell a divisor from 0 and -1.
static bool division_cannot_fail(const Inst *division) {
    const Constant *divisor = as_uniform_constant(inst_operand(division, 1));
    if (!divisor || divisor->bits == 0)
        return false;
    const Type *type = divisor->value.type;
    bool is_signed = division->op == OP_SDIV || division->op == OP_SREM;
    return !is_signed || divisor->bits != bits_mask(type_is_wide(type) ? WORD_BITS : type->bits);
}

// What a callee demands of a value may hold only under the guard around the call, and unlike the
// demands of the call site it cannot be dropped.
static bool callee_accepts_any_values(const Function *callee) {
    const uint64_t demands =
        ATTR_NOUNDEF | ATTR_DEREFERENCEABLE | ATTR_DEREFERENCEABLE_OR_NULL | ATTR_BYVAL | ATTR_SRET;
    for (size_t i = 0; i < callee->param_count; i++)
        if (param_has(&callee->params[i], demands))
            return false;
    return !attributes_have(&callee->result_attributes, demands);
}

static bool call_is_speculatable(const Inst *call) {
    const uint64_t harmless = ATTR_SPECULATABLE | ATTR_NOUNWIND | ATTR_WILLRETURN;
    const Function *callee = call_callee(call);
    return callee && (callee->attributes.flags & harmless) == harmless &&
           !(any_access(function_memory(callee)) & ACCESS_WRITE) && !copies_an_argument(call) &&
           callee_accepts_any_values(callee);
}

// A constrained intrinsic that names a mode is undefined under any other.
static bool accepts_any_rounding_mode(const Inst *constrained) {
    return !strchr(opcode_table[constrained->op].signature, 'r') ||
           constrained->rounding == ROUND_DYNAMIC;
}

// A predicated intrinsic is undefined if its length is out of range.
static bool intrinsic_accepts_any_values(const Inst *inst) {
    if (opcode_has(inst->op, TRAIT_CONSTRAINED))
        return accepts_any_rounding_mode(inst);
    if (opcode_has(inst->op, TRAIT_LANEWISE | TRAIT_REDUCTION | TRAIT_HINT))
        return !opcode_has(inst->op, TRAIT_PREDICATED);
    return inst->op == OP_VSCALE || inst->op == OP_STEPVECTOR || inst->op == OP_VECTOR_REVERSE ||
           inst->op == OP_THREADLOCAL_ADDRESS || inst->op == OP_GET_ROUNDING;
}

bool inst_is_safe_to_speculate(const Inst *inst) {
    if (opcode_has(inst->op, TRAIT_PINNED) || inst_is_ordered(inst) ||
        (inst_memory_access(inst) & ACCESS_WRITE) || (inst->site && inst->site->bundle_count))
        return false;
    if (opcode_has(inst->op, TRAIT_INTRINSIC))
        return intrinsic_accepts_any_values(inst);
    if (opcode_has(inst->op, TRAIT_DIVIDES))
        return division_cannot_fail(inst);
    if (inst->op == OP_LOAD)
        return address_is_readable(access_address(inst), access_size(inst), inst->align);
    return inst->op != OP_CALL || call_is_speculatable(inst);
}
