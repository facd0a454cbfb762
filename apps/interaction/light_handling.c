#include "light_handling.h"
#include "camera_basis.h"

#define NEW_LIGHT_LUX 3.0f /* at exposure 0, a white surface that faces it is nearly white */

static float picture_height(const pen_camera_desc *camera) {
    return camera_extent_at(camera, camera_get_basis(camera).distance);
}

pen_light_desc light_place_new(uint32_t type, const pen_camera_desc *camera, float exposure_ev) {
    camera_basis basis = camera_get_basis(camera);
    float height = picture_height(camera);
    vec3s offset = glms_vec3_scale(basis.right, (type == PEN_LIGHT_SPOT ? -0.25f : 0.25f) * height);
    offset = vec3_step(offset, basis.up, 0.28f * height);
    offset = vec3_step(offset, basis.forward, -fminf(0.4f * height, 0.35f * basis.distance));

    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    light.type = type;
    light.intensity = NEW_LIGHT_LUX * exp2f(-exposure_ev);
    if (type != PEN_LIGHT_POINT)
        vec3_store(glms_vec3_normalize(glms_vec3_negate(offset)), light.direction);
    if (type != PEN_LIGHT_DIRECTIONAL) {
        vec3_store(glms_vec3_add(basis.target, offset), light.position);
        light.intensity *= glms_vec3_norm2(offset);
    }
    if (type == PEN_LIGHT_SPOT) {
        light.inner_angle = glm_rad(15);
        light.outer_angle = glm_rad(25);
    }
    return light;
}

void light_marker_position(const pen_light_desc *light, const pen_camera_desc *camera,
                           float position[3]) {
    vec3s at = vec3_load(light->position);
    if (light->type == PEN_LIGHT_DIRECTIONAL)
        at = vec3_step(vec3_load(camera->target), glms_vec3_normalize(vec3_load(light->direction)),
                       -0.4f * picture_height(camera));
    vec3_store(at, position);
}

static void set_direction(pen_light_desc *light, vec3s from, vec3s to) {
    vec3s direction = glms_vec3_normalize(glms_vec3_sub(to, from));
    if (glms_vec3_norm2(direction) > 0)
        vec3_store(direction, light->direction);
}

void light_drag(pen_light_desc *light, const pen_camera_desc *camera, double dx, double dy,
                double view_height) {
    vec3s at;
    light_marker_position(light, camera, at.raw);
    at = glms_vec3_add(at, camera_drag_step(camera, at, dx, dy, view_height));
    if (light->type == PEN_LIGHT_DIRECTIONAL)
        set_direction(light, at, vec3_load(camera->target));
    else
        vec3_store(at, light->position);
}

void light_aim(pen_light_desc *light, const pen_camera_desc *camera, const float point[3]) {
    vec3s at;
    light_marker_position(light, camera, at.raw);
    set_direction(light, at, vec3_load(point));
}
