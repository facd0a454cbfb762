#include "render/pack/lights.h"

#include <math.h>
#include <string.h>

/* As in light_layout.wgsl. Positions come from a buffer of their own, as they change most. */
typedef struct pen_packed_light {
    float position[3], range_squared;
    float color[3];
    uint32_t flags;
    float direction[3], radius;
    float cone_edge, cone_steepness, inverse_range_squared, unused;
    float attenuation[3], decay;
} packed_light;

_Static_assert(sizeof(packed_light) == LIGHT_WORDS * 16, "a light fills its words");

/* A range whose square is still a float. */
static const float ENDLESS = 1e18f;

static float one_minus_cosine(float angle) {
    float sine = sinf(angle / 2);
    return 2 * sine * sine;
}

static void pack_direction(const pen_light_desc *light, packed_light *packed) {
    const float *d = light->direction;
    double length = sqrt((double)d[0] * d[0] + (double)d[1] * d[1] + (double)d[2] * d[2]);
    for (int axis = 0; axis < 3; axis++)
        packed->direction[axis] = (float)(d[axis] / length);
}

static void pack_cone(const pen_light_desc *light, packed_light *packed) {
    packed->flags |= LIGHT_SPOT | (light->cone == PEN_CONE_SMOOTHSTEP ? LIGHT_SMOOTHSTEP : 0);
    packed->cone_edge = one_minus_cosine(light->outer_angle);
    float ramp = packed->cone_edge - one_minus_cosine(light->inner_angle);
    packed->cone_steepness = 1 / PEN_MAX(ramp, 1e-30f);
}

static void pack_falloff(const pen_light_desc *light, packed_light *packed) {
    if (light->range < ENDLESS) {
        packed->range_squared = light->range * light->range;
        packed->inverse_range_squared = 1 / PEN_MAX(packed->range_squared, FLT_MIN);
    } else {
        packed->flags |= LIGHT_UNLIMITED;
    }
    if (light->falloff == PEN_FALLOFF_THREE) {
        packed->flags |= LIGHT_SQUARED_WINDOW | (light->decay == 2 ? 0 : LIGHT_ODD_FALLOFF);
        packed->decay = light->decay;
    } else if (light->falloff == PEN_FALLOFF_POLYNOMIAL) {
        packed->flags |= LIGHT_ODD_FALLOFF | LIGHT_POLYNOMIAL;
        memcpy(packed->attenuation, light->attenuation, sizeof packed->attenuation);
    }
}

static packed_light pack(const pen_light_desc *light) {
    packed_light packed = {.range_squared = ENDLESS * ENDLESS, .radius = light->radius};
    bool shines = false;
    for (int channel = 0; channel < 3; channel++) {
        packed.color[channel] = PEN_MIN(light->color[channel] * light->intensity, 1e30f);
        shines |= packed.color[channel] > 0;
    }
    if (!shines || light->flags & PEN_LIGHT_HIDDEN)
        return (packed_light){.range_squared = -1, .flags = LIGHT_OFF};
    if (light->flags & PEN_LIGHT_CAST_SHADOWS)
        packed.flags |= LIGHT_SHADOWS;
    if (light->type != PEN_LIGHT_POINT)
        pack_direction(light, &packed);
    if (light->type == PEN_LIGHT_SPOT)
        pack_cone(light, &packed);
    if (light->type == PEN_LIGHT_DIRECTIONAL)
        packed.flags |= LIGHT_DIRECTIONAL;
    else
        pack_falloff(light, &packed);
    return packed;
}

static size_t block_start(const pen_scene *scene, size_t block) {
    return PEN_MIN(block * PEN_LIGHT_BLOCK, scene->lights.count);
}

