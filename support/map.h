// A hash table in an arena, from numbers, pointers or strings to non-null pointers. Start one as
// `Map map = {.arena = arena}` and keep to one kind of key. String keys are not copied.
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/arena.h"

typedef struct MapEntry MapEntry;

typedef struct Map {
    Arena *arena;
    MapEntry *entries;
    size_t count;
    size_t capacity;
} Map;

// Each getter returns NULL for a key that is absent. Each setter replaces an earlier value.
void *map_get(const Map *map, uint64_t key);
void map_set(Map *map, uint64_t key, const void *value);
void *map_get_pointer(const Map *map, const void *key);
void map_set_pointer(Map *map, const void *key, const void *value);
void *map_get_string(const Map *map, const char *key);
void map_set_string(Map *map, const char *key, const void *value);

#endif
