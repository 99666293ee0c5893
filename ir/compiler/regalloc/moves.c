// Turns moves that happen at once into a sequence. A move runs when no other still reads its
// destination; what is left then are cycles, each broken by setting one value aside. Recomputations
// come last, since their inputs stay where they are.
#include "ir/compiler/machine/edit.h"
#include "ir/compiler/regalloc/allocator.h"

struct MoveWriter {
    Allocator *allocator;
    uint32_t *readers; // by location: moves that have yet to read it
    Move **writers;    // by location
    // Made when first needed: for a value that is set aside, and for a borrowed register.
    uint32_t aside_slot, borrow_slot;
    RegSet spare; // registers that hold nothing, before or after these moves
    MInst *position;
};

MoveWriter *move_writer_new(Allocator *a) {
    enum { OWN_SLOTS = 2 };
    size_t count = FIRST_SLOT + a->function->frame.count + OWN_SLOTS;
    MoveWriter *writer = NEW(a->arena, MoveWriter);
    *writer = (MoveWriter){.allocator = a,
                           .readers = NEW_ARRAY(a->arena, uint32_t, count),
                           .writers = NEW_ARRAY(a->arena, Move *, count),
                           .aside_slot = NO_SLOT,
                           .borrow_slot = NO_SLOT};
    return writer;
}

static ValueLocation own_slot(const MoveWriter *writer, uint32_t *slot) {
    if (*slot == NO_SLOT)
        *slot = frame_object_new(writer->allocator->function, FRAME_SPILL, 8, 8);
    return FIRST_SLOT + *slot;
}

// At least one end is a register.
static void write_direct(const MoveWriter *writer, ValueLocation to, ValueLocation from) {
    MFunction *function = writer->allocator->function;
    MInst *inst;
    if (to >= FIRST_SLOT)
        inst = minst_spill(function, from, to - FIRST_SLOT);
    else if (from >= FIRST_SLOT)
        inst = minst_reload(function, to, from - FIRST_SLOT);
    else
        inst = MINST(function, MOP_COPY, mo_def(to), mo_use(from));
    minst_insert_before(inst, writer->position);
}

static void write_into_register(const MoveWriter *writer, const Move *move, Reg reg) {
    if (move->recompute) {
        move->recompute->operands[0].reg = reg;
        minst_insert_before(move->recompute, writer->position);
    } else {
        write_direct(writer, reg, move->from);
    }
}

// The spare registers, and those that only wait for their new value.
static RegSet idle_registers(const MoveWriter *writer) {
    RegSet idle = writer->spare;
    FOR_EACH_REG (reg, writer->allocator->function->allocatable)
        if (writer->writers[reg] && !writer->writers[reg]->done && !writer->readers[reg])
            idle |= REG_BIT(reg);
    return idle;
}

static void write_move(MoveWriter *writer, const Move *move) {
    if (move->to < FIRST_SLOT) {
        write_into_register(writer, move, move->to);
        return;
    }
    if (!move->recompute && move->from < FIRST_SLOT) {
        write_direct(writer, move->to, move->from);
        return;
    }
    const Allocator *a = writer->allocator;
    Reg through = first_in_order(a, move->class, idle_registers(writer));
    bool borrows = through == NO_REG;
    if (borrows) {
        through = first_in_order(a, move->class, a->function->allocatable);
        write_direct(writer, own_slot(writer, &writer->borrow_slot), through);
    }
    write_into_register(writer, move, through);
    write_direct(writer, move->to, through);
    if (borrows)
        write_direct(writer, through, own_slot(writer, &writer->borrow_slot));
}

// Runs the move if it is ready, and then each that was waiting only for the one before.
static void write_chain(MoveWriter *writer, Move *move) {
    while (move && !move->done && !move->recompute && !writer->readers[move->to]) {
        write_move(writer, move);
        move->done = true;
        writer->readers[move->from]--;
        move = writer->writers[move->from];
    }
}

static void write_cycle(MoveWriter *writer, Move *move) {
    const Allocator *a = writer->allocator;
    RegSet spare = writer->spare;
    ValueLocation source = move->from, aside = first_in_order(a, move->class, spare);
    if (aside == NO_REG)
        aside = own_slot(writer, &writer->aside_slot);
    else
        writer->spare &= ~REG_BIT(aside);
    if (!(fault_on(a->context, FAULT_REGALLOC_SWAP) && a->function->optimize)) {
        write_move(writer, &(Move){.to = aside, .from = source, .class = move->class});
        move->from = aside;
    }
    move->done = true;
    writer->readers[source]--;
    write_chain(writer, writer->writers[source]);
    write_move(writer, move);
    writer->spare = spare;
}

void write_moves(MoveWriter *writer, Move *moves, size_t count, Gap gap, MInst *position) {
    const Allocator *a = writer->allocator;
    writer->position = position;
    RegSet spare = timeline_absent(a->busy, gap.before, gap.before + 1, a->function->allocatable);
    writer->spare = timeline_absent(a->busy, gap.after, gap.after + 1, spare);
    Move *end = moves + count;
    for (Move *move = moves; move < end; move++) {
        writer->writers[move->to] = move;
        if (!move->recompute)
            writer->readers[move->from]++;
    }
    for (Move *move = moves; move < end; move++)
        write_chain(writer, move);
    for (Move *move = moves; move < end; move++)
        if (!move->done && !move->recompute)
            write_cycle(writer, move);
    for (Move *move = moves; move < end; move++) {
        if (move->recompute)
            write_move(writer, move);
        move->done = true;
    }
    for (Move *move = moves; move < end; move++)
        writer->writers[move->to] = NULL;
}
