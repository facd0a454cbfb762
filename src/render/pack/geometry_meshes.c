/* Packs meshes into the heap, as geometry.wgsl reads them. */
#include "render/pack/geometry_state.h"

#include <math.h>
#include <string.h>

/* A mesh that lies this many times its size from its origin is stored around its centre. */
static const float FAR_FROM_ORIGIN = 4;

static const uint32_t PLANE_FLAGS =
    INSTANCE_HAS_UV01 | INSTANCE_HAS_UV23 | INSTANCE_HAS_COLORS | INSTANCE_HAS_TANGENTS;

static uint32_t corner_count(const pen_mesh *mesh) {
    return mesh->topology == PEN_TOPOLOGY_TRIANGLES ? 3
           : mesh->topology == PEN_TOPOLOGY_LINES   ? 2
                                                    : 1;
}

static uint32_t mesh_flags(const pen_mesh *mesh) {
    return (mesh->uvs[0] || mesh->uvs[1] ? INSTANCE_HAS_UV01 : 0) |
           (mesh->uvs[2] || mesh->uvs[3] ? INSTANCE_HAS_UV23 : 0) |
           (mesh->colors ? INSTANCE_HAS_COLORS : 0) | (mesh->tangents ? INSTANCE_HAS_TANGENTS : 0) |
           (mesh->topology == PEN_TOPOLOGY_LINES ? INSTANCE_LINES : 0) |
           (mesh->topology == PEN_TOPOLOGY_POINTS ? INSTANCE_POINTS : 0);
}

static void choose_origin(pen_stored_mesh *stored, const pen_mesh *mesh) {
    float center[3], size = 0, distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = 0.5f * mesh->bounds_min[axis] + 0.5f * mesh->bounds_max[axis];
        size = fmaxf(size, mesh->bounds_max[axis] - mesh->bounds_min[axis]);
        distance = fmaxf(distance, fabsf(center[axis]));
    }
    for (int axis = 0; axis < 3; axis++) {
        stored->origin[axis] = distance > FAR_FROM_ORIGIN * size ? center[axis] : 0;
        stored->bounds.min[axis] = mesh->bounds_min[axis] - stored->origin[axis];
        stored->bounds.max[axis] = mesh->bounds_max[axis] - stored->origin[axis];
    }
}

static pen_result forget_removed_meshes(pen_geometry_state *state, const pen_scene *scene) {
    for (size_t i = 0; i < state->meshes.count; i++) {
        pen_stored_mesh *stored = &state->meshes.items[i];
        if (!stored->id || pen_pool_find(&scene->meshes, stored->id))
            continue;
        PEN_TRY(pen_heap_free(&state->heap, &stored->span));
        PEN_TRY(pen_heap_free(&state->heap, &stored->bvh.span));
        free(stored->bvh.shape.links);
        *stored = (pen_stored_mesh){0};
    }
    return PEN_OK;
}

pen_result pen_geometry_place_meshes(pen_geometry_state *state, const pen_device *gpu,
                                     const pen_scene *scene) {
    PEN_TRY(forget_removed_meshes(state, scene));
    while (state->meshes.count < scene->meshes.slots.count)
        PEN_TRY(PEN_PUSH(state->meshes, (pen_stored_mesh){0}));
    const pen_mesh *meshes = scene->meshes.items;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        uint64_t id = scene->meshes.ids.items[i];
        pen_stored_mesh *stored = pen_stored_mesh_of(state, id);
        choose_origin(stored, &meshes[i]);
        if (stored->id)
            continue;
        stored->flags = mesh_flags(&meshes[i]);
        stored->vertex_count = meshes[i].vertex_count;
        stored->primitive_count = meshes[i].index_count / corner_count(&meshes[i]);
        uint64_t planes = 1 + (uint64_t)__builtin_popcount(stored->flags & PLANE_FLAGS);
        PEN_TRY(pen_heap_allocate(&state->heap, gpu,
                                  stored->primitive_count + planes * stored->vertex_count,
                                  &stored->span));
        stored->id = id;
    }
    return PEN_OK;
}

static uint32_t pack_snorm16(double value) {
    return (uint16_t)(int32_t)(value * 32767 + copysign(0.5, value));
}

static uint32_t pack_octahedral(const float normal[3]) {
    double length = (double)fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]);
    if (length == 0)
        return NO_NORMAL;
    double x = normal[0] / length, y = normal[1] / length;
    if (normal[2] < 0)
        return pack_snorm16(copysign(1 - fabs(y), x)) | pack_snorm16(copysign(1 - fabs(x), y))
                                                            << 16;
    return pack_snorm16(x) | pack_snorm16(y) << 16;
}

