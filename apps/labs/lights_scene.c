#include "lights_scene.h"

#include <math.h>
#include <string.h>

enum { MAP_SIDE = 128, MAP_SQUARE = 32 };

static const struct object_look {
    const char *name;
    uint32_t shape;
    float size[2], position[3], color[3], specular, uv_scale[2];
} object_looks[OBJECT_COUNT] = {
    {"floor", PEN_SHAPE_PLANE, {16, 16}, {0, -1.25f, 0}, {0.5f, 0.51f, 0.55f}, 0.12f, {6, 6}},
    {"sphere",
     PEN_SHAPE_SPHERE,
     {0.95f},
     {-1.75f, -0.3f, 0.3f},
     {0.78f, 0.72f, 0.62f},
     0.25f,
     {2, 1}},
    {"torus",
     PEN_SHAPE_TORUS,
     {0.62f, 0.26f},
     {1.7f, -0.3f, -0.2f},
     {0.3f, 0.42f, 0.6f},
     0.9f,
     {4, 1}},
};

static const struct lamp_look {
    uint32_t type;
    float color[3], intensity;
} lamp_looks[LAMP_COUNT] = {
    {PEN_LIGHT_DIRECTIONAL, {1, 0.96f, 0.9f}, 0.55f},
    {PEN_LIGHT_POINT, {1, 0.5f, 0.22f}, 3.5f},
    {PEN_LIGHT_SPOT, {0.45f, 0.7f, 1}, 5},
};

static void set3(float out[3], double x, double y, double z) {
    out[0] = (float)x;
    out[1] = (float)y;
    out[2] = (float)z;
}

/* ---- Building ---- */

static bool on_grid_line(int x, int y) {
    return x % MAP_SQUARE < 2 || y % MAP_SQUARE < 2;
}

static void checker_texel(int x, int y, uint8_t rgb[3]) {
    static const uint8_t greys[2][2] = {{255, 219}, {158, 136}};
    memset(rgb, greys[on_grid_line(x, y)][(x / MAP_SQUARE + y / MAP_SQUARE) % 2], 3);
}

/* Red grows with u and green with v, square by square; the square at the origin is blue. */
static void uv_test_texel(int x, int y, uint8_t rgb[3]) {
    int column = x / MAP_SQUARE, row = y / MAP_SQUARE, divisor = on_grid_line(x, y) ? 4 : 1;
    rgb[0] = (uint8_t)((30 + 75 * column) / divisor);
    rgb[1] = (uint8_t)((30 + 75 * row) / divisor);
    rgb[2] = (uint8_t)((255 - 40 * (column + row)) / divisor);
}

static pen_result add_map(pen_scene *scene, void (*texel)(int, int, uint8_t[3]),
                          pen_texture_id *id) {
    static uint8_t pixels[MAP_SIDE][MAP_SIDE][4]; /* too large for a page's stack */
    memset(pixels, 255, sizeof pixels);
    for (int y = 0; y < MAP_SIDE; y++)
        for (int x = 0; x < MAP_SIDE; x++)
            texel(x, y, pixels[y][x]);
    pen_texture_desc desc = {
        .struct_size = sizeof desc, .width = MAP_SIDE, .height = MAP_SIDE, .pixels = pixels};
    return pen_scene_add_texture(scene, &desc, id);
}

static pen_result add_object(pen_scene *scene, lights_parts *parts, int index) {
    const struct object_look *look = &object_looks[index];
    pen_shape_desc shape = {
        .struct_size = sizeof shape, .shape = look->shape, .size = {look->size[0], look->size[1]}};
    pen_material_desc material = PEN_MATERIAL_DESC_INIT;
    pen_instance_desc instance = {.struct_size = sizeof instance};
    pen_result err = pen_scene_add_shape(scene, &shape, &instance.mesh);
    if (!err)
        err = pen_scene_add_material(scene, &material, look->name, &instance.material);
    parts->materials[index] = instance.material;
    return err ? err : pen_scene_add_instances(scene, &instance, 1, &parts->objects[index]);
}

