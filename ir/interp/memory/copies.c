// memcpy, memmove and memset.
#include "ir/interp/memory/memory.h"

static bool overlap_partly(const MemoryAccess *a, const MemoryAccess *b) {
    uint64_t first = a->address->bits, second = b->address->bits;
    return a->object == b->object && first != second && first < second + b->size &&
           second < first + a->size;
}

static bool check_field(InterpRun *run, const MemoryAccess *whole, uint64_t offset, uint64_t size,
                        uint32_t tag) {
    Scalar address = *whole->address;
    address.bits += offset;
    MemoryAccess part = *whole;
    part.address = &address;
    part.size = size;
    return check_tags(run, &part, tag);
}

// With !tbaa.struct, an optimizer may copy field by field, with tags, and leave out the padding.
static bool copy_fields(InterpRun *run, const MemoryAccess *to, const MemoryAccess *from) {
    const AccessMetadata *metadata = to->metadata;
    uint64_t covered = 0;
    for (size_t i = 0; i <= metadata->field_count; i++) {
        const TbaaField *field = i < metadata->field_count ? &metadata->fields[i] : NULL;
        uint64_t start = field && field->offset < to->size ? field->offset : to->size;
        if (covered < start)
            bytes_fill(to->object, to->address->bits + covered, start - covered, scalar_undef(8));
        if (start == to->size)
            break;
        uint64_t size = field->size < to->size - start ? field->size : to->size - start;
        uint32_t tag = run->step->effect.field_tags[i];
        if (!check_field(run, from, start, size, tag) || !check_field(run, to, start, size, tag))
            return false;
        covered = start + size > covered ? start + size : covered;
    }
    return true;
}

static uint64_t argument_align(const InterpRun *run, size_t index) {
    const Inst *inst = run->step->inst;
    uint32_t align = inst_is_call(inst) ? 0 : call_argument_attributes(inst, index)->align;
    return align ? align : 1;
}

// A library call has a frame, which checks this.
static bool check_tail(InterpRun *run, MemoryAccess *access) {
    const Inst *inst = run->step->inst;
    return inst_is_call(inst) || !is_tail_call(inst) ||
           check_spares_locals(run, access, &VEC_LAST(&run->frames));
}

static bool begin_part(InterpRun *run, MemoryAccess *access, size_t argument) {
    return access_begin(run, access, argument_align(run, argument)) && check_tail(run, access);
}

bool memory_fill(InterpRun *run, Opcode op, const Scalar *const operands[3]) {
    const DecodedInst *step = run->step;
    if (!scalar_is_number(operands[2]))
        return stop_at_unknown(run, operands[2], "the size is not known");
    if (step->flags & FLAG_VOLATILE) {
        run->copied_volatile = true;
        // LLVM does not count this one as an effect when it infers memory(...).
        if (!run->optimized && !check_volatile_allowed(run))
            return false;
    }
    MemoryAccess to = {.address = operands[0],
                       .size = operands[2]->bits,
                       .metadata = step->inst->metadata,
                       .tag = step->effect.tag,
                       .write = true};
    MemoryAccess from = to;
    from.address = operands[1];
    from.write = false;
    if (!to.size)
        return true;
    if ((op != OP_MEMSET && !begin_part(run, &from, 1)) || !begin_part(run, &to, 0))
        return false;
    spend_fuel_on_bytes(run, to.size);
    if (bytes_states(to.object, to.address->bits, to.size) & (BYTE_INVARIANT | BYTE_CONSTANT))
        return stop_at_invariant(run);
    if (op == OP_MEMCPY && overlap_partly(&to, &from))
        return undefined(run, "memcpy between overlapping bytes");
    if (op == OP_MEMSET) {
        bytes_fill(to.object, to.address->bits, to.size, *operands[1]);
        return true;
    }
    return bytes_copy(run, &to, &from) &&
           (run->optimized || !step->effect.field_tags || copy_fields(run, &to, &from));
}
