// What a linker may do to symbols. With CHOICE_OTHER_LINKING, other definitions replace the weak
// ones, and nothing defines those that are extern_weak.
#include "ir/interp/memory/memory.h"

static Linkage linkage_of(const Value *symbol) {
    return as_global(symbol) ? as_global(symbol)->linkage : as_function(symbol)->linkage;
}

static bool is_interposable(Linkage linkage) {
    return linkage == LINKAGE_WEAK || linkage == LINKAGE_LINKONCE || linkage == LINKAGE_COMMON;
}

bool symbol_is_absent(const InterpRun *run, const Value *symbol) {
    return run->memory.other_linking && linkage_of(symbol) == LINKAGE_EXTERN_WEAK;
}

bool slot_is_absent(const InterpRun *run, uint32_t slot) {
    const Interpreter *interpreter = run->interpreter;
    const Module *module = interpreter->module;
    if (!run->memory.other_linking)
        return false;
    if (slot >= interpreter->globals.count)
        return symbol_is_absent(
            run, &interpreter->addressed.items[slot - interpreter->globals.count]->function->value);
    return slot && slot <= module->globals.count &&
           symbol_is_absent(run, &module->globals.items[slot - 1]->value);
}

void link_otherwise(InterpRun *run) {
    size_t count = run->interpreter->code.constants.count;
    Scalar *constants = arena_copy(run->arena, run->constants, count * sizeof *constants);
    run->memory.other_linking = run->control.needs_interpreter = true;
    for (size_t i = 0; i < count; i++)
        if (slot_is_absent(run, constants[i].from.slot))
            constants[i].from.slot = 0;
    run->constants = constants;
}

// The bits in which the other definition's numbers differ. They are low ones, so that loops still
// end, and depend on the symbol, so that two changes seldom cancel.
static uint64_t changed_bits(const InterpRun *run, uint64_t name_hash) {
    return 1 + hash_combine(name_hash, run->values.choices) % 7;
}

void replace_weak_variable(const InterpRun *run, MemoryObject *object, const Global *global) {
    if (!run->memory.other_linking || !is_interposable(global->linkage) || !object->size)
        return;
    for (uint64_t i = 0; i < object->size; i += sizeof(uint32_t))
        object->bytes[i] ^= ~object->unknown[i] & changed_bits(run, object->place);
    object->replaced = true;
}

// The other definition does the same, but returns other numbers.
void replace_weak_result(const InterpRun *run, const Frame *frame, Scalar *words) {
    const Function *function = frame->routine->function;
    const Type *lane = type_lane(function->return_type);
    // The input calls the definition under test.
    if (!is_interposable(function->linkage) || frame->routine == run->frames.items[0].routine ||
        (lane->kind != TYPE_INT && lane->kind != TYPE_FLOAT))
        return;
    uint64_t changed = changed_bits(run, frame->routine->name_hash) & bits_mask(lane->bits);
    size_t count = word_count(function->return_type, run->values.vscale);
    for (size_t i = 0; i < count; i += type_word_count(lane))
        words[i].bits ^= scalar_is_number(&words[i]) ? changed : 0;
}

static bool has_insignificant_address(const MemoryObject *object) {
    const Value *symbol = object->value;
    if (!symbol || value_is_local(symbol))
        return false;
    const Global *global = as_global(symbol);
    if (global && global->internal && global->constant)
        return true;
    return (global ? global->unnamed_addr : as_function(symbol)->unnamed_addr) == ADDR_UNNAMED;
}

bool objects_may_merge(const MemoryObject *a, const MemoryObject *b) {
    return a->protection != MEMORY_WRITABLE && a->protection == b->protection &&
           (has_insignificant_address(a) || has_insignificant_address(b));
}