static void upload_properties(pen_lights *lights, pen_device *gpu, const pen_scene *scene,
                              size_t block) {
    const size_t first = block_start(scene, block), count = block_start(scene, block + 1) - first;
    const pen_light *sources = (const pen_light *)scene->lights.items + first;
    pen_light_counts counts = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t flags = (lights->staging[i] = pack(&sources[i].desc)).flags;
        counts.shining += !(flags & LIGHT_OFF);
        counts.unlimited += !!(flags & LIGHT_UNLIMITED);
        counts.shadowed += !!(flags & LIGHT_SHADOWS);
        counts.soft += flags & LIGHT_SHADOWS && sources[i].desc.radius > 0;
        counts.spots += !!(flags & LIGHT_SPOT);
    }
    lights->block_counts.items[block] = counts;
    pen_device_write(gpu, "light_sources", first * sizeof(packed_light), lights->staging,
                     count * sizeof(packed_light));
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

pen_result pen_lights_sync(pen_lights *lights, pen_device *gpu, const pen_scene *scene,
                           const float anchor[3]) {
    bool same_anchor = anchor[0] == lights->anchor[0] && anchor[1] == lights->anchor[1] &&
                       anchor[2] == lights->anchor[2];
    if (same_anchor && !pen_changed_since(lights->synced, scene, scene->lights_revision))
        return PEN_OK;
    const size_t count = scene->lights.count, blocks = pen_divide_up(count, PEN_LIGHT_BLOCK);
    const uint64_t most = PEN_MIN(pen_device_page_bytes(gpu) / (sizeof(packed_light) + 8),
                                  (uint64_t)1 << 3 * LIGHT_TREE_LEVELS);
    if (count > most)
        return pen_fail(PEN_ERROR_LIMIT, "the scene has %zu lights; %s has room for %llu", count,
                        gpu->info.name, (unsigned long long)most);
    PEN_TRY(PEN_RESERVE(lights->block_counts, blocks));
    if (!lights->staging && !(lights->staging = malloc(PEN_LIGHT_BLOCK * sizeof(packed_light))))
        return pen_out_of_memory();

    const pen_scene_version never = {0};
    bool fresh = pen_device_buffer(gpu, "light_positions", count * sizeof(float[3]));
    upload_positions(gpu, scene, fresh ? never : lights->synced, blocks);
    fresh = pen_device_buffer(gpu, "light_sources", count * sizeof(packed_light));
    lights->counts = (pen_light_counts){0};
    for (size_t block = 0; block < blocks; block++) {
        uint64_t stamp = scene->light_stamps.items[block].properties;
        if (fresh || pen_changed_since(lights->synced, scene, stamp))
            upload_properties(lights, gpu, scene, block);
        lights->counts.shining += lights->block_counts.items[block].shining;
        lights->counts.unlimited += lights->block_counts.items[block].unlimited;
        lights->counts.soft += lights->block_counts.items[block].soft;
        lights->counts.shadowed += lights->block_counts.items[block].shadowed;
        lights->counts.spots += lights->block_counts.items[block].spots;
    }
    memcpy(lights->anchor, anchor, sizeof lights->anchor);
    lights->synced = pen_scene_version_of(scene);
    lights->tree_is_stale = true;
    return pen_device_check(gpu);
}

void pen_lights_release(pen_lights *lights) {
    free(lights->block_counts.items);
    free(lights->staging);
    *lights = (pen_lights){0};
}

void pen_lights_assign(pen_device *gpu, pen_features features, const pen_frame_uniform *frame,
                       const pen_step *step, uint32_t count) {
    size_t columns = pen_divide_up(frame->size[0], TILE_SIZE);
    size_t rows = pen_divide_up(frame->size[1], TILE_SIZE);
    pen_device_buffer(gpu, "light_lists", columns * rows * LIGHT_LIST_WORDS * sizeof(uint32_t));
    pen_device_pass(gpu, "assign lights");
    pen_device_dispatch(gpu, "passes/light_assign.wgsl", features,
                        PEN_WITH_ARGS(*step, (pen_light_assign_args){.count = count}),
                        (uint32_t)pen_divide_up(columns, 8), (uint32_t)pen_divide_up(rows, 4));
}
