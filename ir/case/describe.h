// The parts of an observation in words, which descriptions and differences share.
#ifndef IR_CASE_DESCRIBE_H
#define IR_CASE_DESCRIBE_H

#include "ir/case/observation.h"

enum { OBSERVED_WORD = 8, SHOWN_TEXT = 200 };

static inline uint8_t known_bits(const ObservedBytes *bytes, uint64_t at) {
    return bytes->known ? bytes->known[at] : 0xff;
}

static inline InitialByte byte_definedness(const ObservedBytes *bytes, uint64_t at) {
    return bytes->undefined ? bytes->undefined[at] : INITIAL_DEFINED;
}

static inline bool is_undefined(const ObservedBytes *bytes, uint64_t at) {
    return byte_definedness(bytes, at) != INITIAL_DEFINED && !known_bits(bytes, at);
}

extern const char *const ending_names[];

void describe_ending(StrBuf *out, const Observation *seen);
void describe_object(StrBuf *out, const Observation *seen, size_t index);
// The scalar of up to eight bytes at `offset`.
void describe_word(StrBuf *out, const Observation *seen, const ObservedBytes *bytes,
                   uint64_t offset);
// `event` may be NULL.
void describe_event(StrBuf *out, const Event *event);
// The output, starting at `from`.
void describe_text(StrBuf *out, const Observation *seen, size_t from);

#endif
