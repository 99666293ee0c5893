// Address arithmetic. A chain of folded getelementptrs is summed into one Address, and the parts
// that the target's accesses cannot hold are computed into its base.
#include "ir/compiler/select/selector.h"

#include "support/bits.h"

enum {
    MAX_FOLD_DEPTH = 4,
    // An offset from a global or frame object is left to the linker or the encoder if it is this
    // small, so that the sum stays within 32 bits.
    SYMBOL_OFFSET_BITS = 25,
    MAX_SCALE = 8,
};

static bool has_variable_index(const Inst *gep) {
    for (size_t i = 1; i < gep->operand_count; i++)
        if (!as_constant(inst_operand(gep, i)))
            return true;
    return false;
}

// Only constant offsets are folded across blocks: repeating more would undo code motion.
void plan_gep_folding(Selector *selector, const Inst *gep) {
    bool crosses = false;
    uint8_t depth = 0;
    FOR_EACH_USE (use, &gep->value) {
        const Inst *user = use->user;
        const ValueState *state = &selector->values[user->value.id];
        bool elsewhere = user->block != gep->block;
        if (user->op == OP_GEP && (state->folding != FOLD_NEVER || !elsewhere)) {
            crosses |= elsewhere || state->folding == FOLD_ACROSS_BLOCKS;
            depth = state->fold_depth > depth ? state->fold_depth : depth;
        } else if (user->op == OP_LOAD || (user->op == OP_STORE && use_index(use) == 1)) {
            crosses |= elsewhere;
        } else {
            return;
        }
    }
    if (depth == MAX_FOLD_DEPTH || (crosses && has_variable_index(gep)))
        return;
    selector->values[gep->value.id].folding = crosses ? FOLD_ACROSS_BLOCKS : FOLD_IN_BLOCK;
    selector->values[gep->value.id].fold_depth = depth + 1;
}

void select_alloca(Selector *selector, const Inst *alloca) {
    ValueState *state = &selector->values[alloca->value.id];
    uint64_t size = alloca->memory_type->size ? alloca->memory_type->size : 1;
    if (alloca->align <= STACK_ALIGN) {
        state->in_frame = true;
        state->frame_object =
            frame_object_new(selector->function, FRAME_LOCAL, size, alloca->align);
        return;
    }
    // The stack is less aligned than this, so take more room and round the address.
    uint32_t slack = alloca->align - STACK_ALIGN;
    uint32_t object = frame_object_new(selector->function, FRAME_LOCAL, size + slack, STACK_ALIGN);
    AddressMode last = {.base = mo_frame(object, 0), .index = NO_REG, .offset = slack};
    state->word =
        word_binary(selector, OP_AND, 64, word_in(selector->lowering->address(selector, last)),
                    word_constant(-(int64_t)alloca->align));
}

static MOperand root_operand(Selector *selector, const Value *root) {
    const Global *global = as_global(root);
    if (global && (global->declared || (selector->function->pic && !global->internal)))
        return mo_use(constant_load_result(
            selector->lowering->got_load(selector, mo_global(global, 0)), MEMORY_GOT));
    if (global)
        return mo_global(global, 0);
    if (value_is_local(root) && selector->values[root->id].in_frame)
        return mo_frame(selector->values[root->id].frame_object, 0);
    return mo_use(word_reg(selector, value_word(selector, root)));
}

// Computes the base, the index and `part` of the offset into a register, which becomes the base.
static void collapse(Selector *selector, AddressMode *address, int64_t part) {
    const Lowering *lowering = selector->lowering;
    bool in_register = address->base.kind == OPERAND_REG;
    bool fits = fits_signed(part, in_register ? lowering->offset_bits : SYMBOL_OFFSET_BITS);
    AddressMode known = *address;
    known.offset = fits ? part : 0;
    RegOrImm base = word_in(in_register && known.index == NO_REG && !known.offset
                                ? known.base.reg
                                : lowering->address(selector, known));
    if (!fits)
        base = word_binary(selector, OP_ADD, 64, base, word_constant(part));
    *address = (AddressMode){.base = mo_use(base.reg),
                             .index = NO_REG,
                             .offset = (int64_t)((uint64_t)address->offset - (uint64_t)part)};
}

