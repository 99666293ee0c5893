// Region allocation. Everything that belongs to one case lives in one arena and is released with
// it, so no other code frees anything. Running out of memory aborts the process.
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index, first_index) \
    __attribute__((format(printf, format_index, first_index)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready for use.
typedef struct Arena {
    ArenaChunk *chunk;
    ArenaChunk *spare; // released chunks, kept for reuse
    size_t used;       // bytes taken from `chunk`
} Arena;

typedef struct ArenaMark {
    ArenaChunk *chunk;
    size_t used;
} ArenaMark;

// Zeroed memory, aligned for any type. Never NULL, even for size 0.
void *arena_alloc(Arena *arena, size_t size);
void *arena_alloc_array(Arena *arena, size_t count, size_t size);
#define NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_alloc_array(arena, count, sizeof(T)))

// The same without zeroing.
void *arena_alloc_raw(Arena *arena, size_t size);

void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_strdup(Arena *arena, const char *text); // NULL stays NULL
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

// Rewinding releases all that was allocated after the mark.
ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);
// Releases everything, but keeps ordinary chunks for the next case.
void arena_reset(Arena *arena);
// Returns all memory to the system. The arena is empty and usable afterwards.
void arena_free(Arena *arena);

#endif
