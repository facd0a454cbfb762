#include "render/pack/emitters.h"

#include "render/layout/frame.h"
#include "render/pack/emitter_tree.h"
#include "scene/color.h"

#include <math.h>
#include <string.h>

/* Two nodes, half a row of leaf and a word of the map, rounded up. */
enum { ROWS_PER_TRIANGLE = 2 * EMITTER_NODE_ROWS + 1 };
enum { MOST_PROBES = 4096, MOST_PROBES_AN_INSTANCE = 1 << 18 };

/* All that an instance's emitters depend on. It has no padding, so its bytes can be compared. */
typedef struct pen_glowing_instance {
    uint64_t mesh, mesh_revision, texture_revision;
    pen_map_desc map;
    float transform[16];
    float color[3];
    uint32_t instance, triangles;
    uint32_t is_opaque;
} glowing_instance;

/* ---- Which instances glow */

static bool glows(const pen_material *material) {
    return material && material->desc.shading != PEN_SHADING_UNLIT &&
           pen_luminance(material->desc.emissive) > 0;
}

static bool any_material_glows(const pen_scene *scene) {
    for (size_t i = 0; i < scene->materials.count; i++)
        if (glows((const pen_material *)scene->materials.items + i))
            return true;
    return false;
}

static bool describe(const pen_scene *scene, uint32_t index, glowing_instance *out) {
    const pen_instance_desc *desc = &((const pen_instance *)scene->instances.items)[index].desc;
    const pen_material *material = pen_pool_find(&scene->materials, desc->material.value);
    if (desc->flags & (PEN_INSTANCE_HIDDEN | PEN_INSTANCE_NO_LIGHT) || !glows(material))
        return false;
    const pen_mesh *mesh = pen_pool_find(&scene->meshes, desc->mesh.value);
    const pen_material_desc *look = &material->desc;
    *out = (glowing_instance){.mesh = desc->mesh.value,
                              .mesh_revision = mesh->revision,
                              .instance = index,
                              .triangles = mesh->index_count / 3,
                              .is_opaque =
                                  look->alpha_mode == PEN_ALPHA_OPAQUE && look->transmission == 0};
    memcpy(out->transform, desc->transform, sizeof out->transform);
    for (int i = 0; i < 3; i++)
        out->color[i] =
            look->emissive[i] * (look->alpha_mode == PEN_ALPHA_BLEND ? look->opacity : 1);
    if (material->maps && material->maps[PEN_MAP_EMISSIVE].texture.value) {
        out->map = material->maps[PEN_MAP_EMISSIVE];
        const pen_texture *texture = pen_pool_find(&scene->textures, out->map.texture.value);
        out->texture_revision = texture->revision;
    }
    return mesh->topology == PEN_TOPOLOGY_TRIANGLES && out->triangles;
}

/* Brings emitters->glowing up to date, and tells whether it changed. */
static pen_result list_glowing(pen_emitters *emitters, const pen_scene *scene, bool *changed) {
    const size_t instances = any_material_glows(scene) ? scene->instances.count : 0;
    size_t count = 0, rows = instances / 4 + 8;
    for (uint32_t i = 0; i < instances; i++) {
        glowing_instance next;
        if (!describe(scene, i, &next) ||
            rows + (uint64_t)next.triangles * ROWS_PER_TRIANGLE > emitters->room)
            continue;
        rows += (size_t)next.triangles * ROWS_PER_TRIANGLE;
        PEN_TRY(PEN_RESERVE(emitters->glowing, count + 1));
        glowing_instance *kept = &emitters->glowing.items[count];
        *changed |= count++ >= emitters->glowing.count ||
                    memcmp((const char *)kept, (const char *)&next, sizeof next) != 0;
        *kept = next;
    }
    *changed |= count != emitters->glowing.count || instances != emitters->instance_count;
    emitters->glowing.count = count;
    emitters->instance_count = instances;
    return PEN_OK;
}

/* ---- How much a textured triangle gives */

