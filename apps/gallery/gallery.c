/* Draws the README's gallery: penumbra-gallery FOLDER [NAME...] */
#include "builder.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 360 };

#define MATERIAL(...)                                                                              \
    {                                                                                              \
        .struct_size = sizeof(pen_material_desc), .flags = PEN_MATERIAL_CONSERVE_ENERGY,           \
        .opacity = 1, __VA_ARGS__                                                                  \
    }

static void add_ball(scene_builder *builder, pen_material_desc look, xyz center, float radius) {
    const pen_shape_desc ball = {.shape = PEN_SHAPE_SPHERE, .size = {radius}, .cells = {96, 48}};
    builder_place(builder, builder_shape(builder, ball), builder_material(builder, &look, NULL),
                  center, 0, 1);
}

static void add_block(scene_builder *builder, pen_material_desc look, xyz center, xyz size,
                      float turn) {
    const pen_shape_desc block = {.shape = PEN_SHAPE_BOX, .size = {size.x, size.y, size.z}};
    builder_place(builder, builder_shape(builder, block), builder_material(builder, &look, NULL),
                  center, turn, 1);
}

static void add_ring(scene_builder *builder, pen_material_desc look, xyz foot, float radius,
                     float turn) {
    const pen_shape_desc ring = {
        .shape = PEN_SHAPE_TORUS, .size = {0.74f * radius, 0.26f * radius}, .cells = {96, 48}};
    builder_place(builder, builder_shape(builder, ring), builder_material(builder, &look, NULL),
                  (xyz){foot.x, foot.y + radius, foot.z}, turn, 1);
}

static void add_floor(scene_builder *builder, float grey, float roughness) {
    const pen_material_desc look =
        MATERIAL(.base_color = {grey, grey, grey}, .roughness = roughness);
    add_block(builder, look, (xyz){0, -0.5f, 0}, (xyz){60, 1, 60}, 0);
}

static void add_light(scene_builder *builder, pen_light_desc light, xyz at, xyz color) {
    memcpy(light.position, &at, sizeof light.position);
    memcpy(light.color, &color, sizeof light.color);
    if (!builder->result)
        builder->result = pen_scene_add_lights(builder->scene, &light, 1, NULL);
}

static void add_studio(scene_builder *builder, float intensity) {
    const pen_environment_desc studio = {
        .struct_size = sizeof studio, .source = PEN_ENVIRONMENT_STUDIO, .intensity = intensity};
    if (!builder->result)
        builder->result = pen_scene_set_environment(builder->scene, &studio);
}

static pen_camera_desc build_materials(scene_builder *builder) {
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
        add_ball(builder, looks[i], (xyz){across, 0.5f, in_front ? 0.9f : -0.7f}, 0.5f);
    }
    add_floor(builder, 0.1f, 0.75f);
    add_studio(builder, 1.1f);
    return (pen_camera_desc){.eye = {0, 3.9f, 7}, .target = {0, 0.4f, 0.2f}, .fov_y = 0.38f};
}

static pen_camera_desc build_penumbras(scene_builder *builder) {
    const pen_material_desc plaster = MATERIAL(.base_color = {0.8f, 0.8f, 0.8f}, .roughness = 0.4f);
    add_ring(builder, plaster, (xyz){0, 0, 0}, 0.9f, 0.25f);
    add_ball(builder, plaster, (xyz){1.45f, 0.35f, 0.5f}, 0.35f);
    add_block(builder, plaster, (xyz){-1.5f, 0.3f, 0.4f}, (xyz){0.6f, 0.6f, 0.6f}, 0.6f);
    add_floor(builder, 0.7f, 0.7f);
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
        add_light(builder, spot, at, colors[i]);
    }
    return (pen_camera_desc){
        .eye = {2.6f, 4.2f, 6.2f}, .target = {0.2f, 0.35f, -0.5f}, .fov_y = 0.47f};
}

/* Only to be seen: the light inside it does the lighting. */
static void add_bulb(scene_builder *builder, xyz at) {
    const pen_material_desc look = MATERIAL(.emissive = {9, 8, 6});
    const pen_shape_desc ball = {.shape = PEN_SHAPE_SPHERE, .size = {0.06f}};
    pen_instance_desc bulb = builder_placed(builder_shape(builder, ball),
                                            builder_material(builder, &look, NULL), at, 0, 1);
    bulb.flags = PEN_INSTANCE_NO_SHADOW | PEN_INSTANCE_NO_LIGHT;
    builder_instance(builder, &bulb);
}

