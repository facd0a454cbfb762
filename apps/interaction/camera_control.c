#include "camera_control.h"
#include "camera_basis.h"

#define MAX_ELEVATION (M_PI / 2 - 0.01)
/* The least distance, as a share of the target's own from the origin: floats resolve little less.
 */
#define MIN_RELATIVE_DISTANCE 1e-4f
#define MIN_DISTANCE 1e-6f
#define MAX_DISTANCE 1e12f

void camera_orbit(pen_camera_desc *camera, double dx, double dy, double view_height) {
    camera_basis basis = camera_get_basis(camera);
    double elevation = asinf(glm_clamp(-glms_vec3_dot(basis.forward, basis.pole), -1, 1));
    elevation = fmin(fmax(elevation + 2 * M_PI * dy / view_height, -MAX_ELEVATION), MAX_ELEVATION);
    vec3s level = glms_vec3_normalize(glms_vec3_cross(basis.right, basis.pole));
    level = glms_vec3_rotate(level, (float)(-2 * M_PI * dx / view_height), basis.pole);
    vec3s outwards =
        vec3_step(glms_vec3_scale(level, (float)cos(elevation)), basis.pole, (float)sin(elevation));
    vec3_store(vec3_step(basis.target, outwards, basis.distance), camera->eye);
}

void camera_look(pen_camera_desc *camera, double right, double up) {
    pen_camera_desc turned = *camera;
    camera_orbit(&turned, right, -up, 2 * M_PI);
    vec3s ahead = glms_vec3_sub(vec3_load(turned.target), vec3_load(turned.eye));
    vec3_store(glms_vec3_add(vec3_load(camera->eye), ahead), camera->target);
}

void camera_walk(pen_camera_desc *camera, double forward, double right, double up) {
    camera_basis basis = camera_get_basis(camera);
    vec3s ahead = glms_vec3_normalize(glms_vec3_cross(basis.pole, basis.right));
    vec3s step = glms_vec3_scale(ahead, (float)forward);
    step = vec3_step(vec3_step(step, basis.right, (float)right), basis.pole, (float)up);
    glm_vec3_add(camera->eye, step.raw, camera->eye);
    glm_vec3_add(camera->target, step.raw, camera->target);
}

void camera_pan(pen_camera_desc *camera, double dx, double dy, double view_height) {
    vec3s step = camera_drag_step(camera, vec3_load(camera->target), dx, dy, view_height);
    glm_vec3_sub(camera->eye, step.raw, camera->eye);
    glm_vec3_sub(camera->target, step.raw, camera->target);
}

void camera_zoom(pen_camera_desc *camera, double pixels) {
    camera_basis basis = camera_get_basis(camera);
    double least = fmaxf(glms_vec3_norm(basis.target) * MIN_RELATIVE_DISTANCE, MIN_DISTANCE);
    bool orthographic = camera->projection == PEN_PROJECTION_ORTHOGRAPHIC;
    double before = orthographic ? camera->height : basis.distance;
    float after = (float)fmin(fmax(before * exp(0.001 * pixels), least), MAX_DISTANCE);
    if (orthographic)
        camera->height = after;
    else
        vec3_store(vec3_step(basis.target, basis.forward, -after), camera->eye);
}

bool camera_frame(pen_camera_desc *camera, const pen_scene *scene, float aspect, app_error *error) {
    pen_camera_desc framed = *camera;
    framed.z_near = framed.z_far = 0; /* those of the old place could cut the scene away */
    if (!app_check(pen_scene_frame_camera(scene, aspect, &framed), error))
        return false;
    *camera = framed;
    return true;
}

void camera_frame_ball(pen_camera_desc *camera, const float centre[3], float radius, float aspect) {
    camera_basis basis = camera_get_basis(camera);
    float narrowing = fminf(aspect, 1), distance = fmaxf(basis.distance, 2 * radius);
    if (radius > 0 && camera->projection == PEN_PROJECTION_ORTHOGRAPHIC)
        camera->height = 2 * radius / narrowing;
    else if (radius > 0)
        distance = radius / sinf(atanf(narrowing * camera_extent_at(camera, 1) / 2));
    vec3_store(vec3_load(centre), camera->target);
    vec3_store(vec3_step(vec3_load(centre), basis.forward, -distance), camera->eye);
    camera->z_near = camera->z_far = 0;
}
