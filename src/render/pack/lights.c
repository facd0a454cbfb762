#include "render/pack/lights.h"

#include "base/cancel.h"
#include "render/pack/light_record.h"
#include "scene/daylight.h"

#include <string.h>

_Static_assert(sizeof(pen_light_record) == LIGHT_ROWS * 16, "a light fills its rows");
_Static_assert(sizeof(pen_light_node) == LIGHT_NODE_ROWS * 16, "a node fills its rows");
_Static_assert(sizeof(pen_light_table) == LIGHT_TABLE_ROWS * 16, "a table fills its rows");
_Static_assert(sizeof(pen_emitter_node) == EMITTER_NODE_ROWS * 16, "a node fills its rows");

/* A light's share of the buffer, with its part of the tree; and room for the tree's ends. */
enum { BYTES_A_LIGHT = sizeof(pen_light_record) + 8, SPARE_BYTES = 2048 };

static size_t block_start(const pen_scene *scene, size_t block) {
    return PEN_MIN(block * PEN_LIGHT_BLOCK, scene->lights.count);
}

static void add_counts(pen_light_counts *all, pen_light_counts part) {
    all->shining += part.shining;
    all->unlimited += part.unlimited;
    all->shadowed += part.shadowed;
    all->soft += part.soft;
    all->spots += part.spots;
    all->culled += part.culled;
    all->flags |= part.flags;
}

/* The share of a hemisphere that a spot with no range leaves dark. */
static float culled_share(const pen_light_record *light) {
    const uint32_t both = LIGHT_SPOT | LIGHT_UNLIMITED;
    const float most = 31.0f / 32; /* culling it takes time too */
    return (light->flags & both) == both ? PEN_MIN(PEN_MAX(1 - light->shape[0], 0), most) : 0;
}

static pen_light_counts counts_of(const pen_light_record *light) {
    const uint32_t flags = light->flags;
    return (pen_light_counts){.shining = !(flags & LIGHT_OFF),
                              .unlimited = !!(flags & LIGHT_UNLIMITED),
                              .shadowed = !!(flags & LIGHT_SHADOWS),
                              .soft = flags & LIGHT_SHADOWS && light->radius > 0,
                              .spots = !!(flags & LIGHT_SPOT),
                              .culled = culled_share(light),
                              .flags = flags};
}

static pen_result upload_properties(pen_lights *lights, pen_device *gpu, const pen_scene *scene,
                                    size_t block) {
    const size_t first = block_start(scene, block), count = block_start(scene, block + 1) - first;
    const pen_light *sources = (const pen_light *)scene->lights.items + first;
    pen_light_counts counts = {0};
    for (size_t i = 0; i < count; i++) {
        const pen_light_desc *desc = &sources[i].desc;
        pen_light_record *record = &lights->staging[i];
        *record = pen_light_record_of(scene, desc);
        if (record->flags & LIGHT_FILTERED) {
            uint32_t profile, image;
            PEN_TRY(pen_light_tables_find(&lights->tables, scene, desc->profile.value, &profile));
            PEN_TRY(pen_light_tables_find(&lights->tables, scene, desc->image.value, &image));
            record->tables = profile | image << 16;
        }
        add_counts(&counts, counts_of(record));
    }
    lights->block_counts.items[block] = counts;
    pen_device_write(gpu, "light_sources", first * sizeof *lights->staging, lights->staging,
                     count * sizeof *lights->staging);
    return PEN_OK;
}

/* Neighbouring blocks go in one write, since each write costs a staging buffer. */
static void upload_positions(pen_device *gpu, const pen_scene *scene, pen_scene_version since,
                             size_t blocks) {
    for (size_t block = 0; block < blocks; block++) {
        size_t first = block_start(scene, block);
        while (block < blocks &&
               pen_changed_since(since, scene, scene->light_stamps.items[block].positions))
            block++;
        pen_device_write(gpu, "light_positions", first * sizeof(float[3]),
                         scene->light_positions.items + 3 * first,
                         (block_start(scene, block) - first) * sizeof(float[3]));
    }
}

static void upload_sun(pen_lights *lights, pen_device *gpu, const pen_scene *scene) {
    const pen_light_desc sun = pen_daylight_sun(&scene->environment);
    const pen_light_record record = pen_light_record_of(scene, &sun);
    const size_t index = scene->lights.count;
    pen_device_write(gpu, "light_sources", index * sizeof record, &record, sizeof record);
    pen_device_write(gpu, "light_positions", index * sizeof lights->anchor, lights->anchor,
                     sizeof lights->anchor);
    add_counts(&lights->counts, counts_of(&record));
}

