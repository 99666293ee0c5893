// A model's arguments go into its hash, and its result comes out of it, whatever their types.
#include "gen/models/modeller.h"

#include "support/bits.h"

#include <math.h>

// It fits an instruction's immediate on x86-64, and two instructions on riscv64.
enum { HASH_MULTIPLIER = 0x2c1b3c6d };
// Later members of a vector or an aggregate are not hashed, and repeat or are zero in a result.
enum { MEMBER_LIMIT = 32 };
enum { FRESH_SIZE = 256, FRESH_ALIGN = 16 };

Value *model_number(Modeller *modeller, const Type *type, int64_t value) {
    return build_constant(&modeller->at, type, (uint64_t)value);
}

Value *model_apply(Modeller *modeller, Opcode op, Value *left, int64_t right) {
    return build_binary(&modeller->at, op, left, model_number(modeller, left->type, right));
}

Value *model_equals(Modeller *modeller, Value *left, int64_t right) {
    return build_compare(&modeller->at, ICMP_EQ, left, model_number(modeller, left->type, right));
}

Value *model_resize(Modeller *modeller, Value *value, unsigned bits) {
    if (value->type->bits == bits)
        return value;
    Opcode op = value->type->bits < bits ? OP_ZEXT : OP_TRUNC;
    return build_cast(&modeller->at, op, value, type_int(bits));
}

Value *behaviour_byte(Modeller *modeller, size_t offset) {
    Value *shifted = model_apply(modeller, OP_LSHR, modeller->behaviour, 8 * (int64_t)offset);
    return model_resize(modeller, shifted, 8);
}

Value *call_runtime(Modeller *modeller, const char *name, const Type *result,
                    Value *const *arguments, size_t count) {
    Function *callee = module_find_function(modeller->models, name);
    if (!callee) {
        const Type **types = NEW_ARRAY(modeller->arena, const Type *, count);
        for (size_t i = 0; i < count; i++)
            types[i] = arguments[i]->type;
        callee = function_new(modeller->models, name, result, types, count);
    }
    return build_call(&modeller->at, callee, arguments, count);
}

static Value *with_index(Modeller *modeller, Inst *inst, int32_t index) {
    inst->indices = arena_copy(modeller->arena, &index, sizeof index);
    inst->index_count = 1;
    return &inst->value;
}

static Value *extract_member(Modeller *modeller, Value *whole, uint64_t index) {
    const Type *type = member_type(whole->type, index);
    Value *operands[] = {whole, model_number(modeller, type_int(64), (int64_t)index)};
    if (whole->type->kind == TYPE_VECTOR)
        return &build_inst(&modeller->at, OP_EXTRACTELEMENT, type, operands, 2)->value;
    return with_index(modeller, build_inst(&modeller->at, OP_EXTRACTVALUE, type, operands, 1),
                      (int32_t)index);
}

static Value *insert_member(Modeller *modeller, Value *whole, uint64_t index, Value *member) {
    Value *operands[] = {whole, member, model_number(modeller, type_int(64), (int64_t)index)};
    if (whole->type->kind == TYPE_VECTOR)
        return &build_inst(&modeller->at, OP_INSERTELEMENT, whole->type, operands, 3)->value;
    return with_index(modeller, build_inst(&modeller->at, OP_INSERTVALUE, whole->type, operands, 2),
                      (int32_t)index);
}

void absorb(Modeller *modeller, Value *value) {
    Builder *at = &modeller->at;
    if (type_lane(value->type) == type_ptr())
        return;
    for (uint64_t i = 0; i < value->type->count && i < MEMBER_LIMIT; i++)
        absorb(modeller, extract_member(modeller, value, i));
    if (value->type->kind == TYPE_FLOAT)
        value = build_cast(at, OP_BITCAST, value, type_int(value->type->bits));
    for (unsigned low = 0; low < value->type->bits; low += WORD_BITS) {
        Value *word = low ? model_apply(modeller, OP_LSHR, value, low) : value;
        Value *sum = build_binary(at, OP_ADD, model_resize(modeller, word, 64), modeller->hash);
        modeller->hash = model_apply(modeller, OP_MUL, sum, HASH_MULTIPLIER);
    }
}

static Value *wide_constant(Modeller *modeller, const Type *type, unsigned __int128 number) {
    uint64_t words[MAX_WORDS] = {(uint64_t)number, (uint64_t)(number >> WORD_BITS)};
    return constant_from_words(modeller->models, type, words);
}

static Value *make_integer(Modeller *modeller, const Type *type, Value *bits,
                           const Attributes *attributes) {
    Builder *at = &modeller->at;
    Value *number = type_is_wide(type) ? build_cast(at, OP_SEXT, bits, type)
                                       : model_resize(modeller, bits, type->bits);
    const Interval *range = attributes->range.count ? attributes->range.items : NULL;
    if (!range || range->low == range->high)
        return number;
    Value *low = wide_constant(modeller, type, range->low);
    Value *size = build_binary(at, OP_SUB, wide_constant(modeller, type, range->high), low);
    return build_binary(at, OP_ADD, build_binary(at, OP_UREM, number, size), low);
}

