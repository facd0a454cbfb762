#include "import/mesh/adjacency.h"

#include <stdbool.h>
#include <string.h>

static uint64_t hash_vertex(const pen_attribute *attributes, size_t count, size_t vertex,
                            uint64_t hash) {
    for (const pen_attribute *each = attributes; each < attributes + count; each++)
        for (size_t i = 0; i < each->width; i++) {
            float value = each->values[vertex * each->width + i] + 0.0f; /* -0 becomes 0 */
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            hash = (hash ^ bits) * UINT64_C(0x9E3779B97F4A7C15);
            hash ^= hash >> 32;
        }
    return hash;
}

static bool are_equal(const pen_attribute *attributes, size_t count, size_t a, size_t b) {
    for (const pen_attribute *each = attributes; each < attributes + count; each++)
        for (size_t i = 0; i < each->width; i++)
            if (each->values[a * each->width + i] != each->values[b * each->width + i])
                return false;
    return true;
}

uint32_t *pen_weld(const pen_attribute *attributes, size_t attribute_count, size_t vertex_count) {
    size_t slot_count = 2;
    while (slot_count < 2 * vertex_count)
        slot_count *= 2;
    uint32_t *slots = calloc(slot_count, sizeof *slots); /* 1 + a vertex, or 0 */
    uint32_t *welded = slots ? calloc(vertex_count + 1, sizeof *welded) : NULL;
    uint64_t seed = (uintptr_t)slots; /* which a file cannot know, and so cannot aim at */
    for (size_t vertex = 0; welded && vertex < vertex_count; vertex++) {
        size_t at = hash_vertex(attributes, attribute_count, vertex, seed) & (slot_count - 1);
        while (slots[at] && !are_equal(attributes, attribute_count, slots[at] - 1, vertex))
            at = (at + 1) & (slot_count - 1);
        if (!slots[at])
            slots[at] = (uint32_t)vertex + 1;
        welded[vertex] = slots[at] - 1;
    }
    free(slots);
    return welded;
}

static uint32_t vertex_of(uint32_t index, const uint32_t *welded) {
    return welded ? welded[index] : index;
}

pen_result pen_fans_build(pen_fans *fans, const uint32_t *indices, size_t index_count,
                          const uint32_t *welded, size_t vertex_count) {
    fans->starts = pen_calloc_dense(vertex_count + 2, sizeof *fans->starts);
    fans->corners = pen_calloc_dense(index_count + 1, sizeof *fans->corners);
    if (!fans->starts || !fans->corners)
        return pen_out_of_memory();
    for (size_t corner = 0; corner < index_count; corner++)
        fans->starts[vertex_of(indices[corner], welded) + 2]++;
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        fans->starts[vertex + 2] += fans->starts[vertex + 1];
    for (size_t corner = 0; corner < index_count; corner++)
        fans->corners[fans->starts[vertex_of(indices[corner], welded) + 1]++] = (uint32_t)corner;
    return PEN_OK;
}

void pen_fans_release(pen_fans *fans) {
    free(fans->starts);
    free(fans->corners);
    *fans = (pen_fans){0};
}

void pen_triangle_normal(const float *positions, const uint32_t triangle[3], double normal[3]) {
    double edges[2][3];
    for (int edge = 0; edge < 2; edge++)
        for (size_t i = 0; i < 3; i++)
            edges[edge][i] = (double)positions[3 * (size_t)triangle[edge + 1] + i] -
                             positions[3 * (size_t)triangle[0] + i];
    for (int i = 0; i < 3; i++)
        normal[i] = edges[0][(i + 1) % 3] * edges[1][(i + 2) % 3] -
                    edges[0][(i + 2) % 3] * edges[1][(i + 1) % 3];
}
