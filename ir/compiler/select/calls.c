// Parameters, calls and returns, by the target's Convention.
#include "ir/compiler/select/selector.h"
#include "ir/core/call.h"

#include <string.h>

// Where one argument travels.
typedef struct ArgumentLocation {
    RegClass class; // of the register; on the stack, of the value
    Reg reg;        // NO_REG on the stack
    int64_t offset;
} ArgumentLocation;

// What the arguments so far have taken.
typedef struct ArgumentAssigner {
    const CallingConvention *convention;
    size_t used[REG_CLASS_COUNT];
    uint64_t stack_size;
} ArgumentAssigner;

static bool has_register(const ArgumentAssigner *assigner, RegClass class) {
    return assigner->used[class] < assigner->convention->arguments[class].count;
}

static ArgumentLocation assign(ArgumentAssigner *assigner, const Type *type, bool variadic) {
    RegClass class = type_class(type);
    if (assigner->convention->floats_as_integers && (variadic || !has_register(assigner, class)))
        class = REG_CLASS_INT;
    if (has_register(assigner, class))
        return (ArgumentLocation){
            class, assigner->convention->arguments[class].regs[assigner->used[class]++], 0};
    assigner->stack_size += STACK_SLOT_SIZE;
    return (ArgumentLocation){type_class(type), NO_REG,
                              (int64_t)assigner->stack_size - STACK_SLOT_SIZE};
}

static MemoryType stack_transfer(const Type *type) {
    return (MemoryType){.class = type_class(type),
                        .size = type->kind == TYPE_FLOAT ? type_store_size(type) : STACK_SLOT_SIZE};
}

static Reg copy_from(Selector *selector, RegClass class, Reg physical) {
    return minst_result(DEFINE(selector, MOP_COPY, class, mo_use(physical)));
}

static RegOrImm received_word(const Selector *selector, Reg reg, const Type *type,
                              Extension extension) {
    if (!selector->lowering->convention->extends_fully)
        return word_in(reg);
    return word_bounded(reg, extension == EXTEND_SIGN ? type->bits : 64,
                        extension == EXTEND_ZERO ? type->bits : 64);
}

// Without an attribute the IR demands nothing, but C code on the other side expects a _Bool to be
// 0 or 1, and an int in the target's form.
static RegOrImm sent_word(Selector *selector, const Value *value, Extension extension) {
    const Type *type = value->type;
    if (extension == EXTEND_NONE)
        extension = type->bits == 1 ? EXTEND_ZERO : preferred_extension(selector, type);
    if (type->bits >= 32 && !selector->lowering->convention->extends_fully)
        extension = EXTEND_NONE;
    return word_extend(selector, value_word(selector, value), type->bits, extension);
}

static Reg load_parameter(Selector *selector, const Type *type, int64_t offset) {
    MFunction *function = selector->function;
    uint32_t object = frame_object_new(function, FRAME_INCOMING, STACK_SLOT_SIZE, STACK_SLOT_SIZE);
    function->frame.items[object].offset = offset;
    MInst *load = selector->lowering->load(selector, stack_transfer(type),
                                           base_address_at(selector, mo_frame(object, 0), 0));
    load->memory = (MMemory){.kind = MEMORY_STACK, .invariant = true, .dereferenceable = true};
    return minst_result(load);
}

void select_parameters(Selector *selector) {
    const Function *source = selector->function->source;
    ArgumentAssigner assigner = {.convention = selector->lowering->convention};
    ArgumentLocation *locations =
        NEW_ARRAY(selector->scratch, ArgumentLocation, source->param_count);
    // All registers are emptied before anything else needs one.
    for (size_t i = 0; i < source->param_count; i++) {
        locations[i] = assign(&assigner, source->params[i].value.type, false);
        if (locations[i].reg != NO_REG && source->params[i].value.uses)
            locations[i].reg = copy_from(selector, locations[i].class, locations[i].reg);
    }
    for (size_t i = 0; i < source->param_count; i++) {
        const Param *param = &source->params[i];
        const Type *type = param->value.type;
        Reg reg = locations[i].reg;
        if (!param->value.uses)
            continue;
        if (reg == NO_REG)
            reg = load_parameter(selector, type, locations[i].offset);
        else if (locations[i].class != type_class(type))
            reg = selector->lowering->move_to(selector, REG_CLASS_FLOAT, type->bits, reg);
        selector->values[param->value.id].word =
            received_word(selector, reg, type, attributes_extension(&param->attributes));
    }
}