static pen_result add_lamp(pen_scene *scene, lights_parts *parts, int index, pen_mesh_id ball) {
    pen_material_desc material = PEN_MATERIAL_DESC_INIT;
    material.shading = PEN_SHADING_UNLIT;
    memcpy(material.base_color, lamp_looks[index].color, sizeof material.base_color);
    pen_instance_desc marker = {.struct_size = sizeof marker, .mesh = ball};
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    pen_result err = pen_scene_add_material(scene, &material, "marker", &marker.material);
    if (!err)
        err = pen_scene_add_instances(scene, &marker, 1, &parts->markers[index]);
    return err ? err : pen_scene_add_lights(scene, &light, 1, &parts->lamps[index]);
}

bool lights_scene_build(lights_parts *parts, pen_scene *scene, app_error *error) {
    pen_environment_desc ambient = {.struct_size = sizeof ambient,
                                    .ambient = {0.07f, 0.08f, 0.11f}};
    pen_shape_desc ball = {
        .struct_size = sizeof ball, .shape = PEN_SHAPE_SPHERE, .size = {0.1f}, .cells = {12, 8}};
    pen_mesh_id ball_mesh = {0};
    pen_result err = pen_scene_set_environment(scene, &ambient);
    if (!err)
        err = add_map(scene, checker_texel, &parts->maps[DIFFUSE_MAP_ON]);
    if (!err)
        err = add_map(scene, uv_test_texel, &parts->maps[DIFFUSE_MAP_UV_TEST]);
    for (int i = 0; !err && i < OBJECT_COUNT; i++)
        err = add_object(scene, parts, i);
    if (!err)
        err = pen_scene_add_shape(scene, &ball, &ball_mesh);
    for (int i = 0; !err && i < LAMP_COUNT; i++)
        err = add_lamp(scene, parts, i, ball_mesh);
    return app_check(err, error);
}

/* ---- Updating ---- */

/* T(position) Rx(about_x) Ry(about_y) */
static void place(float matrix[16], const float position[3], double about_x, double about_y) {
    double cx = cos(about_x), sx = sin(about_x), cy = cos(about_y), sy = sin(about_y);
    memset(matrix, 0, 16 * sizeof *matrix);
    set3(matrix, cy, sx * sy, -cx * sy);
    set3(matrix + 4, 0, cx, sx);
    set3(matrix + 8, sy, -sx * cy, cx * cy);
    set3(matrix + 12, position[0], position[1], position[2]);
    matrix[15] = 1;
}

static pen_result update_material(const lights_values *values, const lights_parts *parts,
                                  pen_scene *scene, int index) {
    const struct object_look *look = &object_looks[index];
    pen_material_desc material = PEN_MATERIAL_DESC_INIT;
    material.shading = PEN_SHADING_BLINN_PHONG;
    material.shininess = values->shininess[index];
    memcpy(material.base_color, look->color, sizeof look->color);
    set3(material.specular_color, look->specular, look->specular, look->specular);

    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = parts->maps[values->diffuse_map];
    map.filter = PEN_FILTER_ISOTROPIC;
    memcpy(map.scale, index == OBJECT_FLOOR ? values->floor_uv_scale : look->uv_scale,
           sizeof map.scale);

    pen_material_id id = parts->materials[index];
    pen_result err = pen_scene_set_material(scene, id, &material);
    return err ? err : pen_scene_set_material_map(scene, id, PEN_MAP_BASE_COLOR, &map);
}

static pen_result move_objects(double t, const lights_parts *parts, pen_scene *scene) {
    float matrices[OBJECT_COUNT][16];
    place(matrices[OBJECT_FLOOR], object_looks[OBJECT_FLOOR].position, -M_PI / 2, 0);
    place(matrices[OBJECT_SPHERE], object_looks[OBJECT_SPHERE].position, 0, 0.15 * t);
    place(matrices[OBJECT_TORUS], object_looks[OBJECT_TORUS].position, 0.3 * t, 0.4 * t);
    return pen_scene_set_instance_transforms(scene, parts->objects, OBJECT_COUNT, *matrices, 0);
}