typedef struct emission_map {
    const pen_texture *texture; /* NULL if it cannot be read here */
    const pen_map_desc *desc;
    const float *uvs;
    float cosine, sine;
    uint32_t most_probes; /* for one triangle */
} emission_map;

static emission_map open_map(const pen_scene *scene, const glowing_instance *from,
                             const pen_mesh *mesh) {
    const pen_texture *texture = pen_pool_find(&scene->textures, from->map.texture.value);
    const float *uvs = mesh->uvs[from->map.uv_set];
    if (!texture || !texture->pixels || texture->format != PEN_FORMAT_RGBA8 || !uvs)
        return (emission_map){0};
    const uint32_t share = MOST_PROBES_AN_INSTANCE / from->triangles;
    return (emission_map){texture,
                          &from->map,
                          uvs,
                          cosf(from->map.rotation),
                          sinf(from->map.rotation),
                          PEN_MAX(PEN_MIN(share, MOST_PROBES), 2)};
}

static size_t wrapped(float place, uint32_t wrap, uint32_t size) {
    const float share = wrap == PEN_WRAP_REPEAT   ? place - floorf(place)
                        : wrap == PEN_WRAP_MIRROR ? 1 - fabsf(place - 2 * floorf(place / 2) - 1)
                                                  : place;
    return share > 0 ? (size_t)PEN_MIN(share * (float)size, (float)size - 1) : 0;
}

/* An estimate is enough: sRGB counts as a square. */
static float probe(const emission_map *map, const float uv[2], const float color[3]) {
    const pen_texture *texture = map->texture;
    const size_t x = wrapped(uv[0], map->desc->wrap[0], texture->width);
    const size_t y = wrapped(uv[1], map->desc->wrap[1], texture->height);
    const uint8_t *texel = (const uint8_t *)texture->pixels + 4 * (y * texture->width + x);
    float rgb[3];
    for (int i = 0; i < 3; i++) {
        const float value = (float)texel[i] / 255;
        rgb[i] = color[i] * value * (texture->flags & PEN_TEXTURE_SRGB ? value : 1);
    }
    return pen_luminance(rgb);
}

static float mean_luminance(const emission_map *map, const uint32_t corners[3],
                            const float color[3]) {
    if (!map->texture)
        return pen_luminance(color);
    float uvs[3][2];
    for (int i = 0; i < 3; i++) {
        const float *given = map->uvs + 2 * (size_t)corners[i];
        const float u = given[0] * map->desc->scale[0], v = given[1] * map->desc->scale[1];
        uvs[i][0] = map->desc->offset[0] + map->cosine * u + map->sine * v;
        uvs[i][1] = map->desc->offset[1] - map->sine * u + map->cosine * v;
    }
    const float edges[2][2] = {{uvs[1][0] - uvs[0][0], uvs[1][1] - uvs[0][1]},
                               {uvs[2][0] - uvs[0][0], uvs[2][1] - uvs[0][1]}};
    const float texels = fabsf(edges[0][0] * edges[1][1] - edges[0][1] * edges[1][0]) / 2 *
                         (float)map->texture->width * (float)map->texture->height;
    const uint32_t count = (uint32_t)fminf(4 + texels / 4, (float)map->most_probes);
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float out = sqrtf(((float)i + 0.5f) / (float)count);
        const float across = (float)(i * 0x9e3779b9u + 0x80000000u) * 0x1p-32f;
        float uv[2];
        for (int axis = 0; axis < 2; axis++)
            uv[axis] =
                uvs[0][axis] + out * (edges[0][axis] * (1 - across) + edges[1][axis] * across);
        sum += probe(map, uv, color);
    }
    return sum / (float)count;
}

/* ---- Triangles */

