// A section starts with a LEB128 number: the count, a bit for addends, and two bits that scale the
// offsets. An entry starts with another: the step in the offset, and three bits that say which of
// the symbol, the type and the addend change. A signed number follows for each that does.
#include "runners/exec/link/crel.h"

enum { HEADER_SHIFT = 3, HEADER_ADDENDS = 4, FLAG_BITS = 3 };
enum { NEW_SYMBOL = 1, NEW_TYPE = 2, NEW_ADDEND = 4 };
enum { LEB_MORE = 0x80, LEB_SIGN = 0x40, LEB_BITS = 7 };

typedef struct ByteReader {
    const uint8_t *at, *end;
    bool overran;
} ByteReader;

static uint64_t take_number(ByteReader *cursor, bool is_signed) {
    uint64_t number = 0;
    for (unsigned shift = 0; cursor->at < cursor->end && shift < 64;) {
        uint8_t byte = *cursor->at++;
        number |= (uint64_t)(byte & ~LEB_MORE) << shift;
        shift += LEB_BITS;
        if (!(byte & LEB_MORE))
            return is_signed && byte & LEB_SIGN && shift < 64 ? number | UINT64_MAX << shift
                                                              : number;
    }
    cursor->overran = true;
    return 0;
}

// With its flags, a step backwards needs more than 64 bits, so the first byte is taken apart.
static uint64_t take_step(ByteReader *cursor, unsigned *flags) {
    cursor->overran |= cursor->at == cursor->end;
    *flags = cursor->overran ? 0 : *cursor->at++;
    uint64_t low = (*flags & ~LEB_MORE) >> FLAG_BITS;
    return *flags & LEB_MORE ? low | take_number(cursor, false) << (LEB_BITS - FLAG_BITS) : low;
}

bool crel_has_addends(const uint8_t *bytes, size_t size) {
    return size && bytes[0] & HEADER_ADDENDS;
}

bool crel_decode(Arena *arena, const uint8_t *bytes, size_t size, const Relocation **relocations,
                 size_t *count) {
    ByteReader cursor = {.at = bytes, .end = bytes + size};
    uint64_t header = take_number(&cursor, false);
    *count = header >> FLAG_BITS;
    if (*count > size)
        return false;
    Relocation *entries = NEW_ARRAY(arena, Relocation, *count), entry = {0};
    for (size_t i = 0; i < *count; i++) {
        unsigned flags;
        entry.offset += take_step(&cursor, &flags) << (header & HEADER_SHIFT);
        if (flags & NEW_SYMBOL)
            entry.symbol += (uint32_t)take_number(&cursor, true);
        if (flags & NEW_TYPE)
            entry.type += (uint32_t)take_number(&cursor, true);
        if (flags & NEW_ADDEND)
            entry.addend = (int64_t)((uint64_t)entry.addend + take_number(&cursor, true));
        entries[i] = entry;
    }
    *relocations = entries;
    return !cursor.overran;
}
