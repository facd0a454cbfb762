/* Runs of triangles are welded on all cores, each in a table that fits the cache. Only their
 * vertices, a sixth as many as the corners, then go through the one large table. */
#include "import/stl/weld.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>

enum { TRIANGLES_IN_RUN = 1 << 14, RUNS_AT_ONCE = 32 };
enum { BATCH = 96 }; /* positions whose slots are fetched from memory together */

/* Numbers distinct positions in the order in which they come. */
typedef struct table {
    pen_floats positions;
    /* Each is 0, or 1 + a vertex in its low `slot_bits` and more of the hash above them. */
    uint32_t *slots;
    unsigned slot_bits;
    uint64_t seed;
} table;

typedef struct run {
    table vertices;
    pen_indices indices;
    pen_result result;
} run;

typedef struct welder {
    const pen_soup *soup;
    table vertices;
    pen_indices numbers; /* in the whole, of one run's vertices */
    size_t first_run;    /* of those that are welded now */
    run runs[RUNS_AT_ONCE];
} welder;

static uint64_t hash_of(const table *known, const float position[3]) {
    uint32_t bits[3];
    memcpy(bits, position, sizeof bits);
    uint64_t hash = (((uint64_t)bits[0] << 32 | bits[1]) ^ known->seed) * 0x9e3779b97f4a7c15u;
    return (hash ^ hash >> 32 ^ (uint64_t)bits[2] << 16) * 0xd6e8feb86659fd93u;
}

static uint32_t *first_slot(const table *known, uint64_t hash) {
    return &known->slots[hash >> (64 - known->slot_bits)];
}

/* There must be room for a new one. No coordinate is NaN or -0, so equal means equal bits. */
static inline uint32_t number_of(table *known, uint64_t hash, const float position[3]) {
    uint32_t mask = (1u << known->slot_bits) - 1, tag = (uint32_t)(hash >> 32) << known->slot_bits;
    uint32_t at = (uint32_t)(first_slot(known, hash) - known->slots);
    for (; known->slots[at]; at = (at + 1) & mask) {
        uint32_t vertex = (known->slots[at] ^ tag) - 1;
        if (vertex < mask && !memcmp((const char *)(known->positions.items + 3 * (size_t)vertex),
                                     (const char *)position, 3 * sizeof *position))
            return vertex;
    }
    uint32_t vertex = (uint32_t)(known->positions.count / 3);
    memmove(known->positions.items + known->positions.count, position, 3 * sizeof *position);
    known->positions.count += 3;
    known->slots[at] = tag | (vertex + 1);
    return vertex;
}

/* Keeps the table at most half full. */
static pen_result make_room(table *known, size_t more) {
    size_t count = known->positions.count / 3;
    PEN_TRY(PEN_RESERVE(known->positions, 3 * (count + more)));
    if (known->slots && 2 * (count + more) <= (size_t)1 << known->slot_bits)
        return PEN_OK;
    while (2 * (count + more) > (size_t)1 << known->slot_bits)
        known->slot_bits++;
    free(known->slots);
    if (!(known->slots = pen_calloc_dense((size_t)1 << known->slot_bits, sizeof *known->slots)))
        return pen_out_of_memory();
    known->seed = (uintptr_t)known->slots * 0xd6e8feb86659fd93u; /* which no file can aim at */
    known->positions.count = 0;
    for (size_t v = 0; v < count; v++)
        number_of(known, hash_of(known, known->positions.items + 3 * v),
                  known->positions.items + 3 * v);
    return PEN_OK;
}

/* Appends the number of each position. */
static pen_result look_up(table *known, const float *positions, size_t count,
                          pen_indices *numbers) {
    PEN_TRY(PEN_RESERVE(*numbers, numbers->count + count));
    for (size_t size; count; count -= size, positions += 3 * size) {
        uint64_t hashes[BATCH];
        size = PEN_MIN(count, BATCH);
        PEN_TRY(make_room(known, size));
        for (size_t i = 0; i < size; i++)
            __builtin_prefetch(first_slot(known, hashes[i] = hash_of(known, positions + 3 * i)));
        for (size_t i = 0; i < size; i++)
            numbers->items[numbers->count++] = number_of(known, hashes[i], positions + 3 * i);
    }
    return PEN_OK;
}