// The physical registers that a call reads, and the virtual ones that are copied into them.
typedef struct CallRegisters {
    MOperand operands[FIRST_VIRTUAL_REG];
    Reg sources[FIRST_VIRTUAL_REG];
    size_t count;
} CallRegisters;

static void pass_in_register(CallRegisters *registers, Reg physical, Reg source) {
    registers->operands[registers->count] = mo_use(physical);
    registers->sources[registers->count++] = source;
}

static void pass_argument(Selector *selector, CallRegisters *registers, ArgumentLocation location,
                          const Type *type, RegOrImm word) {
    const Lowering *lowering = selector->lowering;
    if (location.reg == NO_REG) {
        AddressMode slot =
            base_address_at(selector, mo_use(lowering->convention->stack_pointer), location.offset);
        lowering->store(selector, stack_transfer(type), slot, word)->memory.kind = MEMORY_STACK;
        return;
    }
    Reg reg = word_reg(selector, word);
    if (location.class != type_class(type))
        reg = lowering->move_to(selector, REG_CLASS_INT, type->bits, reg);
    pass_in_register(registers, location.reg, reg);
}

static void pass_arguments(Selector *selector, const Inst *call, CallRegisters *registers) {
    const CallingConvention *convention = selector->lowering->convention;
    const Function *callee = call->op == OP_CALL ? call_callee(call) : NULL;
    ArgumentAssigner assigner = {.convention = convention};
    for (size_t i = 0; i < inst_argument_count(call); i++) {
        const Value *value = inst_operand(call, i);
        bool variadic = callee && i >= callee->param_count;
        Extension extension = callee ? EXTEND_NONE : EXTEND_ZERO; // memset's byte becomes an int
        if (callee && !variadic)
            extension = attributes_extension(&callee->params[i].attributes);
        pass_argument(selector, registers, assign(&assigner, value->type, variadic), value->type,
                      sent_word(selector, value, extension));
    }
    if (callee && callee->variadic && convention->float_count != NO_REG)
        pass_in_register(
            registers, convention->float_count,
            word_reg(selector, word_constant((int64_t)assigner.used[REG_CLASS_FLOAT])));
    if (selector->function->outgoing_size < assigner.stack_size)
        selector->function->outgoing_size = assigner.stack_size;
}

static const char *callee_name(const Inst *call) {
    switch (call->op) {
    case OP_MEMCPY:
        return "memcpy";
    case OP_MEMMOVE:
        return "memmove";
    case OP_MEMSET:
        return "memset";
    default:
        return call_callee(call)->name;
    }
}

RegOrImm select_call(Selector *selector, const Inst *call) {
    const Type *type = call->value.type;
    Reg result = selector->lowering->convention->results[type_class(type)];
    CallRegisters registers;
    registers.operands[0] = mo_symbol(callee_name(call));
    registers.count = 1;
    pass_arguments(selector, call, &registers);
    for (size_t i = 1; i < registers.count; i++)
        EMIT(selector, MOP_COPY, mo_def(registers.operands[i].reg), mo_use(registers.sources[i]));
    if (call->value.uses)
        registers.operands[registers.count++] = mo_def(result);

    MInst *inst =
        selector_emit(selector, selector->lowering->call_op, registers.operands, registers.count);
    inst->source = call;
    // Computing a value again is cheaper than keeping it across a call.
    memset((void *)selector->computed, 0, sizeof selector->computed);
    if (call->op == OP_CALL && call_callee(call)->attributes.flags & ATTR_CONVERGENT)
        inst->traits |= MTRAIT_CONVERGENT;
    if (!call->value.uses)
        return word_constant(0);
    return received_word(selector, copy_from(selector, type_class(type), result), type,
                         attributes_extension(&call_callee(call)->result_attributes));
}

void select_return(Selector *selector, const Inst *ret) {
    const CallingConvention *convention = selector->lowering->convention;
    if (!ret->operand_count) {
        selector_emit(selector, convention->return_op, NULL, 0);
        return;
    }
    const Value *value = inst_operand(ret, 0);
    Reg result = convention->results[type_class(value->type)];
    RegOrImm word = sent_word(selector, value,
                              attributes_extension(&selector->function->source->result_attributes));
    EMIT(selector, MOP_COPY, mo_def(result), mo_use(word_reg(selector, word)));
    EMIT(selector, convention->return_op, mo_use(result));
}
