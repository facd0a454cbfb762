#include "scenes.h"

int open_scene(void **state) {
    pen_scene *scene = NULL;
    assert_ok(pen_scene_create(&scene));
    *state = scene;
    return 0;
}

int close_scene(void **state) {
    pen_scene_destroy(*state);
    return 0;
}

pen_mesh_id add_shape(pen_scene *scene, uint32_t shape, vector size, uint32_t columns,
                      uint32_t rows) {
    pen_shape_desc desc = {.struct_size = sizeof desc, .shape = shape, .cells = {columns, rows}};
    pen_mesh_id id;
    to_floats(size, desc.size);
    assert_ok(pen_scene_add_shape(scene, &desc, &id));
    return id;
}

pen_material_id add_material(pen_scene *scene, pen_material_desc desc) {
    pen_material_id id;
    assert_ok(pen_scene_add_material(scene, &desc, NULL, &id));
    return id;
}

pen_light_id add_light(pen_scene *scene, pen_light_desc desc) {
    pen_light_id id;
    assert_ok(pen_scene_add_lights(scene, &desc, 1, &id));
    return id;
}

pen_texture_id add_texture(pen_scene *scene, uint32_t width, uint32_t height, uint32_t flags,
                           const void *rgba8) {
    pen_texture_desc desc = {.struct_size = sizeof desc,
                             .width = width,
                             .height = height,
                             .flags = flags,
                             .pixels = rgba8};
    pen_texture_id id;
    assert_ok(pen_scene_add_texture(scene, &desc, &id));
    return id;
}

pen_instance_desc placed(pen_mesh_id mesh, pen_material_id material, vector at, double about_x,
                         double about_y, vector scale) {
    pen_instance_desc desc = {
        .struct_size = sizeof desc, .mesh = mesh, .material = material, .transform = {[15] = 1}};
    vector x = vec(cos(about_y), 0, -sin(about_y)), y = vec(0, 1, 0), z = cross(x, y);
    to_floats(scaled(x, scale.x), desc.transform);
    to_floats(scaled(plus(scaled(y, cos(about_x)), scaled(z, sin(about_x))), scale.y),
              desc.transform + 4);
    to_floats(scaled(minus(scaled(z, cos(about_x)), scaled(y, sin(about_x))), scale.z),
              desc.transform + 8);
    to_floats(at, desc.transform + 12);
    return desc;
}

pen_instance_id add_instance(pen_scene *scene, pen_instance_desc desc) {
    pen_instance_id id;
    assert_ok(pen_scene_add_instances(scene, &desc, 1, &id));
    return id;
}

pen_instance_id add_at(pen_scene *scene, pen_mesh_id mesh, pen_material_id material, vector at) {
    return add_instance(scene, placed(mesh, material, at, 0, 0, all(1)));
}

pen_instance_id add_level_square(pen_scene *scene, pen_material_id material, vector at,
                                 double side) {
    pen_mesh_id plane = add_shape(scene, PEN_SHAPE_PLANE, all(side), 0, 0);
    return add_instance(scene, placed(plane, material, at, -M_PI_2, 0, all(1)));
}

pen_material_desc ggx(vector color, double metallic, double roughness) {
    pen_material_desc desc = PEN_MATERIAL_DESC_INIT;
    to_floats(color, desc.base_color);
    desc.metallic = (float)metallic;
    desc.roughness = (float)roughness;
    return desc;
}

pen_material_desc matt(vector color) {
    pen_material_desc desc = ggx(color, 0, 1);
    desc.shading = PEN_SHADING_BLINN_PHONG;
    return desc;
}

pen_light_desc point_light(vector at, double candela) {
    pen_light_desc desc = PEN_LIGHT_DESC_INIT;
    to_floats(at, desc.position);
    desc.intensity = (float)candela;
    return desc;
}

pen_light_desc spot_light(vector at, vector target, double candela, double inner, double outer) {
    pen_light_desc desc = point_light(at, candela);
    desc.type = PEN_LIGHT_SPOT;
    to_floats(minus(target, at), desc.direction);
    desc.inner_angle = (float)inner;
    desc.outer_angle = (float)outer;
    return desc;
}

pen_light_desc sun_light(vector direction, double lux) {
    pen_light_desc desc = point_light(all(0), lux);
    desc.type = PEN_LIGHT_DIRECTIONAL;
    to_floats(direction, desc.direction);
    return desc;
}

pen_camera_desc camera_at(vector eye, vector target) {
    pen_camera_desc desc = {.struct_size = sizeof desc};
    to_floats(eye, desc.eye);
    to_floats(target, desc.target);
    return desc;
}

pen_scene_info info_of(const pen_scene *scene) {
    pen_scene_info info = {.struct_size = sizeof info};
    assert_ok(pen_scene_get_info(scene, &info));
    return info;
}
