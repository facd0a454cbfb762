/* The lanterns: how they look, where they stand and how they move. */
#include "showcase.h"

#include "grounds.h"

#include <stdlib.h>
#include <string.h>

/* Lights past MOST_LANTERNS are fireflies, which have no body. */
enum { HUES = 24, RIBS = 10, MOST_LANTERNS = 12000, ONE_IN_THE_SKY_OF = 5 };

static const float GROUND_EACH = 7.5f; /* square metres */
static const float FLAME_HEIGHT = 0.46f, SKY_BOTTOM = 3, SKY_TOP = 40, FIREFLY_RADIUS = 40;

typedef enum lamp_kind { FIXED, CAGED, FLYING, FIREFLY } lamp_kind;

typedef struct lamp {
    lamp_kind kind;
    xyz home;
    pen_instance_id cage, glow; /* null where there is none */
} lamp;

struct showcase {
    pen_scene *scene;
    pen_mesh_id cage, flame, balloon;
    pen_material_id iron, flames[HUES], papers[HUES];
    float seconds;
    uint32_t count;
    lamp *lamps;
    pen_light_id *ids;
    xyz *positions;
};

static xyz hue_color(uint32_t hue) {
    static const xyz stops[] = {{1, 0.55f, 0.14f}, {1, 0.3f, 0.06f}, {1, 0.1f, 0.2f},
                                {0.55f, 0.18f, 1}, {0.1f, 0.42f, 1}, {0.08f, 0.8f, 0.65f}};
    const uint32_t each = HUES / COUNT_OF(stops);
    return xyz_mix(stops[hue / each], stops[(hue / each + 1) % COUNT_OF(stops)],
                   (float)(hue % each) / (float)each);
}

/* The parameters are the rib's angle and how far it twists. */
static xyz rib_surface(const float *rib, float u, float v) {
    float radius = 0.11f + 0.11f * sinf((0.08f + 0.84f * v * v) * TURN / 2);
    return around_y(radius, rib[0] + rib[1] * v + (u - 0.5f) * 0.13f, 0.03f + 0.58f * v);
}

static pen_mesh_id cage_mesh(scene_builder *builder) {
    const float foot[][2] = {{0.16f, 0}, {0.15f, 0.04f}, {0.02f, 0.06f}, {0.012f, 0.4f}};
    const float cap[][2] = {{0.17f, 0.6f}, {0.04f, 0.67f}, {0, 0.76f}};
    builder_add_lathe(builder, foot, COUNT_OF(foot), RIBS);
    builder_add_lathe(builder, cap, COUNT_OF(cap), RIBS);
    for (int i = 0; i < RIBS; i++)
        for (int twist = -1; twist <= 1; twist += 2)
            builder_add_surface(builder, rib_surface,
                                (float[]){(float)i * TURN / RIBS, (float)twist * TURN / RIBS}, 1,
                                6);
    return builder_finish_mesh(builder, "cage");
}

static pen_material_id glowing(scene_builder *builder, xyz radiance, const char *name) {
    pen_material_desc desc = {.struct_size = sizeof desc,
                              .shading = PEN_SHADING_BLINN_PHONG,
                              .flags = PEN_MATERIAL_DOUBLE_SIDED,
                              .emissive = {radiance.x, radiance.y, radiance.z}};
    return builder_material(builder, &desc, name);
}

static xyz balloon_surface(const float *unused, float u, float v) {
    (void)unused;
    return around_y((0.08f + 0.13f * v) * sqrtf(1 - powf(v, 6)), u * TURN,
                    0.4f * sinf(v * TURN / 4) - 0.2f);
}

/* Paper is brightest at the bottom, where the flame is. */
static pen_map_desc paper_glow(scene_builder *builder) {
    const uint8_t rows[][4] = {
        {255, 255, 255, 255}, {130, 80, 40, 255}, {60, 25, 10, 255}, {35, 10, 4, 255}};
    pen_texture_desc desc = {.struct_size = sizeof desc,
                             .width = 1,
                             .height = COUNT_OF(rows),
                             .pixels = rows,
                             .name = "paper glow"};
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = builder_texture(builder, &desc);
    map.wrap[1] = PEN_WRAP_CLAMP;
    return map;
}