static Value *make_real(Modeller *modeller, const Type *type, Value *bits,
                        const Attributes *attributes) {
    static const struct {
        unsigned class;
        double number;
    } examples[] = {{FPCLASS_NORMAL, 3},          {FPCLASS_NEGATIVE_NORMAL, -3},
                    {FPCLASS_ZERO, 0.0},          {FPCLASS_NEGATIVE_ZERO, -0.0},
                    {FPCLASS_INFINITY, INFINITY}, {FPCLASS_NEGATIVE_INFINITY, -INFINITY},
                    {FPCLASS_QUIET_NAN, NAN}};
    Builder *at = &modeller->at;
    unsigned excluded = attributes->excluded_classes;
    if (!(excluded & (FPCLASS_NORMAL | FPCLASS_NEGATIVE_NORMAL | FPCLASS_ZERO)))
        return build_cast(at, OP_SITOFP, model_resize(modeller, bits, 16), type);
    size_t i = 0;
    while (excluded & examples[i].class && i + 1 < COUNT_OF(examples))
        i++;
    Value *number = constant_real(modeller->models, type_double(), examples[i].number);
    return type == type_double() ? number : build_cast(at, OP_FPTRUNC, number, type);
}

static Value *make_value(Modeller *modeller, const Type *type, Value *bits,
                         const Attributes *attributes) {
    if (type->kind == TYPE_INT)
        return make_integer(modeller, type, bits, attributes);
    if (type->kind == TYPE_FLOAT)
        return make_real(modeller, type, bits, attributes);
    if (type->kind == TYPE_PTR)
        return outside_global(modeller);
    Value *whole = constant_zero(modeller->models, type);
    for (uint64_t i = 0; i < type->count && i < MEMBER_LIMIT; i++) {
        Value *member = make_value(modeller, member_type(type, i), bits, attributes);
        whole = insert_member(modeller, whole, i, member);
        bits = model_apply(modeller, OP_MUL, bits, HASH_MULTIPLIER);
    }
    if (type->kind != TYPE_VECTOR || (!type->scalable && type->count <= MEMBER_LIMIT))
        return whole;
    Inst *splat = build_inst(&modeller->at, OP_SHUFFLEVECTOR, type, (Value *[]){whole, whole}, 2);
    splat->index_count = type->scalable ? 1 : type->count;
    splat->indices = NEW_ARRAY(modeller->arena, int32_t, splat->index_count);
    return &splat->value;
}

static void fill(Modeller *modeller, Value *address, uint64_t size) {
    Value *operands[] = {address, model_resize(modeller, modeller->hash, 8),
                         model_number(modeller, type_int(64), (int64_t)size)};
    build_inst(&modeller->at, OP_MEMSET, type_void(), operands, COUNT_OF(operands));
}

static void fill_result(Modeller *modeller, Value *address, const Type *type) {
    fill(modeller, address, type->size);
    if (type_leaf_count(type) > MEMBER_LIMIT)
        return;
    TypeLeafVec leaves = type_leaves(modeller->arena, type);
    for (const TypeLeaf *leaf = leaves.items; leaf && leaf < leaves.items + leaves.count; leaf++)
        if (leaf->type == type_ptr())
            build_store(&modeller->at, outside_global(modeller),
                        offset_address(modeller, address, leaf->offset))
                ->align = 1;
}

void initialize_arguments(Modeller *modeller) {
    for (size_t i = 0; i < modeller->model->param_count; i++) {
        const ParamContract *param = &modeller->contract->params[i];
        Value *address = &modeller->model->params[i].value;
        for (size_t k = 0; k < param->initializes.count; k++) {
            Interval bytes = param->initializes.items[k];
            fill(modeller, offset_address(modeller, address, (uint64_t)bytes.low),
                 (uint64_t)(bytes.high - bytes.low));
        }
        if (attributes_have(&param->abi, ATTR_SRET) &&
            modeller->contract->every_call.arguments[i] & ACCESS_WRITE)
            fill_result(modeller, address, param->abi.type);
    }
}

static Value *size_argument(Modeller *modeller, int index) {
    return model_resize(modeller, &modeller->model->params[index].value, 64);
}

static Value *allocate(Modeller *modeller) {
    const Attributes *allocator = &modeller->contract->allocator,
                     *result = &modeller->contract->result;
    uint64_t readable = result->dereferenceable | result->dereferenceable_or_null;
    Value *size = model_number(modeller, type_int(64), (int64_t)(readable + FRESH_SIZE));
    Value *align = model_number(modeller, type_int(64),
                                result->align > FRESH_ALIGN ? result->align : FRESH_ALIGN);
    if (attributes_have(allocator, ATTR_ALLOCSIZE)) {
        size = size_argument(modeller, allocator->size_param);
        if (allocator->count_param != NO_PARAM)
            size = build_binary(&modeller->at, OP_MUL, size,
                                size_argument(modeller, allocator->count_param));
    }
    for (size_t i = 0; i < modeller->model->param_count; i++)
        if (param_has(&modeller->contract->declaration->params[i], ATTR_ALLOCALIGN))
            align = size_argument(modeller, (int)i);
    Value *zeroed =
        model_number(modeller, type_int(32), !(allocator->alloc_kind & ALLOC_UNINITIALIZED));
    return call_runtime(modeller, PRIMITIVE_ALLOCATE, type_ptr(), (Value *[]){size, align, zeroed},
                        3);
}

