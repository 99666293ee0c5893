// Growable arrays in an arena. A zeroed vector is empty. Growing may move the items, and the
// macros evaluate `vec` more than once.
#ifndef SUPPORT_VEC_H
#define SUPPORT_VEC_H

#include "support/arena.h"

#define VEC(T)           \
    struct {             \
        T *items;        \
        size_t count;    \
        size_t capacity; \
    }

typedef VEC(const char *) StringVec;

// Returns a larger copy of `items` and updates `capacity`.
void *vec_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size);

// Variadic so that the item may be a compound literal.
#define VEC_PUSH(arena, vec, ...)                                                           \
    do {                                                                                    \
        if ((vec)->count == (vec)->capacity)                                                \
            (vec)->items = (__typeof__((vec)->items))vec_grow(                              \
                arena, (const void *)(vec)->items, &(vec)->capacity, sizeof *(vec)->items); \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                         \
        (vec)->count++;                                                                     \
    } while (0)

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
#define VEC_POP(vec) ((vec)->items[--(vec)->count])

// Removes one item and keeps the order of the others.
#define VEC_REMOVE(vec, index)                                             \
    do {                                                                   \
        for (size_t vec_at = (index); vec_at + 1 < (vec)->count; vec_at++) \
            (vec)->items[vec_at] = (vec)->items[vec_at + 1];               \
        (vec)->count--;                                                    \
    } while (0)

#endif