/* Each bulb hangs inside a globe of tinted glass. */
static pen_camera_desc build_globes(scene_builder *builder) {
    const pen_material_desc wall = MATERIAL(.base_color = {0.65f, 0.62f, 0.58f}, .roughness = 0.8f);
    const pen_material_desc brass =
        MATERIAL(.base_color = {0.9f, 0.7f, 0.4f}, .metallic = 1, .roughness = 0.3f);
    add_floor(builder, 0.12f, 0.25f);
    add_studio(builder, 0.08f);
    add_block(builder, wall, (xyz){0, 3, -1.1f}, (xyz){14, 6, 0.2f}, 0);
    add_ring(builder, brass, (xyz){-0.75f, 0, -0.2f}, 0.42f, 0.5f);
    add_ball(builder, wall, (xyz){0.8f, 0.3f, -0.1f}, 0.3f);
    const xyz tints[] = {{1, 0.4f, 0.08f}, {0.95f, 0.85f, 0.65f}, {0.12f, 0.55f, 0.9f}};
    const xyz places[] = {{-1.55f, 1.3f, -0.2f}, {0, 1.65f, -0.1f}, {1.55f, 1.15f, -0.2f}};
    for (size_t i = 0; i < COUNT_OF(tints); i++) {
        const xyz at = places[i];
        pen_material_desc glass =
            MATERIAL(.base_color = {tints[i].x, tints[i].y, tints[i].z}, .transmission = 1);
        add_ball(builder, glass, at, 0.3f);
        add_bulb(builder, at);
        add_block(builder, brass, (xyz){at.x, at.y + 2.29f, at.z}, (xyz){0.018f, 4, 0.018f}, 0);
        pen_light_desc light = PEN_LIGHT_DESC_INIT;
        light.intensity = i == 1 ? 2.2f : 4.5f;
        light.radius = 0.04f;
        add_light(builder, light, at, (xyz){1, 1, 1});
    }
    return (pen_camera_desc){.eye = {0.9f, 1.3f, 6}, .target = {0, 0.98f, 0}, .fov_y = 0.43f};
}

/* A source with a size: a rect's width and height, or a radius and a tube's length. */
static pen_light_desc lamp(uint32_t type, float size, float other_size, xyz direction, float lumens,
                           float kelvin) {
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    light.type = type;
    light.size[0] = light.radius = size;
    light.size[1] = light.length = other_size;
    memcpy(light.direction, &direction, sizeof light.direction);
    light.unit = PEN_UNIT_LUMENS;
    light.intensity = lumens;
    light.kelvin = kelvin;
    return light;
}

static const xyz WHITE = {1, 1, 1}, DOWN = {0, -1, 0};

static void add_vase(scene_builder *builder, pen_material_desc look, xyz foot, float height) {
    enum { POINTS = 64 };
    float profile[POINTS][2] = {{0}};
    for (int i = 1; i < POINTS; i++) {
        const float rise = (float)(i - 1) / (POINTS - 2);
        profile[i][0] = 0.06f + 0.17f * expf(-13 * (rise - 0.3f) * (rise - 0.3f)) +
                        0.03f * expf(-60 * (1 - rise) * (1 - rise));
        profile[i][1] = rise;
    }
    builder_add_lathe(builder, (const float(*)[2])profile, POINTS, 96);
    builder_place(builder, builder_finish_mesh(builder, "vase"),
                  builder_material(builder, &look, NULL), foot, 0, height);
}