static void make_lantern_parts(scene_builder *builder, showcase *show) {
    pen_map_desc glow = paper_glow(builder);
    pen_material_desc iron = {.struct_size = sizeof iron,
                              .flags = PEN_MATERIAL_DOUBLE_SIDED,
                              .base_color = {0.1f, 0.08f, 0.07f},
                              .roughness = 0.5f};
    show->iron = builder_material(builder, &iron, "iron");
    show->cage = cage_mesh(builder);
    show->flame = builder_shape(
        builder, (pen_shape_desc){.shape = PEN_SHAPE_SPHERE, .size = {0.095f}, .cells = {10, 6}});
    builder_add_surface(builder, balloon_surface, NULL, 8, 6);
    show->balloon = builder_finish_mesh(builder, "sky lantern");
    for (uint32_t hue = 0; hue < HUES; hue++) {
        float heat = (float)hue / HUES;
        show->flames[hue] = glowing(builder, xyz_scale(hue_color(hue), 12), "flame");
        show->papers[hue] = glowing(
            builder, xyz_mix((xyz){1.6f, 0.6f, 0.12f}, (xyz){5, 2.8f, 0.8f}, heat * heat), "paper");
        if (!builder->result)
            builder->result = pen_scene_set_material_map(builder->scene, show->papers[hue],
                                                         PEN_MAP_EMISSIVE, &glow);
    }
}

static xyz position_at(const showcase *show, uint32_t index) {
    const lamp *light = &show->lamps[index];
    float phase = builder_random(index, 0) * TURN, time = show->seconds;
    xyz sway = {sinf(1.3f * time + phase), 0, cosf(0.9f * time + 2 * phase)};
    if (light->kind != FLYING)
        return xyz_add(light->home, sway, light->kind == CAGED ? 0.025f : 0.3f);
    float climb = (light->home.y + 0.35f * time) / (SKY_TOP - SKY_BOTTOM);
    xyz at = xyz_add(light->home, sway, 0.15f);
    at.y = SKY_BOTTOM + (SKY_TOP - SKY_BOTTOM) * (climb - floorf(climb));
    return at;
}

static pen_light_desc lantern_light(xyz color, float candela, float range) {
    /* Slower than the inverse square, so that the cages' shadows run far. */
    return (pen_light_desc){.struct_size = sizeof(pen_light_desc),
                            .flags = PEN_LIGHT_CAST_SHADOWS,
                            .color = {color.x, color.y, color.z},
                            .intensity = candela,
                            .range = range,
                            .falloff = PEN_FALLOFF_THREE,
                            .decay = 1.3f};
}

static pen_instance_id add_glow(scene_builder *builder, pen_mesh_id mesh, pen_material_id material,
                                xyz at) {
    pen_instance_desc desc = builder_placed(mesh, material, at, 0, 1);
    desc.flags = PEN_INSTANCE_NO_SHADOW | PEN_INSTANCE_NO_LIGHT; /* its light is inside */
    return builder_instance(builder, &desc);
}

/* The next free place on a sunflower's spiral, which covers the ground evenly. */
static xyz next_place(uint32_t *seed_index) {
    for (;;) {
        double index = ++*seed_index;
        xyz at = around_y(sqrtf((float)index * GROUND_EACH * 2 / TURN),
                          (float)fmod(index * 0.3819660112501051, 1) * TURN, 0);
        if (grounds_are_free_at(at))
            return at;
    }
}

static pen_light_desc add_caged(scene_builder *builder, showcase *show, uint32_t index, xyz at) {
    float wave = hypotf(at.x, at.z) / 26 + 2 * atan2f(at.x, at.z) / TURN + 1.2f;
    uint32_t hue = (uint32_t)((wave + 0.3f * builder_random(index, 1)) * HUES) % HUES;
    lamp *light = &show->lamps[index];
    *light = (lamp){.kind = CAGED, .home = {at.x, FLAME_HEIGHT, at.z}};
    light->cage =
        builder_place(builder, show->cage, show->iron, at, builder_random(index, 2) * TURN, 1);
    light->glow = add_glow(builder, show->flame, show->flames[hue], light->home);
    return lantern_light(hue_color(hue), 8, 3.9f);
}

static pen_light_desc add_flying(scene_builder *builder, showcase *show, uint32_t index) {
    lamp *light = &show->lamps[index];
    *light =
        (lamp){.kind = FLYING,
               .home = around_y(6 + 70 * builder_random(index, 1), builder_random(index, 2) * TURN,
                                builder_random(index, 3) * (SKY_TOP - SKY_BOTTOM))};
    light->home.z -= 20 * fabsf(light->home.z) / 76;
    pen_material_id paper = show->papers[(uint32_t)(builder_random(index, 4) * HUES)];
    light->glow = add_glow(builder, show->balloon, paper, position_at(show, index));
    return lantern_light(hue_color(1), 2, 2.5f);
}

/* The more there are, the less far each reaches, so that a pixel's work stays the same. */
static pen_light_desc add_firefly(showcase *show, uint32_t index) {
    float range = fminf(2 * FIREFLY_RADIUS / sqrtf((float)(show->count - MOST_LANTERNS)), 1);
    show->lamps[index] =
        (lamp){.kind = FIREFLY,
               .home = around_y(FIREFLY_RADIUS * sqrtf(builder_random(index, 1)),
                                builder_random(index, 2) * TURN, range * builder_random(index, 3))};
    return lantern_light(hue_color(index % HUES), 0.2f * range, range);
}