/* The directional light's position is that of its marker. */
static pen_light_desc describe_lamp(const lights_values *values, int index) {
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    light.type = lamp_looks[index].type;
    light.intensity = lamp_looks[index].intensity;
    light.falloff = PEN_FALLOFF_POLYNOMIAL;
    light.cone = PEN_CONE_SMOOTHSTEP;
    memcpy(light.color, lamp_looks[index].color, sizeof light.color);
    double t = values->time;
    if (index == LAMP_DIRECTIONAL) {
        double x = 0.45, y = 0.75, z = 0.4, scale = 6 / sqrt(x * x + y * y + z * z);
        set3(light.direction, -x, -y, -z);
        set3(light.position, scale * x, scale * y, scale * z);
    } else if (index == LAMP_POINT) {
        set3(light.position, 2.7 * cos(0.55 * t), -0.35 + 0.35 * sin(0.9 * t), 2.7 * sin(0.55 * t));
        if (!values->point_circles)
            memcpy(light.position, values->point_position, sizeof light.position);
        memcpy(light.attenuation, values->point_falloff, sizeof light.attenuation);
    } else {
        set3(light.position, 0, 3.4, 0.8);
        set3(light.direction, 2.4 * sin(0.45 * t), -1.25 - 3.4, 1.2 * cos(0.7 * t) - 0.8);
        memcpy(light.attenuation, values->spot_falloff, sizeof light.attenuation);
        light.inner_angle = values->spot_inner;
        light.outer_angle = values->spot_outer;
    }
    return light;
}

static pen_result update_lamp(const lights_values *values, const lights_parts *parts,
                              pen_scene *scene, int index) {
    bool active = values->mode == MODE_ALL || values->mode == (uint32_t)index;
    pen_light_desc light = describe_lamp(values, index);
    light.flags |= active ? 0 : PEN_LIGHT_HIDDEN;

    pen_instance_desc marker = {.struct_size = sizeof marker};
    pen_result err = pen_scene_get_instance(scene, parts->markers[index], &marker);
    marker.flags = PEN_INSTANCE_NO_SHADOW | (active ? 0 : PEN_INSTANCE_HIDDEN);
    place(marker.transform, light.position, 0, 0);
    if (!err)
        err = pen_scene_set_instance(scene, parts->markers[index], &marker);
    return err ? err : pen_scene_set_light(scene, parts->lamps[index], &light);
}

static void describe_view(const lights_values *values, lab_frame *frame) {
    double theta = values->theta, phi = values->phi, radius = values->radius;
    set3(frame->camera.target, 0, -0.2, 0);
    set3(frame->camera.eye, radius * cos(phi) * sin(theta), radius * sin(phi) - 0.2,
         radius * cos(phi) * cos(theta));
    frame->camera.fov_y = (float)(M_PI / 4);
    frame->camera.z_near = 0.1f;
    frame->camera.z_far = 100;
    frame->desc.shadows = values->shadows ? PEN_SHADOWS_LIGHTS : PEN_SHADOWS_OFF;
    frame->desc.tonemap = PEN_TONEMAP_NONE;
    frame->desc.transfer = PEN_TRANSFER_LINEAR;
    set3(frame->desc.background_color, 0.06, 0.07, 0.09);
}

bool lights_scene_update(const lights_values *values, const lights_parts *parts, pen_scene *scene,
                         lab_frame *frame, app_error *error) {
    describe_view(values, frame);
    pen_result err = move_objects(values->time, parts, scene);
    for (int i = 0; !err && i < OBJECT_COUNT; i++)
        err = update_material(values, parts, scene, i);
    for (int i = 0; !err && i < LAMP_COUNT; i++)
        err = update_lamp(values, parts, scene, i);
    return app_check(err, error);
}
