#include "light_handling.h"
#include "camera_basis.h"

#define NEW_LIGHT_LUX 3.0f   /* at exposure 0, a white surface that faces it is nearly white */
#define NEW_LIGHT_SIZE 0.15f /* of the picture's height */
#define ROOM_SHARE 0.65f     /* of the way from the eye to a wall */
#define ROOM_LUX 1.0f        /* what a new light may add to all of a room, at exposure 0 */
#define ROOM_ALBEDO 0.6f

static float picture_height(const pen_camera_desc *camera) {
    return camera_extent_at(camera, camera_get_basis(camera).distance);
}

static void set_direction(pen_light_desc *light, vec3s from, vec3s to) {
    vec3s direction = glms_vec3_sub(to, from);
    if (glms_vec3_norm2(direction) > 0)
        vec3_store(light->type == PEN_LIGHT_DIRECTIONAL ? glms_vec3_normalize(direction)
                                                        : direction,
                   light->direction);
}

static void give_size(pen_light_desc *light, const pen_camera_desc *camera) {
    float distance = glms_vec3_distance(vec3_load(light->position), vec3_load(camera->eye));
    float across = NEW_LIGHT_SIZE * camera_extent_at(camera, distance > 0 ? distance : 1);
    light->size[0] = light->size[1] = light->type == PEN_LIGHT_RECT ? across : 0;
    light->length = light->type == PEN_LIGHT_TUBE ? 2 * across : 0;
    light->radius = light->type == PEN_LIGHT_DISC   ? across / 2
                    : light->type == PEN_LIGHT_TUBE ? across / 20
                                                    : 0;
    if (light->type == PEN_LIGHT_TUBE)
        vec3_store(camera_get_basis(camera).right, light->direction);
}

static bool is_in_room(vec3s eye, const pen_scene_info *scene) {
    return glms_vec3_min(glms_vec3_sub(eye, vec3_load(scene->bounds_min))) > 0 &&
           glms_vec3_min(glms_vec3_sub(vec3_load(scene->bounds_max), eye)) > 0;
}

/* In a closed room, a flux F bounces until the mean illuminance is F / (area (1 - albedo)). */
static float most_candelas_in_room(uint32_t type, const pen_scene_info *scene) {
    static const float lumens_a_candela[] = {[PEN_LIGHT_POINT] = 4 * GLM_PIf,
                                             [PEN_LIGHT_SPOT] = 0.4f,
                                             [PEN_LIGHT_RECT] = GLM_PIf,
                                             [PEN_LIGHT_DISC] = GLM_PIf,
                                             [PEN_LIGHT_TUBE] = GLM_PIf * GLM_PIf};
    vec3s side = glms_vec3_sub(vec3_load(scene->bounds_max), vec3_load(scene->bounds_min));
    float area = 2 * (side.x * side.y + side.y * side.z + side.z * side.x);
    return ROOM_LUX * area * (1 - ROOM_ALBEDO) / lumens_a_candela[type];
}

/* Draws a point towards the eye until it is clear of the walls, which keeps its place in the view.
 */
static vec3s keep_in_room(vec3s point, vec3s eye, const pen_scene_info *scene) {
    vec3s step = glms_vec3_sub(point, eye);
    float share = 1;
    for (int axis = 0; axis < 3; axis++) {
        float below = eye.raw[axis] - scene->bounds_min[axis];
        float above = scene->bounds_max[axis] - eye.raw[axis];
        float room = ROOM_SHARE * (step.raw[axis] < 0 ? below : above);
        if (fabsf(step.raw[axis]) > room)
            share = fminf(share, room / fabsf(step.raw[axis]));
    }
    return vec3_step(eye, step, share);
}

