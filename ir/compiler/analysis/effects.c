// Effects come from the opcode table, narrowed by a callee's attributes.
#include "ir/compiler/analysis/effects.h"
#include "ir/core/call.h"

#include "ir/analysis/address.h"
#include "support/bits.h"

Access inst_memory_access(const Inst *inst) {
    if (inst->op == OP_CALL) {
        MemoryEffects memory = function_memory(call_callee(inst));
        return memory.argument | memory.inaccessible | memory.other;
    }
    return (opcode_has(inst->op, TRAIT_READS) ? ACCESS_READ : ACCESS_NONE) |
           (opcode_has(inst->op, TRAIT_WRITES) ? ACCESS_WRITE : ACCESS_NONE);
}

bool inst_always_continues(const Inst *inst) {
    if (inst->op == OP_CALL)
        return call_has(inst, ATTR_WILLRETURN) && !inst_may_unwind(inst);
    return !(inst->flags & FLAG_VOLATILE) || inst->op == OP_LOAD;
}

bool inst_has_side_effects(const Inst *inst) {
    return (inst_memory_access(inst) & ACCESS_WRITE) || inst_is_ordered(inst) ||
           !inst_always_continues(inst) || inst->op == OP_ASSUME ||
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
    if (global)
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

static bool division_cannot_fail(const Inst *division) {
    const Constant *divisor = as_constant(inst_operand(division, 1));
    if (!divisor || divisor->bits == 0)
        return false;
    bool is_signed = division->op == OP_SDIV || division->op == OP_SREM;
    return !is_signed || divisor->bits != bits_mask(division->value.type->bits);
}

// What a callee demands of an argument may hold only under the guard around the call.
static bool call_accepts_any_arguments(const Function *callee) {
    for (size_t i = 0; i < callee->param_count; i++)
        if (callee->params[i].attributes.dereferenceable)
            return false;
    return callee->attributes.flags & ATTR_SPECULATABLE;
}

bool inst_is_safe_to_speculate(const Inst *inst) {
    if (opcode_has(inst->op, TRAIT_PINNED) || inst_is_ordered(inst) ||
        (inst_memory_access(inst) & ACCESS_WRITE))
        return false;
    if (opcode_has(inst->op, TRAIT_DIVIDES))
        return division_cannot_fail(inst);
    if (inst->op == OP_LOAD)
        return address_is_readable(access_address(inst), type_store_size(access_type(inst)),
                                   inst->align);
    return inst->op != OP_CALL || call_accepts_any_arguments(call_callee(inst));
}