static pen_result upload_lights(pen_lights *lights, pen_device *gpu, const pen_scene *scene) {
    const size_t blocks = pen_divide_up(scene->lights.count, PEN_LIGHT_BLOCK);
    const size_t count = lights->count;
    const uint64_t most =
        PEN_MIN(pen_device_page_bytes(gpu) / BYTES_A_LIGHT, (uint64_t)1 << 3 * LIGHT_TREE_LEVELS);
    if (count > most)
        return pen_fail(PEN_ERROR_LIMIT, "the scene has %zu lights; %s has room for %llu", count,
                        gpu->info.name, (unsigned long long)most);
    PEN_TRY(PEN_RESERVE(lights->block_counts, blocks));
    if (!lights->staging &&
        !(lights->staging = aligned_alloc(16, PEN_LIGHT_BLOCK * sizeof *lights->staging)))
        return pen_out_of_memory();

    const pen_scene_version never = {0}, since = lights->synced;
    lights->synced = never; /* until all is there */
    bool fresh = pen_device_buffer(gpu, "light_positions", count * sizeof(float[3]));
    upload_positions(gpu, scene, fresh ? never : since, blocks);
    fresh = pen_device_buffer(gpu, "light_sources", count * sizeof *lights->staging);
    lights->counts = (pen_light_counts){0};
    for (size_t block = 0; block < blocks; block++) {
        if (fresh || pen_changed_since(since, scene, scene->light_stamps.items[block].properties))
            PEN_TRY(upload_properties(lights, gpu, scene, block));
        add_counts(&lights->counts, lights->block_counts.items[block]);
        PEN_TRY(pen_check_cancelled());
    }
    if (count > scene->lights.count)
        upload_sun(lights, gpu, scene);
    lights->synced = pen_scene_version_of(scene);
    lights->tree_is_stale = true;
    return PEN_OK;
}

pen_result pen_lights_sync(pen_lights *lights, pen_device *gpu, const pen_scene *scene,
                           const float anchor[3], bool traced) {
    if (lights->synced.identity != scene->identity)
        pen_light_tables_release(&lights->tables);
    const bool renumbered = pen_light_tables_expire(&lights->tables, scene);
    const bool has_sun = scene->environment.source == PEN_ENVIRONMENT_DAYLIGHT;
    const uint32_t count = (uint32_t)scene->lights.count + has_sun;
    bool changed =
        renumbered || count != lights->count ||
        pen_changed_since(lights->synced, scene, scene->lights_revision) ||
        (has_sun && pen_changed_since(lights->synced, scene, scene->environment_revision));
    for (int axis = 0; axis < 3; axis++)
        changed |= anchor[axis] != lights->anchor[axis];
    memcpy(lights->anchor, anchor, sizeof lights->anchor);
    lights->count = count;
    if (renumbered)
        lights->synced = (pen_scene_version){0};
    if (changed)
        PEN_TRY(upload_lights(lights, gpu, scene));

    const uint64_t page = pen_device_page_bytes(gpu);
    const uint64_t used = PEN_MIN((uint64_t)count * BYTES_A_LIGHT + SPARE_BYTES, page);
    const uint64_t tables = 16 * (uint64_t)pen_light_tables_rows(&lights->tables);
    if (tables > page - used)
        return pen_fail(PEN_ERROR_LIMIT,
                        "the lights' profiles and images take %llu MiB; %s has room for %llu",
                        (unsigned long long)tables >> 20, gpu->info.name,
                        (unsigned long long)(page - used) >> 20);
    if (traced)
        PEN_TRY(pen_emitters_sync(&lights->emitters, scene, anchor,
                                  (size_t)((page - used - tables) / 16)));
    else if (lights->emitters.row_count > (page - used - tables) / 16)
        pen_emitters_release(&lights->emitters);
    const uint32_t flags = lights->counts.flags;
    lights->features = (flags & LIGHT_AREA ? FEATURE_AREA_LIGHTS : 0) |
                       (flags & LIGHT_FILTERED ? FEATURE_LIGHT_TABLES : 0) |
                       (flags & LIGHT_VISIBLE ? FEATURE_VISIBLE_LIGHTS : 0) |
                       (traced && lights->emitters.count ? FEATURE_EMITTERS : 0);
    return pen_device_check(gpu);
}

void pen_lights_release(pen_lights *lights) {
    free(lights->block_counts.items);
    free(lights->staging);
    pen_light_tables_release(&lights->tables);
    pen_emitters_release(&lights->emitters);
    *lights = (pen_lights){0};
}
