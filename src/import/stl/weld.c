#include "import/stl/weld.h"

#include <math.h>
#include <string.h>

enum { BATCH = 96 }; /* corners whose slots are fetched from memory together */

static size_t first_slot(const pen_welder *welder, const float position[3]) {
    uint32_t bits[3];
    memcpy(bits, position, sizeof bits);
    uint64_t hash = (((uint64_t)bits[0] << 32 | bits[1]) ^ welder->seed) * 0x9e3779b97f4a7c15u;
    hash = (hash ^ hash >> 32 ^ (uint64_t)bits[2] << 16) * 0xd6e8feb86659fd93u;
    return (size_t)(hash >> (64 - welder->slot_bits));
}

/* The slot that has this position, or the empty one where it belongs. */
static uint32_t *find(const pen_welder *welder, size_t slot, const float position[3]) {
    for (;; slot = (slot + 1) & (((size_t)1 << welder->slot_bits) - 1)) {
        if (!welder->slots[slot])
            return &welder->slots[slot];
        const float *known = welder->positions.items + 3 * (size_t)(welder->slots[slot] - 1);
        if (known[0] == position[0] && known[1] == position[1] && known[2] == position[2])
            return &welder->slots[slot];
    }
}

/* Keeps the table at most half full. */
static pen_result make_room(pen_welder *welder, size_t vertices) {
    PEN_TRY(PEN_RESERVE(welder->positions, 3 * vertices));
    if (welder->slots && 2 * vertices <= (size_t)1 << welder->slot_bits)
        return PEN_OK;
    while (2 * vertices > (size_t)1 << welder->slot_bits)
        welder->slot_bits++;
    free(welder->slots);
    if (!(welder->slots = pen_calloc_dense((size_t)1 << welder->slot_bits, sizeof *welder->slots)))
        return pen_out_of_memory();
    for (size_t v = 0; v < welder->positions.count / 3; v++) {
        const float *position = welder->positions.items + 3 * v;
        *find(welder, first_slot(welder, position), position) = (uint32_t)v + 1;
    }
    return PEN_OK;
}

pen_result pen_welder_begin(pen_welder *welder, size_t triangles) {
    /* An address varies from run to run, so no file can be made to collide. */
    *welder = (pen_welder){.seed = (uintptr_t)welder * 0xd6e8feb86659fd93u};
    PEN_TRY(PEN_RESERVE(welder->indices, 3 * triangles));
    return make_room(welder, triangles / 2 + BATCH);
}

/* Where a revolved surface closes, one side has sin(0) and the other sin(2 pi), which is only
 * nearly zero. Both become +0. */
static void clean(const float given[3], float position[3]) {
    float noise = 1e-12f * fabsf(given[0]) + 1e-12f * fabsf(given[1]) + 1e-12f * fabsf(given[2]);
    for (int k = 0; k < 3; k++)
        position[k] = fabsf(given[k]) <= noise ? 0 : given[k];
}

static void add_batch(pen_welder *welder, const float *corners, size_t count) {
    float positions[BATCH][3];
    size_t slots[BATCH];
    for (size_t i = 0; i < count; i++) {
        clean(corners + 3 * i, positions[i]);
        slots[i] = first_slot(welder, positions[i]);
        __builtin_prefetch(&welder->slots[slots[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t *slot = find(welder, slots[i], positions[i]);
        if (!*slot) {
            memcpy(welder->positions.items + welder->positions.count, positions[i],
                   sizeof positions[i]);
            welder->positions.count += 3;
            *slot = (uint32_t)(welder->positions.count / 3);
        }
        welder->indices.items[welder->indices.count++] = *slot - 1;
    }
}

pen_result pen_welder_add(pen_welder *welder, const float *corners, size_t triangles) {
    PEN_TRY(PEN_RESERVE(welder->indices, welder->indices.count + 3 * triangles));
    for (size_t done = 0; done < 3 * triangles; done += BATCH) {
        PEN_TRY(make_room(welder, welder->positions.count / 3 + BATCH));
        add_batch(welder, corners + 3 * done, PEN_MIN(3 * triangles - done, BATCH));
    }
    return PEN_OK;
}

void pen_welder_finish(pen_welder *welder, pen_surface *surface) {
    surface->vertex_count = welder->positions.count / 3;
    surface->attributes[PEN_POSITIONS] = welder->positions.items;
    surface->indices = welder->indices;
    free(welder->slots);
    *welder = (pen_welder){0};
}
