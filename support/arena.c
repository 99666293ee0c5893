#include "support/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 256 << 10, ALIGNMENT = _Alignof(max_align_t) };

// Under AddressSanitizer, a gap after each allocation makes overruns visible.
#if __has_feature(address_sanitizer)
enum { GAP = 16 };
#else
enum { GAP = 0 };
#endif

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    _Alignas(max_align_t) char bytes[];
};

static _Noreturn void out_of_memory(void) {
    fputs("loopfuzz: out of memory\n", stderr);
    abort();
}

static void add_chunk(Arena *arena, size_t needed) {
    ArenaChunk *chunk = arena->spare;
    if (chunk && needed <= CHUNK_SIZE) {
        arena->spare = chunk->previous;
    } else {
        size_t size = needed > CHUNK_SIZE ? needed : CHUNK_SIZE;
        chunk = malloc(sizeof *chunk + size);
        if (!chunk)
            out_of_memory();
        chunk->size = size;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    }
    chunk->previous = arena->chunk;
    arena->chunk = chunk;
    arena->used = 0;
}

void *arena_alloc_raw(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 2)
        out_of_memory();
    size_t needed = (size + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->chunk || needed > arena->chunk->size - arena->used)
        add_chunk(arena, needed);
    char *memory = arena->chunk->bytes + arena->used;
    arena->used += needed;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_alloc_raw(arena, size), 0, size);
}

void *arena_alloc_array(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        out_of_memory();
    return arena_alloc(arena, total);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc_raw(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list args) {
    char short_text[128];
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(short_text, sizeof short_text, format, args) + 1;
    char *text = arena_alloc_raw(arena, size);
    if (size <= sizeof short_text)
        memcpy(text, short_text, size);
    else
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->chunk, arena->used};
}

void arena_rewind(Arena *arena, ArenaMark mark) {
    while (arena->chunk != mark.chunk) {
        ArenaChunk *chunk = arena->chunk;
        arena->chunk = chunk->previous;
        if (chunk->size > CHUNK_SIZE) {
            free(chunk);
            continue;
        }
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
        chunk->previous = arena->spare;
        arena->spare = chunk;
    }
    arena->used = mark.used;
    if (mark.chunk)
        ASAN_POISON_MEMORY_REGION(mark.chunk->bytes + mark.used, mark.chunk->size - mark.used);
}

void arena_reset(Arena *arena) {
    arena_rewind(arena, (ArenaMark){0});
}

void arena_free(Arena *arena) {
    arena_reset(arena);
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->previous;
        free(chunk);
    }
}
