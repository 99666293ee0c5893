// Frame layout, prologues and epilogues.
#include "ir/compiler/target/convention.h"

#include "ir/compiler/machine/edit.h"
#include "support/bits.h"

static bool makes_calls(const MFunction *function) {
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST (inst, block)
            if (minst_has(inst, MTRAIT_CALL))
                return true;
    return false;
}

static RegSet saved_registers(const MFunction *function, const CallingConvention *convention,
                              bool calls) {
    const Target *target = function->target;
    RegSet saved = function->written & ~target->call_clobbers & ~target->reserved;
    if (convention->link != NO_REG && (calls || function->written & REG_BIT(convention->link)))
        saved |= REG_BIT(convention->link);
    return saved;
}

// Places the objects of one kind from `offset` upwards and returns where they end.
static uint64_t place_objects(MFunction *function, FrameKind kind, uint64_t offset) {
    for (size_t i = 0; i < function->frame.count; i++) {
        FrameObject *object = &function->frame.items[i];
        if (object->kind != kind)
            continue;
        offset = align_up(offset, object->align);
        object->offset = (int64_t)offset;
        offset += object->size;
    }
    return offset;
}

static void lay_out(MFunction *function, const CallingConvention *convention, bool calls) {
    uint64_t pushed = convention->link == NO_REG ? STACK_SLOT_SIZE : 0;
    uint64_t end = place_objects(function, FRAME_SPILL, function->outgoing_size);
    end = place_objects(function, FRAME_LOCAL, end);
    uint64_t size = end || calls ? align_up(end + pushed, STACK_ALIGN) - pushed : 0;
    function->frame_size = !calls && size <= convention->red_zone ? 0 : size;
    for (size_t i = 0; i < function->frame.count; i++) {
        FrameObject *object = &function->frame.items[i];
        if (object->kind == FRAME_INCOMING)
            object->offset += (int64_t)(function->frame_size + pushed);
        else
            object->offset -= (int64_t)(size - function->frame_size);
    }
}

static void move_stack(const CallingConvention *convention, MInst *position, int64_t distance) {
    Reg stack = convention->stack_pointer;
    if (distance)
        minst_insert_before(MINST(position->block->function, convention->add_immediate_op,
                                  mo_def(stack), mo_use(stack), mo_immediate(distance)),
                            position);
}

void frame_lower(MFunction *function, const CallingConvention *convention) {
    bool calls = makes_calls(function);
    RegSet saved = saved_registers(function, convention, calls);
    uint32_t slots[FIRST_VIRTUAL_REG];
    FOR_EACH_REG (reg, saved)
        slots[reg] = frame_object_new(function, FRAME_SPILL, STACK_SLOT_SIZE, STACK_SLOT_SIZE);
    lay_out(function, convention, calls);

    // Nothing jumps to the entry, but layout may have left it empty.
    MInst *prologue_end = minst_new(function, MOP_UNDEF, NULL, 0);
    minst_prepend(prologue_end, function->first);
    move_stack(convention, prologue_end, -(int64_t)function->frame_size);
    FOR_EACH_REG (reg, saved)
        minst_insert_before(minst_spill(function, reg, slots[reg]), prologue_end);
    minst_erase(prologue_end);

    FOR_EACH_MBLOCK (block, function) {
        if (!block->last || block->last->op != convention->return_op)
            continue;
        FOR_EACH_REG (reg, saved)
            minst_insert_before(minst_reload(function, reg, slots[reg]), block->last);
        move_stack(convention, block->last, (int64_t)function->frame_size);
    }
}