pen_light_desc light_place_new(uint32_t type, const pen_camera_desc *camera, float aspect,
                               const pen_scene_info *scene, float exposure_ev) {
    camera_basis basis = camera_get_basis(camera);
    float height = picture_height(camera);
    bool on_left = type == PEN_LIGHT_SPOT || type == PEN_LIGHT_RECT;
    vec3s offset =
        glms_vec3_scale(basis.right, (on_left ? -0.25f : 0.25f) * fminf(aspect, 1) * height);
    offset = vec3_step(offset, basis.up, 0.28f * height);
    offset = vec3_step(offset, basis.forward, -fminf(0.4f * height, 0.35f * basis.distance));

    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    light.type = type;
    light.intensity = NEW_LIGHT_LUX * exp2f(-exposure_ev);
    if (type == PEN_LIGHT_DIRECTIONAL) {
        vec3_store(glms_vec3_normalize(glms_vec3_negate(offset)), light.direction);
        return light;
    }
    bool indoors = is_in_room(basis.eye, scene);
    vec3s at = glms_vec3_add(basis.target, offset);
    if (indoors)
        at = keep_in_room(at, basis.eye, scene);
    vec3_store(at, light.position);
    light.intensity *= fminf(glms_vec3_norm2(offset), glms_vec3_distance2(at, basis.target));
    if (indoors)
        light.intensity =
            fminf(light.intensity, most_candelas_in_room(type, scene) * exp2f(-exposure_ev));
    if (type != PEN_LIGHT_POINT)
        light_aim(&light, camera, camera->target);
    if (type == PEN_LIGHT_SPOT) {
        light.inner_angle = glm_rad(15);
        light.outer_angle = glm_rad(25);
    }
    give_size(&light, camera);
    return light;
}

static bool is_bulb(uint32_t type) {
    return type == PEN_LIGHT_POINT || type == PEN_LIGHT_SPOT;
}

void light_set_type(pen_light_desc *light, uint32_t type, const pen_camera_desc *camera) {
    if (type == light->type)
        return;
    vec3s at, target;
    light_marker_position(light, camera, at.raw);
    float squared = glms_vec3_distance2(at, vec3_load(camera->target));
    bool aimed = light_target(light, camera, target.raw), keeps_size = is_bulb(light->type);
    if (light->type == PEN_LIGHT_DIRECTIONAL)
        light->intensity *= squared;
    if (type == PEN_LIGHT_DIRECTIONAL && squared > 0)
        light->intensity /= squared;
    vec3_store(at, light->position);
    light->type = type;
    if (!aimed)
        set_direction(light, at, vec3_load(camera->target));
    if (!keeps_size || !is_bulb(type))
        give_size(light, camera);
    if (!is_bulb(type))
        light->falloff = PEN_FALLOFF_GLTF;
    if (type != PEN_LIGHT_SPOT && type != PEN_LIGHT_RECT)
        light->image.value = 0;
    if (type == PEN_LIGHT_DIRECTIONAL || type == PEN_LIGHT_TUBE) {
        light->profile.value = 0;
        light->unit = PEN_UNIT_DEFAULT;
    }
}

void light_marker_position(const pen_light_desc *light, const pen_camera_desc *camera,
                           float position[3]) {
    vec3s at = vec3_load(light->position);
    if (light->type == PEN_LIGHT_DIRECTIONAL)
        at = vec3_step(vec3_load(camera->target), glms_vec3_normalize(vec3_load(light->direction)),
                       -0.33f * picture_height(camera));
    vec3_store(at, position);
}

bool light_target(const pen_light_desc *light, const pen_camera_desc *camera, float target[3]) {
    if (light->type == PEN_LIGHT_DIRECTIONAL || light->type == PEN_LIGHT_TUBE ||
        (light->type == PEN_LIGHT_POINT && !light->profile.value))
        return false;
    vec3s at = vec3_load(light->position), direction = vec3_load(light->direction);
    float length = 1;
    if (fabsf(glms_vec3_norm2(direction) - 1) < 1e-5f)
        length = fmaxf(glms_vec3_dot(glms_vec3_sub(vec3_load(camera->target), at), direction),
                       0.2f * picture_height(camera));
    vec3_store(vec3_step(at, direction, length), target);
    return true;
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
