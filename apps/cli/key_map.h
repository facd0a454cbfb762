/* A hash table from digests to numbers. */
#ifndef CLI_KEY_MAP_H
#define CLI_KEY_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct key_entry {
    uint64_t key, value;
} key_entry;

/* Empty when zeroed. Keys must be well mixed, and no value may be 0. */
typedef struct key_map {
    key_entry *entries;
    size_t count, capacity;
} key_map;

/* 0 if the key is not there. */
uint64_t key_map_get(const key_map *map, uint64_t key);
/* False if memory ran out. */
bool key_map_put(key_map *map, uint64_t key, uint64_t value);
/* Leaves it empty. */
void key_map_free(key_map *map);

#endif
