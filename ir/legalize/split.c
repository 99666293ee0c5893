// Lowering a body. Each instruction that is not basic gets a replacement in front of it, in layout
// order or when its pieces are first needed. The old instructions go at the end.
#include "ir/legalize/expand.h"
#include "ir/legalize/legalizer.h"

#include <string.h>

Value **one_piece(Legalizer *legalizer, Value *value) {
    return arena_copy(legalizer->scratch, &value, sizeof value);
}

static size_t piece_count(const Type *type) {
    return type_is_wide(type) ? type_word_count(type) : type_leaf_count(type);
}

static Value *piece_address(Legalizer *legalizer, Value *address, TypeLeaf piece) {
    if (!piece.offset)
        return address;
    Value *offset = build_constant(&legalizer->at, type_int(64), piece.offset);
    Value *gep = build_gep(&legalizer->at, type_int(8), address, &offset, 1);
    as_inst(gep)->flags = FLAG_INBOUNDS;
    return gep;
}

static void describe_access(Inst *access, const Type *whole, TypeLeaf piece, const Inst *source) {
    uint64_t align = (source ? source->align : whole->align) | piece.offset;
    access->align = (uint32_t)(align & -align);
    access->flags = source ? source->flags & FLAG_VOLATILE : 0;
}

Value **load_pieces(Legalizer *legalizer, const Type *type, Value *address, const Inst *source) {
    TypeLeafVec pieces = type_leaves(legalizer->scratch, type);
    Value **values = NEW_ARRAY(legalizer->scratch, Value *, pieces.count);
    for (size_t i = 0; i < pieces.count; i++) {
        TypeLeaf piece = pieces.items[i];
        values[i] =
            build_load(&legalizer->at, piece.type, piece_address(legalizer, address, piece));
        describe_access(as_inst(values[i]), type, piece, source);
    }
    return values;
}

void store_pieces(Legalizer *legalizer, const Type *type, Value **values, Value *address,
                  const Inst *source) {
    TypeLeafVec pieces = type_leaves(legalizer->scratch, type);
    for (size_t i = 0; i < pieces.count; i++) {
        Value *place = piece_address(legalizer, address, pieces.items[i]);
        describe_access(build_store(&legalizer->at, values[i], place), type, pieces.items[i],
                        source);
    }
}

// Returns the end of what it has filled.
static Value **fill_constant(Module *module, Value *constant, Value **piece) {
    const Type *type = constant->type;
    const Constant *number = as_constant(constant);
    for (unsigned i = 0; type_is_wide(type) && i < type_word_count(type); i++)
        *piece++ = number ? constant_new(module, type_int(WORD_BITS), number->words[i])
                   : constant->kind == VALUE_UNDEF ? constant_new(module, type_int(WORD_BITS), 0)
                                                   : poison_new(module, type_int(WORD_BITS));
    if (type_is_basic(type))
        *piece++ = constant;
    for (uint64_t i = 0; type_is_aggregate(type) && type->size && i < type->count; i++)
        piece = fill_constant(module, constant_member(module, constant, i), piece);
    return piece;
}

static Value **constant_pieces(Legalizer *legalizer, Value *constant) {
    Value **pieces = NEW_ARRAY(legalizer->scratch, Value *, piece_count(constant->type));
    fill_constant(legalizer->module, constant, pieces);
    return pieces;
}

// A select, a freeze or a phi, which applies to each piece. A phi has no entries yet.
static Value **lower_piecewise(Legalizer *legalizer, const Inst *inst) {
    TypeLeafVec leaves = type_leaves(legalizer->scratch, inst->value.type);
    Value **results = NEW_ARRAY(legalizer->scratch, Value *, leaves.count);
    for (size_t i = 0; i < leaves.count; i++) {
        Value *operands[3];
        size_t count = inst->op == OP_PHI ? 0 : inst->operand_count;
        for (size_t k = 0; k < count; k++)
            operands[k] =
                pieces_of(legalizer, inst_operand(inst, k))[inst->op == OP_SELECT && !k ? 0 : i];
        results[i] =
            &build_inst(&legalizer->at, inst->op, leaves.items[i].type, operands, count)->value;
    }
    return results;
}

// The first piece of the member that an extractvalue or insertvalue names.
static size_t first_named_piece(const Inst *inst) {
    const Type *type = inst_operand(inst, 0)->type;
    size_t first = 0;
    for (size_t level = 0; level < inst->index_count; level++) {
        size_t index = inst->indices[level];
        for (size_t i = 0; type->kind == TYPE_STRUCT && i < index; i++)
            first += type_leaf_count(type->fields[i]);
        first += type->kind == TYPE_ARRAY ? index * type_leaf_count(type->element) : 0;
        type = member_type(type, index);
    }
    return first;
}

static Value **lower_member_access(Legalizer *legalizer, const Inst *inst) {
    size_t first = first_named_piece(inst);
    Value **whole = pieces_of(legalizer, inst_operand(inst, 0));
    if (inst->op == OP_EXTRACTVALUE)
        return whole + first;
    Value *member = inst_operand(inst, 1);
    Value **result =
        arena_copy(legalizer->scratch, whole, piece_count(inst->value.type) * sizeof *whole);
    memcpy(result + first, pieces_of(legalizer, member), piece_count(member->type) * sizeof *whole);
    return result;
}

