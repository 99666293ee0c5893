// Where C is stricter than the IR, the inputs decide. C makes undefined behaviour of what gives
// poison in the IR, and its objects have declared types. An instruction that never runs keeps its
// plain form, which leaves the compiler something that it must not speculate.
#include "ir/c/writer.h"
#include "ir/interp/interp.h"

enum { DEFAULT_FUEL = 50000000, SPARE_STACK = 1 << 20, ALLOCA_PADDING = 32 };

uint64_t c_fuel(uint64_t asked) {
    return asked ? asked : DEFAULT_FUEL;
}

// Memory without a declared type takes the type of its accesses, if the whole type fits.
static bool fits(const Type *type, uint64_t offset, uint64_t size, uint64_t page_offset) {
    return offset <= size && type->size <= size - offset &&
           (page_offset + offset) % type->align == 0;
}

static bool object_holds(CWriter *writer, const Execution *access, uint64_t offset,
                         const Type *type) {
    if (type == type_int(8))
        return true;
    if (!access->object)
        return access->input_object && fits(type, offset, access->input_object->size,
                                            input_object_page_offset(access->input_object));
    if (as_inst(access->object))
        return c_type_holds(c_object_type(writer, as_inst(access->object)->memory_type), offset,
                            type);
    const Global *global = as_global(access->object);
    const CSymbol *symbol = c_symbol(writer, global);
    if (symbol)
        return c_type_holds(symbol->type, offset, type);
    return global->align >= type->align && fits(type, offset, global->memory_type->size, 0);
}

static CTyping typing_of(CWriter *writer, const Execution *access) {
    CTag tag = c_tag(writer, access->inst);
    uint64_t offset = access->operands[access->inst->op == OP_STORE];
    if (tag.record && object_holds(writer, access, offset - tag.offset, tag.record))
        return TYPING_PATH;
    return tag.scalar && object_holds(writer, access, offset, tag.scalar) ? TYPING_SCALAR
                                                                          : TYPING_NONE;
}

// A run shows only the offsets of the two pointers.
static bool may_be_one_place(const Execution *copy) {
    const Value *to = inst_operand(copy->inst, 0);
    const Value *from = inst_operand(copy->inst, 1);
    bool distinct = to != from && (as_global(to) || as_op(to, OP_ALLOCA)) &&
                    (as_global(from) || as_op(from, OP_ALLOCA));
    return !distinct && copy->operands[0] == copy->operands[1];
}

// C frees dynamic allocas only at a return.
static void note_stack(CWriter *writer, const Execution *execution) {
    const Inst *inst = execution->inst;
    if (inst->op == OP_STACKRESTORE)
        writer->stack_restore = inst;
    if (inst->op != OP_DYNAMIC_ALLOCA)
        return;
    writer->dynamic_bytes +=
        execution->operands[0] * inst->memory_type->size + inst->align + ALLOCA_PADDING;
    if (writer->dynamic_bytes > SPARE_STACK && writer->stack_restore)
        writer->needed_restore = writer->stack_restore;
}

static void note_execution(void *context, const Execution *execution) {
    CWriter *writer = context;
    const Inst *inst = execution->inst;
    CFact *fact = &writer->facts[inst->block->function->id][inst->value.id];
    fact->unreliable |= execution->poison || execution->unknown;
    fact->out_of_bounds |= (execution->broken_flags & FLAG_INBOUNDS) != 0;
    fact->copies_onto_itself |= inst->op == OP_MEMCPY && may_be_one_place(execution);
    writer->reads_uninitialized |= inst->op == OP_LOAD && fact->unreliable;
    note_stack(writer, execution);
    if ((inst->op == OP_LOAD || inst->op == OP_STORE) && inst->tag && fact->typing != TYPING_NONE) {
        CTyping typing = typing_of(writer, execution);
        fact->typing = typing > fact->typing ? typing : fact->typing;
    }
}

void c_gather_facts(CWriter *writer, uint64_t fuel) {
    const Case *test = writer->test;
    writer->reads_uninitialized = !test->inputs.count;
    if (!test->inputs.count)
        return;
    writer->facts = NEW_ARRAY(writer->arena, CFact *, test->module->functions.count);
    for (size_t i = 0; i < test->module->functions.count; i++)
        writer->facts[i] =
            NEW_ARRAY(writer->arena, CFact, test->module->functions.items[i]->value_id_limit);

    InterpOptions options = {.fuel = c_fuel(fuel), .on_execute = note_execution, .context = writer};
    Interpreter *interpreter = interpreter_new(writer->arena, test->module, test->models);
    for (size_t i = 0; i < test->inputs.count; i++) {
        writer->dynamic_bytes = 0;
        writer->stack_restore = NULL;
        Ending ending = interpret(interpreter, &test->inputs.items[i], &options)->ending;
        if (ending == ENDED_UNSUPPORTED) { // nothing is known of the rest of that run
            writer->facts = NULL;
            writer->reads_uninitialized = true;
            return;
        }
    }
}

CFact c_fact(const CWriter *writer, const Inst *inst) {
    const Function *function = inst->block->function;
    if (!writer->facts || function->module != writer->test->module)
        return (CFact){.unreliable = true,
                       .out_of_bounds = true,
                       .copies_onto_itself = true,
                       .typing = TYPING_NONE};
    return writer->facts[function->id][inst->value.id];
}
