// Bit-fields of packed structs, which clang reaches through integers of more than 64 bits. The
// operations that it uses on them are done on 64-bit words. Any other use of such a value is
// refused, as its type is.
#include "ir/llvm/import/importer.h"
#include "support/bits.h"

enum { WORD_BITS = 64, MAX_WORDS = 16 };

// The lowest word comes first. The last one is zero-extended.
typedef struct Wide {
    unsigned bits;
    Value *words[MAX_WORDS];
} Wide;

static unsigned word_count(unsigned bits) {
    return (bits + WORD_BITS - 1) / WORD_BITS;
}

static unsigned last_word_bits(unsigned bits) {
    return (bits - 1) % WORD_BITS + 1;
}

// 0 for what is no integer.
static unsigned width_of(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

static Value *word_constant(Importer *importer, uint64_t bits) {
    return build_constant(&importer->at, type_int(WORD_BITS), bits);
}

static Value *shifted(Importer *importer, Opcode op, Value *word, unsigned distance) {
    return distance ? build_binary(&importer->at, op, word, word_constant(importer, distance))
                    : word;
}

static Value *resized(Importer *importer, Value *value, unsigned bits) {
    if (value->type->bits == bits)
        return value;
    return build_cast(&importer->at, value->type->bits < bits ? OP_ZEXT : OP_TRUNC, value,
                      type_int(bits));
}

// The C API reads only 64 bits of a constant, but its builder folds a shift.
static Wide read_constant(Importer *importer, LLVMValueRef constant) {
    Wide wide = {.bits = width_of(constant)};
    LLVMBuilderRef folder = LLVMCreateBuilderInContext(importer->context);
    for (unsigned i = 0; i < word_count(wide.bits); i++) {
        LLVMValueRef distance = LLVMConstInt(LLVMTypeOf(constant), i * WORD_BITS, false);
        LLVMValueRef word = LLVMConstTrunc(LLVMBuildLShr(folder, constant, distance, ""),
                                           LLVMInt64TypeInContext(importer->context));
        wide.words[i] = word_constant(importer, LLVMConstIntGetZExtValue(word));
    }
    LLVMDisposeBuilder(folder);
    return wide;
}

static Wide read_operand(Importer *importer, LLVMValueRef user, unsigned index) {
    LLVMValueRef operand = LLVMGetOperand(user, index);
    const Wide *known = map_get_pointer(&importer->wide_values, operand);
    if (known)
        return *known;
    if (LLVMIsAConstantInt(operand) && width_of(operand) > WORD_BITS)
        return read_constant(importer, operand);
    return (Wide){width_of(operand),
                  {resized(importer, import_operand(importer, user, index), WORD_BITS)}};
}

// Bits `start` to `start + bits` of `source`, which goes on with zeros below, and with zeros or its
// sign above.
static Wide slice(Importer *importer, Wide source, int start, unsigned bits, bool is_signed) {
    int count = (int)word_count(source.bits);
    Value *sign = NULL;
    if (is_signed) {
        unsigned spare = WORD_BITS - last_word_bits(source.bits);
        Value **last = &source.words[count - 1];
        *last = shifted(importer, OP_ASHR, shifted(importer, OP_SHL, *last, spare), spare);
        sign = shifted(importer, OP_ASHR, *last, WORD_BITS - 1);
    }
    unsigned skew = (unsigned)start % WORD_BITS;
    Wide result = {.bits = bits};
    for (int i = 0; i < (int)word_count(bits); i++) {
        Value *word = NULL;
        for (int half = 0; half < (skew ? 2 : 1); half++) {
            int at = (start - (int)skew) / WORD_BITS + i + half;
            Value *from = at < 0 ? NULL : at < count ? source.words[at] : sign;
            if (!from)
                continue;
            from = half ? shifted(importer, OP_SHL, from, WORD_BITS - skew)
                        : shifted(importer, OP_LSHR, from, skew);
            word = word ? build_binary(&importer->at, OP_OR, word, from) : from;
        }
        result.words[i] = word ? word : word_constant(importer, 0);
    }
    Value **last = &result.words[word_count(bits) - 1];
    if (bits > WORD_BITS && bits % WORD_BITS)
        *last = build_binary(&importer->at, OP_AND, *last,
                             word_constant(importer, bits_mask(bits % WORD_BITS)));
    return result;
}

static const Type *memory_layout(Importer *importer, unsigned bits) {
    const Type *fields[MAX_WORDS];
    unsigned count = word_count(bits);
    for (unsigned i = 0; i < count; i++)
        fields[i] = type_int(i + 1 < count ? WORD_BITS : last_word_bits(bits));
    return type_struct(importer->scratch, NULL, fields, count, true);
}

static Wide load(Importer *importer, LLVMValueRef source) {
    Wide wide = {.bits = width_of(source)};
    Value **pieces = load_pieces(importer, memory_layout(importer, wide.bits),
                                 import_operand(importer, source, 0), source);
    for (unsigned i = 0; i < word_count(wide.bits); i++)
        wide.words[i] = resized(importer, pieces[i], WORD_BITS);
    return wide;
}

static void store(Importer *importer, LLVMValueRef source) {
    Wide wide = read_operand(importer, source, 0);
    Value **last = &wide.words[word_count(wide.bits) - 1];
    *last = resized(importer, *last, last_word_bits(wide.bits));
    store_pieces(importer, memory_layout(importer, wide.bits), wide.words,
                 import_operand(importer, source, 1), source);
}

static Wide bitwise(Importer *importer, LLVMValueRef source, Opcode op) {
    Wide left = read_operand(importer, source, 0);
    Wide right = read_operand(importer, source, 1);
    for (unsigned i = 0; i < word_count(left.bits); i++)
        left.words[i] = build_binary(&importer->at, op, left.words[i], right.words[i]);
    return left;
}

// Negative unless it is a constant below the width.
static int shift_distance(Importer *importer, LLVMValueRef shift) {
    if (!LLVMIsAConstantInt(LLVMGetOperand(shift, 1)))
        return -1;
    Wide distance = read_operand(importer, shift, 1);
    for (unsigned i = 1; i < word_count(distance.bits); i++)
        if (as_constant(distance.words[i])->bits)
            return -1;
    uint64_t low = as_constant(distance.words[0])->bits;
    return low < distance.bits ? (int)low : -1;
}

// The result has no bits if we cannot do the operation.
static Wide compute(Importer *importer, LLVMValueRef source, LLVMOpcode opcode) {
    int distance = 0;
    switch (opcode) {
    case LLVMLoad:
        return load(importer, source);
    case LLVMAnd:
        return bitwise(importer, source, OP_AND);
    case LLVMOr:
        return bitwise(importer, source, OP_OR);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        distance = shift_distance(importer, source);
        break;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
        break;
    default:
        return (Wide){0};
    }
    if (distance < 0)
        return (Wide){0};
    return slice(importer, read_operand(importer, source, 0),
                 opcode == LLVMShl ? -distance : distance, width_of(source),
                 opcode == LLVMAShr || opcode == LLVMSExt);
}

bool import_wide(Importer *importer, LLVMValueRef source, LLVMOpcode opcode, Value ***pieces) {
    bool consumes = opcode == LLVMStore || opcode == LLVMTrunc;
    unsigned bits = width_of(consumes ? LLVMGetOperand(source, 0) : source);
    bool accesses = opcode == LLVMLoad || opcode == LLVMStore;
    if (bits <= WORD_BITS || bits > MAX_WORDS * WORD_BITS ||
        (accesses && LLVMGetOrdering(source) != LLVMAtomicOrderingNotAtomic))
        return false;
    *pieces = NULL;
    if (opcode == LLVMStore) {
        store(importer, source);
        return true;
    }
    Wide result = compute(importer, source, opcode);
    if (result.bits > WORD_BITS)
        map_set_pointer(&importer->wide_values, source,
                        arena_copy(importer->scratch, &result, sizeof result));
    else if (result.bits)
        *pieces = one_piece(importer, resized(importer, result.words[0], result.bits));
    return result.bits != 0;
}
