/* Draws the README's gallery: penumbra-gallery FOLDER [NAME...] */
#include "workshop.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 360 };

#define MATERIAL(...)                                                                              \
    {                                                                                              \
        .struct_size = sizeof(pen_material_desc), .flags = PEN_MATERIAL_CONSERVE_ENERGY,           \
        .opacity = 1, __VA_ARGS__                                                                  \
    }

static void add_ball(workshop *shop, pen_material_desc look, xyz center, float radius) {
    const pen_shape_desc ball = {.shape = PEN_SHAPE_SPHERE, .size = {radius}, .cells = {96, 48}};
    workshop_place(shop, workshop_shape(shop, ball), workshop_material(shop, &look, NULL), center,
                   0, 1);
}

static void add_block(workshop *shop, pen_material_desc look, xyz center, xyz size, float turn) {
    const pen_shape_desc block = {.shape = PEN_SHAPE_BOX, .size = {size.x, size.y, size.z}};
    workshop_place(shop, workshop_shape(shop, block), workshop_material(shop, &look, NULL), center,
                   turn, 1);
}

static void add_ring(workshop *shop, pen_material_desc look, xyz foot, float radius, float turn) {
    const pen_shape_desc ring = {
        .shape = PEN_SHAPE_TORUS, .size = {0.74f * radius, 0.26f * radius}, .cells = {96, 48}};
    workshop_place(shop, workshop_shape(shop, ring), workshop_material(shop, &look, NULL),
                   (xyz){foot.x, foot.y + radius, foot.z}, turn, 1);
}

static void add_floor(workshop *shop, float grey, float roughness) {
    const pen_material_desc look =
        MATERIAL(.base_color = {grey, grey, grey}, .roughness = roughness);
    add_block(shop, look, (xyz){0, -0.5f, 0}, (xyz){60, 1, 60}, 0);
}

static void add_light(workshop *shop, pen_light_desc light, xyz at, xyz color) {
    memcpy(light.position, &at, sizeof light.position);
    memcpy(light.color, &color, sizeof light.color);
    if (!shop->result)
        shop->result = pen_scene_add_lights(shop->scene, &light, 1, NULL);
}

static void add_studio(workshop *shop, float intensity) {
    const pen_environment_desc studio = {
        .struct_size = sizeof studio, .source = PEN_ENVIRONMENT_STUDIO, .intensity = intensity};
    if (!shop->result)
        shop->result = pen_scene_set_environment(shop->scene, &studio);
}

static pen_camera_desc build_materials(workshop *shop) {
    const pen_material_desc looks[] = {
        MATERIAL(.base_color = {0.5f, 0.01f, 0.02f}, .metallic = 0.6f, .roughness = 0.45f,
                 .clearcoat = 1),
        MATERIAL(.base_color = {0.01f, 0.02f, 0.12f}, .roughness = 1,
                 .sheen_color = {0.25f, 0.45f, 1}, .sheen_roughness = 0.55f),
        MATERIAL(.base_color = {0.95f, 0.6f, 0.45f}, .metallic = 1, .roughness = 0.2f,
                 .anisotropy = 0.6f),
        MATERIAL(.base_color = {0.3f, 0.3f, 0.3f}, .metallic = 1, .roughness = 0.12f,
                 .iridescence = 1, .iridescence_ior = 1.5f, .iridescence_thickness = {0, 420}),
        MATERIAL(.base_color = {1, 0.77f, 0.34f}, .metallic = 1, .roughness = 0.1f),
        MATERIAL(.base_color = {1, 1, 1}, .transmission = 1, .thickness = 1),
        MATERIAL(.base_color = {1, 1, 1}, .roughness = 0.25f, .transmission = 1, .thickness = 1,
                 .attenuation_color = {0.25f, 0.8f, 0.55f}, .attenuation_distance = 1),
    };
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        const bool in_front = i >= 4;
        const float across = 1.25f * ((float)i - (in_front ? 5 : 1.5f));
        add_ball(shop, looks[i], (xyz){across, 0.5f, in_front ? 0.9f : -0.7f}, 0.5f);
    }
    add_floor(shop, 0.1f, 0.75f);
    add_studio(shop, 1.1f);
    return (pen_camera_desc){.eye = {0, 3.9f, 7}, .target = {0, 0.4f, 0.2f}, .fov_y = 0.38f};
}

static pen_camera_desc build_penumbras(workshop *shop) {
    const pen_material_desc plaster = MATERIAL(.base_color = {0.8f, 0.8f, 0.8f}, .roughness = 0.4f);
    add_ring(shop, plaster, (xyz){0, 0, 0}, 0.9f, 0.25f);
    add_ball(shop, plaster, (xyz){1.45f, 0.35f, 0.5f}, 0.35f);
    add_block(shop, plaster, (xyz){-1.5f, 0.3f, 0.4f}, (xyz){0.6f, 0.6f, 0.6f}, 0.6f);
    add_floor(shop, 0.7f, 0.7f);
    const xyz colors[] = {{1, 0.06f, 0.04f}, {0.05f, 1, 0.1f}, {0.05f, 0.12f, 1}};
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        const xyz at = around_y(5.5f, 0.55f * ((float)i - 1) - 0.5f, 3.4f);
        pen_light_desc spot = PEN_LIGHT_DESC_INIT;
        spot.type = PEN_LIGHT_SPOT;
        memcpy(spot.direction, (float[]){-at.x, 0.3f - at.y, -at.z}, sizeof spot.direction);
        spot.intensity = 135;
        spot.radius = 0.22f;
        spot.inner_angle = 0.25f;
        spot.outer_angle = 0.46f;
        add_light(shop, spot, at, colors[i]);
    }
    return (pen_camera_desc){
        .eye = {2.6f, 4.2f, 6.2f}, .target = {0.2f, 0.35f, -0.5f}, .fov_y = 0.47f};
}

