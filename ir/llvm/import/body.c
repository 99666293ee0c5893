// Importing a function's body in layout order. A value that is used above its definition gets a
// placeholder, and phis get their entries last.
#include "ir/llvm/import/importer.h"

Block *import_block(Importer *importer, LLVMBasicBlockRef block) {
    return map_get_pointer(&importer->blocks, block);
}

Value *import_value(Importer *importer, LLVMValueRef value) {
    if (LLVMIsAConstant(value))
        return import_constant(importer, value);
    Value *known = map_get_pointer(&importer->values, value);
    if (!known) {
        known = &inst_new(importer->function, OP_FREEZE, import_type_of(importer, value))->value;
        map_set_pointer(&importer->values, value, known);
    }
    return known;
}

Value *import_operand(Importer *importer, LLVMValueRef user, unsigned index) {
    return import_value(importer, LLVMGetOperand(user, index));
}

static void import_instruction(Importer *importer, LLVMValueRef source) {
    uint32_t first_id = importer->function->value_id_limit;
    Value *value = import_operation(importer, source, LLVMGetInstructionOpcode(source));
    if (!value || value->type->kind == TYPE_VOID)
        return;
    // An operation that changes nothing is its operand, which has a name already.
    if (as_inst(value) && value->id >= first_id)
        value->name = arena_strdup(importer->module->arena, llvm_name(importer, source));
    Value *placeholder = map_get_pointer(&importer->values, source);
    if (placeholder)
        value_replace_uses(placeholder, value);
    map_set_pointer(&importer->values, source, value);
}

// LLVM repeats an entry for each edge. `last_phi` holds, by block, the phi that took its entry
// last.
static void fill_phi(Importer *importer, LLVMValueRef source, LLVMValueRef *last_phi) {
    Inst *phi = as_inst(import_value(importer, source));
    for (unsigned entry = 0; entry < LLVMCountIncoming(source); entry++) {
        Block *pred = import_block(importer, LLVMGetIncomingBlock(source, entry));
        if (last_phi[pred->id] == source)
            continue;
        last_phi[pred->id] = source;
        importer->at = builder_before(pred->last);
        phi_add(phi, import_value(importer, LLVMGetIncomingValue(source, entry)), pred);
    }
}

static void import_personality(Importer *importer, LLVMValueRef source, Function *function) {
    if (!LLVMHasPersonalityFn(source))
        return;
    if (!LLVMIsAFunction(LLVMGetPersonalityFn(source)))
        refuse(importer, "personality that is no function");
    function->personality = as_function(import_symbol(importer, LLVMGetPersonalityFn(source)));
}

// The instructions that it has once its aggregates are split. A larger aggregate is never split.
static size_t split_size(const Function *function) {
    enum { MOST_SPLIT = 64 };
    size_t size = 0;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block) {
            const Type *type =
                inst->op == OP_STORE ? inst_operand(inst, 0)->type : inst->value.type;
            uint64_t leaves = type_is_aggregate(type) ? type_leaf_count(type) : 1;
            size += leaves < MOST_SPLIT ? leaves : MOST_SPLIT;
        }
    return size;
}

void import_body(Importer *importer, LLVMValueRef source, Function *function) {
    importer->function = function;
    importer->values = importer->blocks = (Map){.arena = importer->scratch};
    function->entry_count = import_entry_count(importer, source);
    import_personality(importer, source, function);
    for (unsigned i = 0; i < function->param_count; i++) {
        LLVMValueRef param = LLVMGetParam(source, i);
        Value *value = &function->params[i].value;
        value->name = arena_strdup(importer->module->arena, llvm_name(importer, param));
        map_set_pointer(&importer->values, param, value);
    }

    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(source);
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block))
        map_set_pointer(&importer->blocks, block,
                        block_new(function, llvm_name(importer, LLVMBasicBlockAsValue(block))));
    FOR_EACH_LLVM_INSTRUCTION (at, source) {
        importer->at = builder_at_end(import_block(importer, in_block));
        import_instruction(importer, at);
    }

    LLVMValueRef *last_phi = NEW_ARRAY(importer->scratch, LLVMValueRef, function->block_id_limit);
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); LLVMIsAPHINode(at);
             at = LLVMGetNextInstruction(at))
            fill_phi(importer, at, last_phi);

    refuse_newer_flags(importer, source);
    function_renumber(function);
    importer->instruction_count += split_size(function);
}
