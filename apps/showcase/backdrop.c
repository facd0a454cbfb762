/* The sky and the paving, whose textures are computed here. */
#include "grounds.h"

#include <stdlib.h>

enum { SKY_WIDTH = 512, SKY_HEIGHT = 256, PAVING_SIDE = 256, SLABS = 4 };

static const float PAVING_METRES = 2000, SLAB_METRES = 1.25f, SUNSET_ANGLE = 0.56f * TURN;

static xyz sky_radiance(float angle, float height) {
    const xyz zenith = {0.004f, 0.008f, 0.03f}, dusk = {0.02f, 0.045f, 0.14f};
    const xyz rose = {0.2f, 0.06f, 0.13f}, amber = {1.3f, 0.45f, 0.06f};
    if (height < -0.02f)
        return (xyz){0.06f, 0.035f, 0.035f}; /* as the lit paving looks in a reflection */
    height = fmaxf(height, 0);
    float west = powf(0.5f + 0.5f * cosf(angle - SUNSET_ANGLE), 5);
    xyz sky = xyz_mix(zenith, dusk, expf(-4 * height));
    sky = xyz_add(sky, rose, (0.15f + west) * expf(-11 * height));
    return xyz_add(sky, amber, west * west * expf(-19 * height));
}

void grounds_add_sky(scene_builder *builder) {
    float(*pixels)[SKY_WIDTH][4] = malloc(SKY_HEIGHT * sizeof *pixels);
    if (!pixels) {
        builder->result = PEN_ERROR_OUT_OF_MEMORY;
        return;
    }
    for (int y = 0; y < SKY_HEIGHT; y++) {
        for (int x = 0; x < SKY_WIDTH; x++) {
            float u = ((float)x + 0.5f) / SKY_WIDTH, v = ((float)y + 0.5f) / SKY_HEIGHT;
            xyz sky = sky_radiance((0.75f - u) * TURN, cosf(v * TURN / 2));
            float *pixel = pixels[y][x];
            pixel[0] = sky.x, pixel[1] = sky.y, pixel[2] = sky.z, pixel[3] = 1;
        }
    }
    pen_texture_desc texture = {.struct_size = sizeof texture,
                                .format = PEN_FORMAT_RGBA32F,
                                .width = SKY_WIDTH,
                                .height = SKY_HEIGHT,
                                .pixels = pixels,
                                .name = "evening sky"};
    pen_environment_desc sky = {.struct_size = sizeof sky,
                                .source = PEN_ENVIRONMENT_TEXTURE,
                                .texture = builder_texture(builder, &texture),
                                .intensity = 1};
    free(pixels);
    if (!builder->result)
        builder->result = pen_scene_set_environment(builder->scene, &sky);
}

static float paving_shade(uint32_t x, uint32_t y) {
    const uint32_t slab = PAVING_SIDE / SLABS;
    if (x % slab == 0 || y % slab == 0)
        return 0.55f;
    return 0.82f + 0.15f * builder_random(x / slab, y / slab) + 0.03f * builder_random(x, y);
}

static pen_texture_id paving_texture(scene_builder *builder) {
    uint8_t(*pixels)[PAVING_SIDE][4] = malloc(PAVING_SIDE * sizeof *pixels);
    if (!pixels) {
        builder->result = PEN_ERROR_OUT_OF_MEMORY;
        return (pen_texture_id){0};
    }
    for (uint32_t y = 0; y < PAVING_SIDE; y++)
        for (uint32_t x = 0; x < PAVING_SIDE; x++)
            for (int channel = 0; channel < 4; channel++)
                pixels[y][x][channel] = channel < 3 ? (uint8_t)(255 * paving_shade(x, y)) : 255;
    pen_texture_desc desc = {.struct_size = sizeof desc,
                             .width = PAVING_SIDE,
                             .height = PAVING_SIDE,
                             .pixels = pixels,
                             .name = "slabs"};
    pen_texture_id id = builder_texture(builder, &desc);
    free(pixels);
    return id;
}

/* A ring of hills that faces inwards. The parameters are its radius, height and seed. */
static xyz hills_surface(const float *hills, float u, float v) {
    float ridge = 0.55f;
    for (uint32_t wave = 1; wave < 9; wave++) {
        float count = (float)(wave * wave + 4);
        ridge += sinf((count * u + builder_random(wave, (uint32_t)hills[2])) * TURN) / count;
    }
    return around_y(hills[0] + 3 * hills[1] * v, -u * TURN, hills[1] * ridge * v);
}

void grounds_add_paving(scene_builder *builder) {
    pen_material_id stone = builder_ggx(builder, "paving", (xyz){0.5f, 0.48f, 0.46f}, 0, 0.55f);
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = paving_texture(builder);
    map.scale[0] = map.scale[1] = PAVING_METRES / (SLABS * SLAB_METRES);
    map.rotation = TURN / 8;
    if (!builder->result)
        builder->result =
            pen_scene_set_material_map(builder->scene, stone, PEN_MAP_BASE_COLOR, &map);
    pen_shape_desc plane = {
        .shape = PEN_SHAPE_PLANE, .size = {PAVING_METRES, PAVING_METRES}, .cells = {16, 16}};
    pen_instance_desc paving = {.struct_size = sizeof paving,
                                .flags = PEN_INSTANCE_NO_SHADOW, /* nothing lies under it */
                                .mesh = builder_shape(builder, plane),
                                .material = stone,
                                .transform = {1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1}};
    builder_instance(builder, &paving);

    static const struct {
        float shape[3];
        xyz haze;
    } ranges[] = {{{170, 6, 1}, {0.008f, 0.008f, 0.022f}}, {{400, 22, 2}, {0.03f, 0.022f, 0.06f}}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        xyz haze = ranges[i].haze;
        pen_material_desc distant = {.struct_size = sizeof distant,
                                     .shading = PEN_SHADING_BLINN_PHONG,
                                     .emissive = {haze.x, haze.y, haze.z}};
        builder_add_surface(builder, hills_surface, ranges[i].shape, 720, 1);
        pen_mesh_id mesh = builder_finish_mesh(builder, "hills");
        pen_instance_desc hills =
            builder_placed(mesh, builder_material(builder, &distant, "hills"), (xyz){0}, 0, 1);
        hills.flags = PEN_INSTANCE_NO_SHADOW;
        builder_instance(builder, &hills);
    }
}
