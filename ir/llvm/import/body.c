// Importing a function's body in layout order. A value that is used above its definition gets a
// placeholder, and phis get their entries last.
#include "ir/llvm/import/importer.h"

Value **one_piece(Importer *importer, Value *value) {
    return arena_copy(importer->scratch, &value, sizeof value);
}

Block *import_block(Importer *importer, LLVMBasicBlockRef block) {
    return map_get_pointer(&importer->blocks, block);
}

// The slots stay in `values`, where the definition overwrites them.
static Value **await_definition(Importer *importer, LLVMValueRef value) {
    PieceVec pieces = type_pieces(importer, import_type_of(importer, value));
    Value **slots = NEW_ARRAY(importer->scratch, Value *, pieces.count);
    for (size_t i = 0; i < pieces.count; i++) {
        Inst *placeholder = inst_new(importer->function, OP_FREEZE, pieces.items[i].type);
        slots[i] = &placeholder->value;
        VEC_PUSH(importer->scratch, &importer->placeholders, placeholder);
        map_set_pointer(&importer->awaited, placeholder, &slots[i]);
    }
    map_set_pointer(&importer->values, value, slots);
    return slots;
}

Value **import_pieces(Importer *importer, LLVMValueRef value) {
    if (LLVMIsAConstant(value))
        return import_constant(importer, value);
    Value **pieces = map_get_pointer(&importer->values, value);
    return pieces ? pieces : await_definition(importer, value);
}

Value *import_operand(Importer *importer, LLVMValueRef user, unsigned index) {
    return import_pieces(importer, LLVMGetOperand(user, index))[0];
}

// A definition may be just another placeholder, as when a piece is extracted from a later value.
// In unreachable code such a chain can be a cycle, which has no value.
static void resolve_placeholders(Importer *importer) {
    for (size_t i = 0; i < importer->placeholders.count; i++) {
        Value *placeholder = &importer->placeholders.items[i]->value;
        Value *value = placeholder;
        Value *poison = poison_new(importer->module, value->type);
        VEC(Value **) chain = {0};
        for (Value **slot; (slot = map_get_pointer(&importer->awaited, value));) {
            VEC_PUSH(importer->scratch, &chain, slot);
            value = *slot;
            *slot = poison;
        }
        for (size_t link = 0; link < chain.count; link++)
            *chain.items[link] = value;
        value_replace_uses(placeholder, value);
    }
}

// Instructions with ids from `first_id` on were made for `source`, and may take its name.
static void define(Importer *importer, LLVMValueRef source, Value **pieces, uint32_t first_id) {
    const char *name = llvm_name(importer, source);
    size_t count = piece_count(importer, import_type_of(importer, source));
    Value **slots = map_get_pointer(&importer->values, source);
    for (size_t i = 0; i < count; i++) {
        if (name && as_inst(pieces[i]) && pieces[i]->id >= first_id)
            pieces[i]->name = count == 1 ? arena_strdup(importer->module->arena, name)
                                         : arena_printf(importer->module->arena, "%s.%zu", name, i);
        if (slots)
            slots[i] = pieces[i];
    }
    if (!slots)
        map_set_pointer(&importer->values, source, pieces);
}

static Value **create_phis(Importer *importer, LLVMValueRef source) {
    PieceVec pieces = type_pieces(importer, import_type_of(importer, source));
    Value **phis = NEW_ARRAY(importer->scratch, Value *, pieces.count);
    for (size_t i = 0; i < pieces.count; i++)
        phis[i] = &build_inst(&importer->at, OP_PHI, pieces.items[i].type, NULL, 0)->value;
    return phis;
}

static void check_instruction_limit(Importer *importer) {
    if (importer->instruction_count + importer->function->value_id_limit >
        IMPORT_MAX_INSTRUCTIONS + importer->function->param_count + importer->placeholders.count)
        refuse_size(importer, "the number of instructions", IMPORT_MAX_INSTRUCTIONS);
}

// LLVM repeats an entry for each edge. `last_phi` holds, by block, the phi that took its entry
// last.
static void fill_phis(Importer *importer, LLVMValueRef source, LLVMValueRef *last_phi) {
    Value **phis = import_pieces(importer, source);
    size_t count = piece_count(importer, import_type_of(importer, source));
    for (unsigned entry = 0; entry < LLVMCountIncoming(source); entry++) {
        Block *pred = import_block(importer, LLVMGetIncomingBlock(source, entry));
        if (last_phi[pred->id] == source)
            continue;
        last_phi[pred->id] = source;
        importer->at = builder_before(pred->last);
        Value **pieces = import_pieces(importer, LLVMGetIncomingValue(source, entry));
        for (size_t i = 0; i < count; i++)
            phi_add(as_inst(phis[i]), pieces[i], pred);
        check_instruction_limit(importer);
    }
}

static void import_instructions(Importer *importer, LLVMBasicBlockRef block) {
    importer->at = builder_at_end(import_block(importer, block));
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
        uint32_t first_id = importer->function->value_id_limit;
        LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
        Value **pieces;
        if (opcode == LLVMPHI)
            pieces = create_phis(importer, at);
        else if (!import_wide(importer, at, opcode, &pieces))
            pieces = import_operation(importer, at, opcode);
        if (pieces)
            define(importer, at, pieces, first_id);
        check_instruction_limit(importer);
    }
}

void import_body(Importer *importer, LLVMValueRef source, Function *function) {
    importer->function = function;
    importer->values = importer->blocks = importer->awaited = (Map){.arena = importer->scratch};
    importer->wide_values = importer->values;
    importer->placeholders.count = 0;
    function->entry_count = import_entry_count(importer, source);

    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(source);
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block))
        map_set_pointer(&importer->blocks, block,
                        block_new(function, llvm_name(importer, LLVMBasicBlockAsValue(block))));
    importer->at = builder_at_end(function->first);
    import_params(importer, source);
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block))
        import_instructions(importer, block);

    LLVMValueRef *last_phi = NEW_ARRAY(importer->scratch, LLVMValueRef, function->block_id_limit);
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); LLVMIsAPHINode(at);
             at = LLVMGetNextInstruction(at))
            fill_phis(importer, at, last_phi);

    resolve_placeholders(importer);
    function_renumber(function);
    importer->instruction_count += function_instruction_count(function);
}
