#include "base/pool.h"

#include <string.h>

void pen_pool_init(pen_pool *pool, size_t item_size, uint16_t owner) {
    *pool = (pen_pool){.item_size = item_size, .first_free = PEN_INDEX_NONE, .owner = owner};
}

void pen_pool_release(pen_pool *pool) {
    free(pool->items);
    free(pool->ids.items);
    free(pool->slots.items);
}

pen_result pen_pool_reserve(pen_pool *pool, size_t extra) {
    const size_t most = (size_t)1 << PEN_ID_SLOT_BITS;
    if (extra > most - pool->slots.count)
        return pen_fail(PEN_ERROR_LIMIT, "a scene holds at most %zu objects of a kind", most);
    size_t wanted = pool->count + extra;
    if (wanted > pool->capacity)
        PEN_TRY(pen_array_grow(&pool->items, &pool->capacity, wanted, pool->item_size));
    PEN_TRY(PEN_RESERVE(pool->ids, wanted));
    return PEN_RESERVE(pool->slots, pool->slots.count + extra);
}

void *pen_pool_add(pen_pool *pool, uint64_t *id) {
    uint32_t slot = pool->first_free;
    if (slot == PEN_INDEX_NONE) {
        slot = (uint32_t)pool->slots.count++;
        pool->slots.items[slot].generation = 0;
    } else {
        pool->first_free = pool->slots.items[slot].index;
    }
    pool->slots.items[slot].index = (uint32_t)pool->count;
    uint64_t tag = (uint64_t)pool->owner << PEN_ID_GENERATION_BITS;
    *id = (tag | pool->slots.items[slot].generation) << PEN_ID_SLOT_BITS | slot;
    pool->ids.items[pool->ids.count++] = *id;
    return memset((char *)pool->items + pool->count++ * pool->item_size, 0, pool->item_size);
}

void pen_pool_remove_at(pen_pool *pool, uint32_t index) {
    uint32_t slot = pen_id_slot(pool->ids.items[index]);
    size_t last = pool->ids.count = --pool->count;
    char *items = pool->items;
    memmove(items + index * pool->item_size, items + last * pool->item_size, pool->item_size);
    pool->ids.items[index] = pool->ids.items[last];
    pool->slots.items[pen_id_slot(pool->ids.items[index])].index = index;

    /* A slot whose generation would wrap is never used again. */
    if (++pool->slots.items[slot].generation < 1u << PEN_ID_GENERATION_BITS) {
        pool->slots.items[slot].index = pool->first_free;
        pool->first_free = slot;
    }
}
