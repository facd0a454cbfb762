/* Densely stored items behind ids that go stale when their item is removed. */
#ifndef PEN_BASE_POOL_H
#define PEN_BASE_POOL_H

#include "base/array.h"

/* An id is, from the top: 16 bits of owner, 20 of generation and 28 of slot. */
enum { PEN_ID_SLOT_BITS = 28, PEN_ID_GENERATION_BITS = 20 };

typedef struct pen_pool_slot {
    uint32_t generation;
    uint32_t index; /* of the item; in a free slot, the next free slot */
} pen_pool_slot;

/* Items lie in order of creation; removal moves the last one into the gap. */
typedef struct pen_pool {
    void *items;
    size_t count, capacity, item_size;
    PEN_ARRAY(uint64_t) ids; /* of each item */
    PEN_ARRAY(pen_pool_slot) slots;
    uint32_t first_free;
    uint16_t owner; /* never 0; differs between a scene's pools */
} pen_pool;

void pen_pool_init(pen_pool *pool, size_t item_size, uint16_t owner);
void pen_pool_release(pen_pool *pool);
/* After this, the next `extra` calls of pen_pool_add() cannot fail. */
pen_result pen_pool_reserve(pen_pool *pool, size_t extra);
/* Appends a zeroed item, for which there must be room, and returns it. */
void *pen_pool_add(pen_pool *pool, uint64_t *id);
void pen_pool_remove_at(pen_pool *pool, uint32_t index);

static inline uint32_t pen_id_slot(uint64_t id) {
    return (uint32_t)id & ((1u << PEN_ID_SLOT_BITS) - 1);
}

/* The item's place in `items`, or PEN_INDEX_NONE if the id is null or stale. */
static inline uint32_t pen_pool_index(const pen_pool *pool, uint64_t id) {
    uint32_t slot = pen_id_slot(id);
    if (slot >= pool->slots.count)
        return PEN_INDEX_NONE;
    uint32_t index = pool->slots.items[slot].index;
    return index < pool->count && pool->ids.items[index] == id ? index : PEN_INDEX_NONE;
}

/* The item, or NULL if the id is null or stale. It moves when the pool grows or shrinks. */
static inline void *pen_pool_find(const pen_pool *pool, uint64_t id) {
    uint32_t index = pen_pool_index(pool, id);
    return index == PEN_INDEX_NONE ? NULL : (char *)pool->items + index * pool->item_size;
}

#endif