static pen_result add_lamps(showcase *show) {
    scene_builder builder = {.scene = show->scene};
    uint32_t seed_index = 0;
    for (uint32_t i = 0; i < show->count && !builder.result; i++) {
        pen_light_desc light;
        if (!grounds_get_light(i, &light)) {
            if (i >= MOST_LANTERNS)
                light = add_firefly(show, i);
            else if (i % ONE_IN_THE_SKY_OF == 0)
                light = add_flying(&builder, show, i);
            else
                light = add_caged(&builder, show, i, next_place(&seed_index));
            show->positions[i] = position_at(show, i);
            memcpy(light.position, &show->positions[i], sizeof light.position);
        }
        if (!builder.result)
            builder.result = pen_scene_add_lights(show->scene, &light, 1, &show->ids[i]);
    }
    return builder.result;
}

static void free_lamps(showcase *show) {
    free(show->lamps);
    free(show->ids);
    free(show->positions);
}

static bool exists(const showcase *show, uint64_t id_value) {
    return pen_scene_get_name(show->scene, id_value) != NULL;
}

/* Last first, which keeps the order of whatever else the scene holds. */
static void remove_lamps(showcase *show) {
    for (uint32_t i = show->count; i-- > 0;) {
        const lamp *light = &show->lamps[i];
        if (exists(show, show->ids[i].value))
            pen_scene_remove_lights(show->scene, &show->ids[i], 1);
        if (exists(show, light->glow.value))
            pen_scene_remove_instances(show->scene, &light->glow, 1);
        if (exists(show, light->cage.value))
            pen_scene_remove_instances(show->scene, &light->cage, 1);
    }
}

pen_result showcase_set_light_count(showcase *show, uint32_t light_count) {
    if (light_count == show->count)
        return PEN_OK;
    showcase next = *show;
    size_t room = light_count ? light_count : 1;
    next.count = light_count;
    next.lamps = calloc(room, sizeof *next.lamps);
    next.ids = calloc(room, sizeof *next.ids);
    next.positions = calloc(room, sizeof *next.positions);
    if (!next.lamps || !next.ids || !next.positions) {
        free_lamps(&next);
        return PEN_ERROR_OUT_OF_MEMORY;
    }
    remove_lamps(show);
    free_lamps(show);
    *show = next;
    return add_lamps(show);
}

static bool moves(const showcase *show, uint32_t index) {
    return index < show->count && show->lamps[index].kind != FIXED &&
           exists(show, show->ids[index].value);
}

pen_result showcase_set_time(showcase *show, float seconds) {
    if (seconds == show->seconds)
        return PEN_OK;
    show->seconds = seconds;
    pen_result result = PEN_OK;
    for (uint32_t i = 0, first = 0; i <= show->count && !result; i++) {
        if (!moves(show, i)) {
            result = pen_scene_set_light_positions(show->scene, show->ids + first, i - first,
                                                   (const float *)(show->positions + first), 0);
            first = i + (i < show->count);
            continue;
        }
        const lamp *light = &show->lamps[i];
        show->positions[i] = position_at(show, i);
        if (light->kind == FLYING && exists(show, light->glow.value)) {
            pen_instance_desc placed =
                builder_placed(show->balloon, show->iron, show->positions[i], 0, 1);
            result = pen_scene_set_instance_transforms(show->scene, &light->glow, 1,
                                                       placed.transform, 0);
        }
    }
    return result;
}

pen_result showcase_create(pen_scene *scene, uint32_t light_count, showcase **made) {
    showcase *show = calloc(1, sizeof *show);
    *made = NULL;
    if (!show)
        return PEN_ERROR_OUT_OF_MEMORY;
    show->scene = scene;
    scene_builder builder = {.scene = scene};
    grounds_add_sky(&builder);
    grounds_add_paving(&builder);
    grounds_add_buildings(&builder);
    make_lantern_parts(&builder, show);
    pen_result result =
        builder.result ? builder.result : showcase_set_light_count(show, light_count);
    if (result)
        showcase_destroy(show);
    else
        *made = show;
    return result;
}

void showcase_destroy(showcase *show) {
    if (show)
        free_lamps(show);
    free(show);
}

pen_camera_desc showcase_camera(void) {
    return (pen_camera_desc){.struct_size = sizeof(pen_camera_desc),
                             .eye = {0, 3.9f, 28},
                             .target = {0, 0.4f, 0},
                             .fov_y = 0.8f,
                             .z_near = 0.1f};
}

pen_render_desc showcase_look(void) {
    return (pen_render_desc){.struct_size = sizeof(pen_render_desc),
                             .flags = PEN_RENDER_DITHER,
                             .samples = 4,
                             .exposure_ev = -0.3f,
                             .tonemap = PEN_TONEMAP_NEUTRAL,
                             .background = PEN_BACKGROUND_ENVIRONMENT};
}