static void add_index(Selector *selector, AddressMode *address, GepStep step) {
    bool complex = selector->lowering->complex_addresses;
    RegOrImm index = word_extend(selector, value_word(selector, step.index), step.index->type->bits,
                                 EXTEND_SIGN);
    bool scalable = complex && step.scale <= MAX_SCALE && is_power_of_two(step.scale);
    if (!scalable)
        index = word_binary(selector, OP_MUL, 64, index, word_constant(step.scale));
    if (!complex || address->index != NO_REG || address->base.kind == OPERAND_GLOBAL)
        collapse(selector, address, 0);
    if (complex) {
        address->index = word_reg(selector, index);
        address->scale = scalable ? step.scale : 1;
    } else {
        RegOrImm sum = word_binary(selector, OP_ADD, 64, word_in(address->base.reg), index);
        address->base = mo_use(sum.reg);
    }
}

// Moves the part of the offset that an access cannot hold into the base. Neighbouring accesses
// thereby get the same base.
static void shorten_offset(Selector *selector, AddressMode *address) {
    bool in_register = address->base.kind == OPERAND_REG;
    unsigned bits = selector->lowering->offset_bits;
    if (address->base.kind == OPERAND_FRAME || (!in_register && bits > SYMBOL_OFFSET_BITS))
        bits = SYMBOL_OFFSET_BITS;
    uint64_t excess = (uint64_t)address->offset - (uint64_t)bits_signed(address->offset, bits);
    if (excess || (address->base.kind == OPERAND_GLOBAL && !selector->lowering->complex_addresses))
        collapse(selector, address, (int64_t)excess);
}

// Sums `pointer`, which is expanded if it is a getelementptr that is folded or `selecting`.
static AddressMode sum_address(Selector *selector, const Value *pointer, int64_t offset,
                               bool selecting) {
    GepStep steps[(MAX_FOLD_DEPTH + 1) * GEP_MAX_INDICES];
    const Inst *chain[MAX_FOLD_DEPTH + 1];
    size_t length = 0;
    for (const Inst *gep; (gep = as_op(pointer, OP_GEP)); pointer = inst_operand(gep, 0)) {
        if (!is_folded(selector, gep) && !(selecting && length == 0))
            break;
        chain[length++] = gep;
    }
    size_t count = 0;
    while (length > 0)
        count += gep_steps(chain[--length], steps + count);

    AddressMode address = {
        .base = root_operand(selector, pointer), .index = NO_REG, .offset = offset};
    for (size_t i = 0; i < count; i++)
        if (!steps[i].index)
            address.offset = (int64_t)((uint64_t)address.offset + (uint64_t)steps[i].offset);
    for (size_t i = 0; i < count; i++) {
        if (!steps[i].index)
            continue;
        // Before any index is added, the offset costs nothing extra and the sum can be hoisted.
        if (selecting && address.base.kind != OPERAND_REG && !selector->lowering->complex_addresses)
            collapse(selector, &address, address.offset);
        else if (address.index == NO_REG)
            shorten_offset(selector, &address);
        add_index(selector, &address, steps[i]);
    }
    return address;
}

RegOrImm address_word(Selector *selector, const Value *pointer) {
    AddressMode address = sum_address(selector, pointer, 0, true);
    collapse(selector, &address, address.offset);
    return word_in(address.base.reg);
}

AddressMode access_address_at(Selector *selector, const Value *pointer, int64_t offset) {
    AddressMode address = sum_address(selector, pointer, offset, false);
    shorten_offset(selector, &address);
    return address;
}

AddressMode base_address_at(Selector *selector, MOperand base, int64_t offset) {
    AddressMode address = {.base = base, .index = NO_REG, .offset = offset};
    shorten_offset(selector, &address);
    return address;
}
