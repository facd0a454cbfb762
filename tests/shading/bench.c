#include "bench.h"

int open_renderer(void **state) {
    bench *b = calloc(1, sizeof *b);
    *state = b;
    return !b || pen_renderer_create(NULL, &b->renderer);
}

int close_renderer(void **state) {
    bench *b = *state;
    pen_scene_destroy(b->scene);
    pen_renderer_destroy(b->renderer);
    free(b);
    return 0;
}

bench *start(void **state) {
    bench *b = *state;
    pen_scene_destroy(b->scene);
    assert_ok(pen_scene_create(&b->scene));
    b->camera = (pen_camera_desc){.struct_size = sizeof b->camera,
                                  .projection = PEN_PROJECTION_ORTHOGRAPHIC,
                                  .eye = {0, 0, 5},
                                  .height = 1};
    b->desc = (pen_render_desc){.struct_size = sizeof b->desc,
                                .width = SIDE,
                                .height = SIDE,
                                .samples = 1,
                                .flags = PEN_RENDER_NO_DENOISE,
                                .visibility = PEN_VISIBILITY_RAYS};
    return b;
}

void draw(bench *b) {
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .format = PEN_FORMAT_RGBA32F,
                                  .width = SIDE,
                                  .height = SIDE,
                                  .pixels = b->pixels,
                                  .pixels_size = sizeof b->pixels};
    assert_ok(pen_render(b->renderer, b->scene, &b->camera, &b->desc, &image, 1));
}

double mean(const bench *b, int channel) {
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        sum += b->pixels[i / SIDE][i % SIDE][channel];
    return sum / (SIDE * SIDE);
}

double deviation(const bench *b, double from) {
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        sum += pow(b->pixels[i / SIDE][i % SIDE][1] - from, 2);
    return sqrt(sum / (SIDE * SIDE));
}

pen_material_desc lambertian(float albedo) {
    return (pen_material_desc){.struct_size = sizeof(pen_material_desc),
                               .flags = PEN_MATERIAL_DOUBLE_SIDED | PEN_MATERIAL_CUSTOM_SPECULAR |
                                        PEN_MATERIAL_CONSERVE_ENERGY,
                               .base_color = {albedo, albedo, albedo},
                               .roughness = 1,
                               .opacity = 1};
}

pen_material_desc glass(float thickness) {
    return (pen_material_desc){.struct_size = sizeof(pen_material_desc),
                               .flags = PEN_MATERIAL_CONSERVE_ENERGY,
                               .base_color = {1, 1, 1},
                               .opacity = 1,
                               .transmission = 1,
                               .thickness = thickness};
}

pen_material_desc glowing(void) {
    pen_material_desc desc = lambertian(0);
    desc.emissive[0] = desc.emissive[1] = desc.emissive[2] = 1;
    return desc;
}

pen_material_desc blended(pen_material_desc material, float opacity) {
    material.alpha_mode = PEN_ALPHA_BLEND;
    material.opacity = opacity;
    return material;
}

pen_material_desc one_sided(pen_material_desc material) {
    material.flags &= ~(uint32_t)PEN_MATERIAL_DOUBLE_SIDED;
    return material;
}

pen_material_id add(bench *b, pen_material_desc material, placing where) {
    const float c = cosf(where.turn), s = sinf(where.turn), *at = where.at;
    pen_shape_desc shape = {.struct_size = sizeof shape, .shape = where.shape};
    memcpy(shape.size, where.size, sizeof shape.size);
    pen_instance_desc instance = {
        .struct_size = sizeof instance,
        .transform = {c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, at[0], at[1], at[2], 1}};
    assert_ok(pen_scene_add_shape(b->scene, &shape, &instance.mesh));
    assert_ok(pen_scene_add_material(b->scene, &material, NULL, &instance.material));
    assert_ok(pen_scene_add_instances(b->scene, &instance, 1, NULL));
    return instance.material;
}

void add_bulb(bench *b, float z) {
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    light.position[2] = z;
    assert_ok(pen_scene_add_lights(b->scene, &light, 1, NULL));
}

void add_sky(bench *b, float above, float below) {
    const float pixels[2][4] = {{above, above, above, 1}, {below, below, below, 1}};
    const pen_texture_desc texture = {.struct_size = sizeof texture,
                                      .format = PEN_FORMAT_RGBA32F,
                                      .width = 1,
                                      .height = 2,
                                      .pixels = pixels};
    pen_environment_desc sky = {
        .struct_size = sizeof sky, .source = PEN_ENVIRONMENT_TEXTURE, .intensity = 1};
    assert_ok(pen_scene_add_texture(b->scene, &texture, &sky.texture));
    assert_ok(pen_scene_set_environment(b->scene, &sky));
    b->desc.background = PEN_BACKGROUND_ENVIRONMENT;
}
