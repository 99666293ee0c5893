#include "support/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size) {
    size_t old_capacity = *capacity;
    *capacity = old_capacity ? 2 * old_capacity : 4;
    void *larger = arena_alloc_raw(arena, *capacity * item_size);
    return old_capacity ? memcpy(larger, items, old_capacity * item_size) : larger;
}
