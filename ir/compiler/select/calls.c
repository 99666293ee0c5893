// Parameters, calls and returns, by the target's Convention.
#include "ir/compiler/select/selector.h"
#include "ir/core/call.h"
#include "support/bits.h"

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

// The bytes of a byval argument lie among the arguments on the stack.
static ArgumentLocation assign_byval(ArgumentAssigner *assigner, const Attributes *set) {
    uint64_t offset = align_up(assigner->stack_size, set->align ? set->align : set->type->align);
    uint64_t size = set->type->size ? set->type->size : 1;
    assigner->stack_size = align_up(offset + size, STACK_SLOT_SIZE);
    return (ArgumentLocation){REG_CLASS_INT, NO_REG, (int64_t)offset};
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

static void receive_byval(Selector *selector, const Param *param, int64_t offset) {
    ValueState *state = &selector->values[param->value.id];
    state->in_frame = true;
    state->frame_object = frame_object_new(selector->function, FRAME_INCOMING,
                                           param->attributes.type->size, STACK_SLOT_SIZE);
    selector->function->frame.items[state->frame_object].offset = offset;
}

void select_parameters(Selector *selector) {
    const Function *source = selector->function->source;
    ArgumentAssigner assigner = {.convention = selector->lowering->convention};
    ArgumentLocation *locations =
        NEW_ARRAY(selector->scratch, ArgumentLocation, source->param_count);
    // All registers are emptied before anything else needs one.
    for (size_t i = 0; i < source->param_count; i++) {
        const Param *param = &source->params[i];
        locations[i] = param_has(param, ATTR_BYVAL) ? assign_byval(&assigner, &param->attributes)
                                                    : assign(&assigner, param->value.type, false);
        if (locations[i].reg != NO_REG && param->value.uses)
            locations[i].reg = copy_from(selector, locations[i].class, locations[i].reg);
    }
    for (size_t i = 0; i < source->param_count; i++) {
        const Param *param = &source->params[i];
        const Type *type = param->value.type;
        Reg reg = locations[i].reg;
        if (!param->value.uses)
            continue;
        if (param_has(param, ATTR_BYVAL)) {
            receive_byval(selector, param, locations[i].offset);
            continue;
        }
        if (reg == NO_REG)
            reg = load_parameter(selector, type, locations[i].offset);
        else if (locations[i].class != type_class(type))
            reg = selector->lowering->move_to(selector, REG_CLASS_FLOAT, type->bits, reg);
        selector->values[param->value.id].word =
            received_word(selector, reg, type, attributes_extension(&param->attributes));
    }
}

// The physical registers that a call or a return reads, and the virtual ones that are copied into
// them.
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

static void fill_registers(Selector *selector, const CallRegisters *registers) {
    for (size_t i = 0; i < registers->count; i++)
        if (registers->operands[i].kind == OPERAND_REG)
            EMIT(selector, MOP_COPY, mo_def(registers->operands[i].reg),
                 mo_use(registers->sources[i]));
}

static void begin_call(CallRegisters *registers, const char *symbol) {
    registers->operands[0] = mo_symbol(symbol);
    registers->count = 1;
}

static MInst *emit_call(Selector *selector, const CallRegisters *registers) {
    const Lowering *lowering = selector->lowering;
    bool direct = registers->operands[0].kind == OPERAND_SYMBOL;
    // Computing a value again is cheaper than keeping it across a call.
    memset((void *)selector->computed, 0, sizeof selector->computed);
    return selector_emit(selector, direct ? lowering->call_op : lowering->indirect_call_op,
                         registers->operands, registers->count);
}

// memcpy has no arguments on the stack, so it leaves alone those that are already there.
static void pass_byval(Selector *selector, int64_t offset, const Value *pointer, uint64_t size) {
    const CallingConvention *convention = selector->lowering->convention;
    const uint8_t *regs = convention->arguments[REG_CLASS_INT].regs;
    AddressMode slot = base_address_at(selector, mo_use(convention->stack_pointer), offset);
    CallRegisters registers;
    begin_call(&registers, "memcpy");
    pass_in_register(&registers, regs[0], selector->lowering->address(selector, slot));
    pass_in_register(&registers, regs[1], word_reg(selector, value_word(selector, pointer)));
    pass_in_register(&registers, regs[2], word_reg(selector, word_constant((int64_t)size)));
    fill_registers(selector, &registers);
    emit_call(selector, &registers);
}

// A call follows its callee's declaration, or else its own site.
static const Attributes *argument_attributes(const Inst *call, size_t index) {
    static const Attributes library = {.flags = ATTR_ZEROEXT}; // memset's byte becomes an int
    const Function *callee = call_callee(call);
    if (call->op != OP_CALL)
        return &library;
    return callee && index < callee->param_count ? &callee->params[index].attributes
                                                 : call_argument_attributes(call, index);
}

// The index of the first variadic argument, or SIZE_MAX if the callee takes none.
static size_t first_variadic(const Inst *call) {
    const Function *callee = call_callee(call);
    if (callee)
        return callee->variadic ? callee->param_count : SIZE_MAX;
    return call->site && call->site->signature->variadic ? call->site->signature->count : SIZE_MAX;
}

static void pass_arguments(Selector *selector, const Inst *call, CallRegisters *registers) {
    const CallingConvention *convention = selector->lowering->convention;
    ArgumentAssigner assigner = {.convention = convention};
    size_t variadic = first_variadic(call);
    for (size_t i = 0; i < inst_argument_count(call); i++) {
        const Value *value = inst_operand(call, i);
        const Attributes *set = argument_attributes(call, i);
        if (attributes_have(set, ATTR_BYVAL))
            pass_byval(selector, assign_byval(&assigner, set).offset, value, set->type->size);
        else
            pass_argument(selector, registers, assign(&assigner, value->type, i >= variadic),
                          value->type, sent_word(selector, value, attributes_extension(set)));
    }
    if (variadic != SIZE_MAX && convention->float_count != NO_REG)
        pass_in_register(
            registers, convention->float_count,
            word_reg(selector, word_constant((int64_t)assigner.used[REG_CLASS_FLOAT])));
    if (selector->function->outgoing_size < assigner.stack_size)
        selector->function->outgoing_size = assigner.stack_size;
}

// NULL if the call is indirect.
static const char *callee_name(const Inst *call) {
    switch (call->op) {
    case OP_MEMCPY:
        return "memcpy";
    case OP_MEMMOVE:
        return "memmove";
    case OP_MEMSET:
        return "memset";
    default:
        return as_function(call_target(call)) ? call_target(call)->name : NULL;
    }
}

// Results take the registers of their classes in order; `used` counts those taken.
static Reg next_result_reg(const Selector *selector, size_t *used, const Type *type) {
    RegClass class = type_class(type);
    return selector->lowering->convention->results[class][used[class]++];
}

static void receive_members(Selector *selector, const Inst *call, const MOperand *results) {
    FOR_EACH_USE (use, &call->value) {
        const Value *member = &use->user->value;
        Reg physical = results[use->user->indices[0]].reg;
        selector->values[member->id].word =
            word_in(copy_from(selector, type_class(member->type), physical));
    }
}

RegOrImm select_call(Selector *selector, const Inst *call) {
    const Type *type = call->value.type;
    const char *name = callee_name(call);
    CallRegisters registers;
    registers.count = 0;
    if (name)
        begin_call(&registers, name);
    else
        pass_in_register(&registers, selector->lowering->convention->callee,
                         word_reg(selector, value_word(selector, call_target(call))));
    pass_arguments(selector, call, &registers);
    fill_registers(selector, &registers);

    const MOperand *results = &registers.operands[registers.count];
    bool several = type->kind == TYPE_STRUCT;
    size_t used[REG_CLASS_COUNT] = {0};
    for (size_t i = 0; call->value.uses && i < (several ? type->count : 1); i++)
        registers.operands[registers.count++] =
            mo_def(next_result_reg(selector, used, several ? type->fields[i] : type));
    MInst *inst = emit_call(selector, &registers);
    inst->source = call;
    if (call_has_attribute(call, ATTR_CONVERGENT))
        inst->traits |= MTRAIT_CONVERGENT;

    if (several)
        receive_members(selector, call, results);
    if (several || !call->value.uses)
        return word_constant(0);
    const Function *callee = call_callee(call);
    return received_word(
        selector, copy_from(selector, type_class(type), results->reg), type,
        attributes_extension(callee ? &callee->result_attributes : inst_attributes(call)));
}

void select_return(Selector *selector, const Inst *ret) {
    Extension extension = attributes_extension(&selector->function->source->result_attributes);
    CallRegisters registers;
    registers.count = 0;
    size_t used[REG_CLASS_COUNT] = {0};
    for (size_t i = 0; i < ret->operand_count; i++) {
        const Value *value = inst_operand(ret, i);
        pass_in_register(&registers, next_result_reg(selector, used, value->type),
                         word_reg(selector, sent_word(selector, value, extension)));
    }
    fill_registers(selector, &registers);
    selector_emit(selector, selector->lowering->convention->return_op, registers.operands,
                  registers.count);
}
