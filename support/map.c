// Open addressing with linear probing, at most half full.
#include "support/map.h"

#include <string.h>
#include <xxhash.h>

struct MapEntry {
    uint64_t key; // the hash, for a string
    const char *text;
    const void *value;
};

static MapEntry *find_slot(const Map *map, uint64_t key, const char *text) {
    size_t mask = map->capacity - 1;
    size_t start = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - __builtin_ctzll(map->capacity));
    for (size_t i = start;; i = (i + 1) & mask) {
        MapEntry *entry = &map->entries[i];
        if (!entry->value || (entry->key == key && (!text || strcmp(entry->text, text) == 0)))
            return entry;
    }
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = NEW_ARRAY(map->arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find_slot(map, old.entries[i].key, old.entries[i].text) = old.entries[i];
}

static void *get(const Map *map, uint64_t key, const char *text) {
    return map->count ? (void *)find_slot(map, key, text)->value : NULL;
}

static void set(Map *map, uint64_t key, const char *text, const void *value) {
    if (2 * map->count >= map->capacity)
        grow(map);
    MapEntry *entry = find_slot(map, key, text);
    map->count += !entry->value;
    *entry = (MapEntry){key, text, value};
}

void *map_get(const Map *map, uint64_t key) {
    return get(map, key, NULL);
}

void map_set(Map *map, uint64_t key, const void *value) {
    set(map, key, NULL, value);
}

void *map_get_pointer(const Map *map, const void *key) {
    return get(map, (uintptr_t)key, NULL);
}

void map_set_pointer(Map *map, const void *key, const void *value) {
    set(map, (uintptr_t)key, NULL, value);
}

void *map_get_string(const Map *map, const char *key) {
    return get(map, XXH3_64bits(key, strlen(key)), key);
}

void map_set_string(Map *map, const char *key, const void *value) {
    set(map, XXH3_64bits(key, strlen(key)), key, value);
}
