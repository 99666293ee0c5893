// Bit-fields of packed structs, which clang reaches through integers of more than 64 bits. The
// operations that it uses on them are done on 64-bit words. Any other use of such a value is
// refused, as its type is.
#include "ir/legalize/legalizer.h"
#include "support/bits.h"

// The lowest word comes first. The last one is zero-extended.
typedef struct WideInteger {
    unsigned bits;
    Value *words[MAX_WORDS];
} WideInteger;

static unsigned word_count(unsigned bits) {
    return (bits + WORD_BITS - 1) / WORD_BITS;
}

static unsigned last_word_bits(unsigned bits) {
    return (bits - 1) % WORD_BITS + 1;
}

static Value *word_constant(Legalizer *legalizer, uint64_t bits) {
    return build_constant(&legalizer->at, type_int(WORD_BITS), bits);
}

static Value *shifted(Legalizer *legalizer, Opcode op, Value *word, unsigned distance) {
    return distance ? build_binary(&legalizer->at, op, word, word_constant(legalizer, distance))
                    : word;
}

static Value *resized(Legalizer *legalizer, Value *value, unsigned bits) {
    if (value->type->bits == bits)
        return value;
    return build_cast(&legalizer->at, value->type->bits < bits ? OP_ZEXT : OP_TRUNC, value,
                      type_int(bits));
}

static WideInteger read_operand(Legalizer *legalizer, const Inst *user, unsigned index) {
    Value *operand = inst_operand(user, index);
    Value **pieces = pieces_of(legalizer, operand);
    WideInteger wide = {.bits = operand->type->bits};
    for (unsigned i = 0; i < word_count(wide.bits); i++)
        wide.words[i] = resized(legalizer, pieces[i], WORD_BITS);
    return wide;
}

// Bits `start` to `start + bits` of `source`, which goes on with zeros below, and with zeros or its
// sign above.
static WideInteger slice(Legalizer *legalizer, WideInteger source, int start, unsigned bits,
                         bool is_signed) {
    int count = (int)word_count(source.bits);
    Value *sign = NULL;
    if (is_signed) {
        unsigned spare = WORD_BITS - last_word_bits(source.bits);
        Value **last = &source.words[count - 1];
        *last = shifted(legalizer, OP_ASHR, shifted(legalizer, OP_SHL, *last, spare), spare);
        sign = shifted(legalizer, OP_ASHR, *last, WORD_BITS - 1);
    }
    unsigned skew = (unsigned)start % WORD_BITS;
    WideInteger result = {.bits = bits};
    for (int i = 0; i < (int)word_count(bits); i++) {
        Value *word = NULL;
        for (int half = 0; half < (skew ? 2 : 1); half++) {
            int at = (start - (int)skew) / WORD_BITS + i + half;
            Value *from = at < 0 ? NULL : at < count ? source.words[at] : sign;
            if (!from)
                continue;
            from = half ? shifted(legalizer, OP_SHL, from, WORD_BITS - skew)
                        : shifted(legalizer, OP_LSHR, from, skew);
            word = word ? build_binary(&legalizer->at, OP_OR, word, from) : from;
        }
        result.words[i] = word ? word : word_constant(legalizer, 0);
    }
    Value **last = &result.words[word_count(bits) - 1];
    if (bits > WORD_BITS && bits % WORD_BITS)
        *last = build_binary(&legalizer->at, OP_AND, *last,
                             word_constant(legalizer, bits_mask(bits % WORD_BITS)));
    return result;
}

static const Type *memory_layout(Legalizer *legalizer, unsigned bits) {
    const Type *fields[MAX_WORDS];
    unsigned count = word_count(bits);
    for (unsigned i = 0; i < count; i++)
        fields[i] = type_int(i + 1 < count ? WORD_BITS : last_word_bits(bits));
    return type_struct(legalizer->module->types, NULL, fields, count, true);
}

static WideInteger load(Legalizer *legalizer, const Inst *source) {
    WideInteger wide = {.bits = source->value.type->bits};
    Value **pieces = load_pieces(legalizer, memory_layout(legalizer, wide.bits),
                                 inst_operand(source, 0), source);
    for (unsigned i = 0; i < word_count(wide.bits); i++)
        wide.words[i] = resized(legalizer, pieces[i], WORD_BITS);
    return wide;
}

static void store(Legalizer *legalizer, const Inst *source) {
    WideInteger wide = read_operand(legalizer, source, 0);
    Value **last = &wide.words[word_count(wide.bits) - 1];
    *last = resized(legalizer, *last, last_word_bits(wide.bits));
    store_pieces(legalizer, memory_layout(legalizer, wide.bits), wide.words,
                 inst_operand(source, 1), source);
}

static WideInteger bitwise(Legalizer *legalizer, const Inst *source, Opcode op) {
    WideInteger left = read_operand(legalizer, source, 0);
    WideInteger right = read_operand(legalizer, source, 1);
    for (unsigned i = 0; i < word_count(left.bits); i++)
        left.words[i] = build_binary(&legalizer->at, op, left.words[i], right.words[i]);
    return left;
}

// Negative unless it is a constant below the width.
static int shift_distance(const Inst *shift) {
    const Constant *distance = as_constant(inst_operand(shift, 1));
    for (unsigned i = 1; distance && i < type_word_count(shift->value.type); i++)
        if (distance->words[i])
            return -1;
    return distance && distance->bits < shift->value.type->bits ? (int)distance->bits : -1;
}

bool wide_is_lowerable(const Inst *inst) {
    bool consumes = inst->op == OP_STORE || inst->op == OP_TRUNC;
    if (!type_is_wide(consumes ? inst_operand(inst, 0)->type : inst->value.type))
        return false;
    switch (inst->op) {
    case OP_LOAD:
    case OP_STORE:
        return inst->ordering == ORDER_NOT_ATOMIC;
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return shift_distance(inst) >= 0;
    default:
        return inst->op == OP_AND || inst->op == OP_OR || inst->op == OP_TRUNC ||
               inst->op == OP_ZEXT || inst->op == OP_SEXT;
    }
}

static WideInteger compute(Legalizer *legalizer, const Inst *inst) {
    if (inst->op == OP_LOAD)
        return load(legalizer, inst);
    if (inst->op == OP_AND || inst->op == OP_OR)
        return bitwise(legalizer, inst, inst->op);
    int distance = opcode_has(inst->op, TRAIT_CAST) ? 0 : shift_distance(inst);
    return slice(legalizer, read_operand(legalizer, inst, 0),
                 inst->op == OP_SHL ? -distance : distance, inst->value.type->bits,
                 inst->op == OP_ASHR || inst->op == OP_SEXT);
}

Value **lower_wide(Legalizer *legalizer, Inst *inst) {
    if (inst->op == OP_STORE) {
        store(legalizer, inst);
        return pieces_of(legalizer, inst_operand(inst, 0));
    }
    WideInteger result = compute(legalizer, inst);
    if (result.bits <= WORD_BITS)
        return one_piece(legalizer, resized(legalizer, result.words[0], result.bits));
    return arena_copy(legalizer->scratch, result.words, sizeof result.words);
}