/* Gives its area, and all of the emitter but its light. */
static float place_triangle(const glowing_instance *from, const pen_mesh *mesh,
                            const uint32_t corners[3], const float anchor[3], pen_emitter *out) {
    double points[3][3], edges[2][3], normal[3], length = 0;
    const float *m = from->transform;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++) {
            const float *p = mesh->positions + 3 * (size_t)corners[i];
            points[i][axis] = (double)m[axis] * p[0] + (double)m[4 + axis] * p[1] +
                              (double)m[8 + axis] * p[2] + m[12 + axis] - anchor[axis];
        }
        const double low = PEN_MIN(points[0][axis], PEN_MIN(points[1][axis], points[2][axis]));
        const double high = PEN_MAX(points[0][axis], PEN_MAX(points[1][axis], points[2][axis]));
        if (low < -1e18 || high > 1e18)
            return 0;
        out->center[axis] = (float)((low + high) / 2);
        out->half_size[axis] = (float)((high - low) / 2);
        edges[0][axis] = points[1][axis] - points[0][axis];
        edges[1][axis] = points[2][axis] - points[0][axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        normal[axis] = edges[0][next] * edges[1][last] - edges[0][last] * edges[1][next];
        length += normal[axis] * normal[axis];
    }
    length = sqrt(length);
    for (int axis = 0; length > 0 && axis < 3; axis++)
        out->normal[axis] = (float)(normal[axis] / length);
    return (float)(length / 2);
}

/* Both faces of a surface emit, but the inner ones of a closed, opaque mesh reach nothing outside.
 * By the divergence theorem, a closed mesh's area vectors cancel, and the integral of position
 * times normal is its volume times the identity. Returns 1 if it is closed and its normals point
 * out, -1 if they point in, and else 0. */
static float enclosure(const pen_mesh *mesh) {
    double moments[3][3] = {{0}}, total[3] = {0}, area = 0;
    for (const uint32_t *c = mesh->indices; c < mesh->indices + mesh->index_count; c += 3) {
        const float *a = mesh->positions + 3 * (size_t)c[0],
                    *b = mesh->positions + 3 * (size_t)c[1];
        const float *d = mesh->positions + 3 * (size_t)c[2];
        for (int i = 0; i < 3; i++) {
            const int next = (i + 1) % 3, last = (i + 2) % 3;
            const double normal = ((double)b[next] - a[next]) * ((double)d[last] - a[last]) -
                                  ((double)b[last] - a[last]) * ((double)d[next] - a[next]);
            total[i] += normal;
            area += fabs(normal);
            for (int j = 0; j < 3; j++)
                moments[i][j] += normal * ((double)a[j] + b[j] + d[j] - 3.0 * mesh->bounds_min[j]);
        }
    }
    const double volume = (moments[0][0] + moments[1][1] + moments[2][2]) / 3;
    bool closed = volume != 0;
    for (int i = 0; i < 3; i++) {
        closed = closed && fabs(total[i]) < 0.01 * area;
        for (int j = 0; j < 3; j++)
            closed = closed && fabs(moments[i][j] - (i == j ? volume : 0)) < 0.05 * fabs(volume);
    }
    return !closed ? 0 : volume > 0 ? 1.0f : -1.0f;
}

static bool mirrors(const float m[16]) {
    return m[0] * ((double)m[5] * m[10] - (double)m[6] * m[9]) -
               m[1] * ((double)m[4] * m[10] - (double)m[6] * m[8]) +
               m[2] * ((double)m[4] * m[9] - (double)m[5] * m[8]) <
           0;
}

/* Returns how many it wrote: those that give no light are left out. */
static uint32_t gather(const pen_scene *scene, const glowing_instance *from, const float anchor[3],
                       pen_emitter *out) {
    const pen_mesh *mesh = pen_pool_find(&scene->meshes, from->mesh);
    const emission_map map = open_map(scene, from, mesh);
    /* One that faces inwards is a room or a dome, and is seen from inside. */
    const bool one_sided = from->is_opaque && enclosure(mesh) > 0;
    const float side = mirrors(from->transform) ? -1 : 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < from->triangles; i++) {
        const uint32_t *corners = mesh->indices + 3 * (size_t)i;
        pen_emitter emitter = {
            .two_sided = one_sided ? 0.0f : 1.0f, .instance = from->instance, .primitive = i};
        const float area = place_triangle(from, mesh, corners, anchor, &emitter);
        emitter.power = fminf(area * mean_luminance(&map, corners, from->color), 1e28f);
        for (int axis = 0; axis < 3; axis++)
            emitter.normal[axis] *= side;
        if (area > 0 && emitter.power > 1e-30f)
            out[count++] = emitter;
    }
    return count;
}