bool pen_soup_read(const pen_soup *soup, size_t index, float corners[9]) {
    memcpy(corners, soup->first + index * soup->stride, sizeof(float[9]));
    float zero = 0;
    for (int i = 0; i < 9; i++)
        zero += 0 * corners[i];
    return zero == 0;
}

/* Where a revolved surface closes, one side has sin(0) and the other sin(2 pi), which is only
 * nearly zero. Both become +0. */
static void clean(float position[3]) {
    float noise =
        1e-12f * fabsf(position[0]) + 1e-12f * fabsf(position[1]) + 1e-12f * fabsf(position[2]);
    for (int k = 0; k < 3; k++)
        position[k] = fabsf(position[k]) <= noise ? 0 : position[k];
}

static void weld_run(void *context, size_t index) {
    welder *w = context;
    run own = w->runs[index]; /* its neighbours in the array share a cache line with it */
    size_t next = (w->first_run + index) * TRIANGLES_IN_RUN;
    size_t end = PEN_MIN(next + TRIANGLES_IN_RUN, w->soup->count);
    own.indices.count = own.vertices.positions.count = 0;
    if (own.vertices.slots)
        memset(own.vertices.slots, 0, sizeof(uint32_t) << own.vertices.slot_bits);
    own.result = make_room(&own.vertices, end - next);
    while (next < end && !own.result) {
        float corners[3 * BATCH];
        size_t count = 0;
        while (next < end && count < BATCH)
            count += pen_soup_read(w->soup, next++, corners + 3 * count) ? 3 : 0;
        for (size_t i = 0; i < count; i++)
            clean(corners + 3 * i);
        own.result = look_up(&own.vertices, corners, count, &own.indices);
    }
    w->runs[index] = own;
}

static pen_result merge_run(welder *w, const run *done, pen_indices *indices) {
    const pen_floats *positions = &done->vertices.positions;
    w->numbers.count = 0;
    PEN_TRY(done->result
                ? pen_out_of_memory()
                : look_up(&w->vertices, positions->items, positions->count / 3, &w->numbers));
    for (size_t i = 0; i < done->indices.count; i++)
        indices->items[indices->count++] = w->numbers.items[done->indices.items[i]];
    return PEN_OK;
}

static pen_result weld(pen_import *import, welder *w, pen_indices *indices) {
    size_t run_count = pen_divide_up(w->soup->count, TRIANGLES_IN_RUN);
    indices->capacity = 3 * w->soup->count + 1;
    if (!(indices->items = pen_calloc_dense(indices->capacity, sizeof *indices->items)))
        return pen_out_of_memory();
    PEN_TRY(make_room(&w->vertices, w->soup->count / 2 + BATCH)); /* enough if it is closed */
    for (; w->first_run < run_count; w->first_run += RUNS_AT_ONCE) {
        size_t count = PEN_MIN(run_count - w->first_run, RUNS_AT_ONCE);
        PEN_TRY(pen_import_progress(import, 0.5f * (float)w->first_run / (float)run_count));
        pen_parallel_for(count, weld_run, w);
        for (size_t i = 0; i < count; i++)
            PEN_TRY(merge_run(w, &w->runs[i], indices));
    }
    return PEN_OK;
}

pen_result pen_soup_weld(pen_import *import, const pen_soup *soup, pen_surface *surface) {
    welder w = {.soup = soup};
    pen_result result = weld(import, &w, &surface->indices);
    surface->vertex_count = w.vertices.positions.count / 3;
    surface->attributes[PEN_POSITIONS] = w.vertices.positions.items;
    free(w.vertices.slots);
    free(w.numbers.items);
    for (size_t i = 0; i < RUNS_AT_ONCE; i++) {
        free(w.runs[i].vertices.positions.items);
        free(w.runs[i].vertices.slots);
        free(w.runs[i].indices.items);
    }
    return result;
}