static Value **lower_by_expansion(Legalizer *legalizer, const Inst *inst) {
    const Type *type = inst->value.type;
    Expansion expansion = {.at = &legalizer->at,
                           .type = type_is_aggregate(type) ? type->fields[0] : type};
    for (size_t i = 0; i < inst->operand_count; i++)
        expansion.arguments[i] = pieces_of(legalizer, inst_operand(inst, i))[0];
    Value **pieces = NEW_ARRAY(legalizer->scratch, Value *, 2);
    pieces[0] = expand(expander_find(inst->op), &expansion);
    pieces[1] = expansion.overflow;
    return pieces;
}

static bool is_replaced(const Inst *inst) {
    if (inst->op == OP_RET || inst->op == OP_ATOMICRMW || inst->op == OP_CMPXCHG)
        return false;
    if (!opcode_is_basic(inst->op) || (inst->op == OP_ASSUME && inst->operand_count > 1))
        return true;
    if (has_own_signature(inst))
        return true;
    for (size_t i = 0; i < inst->operand_count; i++)
        if (!type_is_basic(inst_operand(inst, i)->type))
            return true;
    return !type_is_basic(inst->value.type) && inst->value.type != type_void();
}

static Value **lower(Legalizer *legalizer, Inst *inst) {
    const Type *type = inst->value.type;
    // The result of invariant.start is used only by invariant.end.
    if (inst->op == OP_ASSUME || opcode_is_dropped(inst->op))
        return type == type_void() || inst->op == OP_INVARIANT_START
                   ? one_piece(legalizer, poison_new(legalizer->module, type_ptr()))
                   : pieces_of(legalizer, inst_operand(inst, 0));
    if (wide_is_lowerable(inst))
        return lower_wide(legalizer, inst);
    switch (inst->op) {
    case OP_LOAD:
        return load_pieces(legalizer, type, access_address(inst), inst);
    case OP_STORE: {
        Value **pieces = pieces_of(legalizer, inst_operand(inst, 0));
        store_pieces(legalizer, access_type(inst), pieces, access_address(inst), inst);
        return pieces;
    }
    case OP_SELECT:
    case OP_FREEZE:
    case OP_PHI:
        return lower_piecewise(legalizer, inst);
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
        return lower_member_access(legalizer, inst);
    case OP_CALL:
        return lower_call(legalizer, inst);
    default:
        return lower_by_expansion(legalizer, inst);
    }
}

// Instructions with ids from `first_id` on were made for `inst`, and may take its name.
static void name_pieces(Legalizer *legalizer, const Inst *inst, Value **pieces, uint32_t first_id) {
    size_t count = inst->value.name ? piece_count(inst->value.type) : 0;
    for (size_t i = 0; i < count; i++)
        if (as_inst(pieces[i]) && pieces[i]->id >= first_id && !pieces[i]->name)
            pieces[i]->name =
                count == 1 ? inst->value.name
                           : arena_printf(legalizer->module->arena, "%s.%zu", inst->value.name, i);
}

Value **pieces_of(Legalizer *legalizer, Value *value) {
    if (!value_is_local(value))
        return constant_pieces(legalizer, value);
    Value **pieces = map_get_pointer(&legalizer->pieces, value);
    Inst *inst = as_inst(value);
    if (pieces || !inst || !is_replaced(inst))
        return pieces ? pieces : one_piece(legalizer, value);
    // In unreachable code a value may depend on itself, and then has none.
    map_set_pointer(&legalizer->pieces, value,
                    constant_pieces(legalizer, poison_new(legalizer->module, value->type)));
    Builder outer = legalizer->at;
    legalizer->at = builder_before(inst);
    uint32_t first_id = inst->block->function->value_id_limit;
    pieces = lower(legalizer, inst);
    name_pieces(legalizer, inst, pieces, first_id);
    legalizer->at = outer;
    map_set_pointer(&legalizer->pieces, value, pieces);
    return pieces;
}

static void fill_phis(Legalizer *legalizer, Inst *phi) {
    Value **phis = pieces_of(legalizer, &phi->value);
    for (size_t entry = 0; entry < phi->operand_count; entry++) {
        Value **pieces = pieces_of(legalizer, inst_operand(phi, entry));
        for (size_t i = 0, count = piece_count(phi->value.type); i < count; i++)
            phi_add(as_inst(phis[i]), pieces[i], phi->blocks[entry]);
    }
}

void lower_body(Legalizer *legalizer, Function *function) {
    InstVec replaced = {0};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (is_replaced(inst))
                VEC_PUSH(legalizer->scratch, &replaced, inst);
    for (size_t i = 0; i < replaced.count; i++)
        pieces_of(legalizer, &replaced.items[i]->value);
    for (size_t i = 0; i < replaced.count; i++)
        if (replaced.items[i]->op == OP_PHI)
            fill_phis(legalizer, replaced.items[i]);
    FOR_EACH_BLOCK (block, function)
        if (block->last->op == OP_RET) {
            legalizer->at = builder_before(block->last);
            lower_return(legalizer, block->last);
        }
    for (size_t i = 0; i < replaced.count; i++) {
        Value *value = &replaced.items[i]->value;
        if (type_is_basic(value->type))
            value_replace_uses(value, pieces_of(legalizer, value)[0]);
    }
    for (size_t i = 0; i < replaced.count; i++)
        inst_erase(replaced.items[i]);
    function_renumber(function);
}