/* Only to be seen: the light inside it does the lighting. */
static void add_bulb(workshop *shop, xyz at) {
    const pen_material_desc look = MATERIAL(.emissive = {9, 8, 6});
    const pen_shape_desc ball = {.shape = PEN_SHAPE_SPHERE, .size = {0.06f}};
    pen_instance_desc bulb =
        workshop_placed(workshop_shape(shop, ball), workshop_material(shop, &look, NULL), at, 0, 1);
    bulb.flags = PEN_INSTANCE_NO_SHADOW | PEN_INSTANCE_NO_LIGHT;
    workshop_instance(shop, &bulb);
}

/* Each bulb hangs inside a globe of tinted glass. */
static pen_camera_desc build_globes(workshop *shop) {
    const pen_material_desc wall = MATERIAL(.base_color = {0.65f, 0.62f, 0.58f}, .roughness = 0.8f);
    const pen_material_desc brass =
        MATERIAL(.base_color = {0.9f, 0.7f, 0.4f}, .metallic = 1, .roughness = 0.3f);
    add_floor(shop, 0.12f, 0.25f);
    add_studio(shop, 0.08f);
    add_block(shop, wall, (xyz){0, 3, -1.1f}, (xyz){14, 6, 0.2f}, 0);
    add_ring(shop, brass, (xyz){-0.75f, 0, -0.2f}, 0.42f, 0.5f);
    add_ball(shop, wall, (xyz){0.8f, 0.3f, -0.1f}, 0.3f);
    const xyz tints[] = {{1, 0.4f, 0.08f}, {0.95f, 0.85f, 0.65f}, {0.12f, 0.55f, 0.9f}};
    const xyz places[] = {{-1.55f, 1.3f, -0.2f}, {0, 1.65f, -0.1f}, {1.55f, 1.15f, -0.2f}};
    for (size_t i = 0; i < COUNT_OF(tints); i++) {
        const xyz at = places[i];
        pen_material_desc glass =
            MATERIAL(.base_color = {tints[i].x, tints[i].y, tints[i].z}, .transmission = 1);
        add_ball(shop, glass, at, 0.3f);
        add_bulb(shop, at);
        add_block(shop, brass, (xyz){at.x, at.y + 2.29f, at.z}, (xyz){0.018f, 4, 0.018f}, 0);
        pen_light_desc light = PEN_LIGHT_DESC_INIT;
        light.intensity = i == 1 ? 2.2f : 4.5f;
        light.radius = 0.04f;
        add_light(shop, light, at, (xyz){1, 1, 1});
    }
    return (pen_camera_desc){.eye = {0.9f, 1.3f, 6}, .target = {0, 0.98f, 0}, .fov_y = 0.43f};
}

static const struct picture {
    const char *name;
    pen_camera_desc (*build)(workshop *shop);
} pictures[] = {
    {"materials", build_materials}, {"penumbras", build_penumbras}, {"globes", build_globes}};

static pen_result draw(pen_renderer *renderer, const struct picture *picture, const char *folder) {
    static unsigned char pixels[HEIGHT][WIDTH][4];
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .width = WIDTH,
                                  .height = HEIGHT,
                                  .pixels = pixels,
                                  .pixels_size = sizeof pixels};
    const pen_render_desc desc = {.struct_size = sizeof desc,
                                  .width = WIDTH,
                                  .height = HEIGHT,
                                  .flags = PEN_RENDER_DITHER,
                                  .samples = 64,
                                  .shadows = PEN_SHADOWS_ALL,
                                  .bounces = 3,
                                  .background = PEN_BACKGROUND_ENVIRONMENT};
    workshop shop = {0};
    shop.result = pen_scene_create(&shop.scene);
    pen_camera_desc camera = picture->build(&shop);
    camera.struct_size = sizeof camera;
    char path[4096];
    snprintf(path, sizeof path, "%s/gallery-%s.jpg", folder, picture->name);
    pen_result result = shop.result;
    if (!result)
        result = pen_render(renderer, shop.scene, &camera, &desc, &image, 1);
    pen_scene_destroy(shop.scene);
    return result ? result : pen_image_save(&image, path);
}

static const struct picture *find_picture(const char *name) {
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        if (!strcmp(pictures[i].name, name))
            return &pictures[i];
    return NULL;
}

int main(int argc, char **argv) {
    bool understood = argc >= 2;
    for (int i = 2; i < argc; i++)
        understood = understood && find_picture(argv[i]);
    if (!understood) {
        fputs("usage: penumbra-gallery FOLDER [materials|penumbras|globes]...\n", stderr);
        return 2;
    }
    pen_renderer *renderer = NULL;
    pen_result result = pen_renderer_create(NULL, &renderer);
    const size_t count = argc > 2 ? (size_t)argc - 2 : COUNT_OF(pictures);
    for (size_t i = 0; i < count && !result; i++)
        result = draw(renderer, argc > 2 ? find_picture(argv[i + 2]) : &pictures[i], argv[1]);
    if (result)
        fprintf(stderr, "penumbra-gallery: %s\n", pen_last_error());
    pen_renderer_destroy(renderer);
    return result ? 1 : 0;
}