/* A soft box, two strips and a disc, and nothing else. */
static pen_camera_desc build_studio(scene_builder *builder) {
    add_floor(builder, 0.03f, 0.22f);
    add_block(builder,
              (pen_material_desc)MATERIAL(.base_color = {0.1f, 0.13f, 0.16f}, .roughness = 1),
              (xyz){0, 3, -3}, (xyz){20, 6, 0.1f}, 0);
    add_vase(builder,
             (pen_material_desc)MATERIAL(.base_color = {0.55f, 0.02f, 0.03f}, .roughness = 0.5f,
                                         .clearcoat = 1),
             (xyz){0, 0, -0.1f}, 1.3f);
    add_ball(builder, (pen_material_desc)MATERIAL(.base_color = {0.9f, 0.9f, 0.9f}, .metallic = 1),
             (xyz){0.68f, 0.27f, 0.25f}, 0.27f);
    add_ring(builder,
             (pen_material_desc)MATERIAL(.base_color = {1, 0.77f, 0.34f}, .metallic = 1,
                                         .roughness = 0.25f),
             (xyz){-0.72f, 0, 0.15f}, 0.36f, 0.5f);
    add_light(builder, lamp(PEN_LIGHT_RECT, 1.8f, 1.8f, (xyz){1.8f, -1.3f, -1.6f}, 95, 0),
              (xyz){-1.8f, 1.9f, 1.6f}, WHITE);
    add_light(builder, lamp(PEN_LIGHT_RECT, 0.35f, 2, (xyz){-2, 0, 0.5f}, 34, 9000),
              (xyz){2.1f, 1.05f, -0.5f}, WHITE);
    add_light(builder, lamp(PEN_LIGHT_TUBE, 0.05f, 2, (xyz){0, 1, 0}, 30, 4000),
              (xyz){1.5f, 1.1f, 2}, WHITE);
    add_light(builder, lamp(PEN_LIGHT_DISC, 0.2f, 0, (xyz){0, -0.6f, -1}, 40, 0),
              (xyz){0, 1.5f, -1.9f}, WHITE);
    return (pen_camera_desc){.eye = {0, 1.15f, 4.6f}, .target = {0, 0.52f, 0}, .fov_y = 0.4f};
}

static void add_box(scene_builder *builder, xyz color, float roughness, xyz low, xyz high) {
    const pen_material_desc look =
        MATERIAL(.base_color = {color.x, color.y, color.z}, .roughness = roughness);
    add_block(builder, look, xyz_mix(low, high, 0.5f), xyz_add(high, low, -1), 0);
}

/* Six metres by six, with a window in the wall on the left. */
static void add_walls(scene_builder *builder) {
    const xyz plaster = {0.75f, 0.73f, 0.69f};
    const xyz walls[][2] = {{{-3.2f, 2.8f, -3.2f}, {3.2f, 3, 3.2f}},
                            {{-3.2f, 0, -3.2f}, {3.2f, 2.8f, -3}},
                            {{-3.2f, 0, 3}, {3.2f, 2.8f, 3.2f}},
                            {{3, 0, -3}, {3.2f, 2.8f, 3}},
                            {{-3.2f, 0, -3}, {-3, 2.8f, -2.2f}},
                            {{-3.2f, 0, -0.4f}, {-3, 2.8f, 3}},
                            {{-3.2f, 0, -2.2f}, {-3, 0.6f, -0.4f}},
                            {{-3.2f, 2.3f, -2.2f}, {-3, 2.8f, -0.4f}},
                            {{-3.12f, 0, -1.33f}, {-3.08f, 2.3f, -1.27f}},
                            {{-3.12f, 1.6f, -2.2f}, {-3.08f, 1.65f, -0.4f}}};
    for (size_t i = 0; i < COUNT_OF(walls); i++)
        add_box(builder, plaster, 0.9f, walls[i][0], walls[i][1]);
    add_box(builder, (xyz){0.28f, 0.17f, 0.09f}, 0.3f, (xyz){-3.2f, -0.2f, -3.2f},
            (xyz){3.2f, 0, 3.2f});
}

static void add_furniture(scene_builder *builder) {
    const xyz cloth = {0.06f, 0.16f, 0.22f}, oak = {0.5f, 0.34f, 0.18f};
    add_box(builder, cloth, 1, (xyz){-1.3f, 0.06f, -2.95f}, (xyz){1.3f, 0.85f, -2.72f});
    for (int side = -1; side <= 1; side += 2) {
        const float x = (float)side;
        add_box(builder, cloth, 1, (xyz){0.55f * x - 0.54f, 0.06f, -2.72f},
                (xyz){0.55f * x + 0.54f, 0.42f, -2});
        add_box(builder, cloth, 1, (xyz){1.2f * x - 0.1f, 0.06f, -2.72f},
                (xyz){1.2f * x + 0.1f, 0.62f, -2.02f});
        add_box(builder, oak, 0.4f, (xyz){0.55f * x - 0.02f, 0, -1.3f},
                (xyz){0.55f * x + 0.02f, 0.36f, -0.7f});
    }
    add_box(builder, oak, 0.4f, (xyz){-0.65f, 0.36f, -1.35f}, (xyz){0.65f, 0.4f, -0.65f});
    add_box(builder, (xyz){0.6f, 0.56f, 0.48f}, 1, (xyz){-1.5f, 0, -1.8f}, (xyz){1.5f, 0.01f, 0});
    add_vase(builder,
             (pen_material_desc)MATERIAL(.base_color = {0.6f, 0.1f, 0.03f}, .roughness = 0.1f),
             (xyz){0.25f, 0.4f, -1}, 0.45f);
}

