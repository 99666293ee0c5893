// Walks from a pointer back to its sources.
#include "ir/analysis/address.h"

enum { MAX_STEPS = 16, MAX_VISITS = 48 };

static bool constant_offset(const Inst *gep, uint64_t *offset) {
    GepStep steps[GEP_MAX_INDICES];
    size_t count = gep_steps(gep, steps);
    *offset = 0;
    for (size_t i = 0; i < count; i++) {
        if (steps[i].index)
            return false;
        *offset += (uint64_t)steps[i].offset;
    }
    return true;
}

Address address_split(const Value *pointer) {
    Address address = {.base = pointer};
    for (int step = 0; step < MAX_STEPS; step++) {
        const Inst *gep = as_op(address.base, OP_GEP);
        uint64_t offset;
        if (!gep || !constant_offset(gep, &offset))
            break;
        address.base = inst_operand(gep, 0);
        address.offset += offset;
    }
    return address;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

StridedAddress address_strides(const Value *pointer) {
    StridedAddress address = {.root = pointer};
    for (int step = 0; step < MAX_STEPS && as_op(address.root, OP_GEP); step++) {
        const Inst *gep = as_inst(address.root);
        GepStep steps[GEP_MAX_INDICES];
        size_t count = gep_steps(gep, steps);
        for (size_t i = 0; i < count; i++) {
            if (steps[i].index)
                address.stride = common_divisor((uint64_t)steps[i].scale, address.stride);
            else
                address.offset += (uint64_t)steps[i].offset;
        }
        address.may_wrap |= !(gep->flags & FLAG_INBOUNDS);
        address.root = inst_operand(gep, 0);
    }
    return address;
}

bool strides_keep_apart(const StridedAddress *a, uint64_t a_size, const StridedAddress *b,
                        uint64_t b_size) {
    int64_t period = a->root == b->root ? (int64_t)common_divisor(a->stride, b->stride) : 0;
    // Wrapping around keeps a remainder only if the divisor is a power of two.
    if (a->may_wrap || b->may_wrap)
        period &= -period;
    if (!period)
        return false;
    int64_t gap = ((int64_t)(b->offset - a->offset) % period + period) % period;
    return (uint64_t)gap >= a_size && (uint64_t)(period - gap) >= b_size;
}

static bool derives_pointer(const Inst *inst) {
    return inst->op == OP_GEP || inst->op == OP_PHI || inst->op == OP_SELECT ||
           inst->op == OP_FREEZE ||
           (inst->op == OP_BITCAST && inst_operand(inst, 0)->type->kind == TYPE_PTR);
}

bool use_derives_pointer(const Use *use) {
    return derives_pointer(use->user) && use->value->type->kind == TYPE_PTR;
}

static bool is_listed(const Value *const *list, size_t count, const Value *value) {
    for (size_t i = 0; i < count; i++)
        if (list[i] == value)
            return true;
    return false;
}

size_t pointer_origins(const Value *pointer, const Value *origins[MAX_ORIGINS]) {
    const Value *visits[MAX_VISITS];
    size_t visit_count = 0, origin_count = 0;
    visits[visit_count++] = pointer;
    for (size_t next = 0; next < visit_count; next++) {
        const Inst *inst = as_inst(visits[next]);
        if (!inst || !derives_pointer(inst)) {
            if (origin_count == MAX_ORIGINS)
                return 0;
            origins[origin_count++] = visits[next];
            continue;
        }
        if (inst->operand_count > MAX_VISITS)
            return 0;
        for (size_t i = 0; i < inst->operand_count; i++) {
            const Use *use = &inst->operands[i];
            if (!use_derives_pointer(use) || is_listed(visits, visit_count, use->value))
                continue;
            if (visit_count == MAX_VISITS)
                return 0;
            visits[visit_count++] = use->value;
        }
    }
    return origin_count;
}