/* ---- Rows */

static pen_result lay_out(pen_emitters *emitters, pen_emitter *triangles, size_t listed) {
    const size_t count = emitters->count;
    emitters->leaves = (2 * count - 1) * EMITTER_NODE_ROWS;
    emitters->map = emitters->leaves + pen_divide_up(count, 2);
    emitters->row_count = emitters->map + pen_divide_up(emitters->instance_count + listed, 4);
    const size_t row_size = sizeof *emitters->rows;
    if (!(emitters->rows = aligned_alloc(row_size, emitters->row_count * row_size)))
        return pen_out_of_memory();
    pen_emitter_tree_build(triangles, emitters->count, (pen_emitter_node *)emitters->rows);

    uint32_t *leaves = (uint32_t *)(emitters->rows + emitters->leaves);
    uint32_t *map = (uint32_t *)(emitters->rows + emitters->map);
    _Static_assert(NO_HIT == UINT32_MAX, "its bytes are all the same");
    memset(leaves, 0xff, (emitters->row_count - emitters->leaves) * row_size);
    uint32_t start = (uint32_t)emitters->instance_count;
    for (size_t i = 0; i < emitters->glowing.count; i++) {
        map[emitters->glowing.items[i].instance] = start;
        start += emitters->glowing.items[i].triangles;
    }
    for (size_t leaf = 0; leaf < count; leaf++) {
        leaves[2 * leaf] = triangles[leaf].instance;
        leaves[2 * leaf + 1] = triangles[leaf].primitive;
        map[map[triangles[leaf].instance] + triangles[leaf].primitive] = (uint32_t)leaf;
    }
    return PEN_OK;
}

static pen_result rebuild(pen_emitters *emitters, const pen_scene *scene) {
    free(emitters->rows);
    emitters->rows = NULL;
    emitters->row_count = emitters->count = 0;
    emitters->version++;
    size_t listed = 0;
    for (size_t i = 0; i < emitters->glowing.count; i++)
        listed += emitters->glowing.items[i].triangles;
    if (!listed)
        return PEN_OK;
    pen_emitter *triangles = pen_calloc_dense(listed, sizeof *triangles);
    if (!triangles)
        return pen_out_of_memory();
    for (size_t i = 0; i < emitters->glowing.count; i++)
        emitters->count += gather(scene, &emitters->glowing.items[i], emitters->anchor,
                                  triangles + emitters->count);
    const pen_result result = emitters->count ? lay_out(emitters, triangles, listed) : PEN_OK;
    free(triangles);
    return result;
}

pen_result pen_emitters_sync(pen_emitters *emitters, const pen_scene *scene, const float anchor[3],
                             size_t room) {
    bool changed = emitters->synced.identity != scene->identity;
    for (int axis = 0; axis < 3; axis++)
        changed |= anchor[axis] != emitters->anchor[axis];
    const uint64_t latest = PEN_MAX(PEN_MAX(scene->meshes_revision, scene->instances_revision),
                                    PEN_MAX(scene->materials_revision, scene->textures_revision));
    if (!changed && room == emitters->room && !pen_changed_since(emitters->synced, scene, latest))
        return PEN_OK;
    emitters->synced = (pen_scene_version){0};
    emitters->room = room;
    memcpy(emitters->anchor, anchor, sizeof emitters->anchor);
    PEN_TRY(list_glowing(emitters, scene, &changed));
    if (changed)
        PEN_TRY(rebuild(emitters, scene));
    emitters->synced = pen_scene_version_of(scene);
    return PEN_OK;
}

void pen_emitters_release(pen_emitters *emitters) {
    free(emitters->glowing.items);
    free(emitters->rows);
    *emitters = (pen_emitters){.version = emitters->version + 1};
}