/* Each fills `count` cells of one part of a mesh, from its `first`. */
typedef void pack_fn(const pen_mesh *mesh, const pen_stored_mesh *stored, size_t first,
                     size_t count, pen_cell *cells);

static void pack_primitives(const pen_mesh *mesh, const pen_stored_mesh *stored, size_t first,
                            size_t count, pen_cell *cells) {
    (void)stored;
    size_t corners = corner_count(mesh);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *indices = mesh->indices + (first + i) * corners;
        cells[i] = (pen_cell){{indices[0], indices[corners / 2], indices[corners - 1], 0}};
    }
}

static void pack_positions(const pen_mesh *mesh, const pen_stored_mesh *stored, size_t first,
                           size_t count, pen_cell *cells) {
    for (size_t i = 0; i < count; i++) {
        size_t at = 3 * (first + i);
        for (size_t axis = 0; axis < 3; axis++)
            cells[i].floats[axis] = mesh->positions[at + axis] - stored->origin[axis];
        cells[i].words[3] = mesh->normals ? pack_octahedral(mesh->normals + at) : NO_NORMAL;
    }
}

static void pack_uv_pair(float *const uvs[2], size_t first, size_t count, pen_cell *cells) {
    memset(cells, 0, count * sizeof *cells);
    for (size_t set = 0; set < 2; set++)
        for (size_t i = 0; uvs[set] && i < count; i++)
            memcpy(cells[i].floats + 2 * set, uvs[set] + 2 * (first + i), 2 * sizeof(float));
}

static void pack_uv01(const pen_mesh *mesh, const pen_stored_mesh *stored, size_t first,
                      size_t count, pen_cell *cells) {
    (void)stored;
    pack_uv_pair(mesh->uvs, first, count, cells);
}

static void pack_uv23(const pen_mesh *mesh, const pen_stored_mesh *stored, size_t first,
                      size_t count, pen_cell *cells) {
    (void)stored;
    pack_uv_pair(mesh->uvs + 2, first, count, cells);
}

static void pack_colors(const pen_mesh *mesh, const pen_stored_mesh *stored, size_t first,
                        size_t count, pen_cell *cells) {
    (void)stored;
    memcpy(cells, mesh->colors + 4 * first, count * sizeof *cells);
}

static void pack_tangents(const pen_mesh *mesh, const pen_stored_mesh *stored, size_t first,
                          size_t count, pen_cell *cells) {
    (void)stored;
    memcpy(cells, mesh->tangents + 4 * first, count * sizeof *cells);
}

static const struct {
    pack_fn *pack;
    uint32_t needs; /* an INSTANCE_HAS_* bit, or 0 */
    bool deforms;
} PARTS[] = {
    {pack_primitives, 0, false},
    {pack_positions, 0, true},
    {pack_uv01, INSTANCE_HAS_UV01, false},
    {pack_uv23, INSTANCE_HAS_UV23, false},
    {pack_colors, INSTANCE_HAS_COLORS, false},
    {pack_tangents, INSTANCE_HAS_TANGENTS, true},
};

static pen_result write_mesh(pen_heap *heap, pen_device *gpu, const pen_mesh *mesh,
                             pen_stored_mesh *stored) {
    bool whole = stored->generation != heap->generation;
    uint32_t address = stored->span.first;
    for (size_t part = 0; part < PEN_COUNT_OF(PARTS); part++) {
        if (PARTS[part].needs & ~stored->flags)
            continue;
        uint32_t total = part ? stored->vertex_count : stored->primitive_count;
        for (uint32_t done = 0; (whole || PARTS[part].deforms) && done < total;) {
            uint32_t count = PEN_MIN(total - done, (uint32_t)PEN_HEAP_MOST_WRITE);
            pen_cell *cells;
            PEN_TRY(pen_heap_write(heap, gpu, address + done, count, &cells));
            PARTS[part].pack(mesh, stored, done, count, cells);
            done += count;
        }
        address += total;
    }
    stored->enclosure = pen_enclosure_of(mesh, stored->origin);
    stored->generation = heap->generation;
    stored->revision = mesh->revision;
    return PEN_OK;
}

pen_result pen_geometry_write_meshes(pen_geometry_state *state, pen_device *gpu,
                                     const pen_scene *scene) {
    const pen_mesh *meshes = scene->meshes.items;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        pen_stored_mesh *stored = pen_stored_mesh_of(state, scene->meshes.ids.items[i]);
        if (stored->generation != state->heap.generation || stored->revision != meshes[i].revision)
            PEN_TRY(write_mesh(&state->heap, gpu, &meshes[i], stored));
    }
    pen_heap_flush(&state->heap, gpu);
    return pen_device_check(gpu);
}