// `usual` unless the behaviour asks for this kind of result.
static Value *on_request(Modeller *modeller, ModelResults kind, Value *asked, Value *usual) {
    if (!modeller->wide)
        return usual;
    Value *is_asked = model_equals(modeller, BEHAVIOUR_FIELD(modeller, results), kind);
    return build_select(&modeller->at, is_asked, asked, usual);
}

static Value *at_extremes(Modeller *modeller, Value *least, Value *greatest, Value *usual) {
    return on_request(modeller, RESULTS_LEAST, least,
                      on_request(modeller, RESULTS_GREATEST, greatest, usual));
}

static Value *with_extreme_pointers(Modeller *modeller, Value *usual) {
    const Attributes *attributes = &modeller->contract->result;
    uint64_t align = attributes->align ? attributes->align : 1;
    uint64_t size = attributes->dereferenceable | attributes->dereferenceable_or_null;
    Value *outside = outside_global(modeller);
    uint64_t room = as_global(outside)->memory_type->size;
    if (size + align > room)
        return usual;
    return at_extremes(modeller, offset_address(modeller, outside, align),
                       offset_address(modeller, outside, (room - size) & -align), usual);
}

static Value *with_extreme_numbers(Modeller *modeller, Value *usual) {
    const Type *lane = type_lane(usual->type);
    if (!type_is_scalar(lane) || lane == type_ptr() || type_is_wide(lane) ||
        attributes_have(&modeller->contract->result, ATTR_RANGE | ATTR_NOFPCLASS))
        return usual;
    uint64_t least = UINT64_C(1) << (lane->bits - 1), greatest = least - 1;
    if (lane->kind == TYPE_FLOAT) {
        greatest -= bits_mask(lane->fraction_bits);
        least = greatest | UINT64_C(1) << (lane->fraction_bits - 1);
    }
    return at_extremes(modeller, build_constant(&modeller->at, usual->type, least),
                       build_constant(&modeller->at, usual->type, greatest), usual);
}

static Value *make_pointer(Modeller *modeller) {
    const Contract *contract = modeller->contract;
    const Attributes *attributes = &contract->result;
    bool is_new = attributes_have(attributes, ATTR_NOALIAS) || contract->allocator.flags;
    Value *pointer = is_new ? allocate(modeller) : NULL;
    bool any_will_do =
        !attributes_have(attributes, ATTR_NONNULL | ATTR_ALIGN | ATTR_DEREFERENCEABLE |
                                         ATTR_DEREFERENCEABLE_OR_NULL);
    for (size_t i = 0; !pointer && any_will_do && i < modeller->model->param_count; i++) {
        Value *param = &modeller->model->params[i].value;
        if (param->type == type_ptr() && contract->params[i].may_return)
            pointer = modeller->wide
                          ? on_request(modeller, RESULTS_SMALL, outside_global(modeller), param)
                          : param;
    }
    pointer = pointer ? pointer : outside_global(modeller);
    if (modeller->wide && !is_new)
        pointer = with_extreme_pointers(modeller, pointer);
    // An optimizer may assume that an allocation which it deletes would have succeeded.
    if (attributes_have(attributes, ATTR_NONNULL | ATTR_DEREFERENCEABLE) ||
        contract->allocator.flags)
        return pointer;
    return on_request(modeller, RESULTS_ZERO, model_number(modeller, type_ptr(), 0), pointer);
}

static Value *result_bits(Modeller *modeller) {
    if (!modeller->wide)
        return modeller->hash;
    Value *small =
        model_apply(modeller, OP_ADD, model_apply(modeller, OP_AND, modeller->hash, 3), -1);
    return on_request(modeller, RESULTS_ZERO, model_number(modeller, type_int(64), 0),
                      on_request(modeller, RESULTS_SMALL, small, modeller->hash));
}

Value *make_result(Modeller *modeller) {
    const Contract *contract = modeller->contract;
    const Type *type = modeller->model->return_type;
    if (type == type_void())
        return NULL;
    for (size_t i = 0; i < modeller->model->param_count; i++)
        if (contract->params[i].returned && modeller->model->params[i].value.type == type)
            return &modeller->model->params[i].value;
    Value *result = type == type_ptr()
                        ? make_pointer(modeller)
                        : make_value(modeller, type, result_bits(modeller), &contract->result);
    if (modeller->wide)
        result = with_extreme_numbers(modeller, result);
    if (contract->returns_no_poison || contract->allocator.flags)
        return result;
    result = on_request(modeller, RESULTS_UNDEF, undef_new(modeller->models, type), result);
    return on_request(modeller, RESULTS_POISON, poison_new(modeller->models, type), result);
}
