// The part of ir.h that makes, takes apart and compares constants.
#include "ir/core/ir.h"
#include "support/bits.h"

#include <assert.h>

static Constant *literal_new(Module *module, ValueKind kind, const Type *type, uint64_t bits) {
    Constant *constant = arena_alloc_raw(module->arena, sizeof *constant);
    *constant = (Constant){.value = {.kind = kind, .type = type}, .bits = bits};
    return constant;
}

Value *constant_new(Module *module, const Type *type, uint64_t bits) {
    if (type->kind == TYPE_VECTOR) {
        Value *lane = constant_new(module, type->element, bits);
        return constant_compound(module, type, &lane, 1);
    }
    if (type_is_wide(type))
        return constant_from_words(module, type, (uint64_t[MAX_WORDS]){bits});
    return constant_from_words(module, type, &bits);
}

Value *constant_from_words(Module *module, const Type *type, const uint64_t *words) {
    assert(type_is_scalar(type) && (type->kind != TYPE_PTR || words[0] == 0));
    Constant *constant =
        literal_new(module, VALUE_CONSTANT, type, words[0] & bits_mask(type->bits));
    if (type_is_wide(type)) {
        unsigned last = type_word_count(type) - 1;
        uint64_t *copy = arena_copy(module->arena, words, (last + 1) * sizeof *words);
        copy[last] &= bits_mask(type->bits - last * WORD_BITS);
        constant->words = copy;
    }
    return &constant->value;
}

bool constant_is_zero(const Value *value) {
    const Constant *constant = as_constant(value);
    for (unsigned i = 0; constant && i < type_word_count(value->type); i++)
        if (constant_words(constant)[i])
            return false;
    const Compound *compound = as_compound(value);
    if (compound && compound->count == 1)
        return constant_is_zero(compound->members[0]);
    return constant || (compound && !compound->count);
}

// Each compound has one form, the shortest, so that equal ones have equal members.
Value *constant_compound(Module *module, const Type *type, Value *const *members, size_t count) {
    Value *lane = NULL;
    bool zero = true, alike = type->kind == TYPE_VECTOR;
    if (alike && !count) {
        lane = constant_new(module, type->element, 0);
        members = &lane;
    }
    for (size_t i = 0; i < count; i++) {
        zero = zero && constant_is_zero(members[i]);
        alike = alike && value_same(members[i], members[0]);
    }
    count = alike ? 1 : zero ? 0 : count;
    Compound *compound = NEW(module->arena, Compound);
    *compound = (Compound){.value = {.kind = VALUE_COMPOUND, .type = type}, .count = count};
    if (count)
        compound->members = arena_copy(module->arena, members, count * sizeof *members);
    return &compound->value;
}

Value *constant_zero(Module *module, const Type *type) {
    return type_is_scalar(type) ? constant_new(module, type, 0)
                                : constant_compound(module, type, NULL, 0);
}

Value *constant_member(Module *module, const Value *whole, uint64_t index) {
    const Type *type = member_type(whole->type, index);
    const Compound *compound = as_compound(whole);
    if (!compound)
        return &literal_new(module, whole->kind, type, 0)->value;
    if (!compound->count)
        return constant_zero(module, type);
    return compound->members[compound->count == 1 ? 0 : index];
}

Value *constant_real(Module *module, const Type *type, double number) {
    assert(type == type_float() || type == type_double());
    return constant_new(
        module, type, type == type_float() ? bits_of_float((float)number) : bits_of_double(number));
}

Value *undef_new(Module *module, const Type *type) {
    return &literal_new(module, VALUE_UNDEF, type, 0)->value;
}

Value *poison_new(Module *module, const Type *type) {
    return &literal_new(module, VALUE_POISON, type, 0)->value;
}

const Constant *as_uniform_constant(const Value *value) {
    const Compound *compound = as_compound(value);
    if (!compound)
        return as_constant(value);
    if (value->type->kind != TYPE_VECTOR || compound->count > 1)
        return NULL;
    return as_constant(compound->members[0]);
}

static bool same_members(const Compound *a, const Compound *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = value_same(a->members[i], b->members[i]);
    return same;
}

bool value_same(const Value *a, const Value *b) {
    if (a == b)
        return true;
    if (a->kind != b->kind || a->type != b->type)
        return false;
    switch (a->kind) {
    case VALUE_CONSTANT:
        return memcmp(constant_words(as_constant(a)), constant_words(as_constant(b)),
                      type_word_count(a->type) * sizeof(uint64_t)) == 0;
    case VALUE_COMPOUND:
        return same_members(as_compound(a), as_compound(b));
    default:
        return a->kind == VALUE_UNDEF || a->kind == VALUE_POISON;
    }
}