/* A low sun, three downlights with an IES profile, a glowing globe and a tube. */
static pen_camera_desc build_room(scene_builder *builder) {
    static const char DOWNLIGHT[] = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 9 1 1 2 0 0 0\n1 1 9\n"
                                    "0 10 20 30 34 42 50 54 90\n0\n"
                                    "900 1000 850 700 330 300 260 25 0\n";
    add_walls(builder);
    add_furniture(builder);
    const pen_environment_desc day = {.struct_size = sizeof day,
                                      .source = PEN_ENVIRONMENT_DAYLIGHT,
                                      .intensity = 0.03f,
                                      .sun_azimuth = -1.7f,
                                      .sun_elevation = 0.5f};
    pen_light_desc downlight = lamp(PEN_LIGHT_POINT, 0.02f, 0, DOWN, 900, 3200);
    if (!builder->result)
        builder->result = pen_scene_set_environment(builder->scene, &day);
    if (!builder->result)
        builder->result = pen_scene_load_profile_memory(
            builder->scene, DOWNLIGHT, sizeof DOWNLIGHT - 1, "downlight", NULL, &downlight.profile);
    for (int i = -1; i <= 1; i++)
        add_light(builder, downlight, (xyz){1.2f * (float)i, 2.75f, -2.68f}, WHITE);
    add_ball(builder, (pen_material_desc)MATERIAL(.emissive = {520, 340, 160}),
             (xyz){2.1f, 0.28f, -2.3f}, 0.28f);
    pen_light_desc tube = lamp(PEN_LIGHT_TUBE, 0.015f, 1.5f, DOWN, 350, 4500);
    tube.flags |= PEN_LIGHT_VISIBLE;
    add_light(builder, tube, (xyz){-2.3f, 1.4f, -2.85f}, WHITE);
    return (pen_camera_desc){
        .eye = {1.3f, 1.35f, 2.8f}, .target = {-0.4f, 1.1f, -2.5f}, .fov_y = 0.68f};
}

static const struct picture {
    const char *name;
    pen_camera_desc (*build)(scene_builder *builder);
    float exposure_ev, white_balance;
} pictures[] = {{"materials", build_materials, 0, 0},
                {"penumbras", build_penumbras, 0, 0},
                {"globes", build_globes, 0, 0},
                {"studio", build_studio, 0, 0},
                {"room", build_room, -6.8f, 4500}};

static pen_result draw(pen_renderer *renderer, const struct picture *picture, const char *folder) {
    static unsigned char pixels[HEIGHT][WIDTH][4];
    const pen_image_desc image = {.struct_size = sizeof image,
                                  .width = WIDTH,
                                  .height = HEIGHT,
                                  .pixels = pixels,
                                  .pixels_size = sizeof pixels};
    pen_render_desc desc = PEN_RENDER_DESC_INIT;
    desc.width = WIDTH;
    desc.height = HEIGHT;
    desc.flags &= ~(uint32_t)PEN_RENDER_AUTO_EXPOSURE;
    desc.exposure_ev = picture->exposure_ev;
    desc.white_balance = picture->white_balance;
    desc.background = PEN_BACKGROUND_ENVIRONMENT;
    scene_builder builder = {0};
    builder.result = pen_scene_create(&builder.scene);
    pen_camera_desc camera = picture->build(&builder);
    camera.struct_size = sizeof camera;
    char path[4096];
    snprintf(path, sizeof path, "%s/gallery-%s.jpg", folder, picture->name);
    pen_result result = builder.result;
    if (!result)
        result = pen_render(renderer, builder.scene, &camera, &desc, &image, 1);
    pen_scene_destroy(builder.scene);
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
        fputs("usage: penumbra-gallery FOLDER [materials|penumbras|globes|studio|room]...\n",
              stderr);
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
