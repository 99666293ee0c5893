// The parts of <string.h> that compilers call of their own accord. The runtime spends most of its
// time in memcpy and memset, and qemu pays for each jump, so those two move many words per trip.
#include "runners/exec/guest/guest.h"

void *memmove(void *to, const void *from, size_t size);
int memcmp(const void *left, const void *right, size_t size);
int bcmp(const void *left, const void *right, size_t size);
void *memchr(const void *bytes, int byte, size_t size);
size_t wcslen(const wchar_t *text);

typedef uint64_t Word __attribute__((may_alias, aligned(1)));
enum { BLOCK_WORDS = 16, BLOCK_SIZE = BLOCK_WORDS * sizeof(Word) };

static void copy_upward(uint8_t *to, const uint8_t *from, size_t size) {
    for (; size >= BLOCK_SIZE; size -= BLOCK_SIZE, to += BLOCK_SIZE, from += BLOCK_SIZE)
#pragma clang loop unroll(full)
        for (int i = 0; i < BLOCK_WORDS; i++)
            ((Word *)to)[i] = ((const Word *)from)[i];
    for (; size >= sizeof(Word); size -= sizeof(Word), to += sizeof(Word), from += sizeof(Word))
        *(Word *)to = *(const Word *)from;
    while (size--)
        *to++ = *from++;
}

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    copy_upward(to, from, size);
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    if ((uintptr_t)to - (uintptr_t)from >= size)
        copy_upward(to, from, size);
    else
        while (size--)
            ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    uint64_t word = (uint8_t)byte * UINT64_C(0x0101010101010101);
    uint8_t *at = to;
    for (; size >= BLOCK_SIZE; size -= BLOCK_SIZE, at += BLOCK_SIZE)
#pragma clang loop unroll(full)
        for (int i = 0; i < BLOCK_WORDS; i++)
            ((Word *)at)[i] = word;
    for (; size >= sizeof(Word); size -= sizeof(Word), at += sizeof(Word))
        *(Word *)at = word;
    while (size--)
        *at++ = (uint8_t)byte;
    return to;
}

int memcmp(const void *left, const void *right, size_t size) {
    const uint8_t *a = left, *b = right;
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

int bcmp(const void *left, const void *right, size_t size) {
    return memcmp(left, right, size);
}

void *memchr(const void *bytes, int byte, size_t size) {
    for (const uint8_t *at = bytes; size--; at++)
        if (*at == (uint8_t)byte)
            return (void *)at;
    return NULL;
}

size_t strnlen(const char *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

size_t strlen(const char *text) {
    return strnlen(text, SIZE_MAX);
}

size_t wcslen(const wchar_t *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}
