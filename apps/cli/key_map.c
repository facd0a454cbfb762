#include "key_map.h"

#include <stdlib.h>

static key_entry *find(const key_map *map, uint64_t key) {
    size_t place = key & (map->capacity - 1);
    while (map->entries[place].value && map->entries[place].key != key)
        place = (place + 1) & (map->capacity - 1);
    return &map->entries[place];
}

uint64_t key_map_get(const key_map *map, uint64_t key) {
    return map->count ? find(map, key)->value : 0;
}

static bool grow(key_map *map) {
    key_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    if (!(larger.entries = calloc(larger.capacity, sizeof *larger.entries)))
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            *find(&larger, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = larger;
    return true;
}

bool key_map_put(key_map *map, uint64_t key, uint64_t value) {
    if (4 * map->count >= 3 * map->capacity && !grow(map))
        return false;
    key_entry *entry = find(map, key);
    map->count += !entry->value;
    *entry = (key_entry){key, value};
    return true;
}

void key_map_free(key_map *map) {
    free(map->entries);
    *map = (key_map){0};
}
